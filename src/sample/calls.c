/* The calls that sample on the caller's thread: a batch, and a prepared sampler's. */
#include "sampling.h"

/* What a graze_prepared holds. */
typedef struct __attribute__((may_alias)) bound_sampler {
    sampling settings;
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
    choose_routes_of(run.backend, &settings);
    sample_spans(settings.routes.any, &settings, coordinates, count, pixels);
    return GRAZE_OK;
}

static graze_status bind_sampler(const graze_texture *texture, const graze_sampler *sampler,
                                 graze_output output, graze_backend backend, bound_sampler *bound) {
    RETURN_IF_ERROR(graze_prepare_sampling(&texture->shape, texture, sampler, &bound->settings));
    bound->settings.output = output;
    choose_routes_of(backend, &bound->settings);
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
    refreshed(stale, &fresh)
        ->settings.routes.pixel(&fresh.settings, u, v, dudx, dvdx, dudy, dvdy, lod, out);
}

void graze_sample_pixel(const graze_prepared *prepared, float u, float v, float dudx, float dvdx,
                        float dudy, float dvdy, float lod, void *out) {
    const bound_sampler *bound = (const bound_sampler *)prepared;
    if (is_stale(bound))
        sample_pixel_afresh(bound, u, v, dudx, dvdx, dudy, dvdy, lod, out);
    else
        bound->settings.routes.pixel(&bound->settings, u, v, dudx, dvdx, dudy, dvdy, lod, out);
}

typedef float quad __attribute__((vector_size(16), aligned(4), may_alias));

static quad along_rows(quad t) {
    return (quad){t[1], t[1], t[3], t[3]} - (quad){t[0], t[0], t[2], t[2]};
}

static quad along_columns(quad t) {
    return (quad){t[2], t[3], t[2], t[3]} - (quad){t[0], t[1], t[0], t[1]};
}

/* For a filter whose pixels each take the differences along their own row and column. */
ALWAYS_INLINE void sample_fine_quads(span_function *sample_span, const sampling *settings,
                                     const float *u, const float *v, const float *lod, int count,
                                     ptrdiff_t plane_bytes, uint8_t *out) {
    quad sides[4][SPAN_PIXELS / QUAD_PIXELS];
    for (int i = 0; i < count; i++) {
        const quad us = ((const quad *)u)[i], vs = ((const quad *)v)[i];
        sides[0][i] = along_rows(us);
        sides[1][i] = along_rows(vs);
        sides[2][i] = along_columns(us);
        sides[3][i] = along_columns(vs);
    }
    const span pixels = {.count = QUAD_PIXELS * count,
                         .u = u,
                         .v = v,
                         .dudx = (const float *)sides[0],
                         .dvdx = (const float *)sides[1],
                         .dudy = (const float *)sides[2],
                         .dvdy = (const float *)sides[3],
                         .lod = values_at(lod, 0),
                         .plane_bytes = plane_bytes};
    sample_span(settings, &pixels, out);
}

void graze_sample_quad(const graze_prepared *prepared, const float u[4], const float v[4],
                       const float *lod, void *out) {
    const bound_sampler *bound = (const bound_sampler *)prepared;
    bound_sampler fresh;
    if (is_stale(bound))
        bound = refreshed(bound, &fresh);
    const sampling *settings = &bound->settings;
    if (settings->plans_quads)
        settings->routes.quad(settings, u, v, out);
    else
        sample_fine_quads(settings->routes.four_pixels, settings, u, v, lod, 1, sizeof(quad), out);
}

void graze_sample_quads(const graze_prepared *prepared, const float *u, const float *v,
                        const float *lod, size_t quads, void *out) {
    if (quads == 1) {
        graze_sample_quad(prepared, u, v, lod, out);
        return;
    }
    const bound_sampler *bound = (const bound_sampler *)prepared;
    bound_sampler fresh;
    if (is_stale(bound))
        bound = refreshed(bound, &fresh);
    const sampling *settings = &bound->settings;
    const size_t most = settings->plans_quads ? SPAN_PIXELS : SPAN_PIXELS / QUAD_PIXELS;
    const ptrdiff_t plane_bytes = (ptrdiff_t)(quads * sizeof(quad));
    for (size_t done = 0; done < quads; done += most) {
        int count = (int)(quads - done < most ? quads - done : most);
        ptrdiff_t first = (ptrdiff_t)(QUAD_PIXELS * done);
        uint8_t *to = (uint8_t *)out + first * output_step(settings);
        if (settings->plans_quads)
            settings->routes.any(
                settings, &(span){count, true, u + first, v + first, .plane_bytes = plane_bytes},
                to);
        else
            sample_fine_quads(settings->routes.any, settings, u + first, v + first,
                              lod ? lod + first : NULL, count, plane_bytes, to);
    }
}

__attribute__((noinline)) static void sample_long_run(const bound_sampler *bound,
                                                      const graze_coordinates *coordinates,
                                                      size_t count, void *out) {
    bound_sampler fresh;
    if (is_stale(bound))
        bound = refreshed(bound, &fresh);
    sample_spans(bound->settings.routes.any, &bound->settings, coordinates, count, out);
}

void graze_sample_run(const graze_prepared *prepared, const graze_coordinates *coordinates,
                      size_t count, void *out) {
    const bound_sampler *bound = (const bound_sampler *)prepared;
    if (is_stale(bound) || count > SPAN_PIXELS)
        sample_long_run(bound, coordinates, count, out);
    else
        sample_spans(count <= 4 ? bound->settings.routes.four_pixels : bound->settings.routes.any,
                     &bound->settings, coordinates, count, out);
}
