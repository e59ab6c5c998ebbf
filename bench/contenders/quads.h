/* A frame as a rasterizer hands it to a shader: in quads of 2x2 pixels. */
#ifndef BENCH_CONTENDERS_QUADS_H
#define BENCH_CONTENDERS_QUADS_H

#include "scene/uv_buffer.h"
#include "shader_calls.h"

/* Those that hold a pixel of the area, on the frame's even rows and columns. Where a pixel lies
 * outside it, the coordinates are carried on from one inside, as a rasterizer carries a triangle's
 * past its edge. The caller releases them. */
pixel_quad *list_quads(const uv_buffer *uvs, const region *area, size_t *count);
/* Four values of u for each quad, then those of v, and then any of w. The caller releases them. */
float *list_quad_coordinates(const uv_buffer *uvs, const pixel_quad *quads, size_t count);

#endif
