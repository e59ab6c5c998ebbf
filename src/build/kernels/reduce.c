#include "reduce.h"

const row_functions KERNEL(row_functions) = {
    .reduce =
        {
            [REDUCE_HALVES] = KERNEL(reduce_halves),
            [REDUCE_COLOR_HALVES] = KERNEL(reduce_color_halves),
            [REDUCE_AREA] = KERNEL(reduce_area),
            [REDUCE_DENSE] = KERNEL(reduce_dense),
            [REDUCE_SEPARABLE] = KERNEL(reduce_separable),
#ifdef HAS_STREAMS
            [REDUCE_STREAMED] = KERNEL(reduce_streamed),
#endif
        },
    .convert = KERNEL(convert),
#ifdef HAS_STREAMS
    .end_streams = KERNEL(end_streams),
#endif
};
