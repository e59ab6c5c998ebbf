#include "reduce.h"

const row_functions graze_golden_row_functions = {
    .reduce = {[REDUCE_HALVES] = graze_golden_reduce_halves,
               [REDUCE_COLOR_HALVES] = graze_golden_reduce_color_halves,
               [REDUCE_AREA] = graze_golden_reduce_area,
               [REDUCE_DENSE] = graze_golden_reduce_dense,
               [REDUCE_SEPARABLE] = graze_golden_reduce_separable},
    .convert = graze_golden_convert,
};
