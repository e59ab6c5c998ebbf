#ifndef GRAZE_BUILD_KERNELS_REDUCE_H
#define GRAZE_BUILD_KERNELS_REDUCE_H

#include "build/reduction.h"
#include "texel/kernels.h"

reduce_rows KERNEL(reduce_halves), KERNEL(reduce_color_halves), KERNEL(reduce_area),
    KERNEL(reduce_float_area), KERNEL(reduce_dense), KERNEL(reduce_separable),
    KERNEL(reduce_streamed);
void KERNEL(end_streams)(void);

#endif
