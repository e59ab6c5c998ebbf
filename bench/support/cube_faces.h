/* A cube map's faces, as Vulkan orders and orients them. */
#ifndef BENCH_SUPPORT_CUBE_FACES_H
#define BENCH_SUPPORT_CUBE_FACES_H

#include "vec3.h"

/* `right` and `down` are the directions in which its columns and its rows count up. */
typedef struct cube_face {
    vec3 normal, right, down;
} cube_face;

static const cube_face CUBE_FACES[] = {
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
};

static inline int face_towards(vec3 direction) {
    double x = __builtin_fabs(direction.x), y = __builtin_fabs(direction.y);
    double z = __builtin_fabs(direction.z);
    return z >= x && z >= y ? 4 + (direction.z < 0)
           : y >= x         ? 2 + (direction.y < 0)
                            : direction.x < 0;
}

/* So far along its `right`, its `down` and its `normal`. */
static inline vec3 from_face(const cube_face *face, vec3 local) {
    return plus(plus(times(face->right, local.x), times(face->down, local.y)),
                times(face->normal, local.z));
}

static inline vec3 to_face(const cube_face *face, vec3 direction) {
    return (vec3){dot(direction, face->right), dot(direction, face->down),
                  dot(direction, face->normal)};
}

#endif
