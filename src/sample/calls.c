/* The calls that sample on the caller's thread: a batch, and a prepared sampler's three. */
#include "sampling.h"

/* What a graze_prepared holds. */
typedef struct __attribute__((may_alias)) bound_sampler {
    sampling settings;
    span_function *sample_span, *sample_quad;
    pixel_function *sample_pixel;
    /* The settings hold for this first level. Once more are dropped, each call makes them anew. */
    int first_level;
    graze_backend backend;
    graze_sampler sampler;
} bound_sampler;

_Static_assert(sizeof(bound_sampler) <= sizeof(graze_prepared), "its size is released");
_Static_assert(sizeof(graze_sampler) == 60, "its size is released");

ALWAYS_INLINE void sample_spans(span_function *sample_span, const sampling *settings,
                                const graze_coordinates *coordinates, size_t count, uint8_t *out) {
    for (size_t done = 0; done < count; done += SPAN_PIXELS) {
        span part;
        span_at(coordinates, (ptrdiff_t)done,
                count - done < SPAN_PIXELS ? (int)(count - done) : SPAN_PIXELS, &part);
        part.plane_bytes = (ptrdiff_t)(count * sizeof(float));
        sample_span(settings, &part, done ? out + (ptrdiff_t)done * output_step(settings) : out);
    }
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
    sample_spans(graze_span_functions(run.backend)->sample, &settings, coordinates, count, pixels);
    return GRAZE_OK;
}

/* `settings` is the start of a bound_sampler. */
static void sample_span_of_one(const sampling *settings, float u, float v, float dudx, float dvdx,
                               float dudy, float dvdy, float lod, uint8_t *out) {
    const span pixel = {1, &u, &v, &dudx, &dvdx, &dudy, &dvdy, &lod, .plane_bytes = sizeof(float)};
    ((const bound_sampler *)settings)->sample_span(settings, &pixel, out);
}

static graze_status bind_sampler(const graze_texture *texture, const graze_sampler *sampler,
                                 graze_output output, graze_backend backend, bound_sampler *bound) {
    RETURN_IF_ERROR(graze_prepare_sampling(&texture->shape, texture, sampler, &bound->settings));
    const span_functions *functions = graze_span_functions(backend);
    bound->settings.output = output;
    bound->sample_span = functions->sample;
    pixel_function *quick =
        functions->choose_pixel ? functions->choose_pixel(&bound->settings) : NULL;
    bound->sample_pixel = quick ? quick : sample_span_of_one;
    span_function *four = functions->choose_quad ? functions->choose_quad(&bound->settings) : NULL;
    bound->sample_quad = four ? four : functions->sample;
    bound->first_level = texture->first_level;
    bound->backend = backend;
    bound->sampler = sampler ? *sampler : (graze_sampler){0};
    return GRAZE_OK;
}

graze_status graze_prepare(const graze_texture *texture, const graze_sampler *sampler,
                           graze_output output, const graze_execution *execution,
                           graze_prepared *prepared) {
    if (!texture || !prepared)
        return GRAZE_ERROR_NULL;
    if ((unsigned)output > GRAZE_OUTPUT_PLANAR)
        return GRAZE_ERROR_OPTION;
    executor run;
    RETURN_IF_ERROR(graze_resolve_execution(execution, &run));
    return bind_sampler(texture, sampler, output, run.backend, (bound_sampler *)prepared);
}

static bool is_stale(const bound_sampler *bound) {
    return __builtin_expect(bound->first_level != bound->settings.texture->first_level, 0);
}

/* What was accepted once is accepted again, so this cannot fail. */
static const bound_sampler *refreshed(const bound_sampler *stale, bound_sampler *fresh) {
    bind_sampler(stale->settings.texture, &stale->sampler, stale->settings.output, stale->backend,
                 fresh);
    return fresh;
}

/* Apart, so that the usual way needs no stack frame. */
__attribute__((noinline)) static void sample_pixel_afresh(const bound_sampler *stale, float u,
                                                          float v, float dudx, float dvdx,
                                                          float dudy, float dvdy, float lod,
                                                          void *out) {
    bound_sampler fresh = *stale;
    refreshed(stale, &fresh)->sample_pixel(&fresh.settings, u, v, dudx, dvdx, dudy, dvdy, lod, out);
}

void graze_sample_pixel(const graze_prepared *prepared, float u, float v, float dudx, float dvdx,
                        float dudy, float dvdy, float lod, void *out) {
    const bound_sampler *bound = (const bound_sampler *)prepared;
    if (is_stale(bound))
        sample_pixel_afresh(bound, u, v, dudx, dvdx, dudy, dvdy, lod, out);
    else
        bound->sample_pixel(&bound->settings, u, v, dudx, dvdx, dudy, dvdy, lod, out);
}

typedef float quad __attribute__((vector_size(16), aligned(4), may_alias));

static quad along_rows(quad t) {
    return (quad){t[1], t[1], t[3], t[3]} - (quad){t[0], t[0], t[2], t[2]};
}

static quad along_columns(quad t) {
    return (quad){t[2], t[3], t[2], t[3]} - (quad){t[0], t[1], t[0], t[1]};
}

void graze_sample_quad(const graze_prepared *prepared, const float u[4], const float v[4],
                       const float *lod, void *out) {
    const bound_sampler *bound = (const bound_sampler *)prepared;
    bound_sampler fresh;
    if (is_stale(bound))
        bound = refreshed(bound, &fresh);
    const quad us = *(const quad *)u, vs = *(const quad *)v;
    const quad sides[] = {along_rows(us), along_rows(vs), along_columns(us), along_columns(vs)};
    const span pixels = {.count = 4,
                         .u = u,
                         .v = v,
                         .dudx = (const float *)&sides[0],
                         .dvdx = (const float *)&sides[1],
                         .dudy = (const float *)&sides[2],
                         .dvdy = (const float *)&sides[3],
                         .lod = values_at(lod, 0),
                         .plane_bytes = sizeof(quad)};
    bound->sample_quad(&bound->settings, &pixels, out);
}

__attribute__((noinline)) static void sample_long_run(const bound_sampler *bound,
                                                      const graze_coordinates *coordinates,
                                                      size_t count, void *out) {
    bound_sampler fresh;
    if (is_stale(bound))
        bound = refreshed(bound, &fresh);
    sample_spans(bound->sample_span, &bound->settings, coordinates, count, out);
}

void graze_sample_run(const graze_prepared *prepared, const graze_coordinates *coordinates,
                      size_t count, void *out) {
    const bound_sampler *bound = (const bound_sampler *)prepared;
    if (is_stale(bound) || count > SPAN_PIXELS)
        sample_long_run(bound, coordinates, count, out);
    else
        sample_spans(count <= 4 ? bound->sample_quad : bound->sample_span, &bound->settings,
                     coordinates, count, out);
}
