/* From a mesh and a camera to the coordinates at every pixel. */
#ifndef BENCH_SCENE_RASTER_H
#define BENCH_SCENE_RASTER_H

#include "mesh.h"

uv_buffer *rasterize(const mesh *model, const bench_camera *camera, bench_viewport viewport);

#endif
