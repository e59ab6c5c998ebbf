/* Checks a sampler's settings, and samples batches. */
#include "sampling.h"

#include <math.h>

const float graze_zeros[SPAN_PIXELS] = {0};

const span_functions *const graze_span_functions[] = {
#define ROW(constant, id, ...) [GRAZE_BACKEND_##constant] = &graze_##id##_span_functions,
    FOR_EACH_BACKEND(ROW)
#undef ROW
};

static const struct {
    graze_method_info info;
    reader reader;
} METHODS[] = {
#define ROW(constant, id, name, pyramid, read, anisotropic, takes_n)                               \
    [GRAZE_METHOD_##constant] = {{name, GRAZE_PYRAMID_##pyramid, anisotropic, takes_n}, read},
    FOR_EACH_METHOD(ROW)
#undef ROW
};

const graze_method_info *graze_get_method_info(graze_method method) {
    return (unsigned)method < COUNT_OF(METHODS) ? &METHODS[method].info : NULL;
}

static bool sampler_is_valid(const graze_sampler *sampler) {
    return (unsigned)sampler->method < COUNT_OF(METHODS) && sampler->n <= GRAZE_MAX_N &&
           (unsigned)sampler->level_rule <= GRAZE_LEVEL_EXPLICIT && !isnan(sampler->lod_bias) &&
           !isnan(sampler->min_lod) &&
           (!sampler->has_max_lod || sampler->max_lod >= sampler->min_lod) &&
           RESERVED_IS_CLEAR(sampler);
}

static int32_t fixed_lod(float lod) {
    return (int32_t)(clamp_float(lod, -MAX_LOD, MAX_LOD) * WEIGHT_ONE);
}

/* 2^lod, by a series, as libm's last bits differ by platform. */
static float scale_of_lod(int32_t lod) {
    double x = (lod & (WEIGHT_ONE - 1)) * (0.6931471805599453 / WEIGHT_ONE);
    double power = 1;
    for (int k = 9; k > 0; k--)
        power = 1 + power * x / k;
    return (float)ldexp(power, lod >> WEIGHT_BITS);
}

static void prepare_cells(sampling *settings) {
    int n = (int)settings->n;
    settings->tuning = &graze_tunings[settings->method == GRAZE_METHOD_GRAZE_SMOOTH]
                                     [(n >= 4) + (n >= 8) + (n >= 16)];
    settings->footprint_scale = 1;
    if (settings->lod_bias && settings->level_rule != GRAZE_LEVEL_EXPLICIT) {
        settings->footprint_scale = scale_of_lod(settings->lod_bias);
        settings->lod_bias = 0;
    }
}

static int period_of(graze_wrap wrap) {
    return wrap == GRAZE_WRAP_REPEAT ? 1 : wrap == GRAZE_WRAP_MIRROR ? 2 : 0;
}

graze_status graze_prepare_sampling(const pyramid_shape *shape, const graze_texture *texture,
                                    const graze_sampler *sampler, sampling *prepared) {
    static const graze_sampler defaults;
    if (!sampler)
        sampler = &defaults;
    if (!sampler_is_valid(sampler))
        return GRAZE_ERROR_OPTION;
    graze_pyramid needed = METHODS[sampler->method].info.pyramid;
    if (needed != GRAZE_PYRAMID_NONE && needed != shape->pyramid)
        return GRAZE_ERROR_PYRAMID;

    int32_t first = texture ? texture->first_level * WEIGHT_ONE : 0;
    int32_t last_u = needed == GRAZE_PYRAMID_NONE ? first : (shape->levels_u - 1) * WEIGHT_ONE;
    int32_t last_v = (shape->levels_v - 1) * WEIGHT_ONE;
    int32_t min_lod = fixed_lod(sampler->min_lod);
    int32_t max_lod = fixed_lod(sampler->has_max_lod ? sampler->max_lod : MAX_LOD);
    *prepared = (sampling){
        .texture = texture,
        .method = sampler->method,
        .reader = METHODS[sampler->method].reader,
        .level_rule = sampler->level_rule,
        .n = (float)(sampler->n ? sampler->n : GRAZE_MAX_N),
        .width = (float)shape->width,
        .height = (float)shape->height,
        .per_width = 1 / (float)shape->width,
        .per_height = 1 / (float)shape->height,
        .lod_bias = fixed_lod(sampler->lod_bias),
        .min_lod = clamp_int(min_lod, first, last_u),
        .max_lod = clamp_int(max_lod, first, last_u),
        .min_lod_v = clamp_int(min_lod, 0, last_v),
        .max_lod_v = clamp_int(max_lod, 0, last_v),
        .levels_u = shape->levels_u,
    };
    /* Far from 0, a float has no bits left for a probe's offset. A lone probe has none to lose. */
    if (texture && (METHODS[sampler->method].info.takes_n || prepared->reader == READ_CUBIC ||
                    prepared->reader == READ_ELLIPSE)) {
        prepared->period_u = period_of(texture->wrap_u);
        prepared->period_v = period_of(texture->wrap_v);
    }
    if (prepared->reader == READ_CELLS)
        prepare_cells(prepared);
    return GRAZE_OK;
}

graze_status graze_check_coordinates(const graze_coordinates *coordinates) {
    if (!coordinates || !coordinates->u || !coordinates->v)
        return GRAZE_ERROR_NULL;
    int missing = !coordinates->dudx + !coordinates->dvdx + !coordinates->dudy + !coordinates->dvdy;
    if (missing % 4 != 0)
        return GRAZE_ERROR_NULL;
    return RESERVED_IS_CLEAR(coordinates) ? GRAZE_OK : GRAZE_ERROR_OPTION;
}

static const float *values_at(const float *values, ptrdiff_t offset) {
    return values ? values + offset : graze_zeros;
}

void graze_span_at(const graze_coordinates *coordinates, ptrdiff_t offset, int count,
                   span *pixels) {
    pixels->count = count;
    pixels->u = values_at(coordinates->u, offset);
    pixels->v = values_at(coordinates->v, offset);
    pixels->dudx = values_at(coordinates->dudx, offset);
    pixels->dvdx = values_at(coordinates->dvdx, offset);
    pixels->dudy = values_at(coordinates->dudy, offset);
    pixels->dvdy = values_at(coordinates->dvdy, offset);
    pixels->lod = values_at(coordinates->lod, offset);
    pixels->plane = NULL;
}

graze_status graze_sample(const graze_texture *texture, const graze_sampler *sampler,
                          const graze_coordinates *coordinates, size_t count, void *pixels,
                          const graze_execution *execution) {
    if (!texture)
        return GRAZE_ERROR_NULL;
    sampling settings;
    executor run;
    RETURN_IF_ERROR(graze_prepare_sampling(&texture->shape, texture, sampler, &settings));
    RETURN_IF_ERROR(graze_resolve_execution(execution, &run));
    if (count == 0)
        return GRAZE_OK;
    if (!pixels)
        return GRAZE_ERROR_NULL;
    RETURN_IF_ERROR(graze_check_coordinates(coordinates));
    for (size_t done = 0; done < count; done += SPAN_PIXELS) {
        span part;
        graze_span_at(coordinates, (ptrdiff_t)done,
                      count - done < SPAN_PIXELS ? (int)(count - done) : SPAN_PIXELS, &part);
        graze_span_functions[run.backend]->sample(
            &settings, &part, (uint8_t *)pixels + (ptrdiff_t)done * texel_bytes(texture->kind));
    }
    return GRAZE_OK;
}
