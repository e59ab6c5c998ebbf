/* Everything that yields views: planes, meshes and dumps of coordinates. */
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include "mesh.h"

typedef struct builtin_plane builtin_plane;

typedef struct scene {
    char *label;
    /* One of these four. */
    const builtin_plane *builtin;
    mesh *model;
    view *dump;
    double plane[9];
} scene;

static inline bool is_plane(const scene *world) {
    return !world->model && !world->dump;
}

/* With `own_textures` off, a mesh's textures are not read, as another will replace them. */
scene *scene_open(const char *spec, bool own_textures);
void scene_free(scene *world);
/* A dump has its own size. A mesh needs `lens`. */
view *scene_view(const scene *world, viewport port, const camera *lens);
/* NULL past the last one. */
const char *builtin_scene_name(size_t index);

const builtin_plane *find_builtin_plane(const char *name);
const char *builtin_plane_name(size_t index);
void fit_builtin_plane(const builtin_plane *builtin, viewport port, double plane[9]);
view *plane_view(const double plane[9], viewport port);
view *dump_read(const char *path);

#endif
