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

/* `y` is a float or a vector of them. */
#define PLANE_VALUE(row, x, y) ((row)[0] * (x) + ((row)[1] * (y) + (row)[2]))

ALWAYS_INLINE void project(const float *p, vfloat x, float y, vfloat w, footprint *pixel) {
    vfloat per_w = 1 / w;
    vfloat u = PLANE_VALUE(p, x, y) * per_w;
    vfloat v = PLANE_VALUE(p + 3, x, y) * per_w;
    pixel->centre = (vec2){u, v};
    pixel->dx = scaled((vec2){p[0] - u * p[6], p[3] - v * p[6]}, per_w);
    pixel->dy = scaled((vec2){p[1] - u * p[7], p[4] - v * p[7]}, per_w);
}

ALWAYS_INLINE vfloat without_repeats(vfloat t, int period) {
    return period == 0 ? t : period == 1 ? t - round_down(t) : t - 2 * round_down(t * 0.5f);
}

/* From the values as they were given. It leaves `lod` alone. */
ALWAYS_INLINE void settle_footprint(const sampling *settings, footprint raw, footprint *pixel) {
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
}

ALWAYS_INLINE void load_footprint(bool is_plane, const sampling *settings, const span *pixels,
                                  int x, int count, footprint *pixel) {
    footprint raw;
    if (is_plane) {
        vfloat columns =
            to_float(min_ints(lane_numbers(), ints(count - 1)) + (pixels->x + x)) + 0.5f;
        float y = (float)pixels->y + 0.5f;
        project(pixels->plane, columns, y, PLANE_VALUE(pixels->plane + 6, columns, y), &raw);
    } else {
        raw.centre = load_vec2(pixels->u, pixels->v, x, count);
        raw.dx = load_vec2(pixels->dudx, pixels->dvdx, x, count);
        raw.dy = load_vec2(pixels->dudy, pixels->dvdy, x, count);
    }
    settle_footprint(settings, raw, pixel);
    if (settings->level_rule == GRAZE_LEVEL_EXPLICIT)
        pixel->lod = is_plane ? floats(0) : bounded(load_values(pixels->lod + x, count), MAX_LOD);
}

/* A group of lanes for each quad, of which `count` exist from `at` on. Spare groups hold 0, or the
 * first quad again. */
ALWAYS_INLINE vint load_quads(const float *at, int count) {
    return count >= GROUPS ? load_lanes(at, LANES)
           : count <= 0    ? ints(0)
           : GROUPS == 2
               ? load_in_every_group(at)
               : select_ints(lane_numbers() < QUAD_PIXELS * count,
                             load_lanes(at, QUAD_PIXELS * count), load_in_every_group(at));
}

ALWAYS_INLINE void take_quad_differences(const vec2 corners[QUAD_PIXELS], footprint *pixel) {
    vec2 falling = {corners[3].u - corners[0].u, corners[3].v - corners[0].v};
    vec2 rising = {corners[1].u - corners[2].u, corners[1].v - corners[2].v};
    pixel->dx = scaled(added(falling, rising), floats(0.5f));
    pixel->dy = scaled((vec2){falling.u - rising.u, falling.v - rising.v}, floats(0.5f));
}

/* A quad in each lane, from quad `first` on. Their centres mean nothing. */
ALWAYS_INLINE void load_quad_footprints(const sampling *settings, const span *quads, int first,
                                        footprint *pixel) {
    const float *p = quads->plane;
    const int count = quads->count - first;
    footprint raw;
    if (p) {
        vfloat x =
            to_float(2 * min_ints(lane_numbers(), ints(count - 1)) + (quads->x + 2 * first + 1));
        float y = (float)(quads->y + 1),
              least_w = (__builtin_fabsf(p[6]) + __builtin_fabsf(p[7])) * 0.5f;
        project(p, x, y, at_least(PLANE_VALUE(p + 6, x, y), least_w), &raw);
    } else {
        vint us[QUAD_PIXELS], vs[QUAD_PIXELS];
        UNROLL
        for (int k = 0; k < QUAD_PIXELS; k++) {
            ptrdiff_t at = QUAD_PIXELS * (ptrdiff_t)min_int(first + k * GROUPS, quads->count);
            us[k] = load_quads(quads->u + at, count - k * GROUPS);
            vs[k] = load_quads(quads->v + at, count - k * GROUPS);
        }
        texels u = to_planes(us), v = to_planes(vs);
        vec2 corners[QUAD_PIXELS];
        UNROLL
        for (int k = 0; k < QUAD_PIXELS; k++)
            corners[k] = (vec2){(vfloat)u.words[k], (vfloat)v.words[k]};
        raw.centre = (vec2){0};
        take_quad_differences(corners, &raw);
    }
    settle_footprint(settings, raw, pixel);
}

/* A pixel in each lane, from pixel `first` of a span of quads on. */
ALWAYS_INLINE vec2 load_quad_centres(const sampling *settings, const span *quads, int first) {
    const float *p = quads->plane;
    vec2 centre;
    if (p) {
        const vint lanes = lane_numbers();
        vfloat x =
            (to_float((lanes >> 2) * 2 + (lanes & 1)) + 0.5f) + (float)(quads->x + (first >> 1));
        vfloat y = (to_float(lanes >> 1 & 1) + 0.5f) + (float)quads->y;
        vfloat w = PLANE_VALUE(p + 6, x, y);
        centre = scaled((vec2){PLANE_VALUE(p, x, y), PLANE_VALUE(p + 3, x, y)},
                        1 / select_floats(w > 0, w, floats(1)));
    } else {
        int count = quads->count - (first >> 2);
        centre = (vec2){(vfloat)load_quads(quads->u + first, count),
                        (vfloat)load_quads(quads->v + first, count)};
    }
    if (__builtin_expect(any(~(absolute(centre.u) + absolute(centre.v) < MAX_COORDINATE)), 0))
        centre = (vec2){bounded(centre.u, MAX_COORDINATE), bounded(centre.v, MAX_COORDINATE)};
    return (vec2){without_repeats(centre.u, settings->period_u),
                  without_repeats(centre.v, settings->period_v)};
}

#endif
