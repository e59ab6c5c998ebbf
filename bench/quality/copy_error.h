/* How far a texture that is drawn at its own size is from itself. */
#ifndef BENCH_QUALITY_COPY_ERROR_H
#define BENCH_QUALITY_COPY_ERROR_H

#include "samples.h"

/* `render` is given planes. NaN if it gave up. */
double measure_copy_error(const image *texture, frame_renderer *render, void *data);

#endif
