/* Counting levels with the sampler as a black box. */
#ifndef BENCH_MEASURE_CALIBRATION_H
#define BENCH_MEASURE_CALIBRATION_H

#include "level_counts.h"

/* Both fill what they can of `counted`, whose counts have their level_count. */
void count_by_calibration(const run_config *config, bench_workload *workload,
                          frame_level_counts *counted);
void count_by_occlusion(const run_config *config, bench_workload *workload,
                        frame_level_counts *counted);

#endif
