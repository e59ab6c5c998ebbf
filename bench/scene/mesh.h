/* Textured triangles, and the camera that looks at them. */
#ifndef BENCH_MESH_H
#define BENCH_MESH_H

#include "textures.h"
#include "view.h"

typedef struct vec3 {
    double x, y, z;
} vec3;

static inline vec3 plus(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline vec3 minus(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline vec3 times(vec3 a, double k) {
    return (vec3){a.x * k, a.y * k, a.z * k};
}
static inline double dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline double length_of(vec3 a) {
    return __builtin_sqrt(dot(a, a));
}
static inline vec3 cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline vec3 position_of(const graze_plugin_vertex *vertex) {
    return (vec3){vertex->x, vertex->y, vertex->z};
}

typedef struct sphere {
    vec3 centre;
    double radius;
} sphere;

typedef struct bench_camera {
    vec3 eye, target, up;
    double fov; /* vertical, in degrees */
} bench_camera;

typedef struct mesh_object {
    const char *name;
    int32_t texture; /* NO_OBJECT for one that only hides others */
    size_t first_vertex, vertex_count;
    sphere bounds;
} mesh_object;

typedef struct mesh {
    GArray *vertices;    /* graze_plugin_vertex, three a triangle */
    GArray *objects;     /* mesh_object; a texture's objects are neighbours */
    GPtrArray *textures; /* texture_source */
    GHashTable *names;
    sphere bounds;
    bench_camera own_camera; /* with a fov of 0 where it has none */
} mesh;

static inline mesh_object *object_at(const mesh *model, size_t index) {
    return &g_array_index(model->objects, mesh_object, index);
}

mesh *mesh_new(void);
/* Takes `name`. Triangles go to the last object begun. */
void mesh_begin_object(mesh *model, char *name, int32_t texture);
/* False, with nothing added, for a triangle that is degenerate or not finite. */
bool mesh_add_triangle(mesh *model, const graze_plugin_vertex corners[3]);
void mesh_finish(mesh *model);
void mesh_free(mesh *model);

mesh *model_read(const char *path, bool own_textures);
mesh *terrain_new(void);

/* Right, down and forward, scaled so that the frame spans -1 to 1 at a depth of 1. */
typedef struct camera_axes {
    vec3 right, down, forward;
} camera_axes;

camera_axes axes_of(const bench_camera *camera, bench_viewport viewport);
/* The mesh's own camera, or else one that has all of it in view. */
bench_camera frame_mesh(const mesh *model, bench_viewport viewport, double fov);
/* `frames` cameras along `orbit`, `approach`, or the key frames in a file. */
bench_camera *camera_path(const char *spec, const bench_camera *start, uint32_t frames);
uv_buffer *rasterize(const mesh *model, const bench_camera *camera, bench_viewport viewport);

#endif
