/* From a direction to a cube map's face, and a footprint on it. */
#ifndef GRAZE_SAMPLE_GOLDEN_CUBE_H
#define GRAZE_SAMPLE_GOLDEN_CUBE_H

#include "inputs.h"

enum { AXES = 3 };

typedef struct direction {
    float at[AXES], dx[AXES], dy[AXES];
} direction;

ALWAYS_INLINE direction direction_at(const span *pixels, int i) {
    const float *p = pixels->plane;
    const float x = p ? (float)(pixels->x + i) + 0.5f : 0, y = p ? (float)pixels->y + 0.5f : 0;
    direction found =
        p ? (direction){{plane_value(p, x, y), plane_value(p + 3, x, y), plane_value(p + 6, x, y)},
                        {p[0], p[3], p[6]},
                        {p[1], p[4], p[7]}}
          : (direction){{pixels->u[i], pixels->v[i], pixels->w[i]},
                        {pixels->dudx[i], pixels->dvdx[i], pixels->dwdx[i]},
                        {pixels->dudy[i], pixels->dvdy[i], pixels->dwdy[i]}};
    UNROLL
    for (int axis = 0; axis < AXES; axis++) {
        found.at[axis] = bounded(found.at[axis], MAX_DIRECTION);
        found.dx[axis] = bounded(found.dx[axis], MAX_DIRECTION);
        found.dy[axis] = bounded(found.dy[axis], MAX_DIRECTION);
    }
    return found;
}

static inline int face_along(const float at[AXES], int axis) {
    return 2 * axis + (at[axis] < 0);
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

static inline float per_major(const direction *ray, int axis) {
    return 1 / max_float(fabsf(ray->at[axis]), 1 / MAX_DIRECTION);
}

/* Its sides are in u and v. `point` is where the ray meets the face, times any length. */
ALWAYS_INLINE footprint footprint_on_face(int face, const direction *ray, const float point[AXES],
                                          float per_length) {
    const vec2 from_middle = scaled(on_face(face, point).across, per_length);
    return (footprint){added(scaled(from_middle, 0.5f), (vec2){0.5f, 0.5f}),
                       side_on_face(on_face(face, ray->dx), from_middle, per_length),
                       side_on_face(on_face(face, ray->dy), from_middle, per_length), 0};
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
