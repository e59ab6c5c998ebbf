/* Counting levels with the sampler as a black box. */
#ifndef BENCH_MEASURE_CALIBRATION_H
#define BENCH_MEASURE_CALIBRATION_H

#include "batches.h"

/* Writes the finest level of each place of the batch. */
void map_by_calibration(const run_config *config, const read_batch *batch, uint8_t *levels);
/* Adds to the counts of each of its uses, which have their level_count. */
void count_by_occlusion(const run_config *config, const read_batch *batch,
                        graze_level_counts *uses);

#endif
