#ifndef GRAZE_KERNELS_REDUCE_H
#define GRAZE_KERNELS_REDUCE_H

#include "reduction.h"
#include "texels.h"

reduce_row KERNEL(reduce_halves), KERNEL(reduce_srgb_halves), KERNEL(reduce_area),
    KERNEL(reduce_separable);
void KERNEL(end_streams)(void);

#endif
