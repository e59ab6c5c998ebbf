/* The false-colour picture of a frame's levels. */
#ifndef BENCH_MEASURE_PICTURE_H
#define BENCH_MEASURE_PICTURE_H

#include "scene/workload.h"

/* False colours for the levels, above a legend. */
image *draw_levels(const bench_workload *workload, const uint8_t *levels);

#endif
