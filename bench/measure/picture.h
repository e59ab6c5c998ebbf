/* The false-colour picture of a frame's levels. */
#ifndef BENCH_MEASURE_PICTURE_H
#define BENCH_MEASURE_PICTURE_H

#include "level_counts.h"

/* False colours for the levels, above a legend. */
image *draw_levels(const measured_frame *frame, const uint8_t *levels);

#endif
