/* The calls that sample on the caller's thread: a batch, and a prepared sampler's. */
#include "sampling.h"

/* What a graze_prepared holds. */
typedef struct __attribute__((may_alias)) bound_sampler {
    sampling settings;
    /* The settings hold for this first level. Once more are dropped, each call makes them anew. */
    int first_level;
    graze_backend backend;
    graze_sampler sampler;
    /* For calls that give their own levels. There is no room for those calls' whole settings. */
    span_function *any_at_lod, *four_pixels_at_lod;
    pixel_function *pixel_at_lod;
} bound_sampler;

_Static_assert(sizeof(bound_sampler) <= sizeof(graze_prepared), "its size is released");
_Static_assert(sizeof(graze_sampler) == 60, "its size is released");

ALWAYS_INLINE void sample_spans(span_function *sample_span, const sampling *settings,
                                const graze_coordinates *coordinates, size_t count, uint8_t *out) {
    for (size_t done = 0; done < count; done += SPAN_PIXELS) {
        span part;
        span_at(settings->has_layers, coordinates, (ptrdiff_t)done,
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
    RETURN_IF_ERROR(
        graze_prepare_sampling(&texture->shape, texture, sampler, GRAZE_OUTPUT_TEXELS, &settings));
    RETURN_IF_ERROR(graze_resolve_execution(execution, &run));
    if (count == 0)
        return GRAZE_OK;
    if (!pixels)
        return GRAZE_ERROR_NULL;
    RETURN_IF_ERROR(graze_check_coordinates(&settings, coordinates));
    choose_routes_of(run.backend, &settings);
    sample_spans(settings.entries.any, &settings, coordinates, count, pixels);
    return GRAZE_OK;
}

static graze_status bind_sampler(const graze_texture *texture, const graze_sampler *sampler,
                                 graze_output output, graze_backend backend, bound_sampler *bound) {
    RETURN_IF_ERROR(
        graze_prepare_sampling(&texture->shape, texture, sampler, output, &bound->settings));
    choose_routes_of(backend, &bound->settings);
    bound->first_level = texture->first_level;
    bound->backend = backend;
    bound->sampler = *or_default(sampler);
    sampling at_lod = bound->settings;
    graze_make_explicit(&bound->sampler, &at_lod);
    choose_routes_of(backend, &at_lod);
    bound->any_at_lod = at_lod.routes.any;
    bound->four_pixels_at_lod = at_lod.routes.four_pixels;
    bound->pixel_at_lod = at_lod.routes.pixel;
    return GRAZE_OK;
}

graze_status graze_prepare(const graze_texture *texture, const graze_sampler *sampler,
                           graze_output output, const graze_execution *execution,
                           graze_prepared *prepared) {
    if (!texture || !prepared)
        return GRAZE_ERROR_NULL;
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
        ->settings.entries.pixel(&fresh.settings, u, v, dudx, dvdx, dudy, dvdy, lod, out, 0);
}

void graze_sample_pixel(const graze_prepared *prepared, float u, float v, float dudx, float dvdx,
                        float dudy, float dvdy, float lod, void *out) {
    const bound_sampler *bound = (const bound_sampler *)prepared;
    if (is_stale(bound))
        sample_pixel_afresh(bound, u, v, dudx, dvdx, dudy, dvdy, lod, out);
    else
        bound->settings.entries.pixel(&bound->settings, u, v, dudx, dvdx, dudy, dvdy, lod, out, 0);
}

ALWAYS_INLINE void sample_uvw(const sampling *settings, const float at[3], const float ddx[3],
                              const float ddy[3], float lod, void *out) {
    if (settings->is_cube)
        graze_sample_direction(settings, at, ddx, ddy, lod, out);
    else
        settings->entries.pixel(settings, at[0], at[1], ddx[0], ddx[1], ddy[0], ddy[1], lod, out,
                                start_of_layer(settings, layer_of(settings, at[2])));
}

__attribute__((noinline)) static void sample_uvw_afresh(const bound_sampler *stale,
                                                        const float uvw[3], const float ddx[3],
                                                        const float ddy[3], float lod, void *out) {
    bound_sampler fresh;
    sample_uvw(&refreshed(stale, &fresh)->settings, uvw, ddx, ddy, lod, out);
}

void graze_sample_pixel_uvw(const graze_prepared *prepared, const float uvw[3], const float ddx[3],
                            const float ddy[3], float lod, void *out) {
    const bound_sampler *bound = (const bound_sampler *)prepared;
    if (is_stale(bound))
        sample_uvw_afresh(bound, uvw, values_at(ddx, 0), values_at(ddy, 0), lod, out);
    else
        sample_uvw(&bound->settings, uvw, values_at(ddx, 0), values_at(ddy, 0), lod, out);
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
                                     const float *u, const float *v, const float *w,
                                     const float *lod, int count, ptrdiff_t plane_bytes,
                                     uint8_t *out) {
    _Alignas(CACHE_LINE) quad sides[6][SPAN_PIXELS / QUAD_PIXELS];
    for (int i = 0; i < count; i++) {
        const quad us = ((const quad *)u)[i], vs = ((const quad *)v)[i];
        sides[0][i] = along_rows(us);
        sides[1][i] = along_rows(vs);
        sides[2][i] = along_columns(us);
        sides[3][i] = along_columns(vs);
    }
    span pixels;
    span_at(true,
            &(graze_coordinates){u,
                                 v,
                                 (float *)sides[0],
                                 (float *)sides[1],
                                 (float *)sides[2],
                                 (float *)sides[3],
                                 lod,
                                 {w, (float *)sides[4], (float *)sides[5]}},
            0, QUAD_PIXELS * count, &pixels);
    pixels.plane_bytes = plane_bytes;
    for (int i = 0; w && settings->is_cube && i < count; i++) {
        sides[4][i] = along_rows(((const quad *)w)[i]);
        sides[5][i] = along_columns(((const quad *)w)[i]);
    }
    sample_span(settings, &pixels, out);
}

ALWAYS_INLINE void sample_quad(const graze_prepared *prepared, const float *u, const float *v,
                               const float *w, const float *lod, void *out) {
    const bound_sampler *bound = (const bound_sampler *)prepared;
    bound_sampler fresh;
    if (is_stale(bound))
        bound = refreshed(bound, &fresh);
    const sampling *settings = &bound->settings;
    if (settings->plans_quads)
        settings->entries.quad(settings, u, v, w, out);
    else
        sample_fine_quads(settings->entries.four_pixels, settings, u, v, w, lod, 1, sizeof(quad),
                          out);
}

void graze_sample_quad(const graze_prepared *prepared, const float u[4], const float v[4],
                       const float *lod, void *out) {
    sample_quad(prepared, u, v, NULL, lod, out);
}

ALWAYS_INLINE void sample_many_quads(const bound_sampler *bound, const float *u, const float *v,
                                     const float *w, const float *lod, size_t quads, void *out) {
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
        const float *next_w = w ? w + first : NULL;
        if (settings->plans_quads)
            settings->entries.any(
                settings,
                &(span){count, true, u + first, v + first, .w = next_w, .plane_bytes = plane_bytes},
                to);
        else
            sample_fine_quads(settings->entries.any, settings, u + first, v + first, next_w,
                              lod ? lod + first : NULL, count, plane_bytes, to);
    }
}

void graze_sample_quads(const graze_prepared *prepared, const float *u, const float *v,
                        const float *lod, size_t quads, void *out) {
    if (quads == 1)
        graze_sample_quad(prepared, u, v, lod, out);
    else
        sample_many_quads((const bound_sampler *)prepared, u, v, NULL, lod, quads, out);
}

void graze_sample_quads_uvw(const graze_prepared *prepared, const float *u, const float *v,
                            const float *w, const float *lod, size_t quads, void *out) {
    if (quads == 1)
        sample_quad(prepared, u, v, w, lod, out);
    else
        sample_many_quads((const bound_sampler *)prepared, u, v, w, lod, quads, out);
}

__attribute__((noinline)) static void sample_long_run(const bound_sampler *bound,
                                                      const graze_coordinates *coordinates,
                                                      size_t count, void *out) {
    bound_sampler fresh;
    if (is_stale(bound))
        bound = refreshed(bound, &fresh);
    sample_spans(bound->settings.entries.any, &bound->settings, coordinates, count, out);
}

static span_function *entry_for(const sampling *settings, size_t count) {
    return count <= 4 ? settings->entries.four_pixels : settings->entries.any;
}

void graze_sample_run(const graze_prepared *prepared, const graze_coordinates *coordinates,
                      size_t count, void *out) {
    const bound_sampler *bound = (const bound_sampler *)prepared;
    if (is_stale(bound) || count > SPAN_PIXELS)
        sample_long_run(bound, coordinates, count, out);
    else
        sample_spans(entry_for(&bound->settings, count), &bound->settings, coordinates, count, out);
}

/* They are the sampler's own, or else made in `spare`. */
static const sampling *settings_at_lod(const bound_sampler *bound, bound_sampler *spare) {
    if (is_stale(bound))
        bound = refreshed(bound, spare);
    if (bound->settings.level_rule == GRAZE_LEVEL_EXPLICIT && bound->settings.reader <= READ_PROBE)
        return &bound->settings;
    sampling *settings = &spare->settings;
    *settings = bound->settings;
    graze_make_explicit(&bound->sampler, settings);
    settings->routes.any = bound->any_at_lod;
    settings->routes.four_pixels = bound->four_pixels_at_lod;
    settings->routes.pixel = bound->pixel_at_lod;
    choose_entries(settings);
    return settings;
}

void graze_sample_pixel_lod(const graze_prepared *prepared, float u, float v, float w, float lod,
                            void *out) {
    bound_sampler spare;
    sample_uvw(settings_at_lod((const bound_sampler *)prepared, &spare), (const float[]){u, v, w},
               graze_zeros, graze_zeros, lod, out);
}

void graze_sample_run_lod(const graze_prepared *prepared, const graze_coordinates *coordinates,
                          size_t count, void *out) {
    bound_sampler spare;
    const sampling *settings = settings_at_lod((const bound_sampler *)prepared, &spare);
    const graze_coordinates points = {
        .u = coordinates->u, .v = coordinates->v, .lod = coordinates->lod, .w = coordinates->w};
    sample_spans(entry_for(settings, count), settings, &points, count, out);
}
