/* One frame's counts of fragments by object and level. */
#ifndef BENCH_MEASURE_LEVEL_COUNTS_H
#define BENCH_MEASURE_LEVEL_COUNTS_H

#include "cases/case.h"

typedef enum count_way { COUNT_DERIVATIVES, COUNT_CALIBRATION, COUNT_OCCLUSION } count_way;

typedef struct frame_level_counts {
    graze_level_counts *objects; /* with no levels for an object that has no texture */
    uint8_t *levels;             /* each textured pixel's finest */
} frame_level_counts;

frame_level_counts count_frame_levels(const run_config *config, count_way way,
                                      bench_workload *workload);
void frame_level_counts_clear(frame_level_counts *counted);
uint32_t level_count_of(const bench_material *material);
/* The texels' own bytes, from a level on. */
double resident_bytes(const bench_material *material, uint32_t first_level);

#endif
