/* A whole picture of a scene, with its blended faces laid over the rest. */
#ifndef BENCH_SCENE_COMPOSITING_H
#define BENCH_SCENE_COMPOSITING_H

#include "workload.h"

/* Fills a workload's canvas. One that `is_packed` is a sheet of blended fragments. */
typedef void workload_shader(bench_workload *workload, bool is_packed, void *data);

/* Fails if no pixel has a texture. */
image *draw_scene(textured_scene *textured, bench_viewport viewport, const bench_camera *camera,
                  workload_shader *shade, void *data);

#endif
