/* Works out what a sampler means for one texture. */
#include "sampling.h"

#include "texel/golden.h"
#include "texture/contents.h"

#include <math.h>

const float graze_zeros[SPAN_PIXELS] = {0};

const span_functions *graze_span_functions(graze_backend backend) {
    static const span_functions *const BY_BACKEND[] = {
#define ROW(constant, id, ...) [GRAZE_BACKEND_##constant] = &graze_##id##_span_functions,
        FOR_EACH_BACKEND(ROW)
#undef ROW
    };
    return BY_BACKEND[backend];
}

void graze_sample_span_of_one(const sampling *settings, float u, float v, float dudx, float dvdx,
                              float dudy, float dvdy, float lod, uint8_t *out, size_t layer_start) {
    const float w = (float)layer_from_start(settings, layer_start);
    span pixel;
    span_at(layer_start > 0,
            &(graze_coordinates){&u, &v, &dudx, &dvdx, &dudy, &dvdy, &lod, .w = &w}, 0, 1, &pixel);
    pixel.plane_bytes = sizeof(float);
    settings->routes.any(settings, &pixel, out);
}

void graze_sample_span_of_one_quad(const sampling *settings, const float u[QUAD_PIXELS],
                                   const float v[QUAD_PIXELS], const float *w, uint8_t *out) {
    const span quad = {1, true, u, v, .w = w, .plane_bytes = QUAD_PIXELS * sizeof(float)};
    settings->routes.any(settings, &quad, out);
}

const method_row graze_methods[METHOD_COUNT] = {
#define ROW(constant, id, name, pyramid, read, route, traits)                                      \
    [GRAZE_METHOD_##constant] = {{name, GRAZE_PYRAMID_##pyramid, ((traits)&ANISOTROPIC) != 0,      \
                                  ((traits)&TAKES_N) != 0, ((traits)&READS_DENSE) != 0},           \
                                 read,                                                             \
                                 route,                                                            \
                                 traits},
    FOR_EACH_METHOD(ROW)
#undef ROW
};

