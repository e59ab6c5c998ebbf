#include "reduce.h"

const row_functions KERNEL(row_functions) = {
    .reduce =
        {
            [REDUCE_HALVES] = KERNEL(reduce_halves),
            [REDUCE_SRGB_HALVES] = KERNEL(reduce_srgb_halves),
            [REDUCE_AREA] = KERNEL(reduce_area),
            [REDUCE_SEPARABLE] = KERNEL(reduce_separable),
#ifdef HAS_STREAMS
            [REDUCE_STREAMED] = KERNEL(reduce_streamed),
#endif
        },
#ifdef HAS_STREAMS
    .end_streams = KERNEL(end_streams),
#endif
};
