/* The largest step that a filter takes when nothing but the footprint changes. */
#ifndef BENCH_QUALITY_POP_H
#define BENCH_QUALITY_POP_H

#include "image/image.h"
#include "scene/uv_buffer.h"

/* Gives a filter's pixels for a frame whose every pixel is covered and stands alone, or NULL if it
 * cannot. The caller frees them. */
typedef image *pop_renderer(uv_buffer *uvs, void *data);

/* For a texture of this size. NaN if `render` gave up. */
double measure_pop(uint32_t width, uint32_t height, pop_renderer *render, void *data);

#endif
