/* From a direction to a cube map's face, and a footprint on it. */
#ifndef GRAZE_SAMPLE_GOLDEN_CUBE_H
#define GRAZE_SAMPLE_GOLDEN_CUBE_H

#include "inputs.h"

enum { AXES = 3 };

typedef struct direction {
    float at[AXES], dx[AXES], dy[AXES];
} direction;

ALWAYS_INLINE direction bounded_direction(direction given) {
    float total = 0;
    UNROLL
    for (int axis = 0; axis < AXES; axis++)
        total += fabsf(given.at[axis]) + (fabsf(given.dx[axis]) + fabsf(given.dy[axis]));
    if (__builtin_expect(total < MAX_DIRECTION, 1))
        return given;
    UNROLL
    for (int axis = 0; axis < AXES; axis++) {
        given.at[axis] = bounded(given.at[axis], MAX_DIRECTION);
        given.dx[axis] = bounded(given.dx[axis], MAX_DIRECTION);
        given.dy[axis] = bounded(given.dy[axis], MAX_DIRECTION);
    }
    return given;
}

direction graze_direction_at(const span *pixels, int i);

static inline int face_along(float coordinate, int axis) {
    return 2 * axis + (coordinate < 0);
}

/* Ties go to z and then to y, as Vulkan advises. */
static inline int major_axis(const float at[AXES]) {
    const float x = fabsf(at[0]), y = fabsf(at[1]), z = fabsf(at[2]);
    return z >= max_float(x, y) ? 2 : y >= x;
}

/* A vector along a face's u and v, and out through it: the specification's sc, tc and rc. */
typedef struct face_vector {
    vec2 across;
    float out;
} face_vector;

static inline face_vector on_face(int face, const float xyz[AXES]) {
    const float sign = face % 2 ? -1 : 1;
    return face < 2   ? (face_vector){{-sign * xyz[2], -xyz[1]}, sign * xyz[0]}
           : face < 4 ? (face_vector){{xyz[0], sign * xyz[2]}, sign * xyz[1]}
                      : (face_vector){{sign * xyz[0], -xyz[1]}, sign * xyz[2]};
}

/* In u and v. `from_middle` runs from -1 to 1 across the face. */
static inline vec2 side_on_face(face_vector side, vec2 from_middle, float per_length) {
    return scaled(added(side.across, scaled(from_middle, -side.out)), 0.5f * per_length);
}

static inline float per_magnitude(float coordinate) {
    return 1 / max_float(fabsf(coordinate), 1 / MAX_DIRECTION);
}

/* To each side of a seam, for a pixel of this extent across it. */
static inline float seam_width(const sampling *settings, float extent) {
    return min_float(extent * settings->seam_reach + settings->seam_margin, WIDEST_SEAM);
}

/* Its sides are in u and v. `point` is where the ray meets the face, times any length. */
ALWAYS_INLINE footprint footprint_on_face(int face, const direction *ray, const float point[AXES],
                                          float per_length) {
    const vec2 from_middle = scaled(on_face(face, point).across, per_length);
    return (footprint){added(scaled(from_middle, 0.5f), (vec2){0.5f, 0.5f}),
                       side_on_face(on_face(face, ray->dx), from_middle, per_length),
                       side_on_face(on_face(face, ray->dy), from_middle, per_length), 0};
}

ALWAYS_INLINE footprint own_footprint(const direction *ray, int *face) {
    const int axis = major_axis(ray->at);
    const float major = axis == 2 ? ray->at[2] : axis ? ray->at[1] : ray->at[0];
    *face = face_along(major, axis);
    return footprint_on_face(*face, ray, ray->at, per_magnitude(major));
}

ALWAYS_INLINE bool straddles_seam(const sampling *settings, const footprint *pixel) {
    const float along_u = fabsf(pixel->dx.u) + fabsf(pixel->dy.u);
    const float along_v = fabsf(pixel->dx.v) + fabsf(pixel->dy.v);
    const float gap_u = 0.5f - fabsf(pixel->centre.u - 0.5f);
    const float gap_v = 0.5f - fabsf(pixel->centre.v - 0.5f);
    return (gap_u < seam_width(settings, along_u) || gap_v < seam_width(settings, along_v)) &&
           along_u + along_v >= settings->least_seam_extent;
}

static inline void store_footprint(const footprint *pixel, int face, face_span *out, int i) {
    out->u[i] = pixel->centre.u;
    out->v[i] = pixel->centre.v;
    out->dudx[i] = pixel->dx.u;
    out->dvdx[i] = pixel->dx.v;
    out->dudy[i] = pixel->dy.u;
    out->dvdy[i] = pixel->dy.v;
    out->faces[i] = (float)face;
}

#endif
