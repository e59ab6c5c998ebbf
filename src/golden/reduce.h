#ifndef GRAZE_GOLDEN_REDUCE_H
#define GRAZE_GOLDEN_REDUCE_H

#include "reduction.h"
#include "texels.h"

reduce_row graze_golden_reduce_halves, graze_golden_reduce_srgb_halves, graze_golden_reduce_area,
    graze_golden_reduce_separable;

#endif
