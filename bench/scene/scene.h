/* Everything that yields views: planes, meshes and dumps of coordinates. */
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include "mesh.h"

typedef struct builtin_plane builtin_plane;

typedef struct bench_scene {
    char *label;
    /* One of these four. */
    const builtin_plane *builtin;
    mesh *model;
    uv_buffer *dump;
    double plane[9];
} bench_scene;

static inline bool is_plane(const bench_scene *scene) {
    return !scene->model && !scene->dump;
}

/* With `own_textures` off, a mesh's textures are not read, as another will replace them. */
bench_scene *scene_open(const char *spec, bool own_textures);
void scene_free(bench_scene *scene);
/* A dump has its own size. A mesh needs `lens`. */
uv_buffer *scene_uvs(const bench_scene *scene, bench_viewport viewport, const bench_camera *camera);
/* NULL past the last one. */
const char *builtin_scene_name(size_t index);

const builtin_plane *find_builtin_plane(const char *name);
const char *builtin_plane_name(size_t index);
void fit_builtin_plane(const builtin_plane *builtin, bench_viewport viewport, double plane[9]);
uv_buffer *plane_uvs(const double plane[9], bench_viewport viewport);
uv_buffer *dump_read(const char *path);

#endif
