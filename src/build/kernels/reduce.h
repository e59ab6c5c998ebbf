#ifndef GRAZE_BUILD_KERNELS_REDUCE_H
#define GRAZE_BUILD_KERNELS_REDUCE_H

#include "build/reduction.h"
#include "texel/kernels.h"

/* How far along a row the box reducers prefetch. */
enum { ROW_BYTES_AHEAD = 2048 };

reduce_rows KERNEL(reduce_halves), KERNEL(reduce_color_halves), KERNEL(reduce_area),
    KERNEL(reduce_float_area), KERNEL(reduce_dense), KERNEL(reduce_separable),
    KERNEL(reduce_streamed);
convert_row KERNEL(convert);
void KERNEL(end_streams)(void);

#endif
