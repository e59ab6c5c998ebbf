/* Everything that yields UV buffers: planes, meshes, dumps of coordinates and directions. */
#ifndef BENCH_WORKLOAD_SCENE_H
#define BENCH_WORKLOAD_SCENE_H

#include "model/model.h"
#include "scene/planes.h"

typedef struct bench_scene {
    char *label;
    char *path; /* NULL unless it is a file */
    /* One of these five. */
    const builtin_plane *builtin;
    graze_plugin_directions directions; /* for a cube map */
    mesh *model;
    uv_buffer *dump;
    double plane[9];
} bench_scene;

static inline bool is_plane(const bench_scene *scene) {
    return !scene->model && !scene->dump && !scene->directions;
}

/* Only a mesh's file reads `options`. */
bench_scene *scene_open(const char *spec, const model_options *options);
void scene_free(bench_scene *scene);
/* A dump has its own size. A mesh needs `camera`. */
uv_buffer *scene_uvs(const bench_scene *scene, bench_viewport viewport, const bench_camera *camera);
/* Of those for flat textures. NULL past the last one. */
const char *builtin_scene_name(size_t index);
/* Those, and the ones for cube maps. The caller frees it. */
char *builtin_scene_names(const char *separator);

#endif
