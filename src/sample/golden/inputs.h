/* From a span's inputs to a pixel's footprint. What a filter does not use is never computed. */
#ifndef GRAZE_SAMPLE_GOLDEN_INPUTS_H
#define GRAZE_SAMPLE_GOLDEN_INPUTS_H

#include "address.h"

static inline vec2 side_in_texels(float du, float dv, float width, float height) {
    return (vec2){bounded(du * width, MAX_DERIVATIVE), bounded(dv * height, MAX_DERIVATIVE)};
}

static inline float plane_value(const float *row, float x, float y) {
    return row[0] * x + (row[1] * y + row[2]);
}

ALWAYS_INLINE footprint project(const float *p, float x, float y, float w) {
    float per_w = 1 / w;
    float u = plane_value(p, x, y) * per_w;
    float v = plane_value(p + 3, x, y) * per_w;
    return (footprint){{u, v},
                       {(p[0] - u * p[6]) * per_w, (p[3] - v * p[6]) * per_w},
                       {(p[1] - u * p[7]) * per_w, (p[4] - v * p[7]) * per_w},
                       0};
}

static inline float without_repeats(float t, int period) {
    return period == 0 ? t : period == 1 ? t - whole_part(t) : t - 2 * whole_part(t * 0.5f);
}

ALWAYS_INLINE vec2 centre_from(const sampling *settings, vec2 given) {
    return (vec2){without_repeats(bounded(given.u, MAX_COORDINATE), settings->period_u),
                  without_repeats(bounded(given.v, MAX_COORDINATE), settings->period_v)};
}

ALWAYS_INLINE footprint footprint_from(const sampling *settings, footprint given) {
    return (footprint){centre_from(settings, given.centre),
                       side_in_texels(given.dx.u, given.dx.v, settings->width, settings->height),
                       side_in_texels(given.dy.u, given.dy.v, settings->width, settings->height),
                       given.lod};
}

ALWAYS_INLINE footprint footprint_at(const sampling *settings, const span *pixels, int i) {
    const float *p = pixels->plane;
    if (!p)
        return footprint_from(settings, (footprint){{pixels->u[i], pixels->v[i]},
                                                    {pixels->dudx[i], pixels->dvdx[i]},
                                                    {pixels->dudy[i], pixels->dvdy[i]},
                                                    pixels->lod[i]});
    float x = (float)(pixels->x + i) + 0.5f;
    float y = (float)pixels->y + 0.5f;
    return footprint_from(settings, project(p, x, y, plane_value(p + 6, x, y)));
}

/* The footprint that a quad's pixels share, but for their centres. On a plane it is that at the
 * quad's middle, or half a pixel from the horizon if the middle is nearer to it, or beyond. From
 * coordinates it is the mean of the quad's two differences each way. */
static inline footprint quad_footprint_at(const sampling *settings, const span *quads, int quad) {
    const float *p = quads->plane;
    if (p) {
        float x = (float)(quads->x + 2 * quad + 1), y = (float)(quads->y + 1);
        float least_w = (fabsf(p[6]) + fabsf(p[7])) * 0.5f;
        return footprint_from(settings,
                              project(p, x, y, max_float(plane_value(p + 6, x, y), least_w)));
    }
    const float *u = quads->u + (ptrdiff_t)QUAD_PIXELS * quad,
                *v = quads->v + (ptrdiff_t)QUAD_PIXELS * quad;
    vec2 falling = {u[3] - u[0], v[3] - v[0]}, rising = {u[1] - u[2], v[1] - v[2]};
    return footprint_from(settings,
                          (footprint){.dx = scaled(added(falling, rising), 0.5f),
                                      .dy = scaled(added(falling, scaled(rising, -1)), 0.5f)});
}

/* A pixel that is behind the camera is never shown, and only must not divide by 0. */
static inline vec2 quad_pixel_centre(const sampling *settings, const span *quads, int quad,
                                     int corner) {
    const float *p = quads->plane;
    int i = QUAD_PIXELS * quad + corner;
    if (!p)
        return centre_from(settings, (vec2){quads->u[i], quads->v[i]});
    float x = (float)(quads->x + 2 * quad + (corner & 1)) + 0.5f;
    float y = (float)(quads->y + (corner >> 1)) + 0.5f;
    float w = plane_value(p + 6, x, y);
    return centre_from(settings, project(p, x, y, w > 0 ? w : 1).centre);
}

#endif
