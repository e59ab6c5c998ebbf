#include "reduce.h"

const row_functions graze_golden_row_functions = {
    .reduce = {[REDUCE_HALVES] = graze_golden_reduce_halves,
               [REDUCE_SRGB_HALVES] = graze_golden_reduce_srgb_halves,
               [REDUCE_AREA] = graze_golden_reduce_area,
               [REDUCE_SEPARABLE] = graze_golden_reduce_separable},
};
