/* The largest step that a filter takes when nothing but the footprint changes. */
#ifndef BENCH_QUALITY_POP_H
#define BENCH_QUALITY_POP_H

#include "samples.h"

/* For a texture of this size. `render` is given lone samples. NaN if it gave up. */
double measure_pop(uint32_t width, uint32_t height, frame_renderer *render, void *data);

#endif
