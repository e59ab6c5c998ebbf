/* Textured triangles. */
#ifndef BENCH_SCENE_MESH_H
#define BENCH_SCENE_MESH_H

#include "camera.h"

static inline vec3 position_of(const graze_plugin_vertex *vertex) {
    return (vec3){vertex->x, vertex->y, vertex->z};
}

typedef struct sphere {
    vec3 centre;
    double radius;
} sphere;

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

/* The mesh's own camera, or else one that has all of it in view. */
bench_camera frame_mesh(const mesh *model, bench_viewport viewport, double fov);
#endif
