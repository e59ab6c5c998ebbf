/* One frame's counts of fragments by use and level. */
#ifndef BENCH_MEASURE_LEVEL_COUNTS_H
#define BENCH_MEASURE_LEVEL_COUNTS_H

#include "batches.h"

typedef enum count_way { COUNT_DERIVATIVES, COUNT_CALIBRATION, COUNT_OCCLUSION } count_way;

/* The one that was asked for, and those that are always shown beside it: at N = 16, where they have
 * one. */
typedef enum advised_filter {
    AS_ASKED,
    AS_ELLIPSE,
    AS_TRILINEAR,
    AS_VULKAN,
    AS_GRAZE,
    FILTER_COUNT
} advised_filter;

enum { NO_LEVEL = UINT8_MAX };

typedef struct frame_level_counts {
    graze_level_counts *uses[FILTER_COUNT];
    uint64_t *magnified; /* by image */
    uint8_t *pictured;   /* at each pixel, the finest level of any pictured use; or NO_LEVEL */
} frame_level_counts;

frame_level_counts count_frame_levels(const run_config *config, count_way way,
                                      const measured_frame *frame);
void frame_level_counts_clear(frame_level_counts *counted);

#endif
