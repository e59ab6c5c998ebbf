#ifndef GRAZE_BUILD_GOLDEN_REDUCE_H
#define GRAZE_BUILD_GOLDEN_REDUCE_H

#include "build/reduction.h"
#include "texel/golden.h"

reduce_rows graze_golden_reduce_halves, graze_golden_reduce_color_halves, graze_golden_reduce_area,
    graze_golden_reduce_dense, graze_golden_reduce_separable;
convert_row graze_golden_convert;

#endif
