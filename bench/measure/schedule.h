/* Drives the library's residency scheduler as an engine would, and scores each frame. */
#ifndef BENCH_MEASURE_SCHEDULE_H
#define BENCH_MEASURE_SCHEDULE_H

#include "level_counts.h"

typedef struct schedule_settings {
    uint32_t budget, latency, hysteresis;
} schedule_settings;

typedef enum policy { POLICY_ROUND_ROBIN, POLICY_PRIORITY, POLICY_COUNT } policy;
extern const char *const POLICY_NAMES[];

typedef struct frame_outcome {
    double resident_bytes, mae;
    uint32_t pops;
} frame_outcome;

typedef struct schedule schedule;

schedule *schedule_new(const run_config *config, textured_scene *textured, policy kind,
                       schedule_settings settings);
void schedule_free(schedule *self);
/* Runs a frame. `full` is that frame drawn with every level. */
frame_outcome schedule_step(schedule *self, bench_workload *workload, const bench_camera *camera,
                            const frame_level_counts *counted, double threshold, const image *full);

#endif