const graze_method_info *graze_get_method_info(graze_method method) {
    return (unsigned)method < METHOD_COUNT ? &graze_methods[method].info : NULL;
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

/* A grid that is a point is one probe on each level. */
static void prepare_points(sampling *settings) {
    grid_settings *grid = &settings->grid;
    bool has_one_level =
        settings->level_rule != GRAZE_LEVEL_EXPLICIT && settings->min_lod % WEIGHT_ONE == 0;
    /* Whether a probe snaps depends on `trilinear`'s level, which is rounded more coarsely. */
    double limit = grid->point_squared * (may_snap(settings) ? 0.98 : 1 - RATIO_SLACK / 2) /
                   ((double)grid->footprint_scale * grid->footprint_scale);
    grid->point_route = has_one_level && !may_snap(settings) ? ONE_LEVEL : TWO_LEVELS;
    grid->sure_point_squared = (float)fmin(limit, (double)MAX_COORDINATE * MAX_COORDINATE);
    /* 16-bit sRGB is summed a texel at a time in floats, so the order of its levels would show. */
    if (settings->texture && settings->texture->kind == SRGB16 && !has_one_level)
        grid->sure_point_squared = -1;
}

static void prepare_cells(const pyramid_shape *shape, const graze_sampler *sampler,
                          sampling *settings) {
    int n = (int)settings->n;
    const grid_tuning *tuning =
        &graze_tunings[is_oversampled(shape)][has_trait(sampler, AIMS_AT_GAUSSIAN)]
                      [tuned_budget(n)];
    float base_texel_area = (float)(1 << 2 * sampler->base_level);
    int32_t fade_rate = (int32_t)(tuning->fade_rate * (1 << FADE_RATE_BITS));
    grid_settings *grid = &settings->grid;
    *grid = (grid_settings){.tuning = tuning,
                            .footprint_scale = 1,
                            /* Differences of rounded coordinates can miss 1:1 by a little. */
                            .point_squared = base_texel_area * (1 + 2 * RATIO_SLACK),
                            .onset = tuning->onset / base_texel_area,
                            .late_offset =
                                (1 << 2 * FIRST_LATE_LEVEL) *
                                max_float(tuning->late_coarseness / tuning->coarseness - 1, 0),
                            .fade_start = WEIGHT_ONE - (WEIGHT_ONE << FADE_RATE_BITS) / fade_rate,
                            .fade_rate = fade_rate,
                            .twice_taper = (int32_t)(2 * tuning->taper * 32768),
                            .unhalved_levels = is_oversampled(shape)};
    /* A level's coverage is made for pixels as wide as its texels. Rows that lay closer would
     * choose a finer level, and give the mean alpha, under which a distant fence fails its alpha
     * test. */
    const float coarseness_for_coverage = 4;
    float least_per_rows =
        shape->keeps_coverage ? min_float(coarseness_for_coverage / tuning->coarseness, 1) : 0;
    for (int i = 0, rows = 1; i < MAX_GRID_ROWS; i++) {
        int columns = n / rows;
        grid->per_rows[i] = max_float(1 / (float)(rows * rows), least_per_rows);
        grid->per_columns[i] = 1 / (float)(columns * columns);
        rows += (rows + 1) * (rows + 1) <= n && rows < tuning->most_rows;
    }
    /* Mirrored as `bilinear` does it, which keeps more bits of a negative coordinate. */
    settings->period_u %= 2;
    settings->period_v %= 2;
    if (settings->lod_bias && settings->level_rule != GRAZE_LEVEL_EXPLICIT) {
        grid->footprint_scale = scale_of_lod(settings->lod_bias);
        settings->lod_bias = 0;
    }
    /* An explicit level is each pixel's own, and stages.c takes pixels one by one. */
    settings->plans_quads = settings->level_rule != GRAZE_LEVEL_EXPLICIT && !settings->is_cube &&
                            !settings->unwraps_u && !settings->unwraps_v;
    prepare_points(settings);
}

static int period_of(graze_address address) {
    return address == GRAZE_ADDRESS_REPEAT ? 1 : address == GRAZE_ADDRESS_MIRROR ? 2 : 0;
}

graze_address graze_address_of(graze_wrap wrap) {
    return (graze_address)(GRAZE_ADDRESS_REPEAT + (int)wrap);
}

/* One texel past an edge, clamping and both mirrors all find the edge's own. */
static bool fills_apron_alike(graze_address a, graze_address b) {
    return (a == GRAZE_ADDRESS_REPEAT) == (b == GRAZE_ADDRESS_REPEAT) &&
           (a == GRAZE_ADDRESS_BORDER) == (b == GRAZE_ADDRESS_BORDER);
}

static void replace_border(const graze_texture *texture, const graze_sampler *sampler,
                           sampling *settings) {
    uint8_t border[sizeof(any_texel)] = {0};
    for (int c = 0; c < channel_count(texture->kind); c++)
        store_channel(texture->kind, border, 0, c,
                      sampler->border[stored_channel(texture->is_bgra, c)] *
                          linear_white(texture->kind, c),
                      false);
    settings->has_foreign_apron |= memcmp(border, settings->border, sizeof border) != 0;
    memcpy(settings->border, border, sizeof border);
}

static void prepare_addressing(const graze_texture *texture, const graze_sampler *sampler,
                               sampling *settings) {
    graze_address own_u = graze_address_of(texture->wrap_u),
                  own_v = graze_address_of(texture->wrap_v);
    if (settings->is_cube) {
        settings->address_u = settings->address_v = GRAZE_ADDRESS_CLAMP;
        return;
    }
    settings->address_u = sampler->address_u ? sampler->address_u : own_u;
    settings->address_v = sampler->address_v ? sampler->address_v : own_v;
    settings->has_foreign_apron = !fills_apron_alike(settings->address_u, own_u) ||
                                  !fills_apron_alike(settings->address_v, own_v);
    if (has_border(texture))
        graze_border_texel(texture, settings->border);
    if (sampler->address_u == GRAZE_ADDRESS_BORDER || sampler->address_v == GRAZE_ADDRESS_BORDER)
        replace_border(texture, sampler, settings);
}

static void prepare_magnification(const graze_sampler *sampler, sampling *settings) {
    int32_t at_base = sampler->base_level * WEIGHT_ONE - settings->lod_bias;
    settings->magnified_lod = sampler->min_lod > 0                            ? INT32_MIN
                              : sampler->has_max_lod && sampler->max_lod <= 0 ? INT32_MAX
                                                                              : at_base;
}

static void prepare_filter_modes(const graze_sampler *sampler, sampling *settings) {
    settings->magnifies_one_probe = sampler->mag_filter && has_trait(sampler, ANISOTROPIC);
    settings->snaps_magnified = sampler->mag_filter == GRAZE_FILTER_NEAREST;
    settings->snaps_minified = sampler->min_filter == GRAZE_FILTER_NEAREST;
    settings->rounds_level = sampler->mip_filter == GRAZE_FILTER_NEAREST;
    settings->has_filter_modes = settings->magnifies_one_probe || settings->snaps_magnified ||
                                 settings->snaps_minified || settings->rounds_level;
    prepare_magnification(sampler, settings);
}

static void prepare_seams(const graze_sampler *sampler, sampling *settings) {
    const bool is_explicit = settings->level_rule == GRAZE_LEVEL_EXPLICIT;
    const bool ignores_sides = graze_methods[sampler->method].info.pyramid == GRAZE_PYRAMID_NONE ||
                               (is_explicit && !has_trait(sampler, ANISOTROPIC));
    /* An isotropic filter has only its level to blend, which a narrow band hides as well. */
    const float reach = settings->reader <= READ_PROBE ? 0.125f : 0.25f;
    /* The cap keeps products with it finite. */
    const float scale = is_explicit || !settings->lod_bias
                            ? 1
                            : min_float(scale_of_lod(settings->lod_bias), GRAZE_MAX_SIDE);
    settings->seam_reach = ignores_sides ? 0 : reach * max_float(scale, 1);
    /* Even for a point, these read past the apron, and each face does so differently at a corner.
     */
    if (settings->reader == READ_CUBIC || settings->reader == READ_ELLIPSE)
        settings->seam_margin = 0.5f * settings->per_width;
    /* Under half a texel, a pixel is magnified on both faces, and these then read it alike. */
    const bool reads_points = settings->reader <= READ_PROBE || settings->reader == READ_CELLS;
    settings->least_seam_extent = reads_points ? 0.5f * settings->per_width / scale : 0;
}

static void prepare_swizzle(const graze_texture *texture, const graze_sampler *sampler,
                            sampling *settings) {
    const bool swaps = texture->is_bgra && settings->output == GRAZE_OUTPUT_TEXELS;
    for (int c = 0; c < CHANNELS; c++) {
        const int from = sampler->swizzle[c] ? sampler->swizzle[c] - GRAZE_SWIZZLE_R : c;
        settings->swizzle[stored_channel(swaps, c)] =
            (uint8_t)(GRAZE_SWIZZLE_R + (from < 0 ? from : stored_channel(swaps, from)));
    }
}

graze_status graze_prepare_sampling(const pyramid_shape *shape, const graze_texture *texture,
                                    const graze_sampler *sampler, graze_output output,
                                    sampling *prepared) {
    sampler = or_default(sampler);
    RETURN_IF_ERROR(graze_refusal_of(shape, texture, sampler, output).status);
    const graze_pyramid needed = needed_pyramid(sampler);
    int32_t base = sampler->base_level * WEIGHT_ONE;
    int32_t resident = texture ? texture->first_level * WEIGHT_ONE : 0;
    int32_t first = resident > base ? resident : base;
    int32_t last_u = needed == GRAZE_PYRAMID_NONE ? first : (shape->levels_u - 1) * WEIGHT_ONE;
    int32_t last_v = (shape->levels_v - 1) * WEIGHT_ONE;
    int32_t min_lod = base + fixed_lod(sampler->min_lod);
    int32_t max_lod = base + fixed_lod(sampler->has_max_lod ? sampler->max_lod : MAX_LOD);
    *prepared = (sampling){
        .texture = texture,
        .method = sampler->method,
        .reader = graze_methods[sampler->method].reader,
        .short_route = graze_methods[sampler->method].short_route,
        .has_own_magnification = has_trait(sampler, OWN_MAGNIFICATION),
        /* The axis rule would call a long, turned pixel magnified, and take its probes away. */
        .level_rule = sampler->level_rule == GRAZE_LEVEL_AXIS && has_trait(sampler, ANISOTROPIC)
                          ? GRAZE_LEVEL_LENGTH
                          : sampler->level_rule,
        .n = (float)(sampler->n ? sampler->n : GRAZE_MAX_N),
        .width = (float)shape->width,
        .height = (float)shape->height,
        .per_width = 1 / (float)shape->width,
        .per_height = 1 / (float)shape->height,
        .lod_bias =
            fixed_lod(sampler->lod_bias) + (sampler->level_rule == GRAZE_LEVEL_EXPLICIT ? base : 0),
        .min_lod = clamp_int(min_lod, first, last_u),
        .max_lod = clamp_int(max_lod, first, last_u),
        .min_lod_v = clamp_int(min_lod, 0, last_v),
        .max_lod_v = clamp_int(max_lod, 0, last_v),
        .levels_u = shape->levels_u,
        .one_texel_level = 31 - __builtin_clz((unsigned)max_int(shape->width, shape->height)),
        .has_layers = shape->layer_count > 1,
        .is_cube = shape->is_cube,
        .unwraps_u = sampler->unwrap_u && !shape->is_cube,
        .unwraps_v = sampler->unwrap_v && !shape->is_cube,
        .last_layer = (float)(shape->layer_count - 1),
        .output = output,
        .routes.choose_faces = graze_golden_choose_faces,
    };
    if (shape->is_cube)
        prepare_seams(sampler, prepared);
    if (texture && !is_all_zero(sampler->swizzle, sizeof sampler->swizzle))
        prepare_swizzle(texture, sampler, prepared);
    if (texture)
        prepare_addressing(texture, sampler, prepared);
    if (names_a_filter(sampler))
        prepare_filter_modes(sampler, prepared);
    if (texture && has_trait(sampler, SPREADS)) {
        prepared->period_u = period_of(prepared->address_u);
        prepared->period_v = period_of(prepared->address_v);
    }
    if (prepared->reader == READ_CELLS)
        prepare_cells(shape, sampler, prepared);
    return GRAZE_OK;
}

void graze_make_explicit(const graze_sampler *sampler, sampling *settings) {
    if (has_trait(sampler, ANISOTROPIC) && has_trait(sampler, SPREADS)) {
        settings->method = GRAZE_METHOD_TRILINEAR;
        settings->reader = READ_PROBE;
        settings->short_route = TWO_LEVELS;
        settings->has_own_magnification = settings->plans_quads = false;
        settings->period_u = settings->period_v = 0;
    }
    settings->level_rule = GRAZE_LEVEL_EXPLICIT;
    settings->lod_bias = fixed_lod(sampler->lod_bias) + sampler->base_level * WEIGHT_ONE;
    settings->unwraps_u = settings->unwraps_v = false;
    if (names_a_filter(sampler))
        prepare_magnification(sampler, settings);
}
