/* Projective planes, the built-in ones among them. */
#ifndef BENCH_SCENE_PLANES_H
#define BENCH_SCENE_PLANES_H

#include "uv_buffer.h"

typedef struct builtin_plane builtin_plane;

const builtin_plane *find_builtin_plane(const char *name);
const char *builtin_plane_name(size_t index);
void fit_builtin_plane(const builtin_plane *builtin, bench_viewport viewport, double plane[9]);
uv_buffer *plane_uvs(const double plane[9], bench_viewport viewport);

#endif
