/* Timing two trials in alternating pairs. */
#ifndef BENCH_RUN_PAIRS_H
#define BENCH_RUN_PAIRS_H

#include "trial.h"

/* Medians: of each side, and of the second over the first. */
typedef struct paired_times {
    double ns[2], ratio;
    uint32_t pairs;
} paired_times;

paired_times time_pairs(bench_trial *const sides[2], double budget_ns);

#endif
