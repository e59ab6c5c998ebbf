/* From a span's inputs to a vector of footprints, finite and in level-0 texels. */
#ifndef GRAZE_SAMPLE_KERNELS_FOOTPRINTS_H
#define GRAZE_SAMPLE_KERNELS_FOOTPRINTS_H

#include "pattern.h"

ALWAYS_INLINE vfloat bounded(vfloat x, float limit) {
    vint is_number = (vint)absolute(x) <= (vint)floats(__builtin_inff());
    return clamp_floats(masked(is_number, x), -limit, limit);
}

/* Spare lanes repeat the first, so that they bring in no other level and no more probes. */
ALWAYS_INLINE vfloat load_values(const float *at, int count) {
    vint values = load_lanes(at, count);
    return (vfloat)(count >= LANES ? values
                                   : select_ints(lane_numbers() < count, values, ints(values[0])));
}

ALWAYS_INLINE vec2 load_vec2(const float *u, const float *v, int x, int count) {
    return (vec2){load_values(u + x, count), load_values(v + x, count)};
}

ALWAYS_INLINE void project(const float *p, vfloat x, float y, footprint *pixel) {
    vfloat per_w = 1 / (p[6] * x + (p[7] * y + p[8]));
    vfloat u = (p[0] * x + (p[1] * y + p[2])) * per_w;
    vfloat v = (p[3] * x + (p[4] * y + p[5])) * per_w;
    pixel->centre = (vec2){u, v};
    pixel->dx = scaled((vec2){p[0] - u * p[6], p[3] - v * p[6]}, per_w);
    pixel->dy = scaled((vec2){p[1] - u * p[7], p[4] - v * p[7]}, per_w);
}

ALWAYS_INLINE vfloat without_repeats(vfloat t, int period) {
    return period == 0 ? t : period == 1 ? t - round_down(t) : t - 2 * round_down(t * 0.5f);
}

ALWAYS_INLINE void load_footprint(const sampling *settings, const span *pixels, int x, int count,
                                  footprint *pixel) {
    footprint raw;
    if (pixels->plane) {
        vint columns = min_ints(lane_numbers(), ints(count - 1)) + (pixels->x + x);
        project(pixels->plane, to_float(columns) + 0.5f, (float)pixels->y + 0.5f, &raw);
    } else {
        raw.centre = load_vec2(pixels->u, pixels->v, x, count);
        raw.dx = load_vec2(pixels->dudx, pixels->dvdx, x, count);
        raw.dy = load_vec2(pixels->dudy, pixels->dvdy, x, count);
    }
    raw.dx = (vec2){raw.dx.u * settings->width, raw.dx.v * settings->height};
    raw.dy = (vec2){raw.dy.u * settings->width, raw.dy.v * settings->height};
    /* One test clears all six in the usual case; a NaN fails it too. */
    vfloat total = (absolute(raw.centre.u) + absolute(raw.centre.v)) +
                   (absolute(raw.dx.u) + absolute(raw.dx.v)) +
                   (absolute(raw.dy.u) + absolute(raw.dy.v));
    if (__builtin_expect(any(~(total < MAX_COORDINATE)), 0)) {
        raw.centre =
            (vec2){bounded(raw.centre.u, MAX_COORDINATE), bounded(raw.centre.v, MAX_COORDINATE)};
        raw.dx = (vec2){bounded(raw.dx.u, MAX_DERIVATIVE), bounded(raw.dx.v, MAX_DERIVATIVE)};
        raw.dy = (vec2){bounded(raw.dy.u, MAX_DERIVATIVE), bounded(raw.dy.v, MAX_DERIVATIVE)};
    }
    pixel->centre = (vec2){without_repeats(raw.centre.u, settings->period_u),
                           without_repeats(raw.centre.v, settings->period_v)};
    pixel->dx = raw.dx;
    pixel->dy = raw.dy;
    if (settings->level_rule == GRAZE_LEVEL_EXPLICIT)
        pixel->lod =
            pixels->plane ? floats(0) : bounded(load_values(pixels->lod + x, count), MAX_LOD);
}

#if LANES == 4
/* Up to four pixels. A whole quad gets code of its own, with no tests for spare lanes. */
ALWAYS_INLINE void load_quad(const sampling *settings, const span *pixels, footprint *pixel) {
    if (pixels->count == 4)
        load_footprint(settings, pixels, 0, 4, pixel);
    else
        load_footprint(settings, pixels, 0, pixels->count, pixel);
}
#endif

#endif
