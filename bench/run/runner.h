/* Checks, judges and times the cases of a run. */
#ifndef BENCH_RUN_RUNNER_H
#define BENCH_RUN_RUNNER_H

#include "results/details.h"

typedef struct bench_run {
    case_list *list;
    bool with_quality, with_timing;
    reference weighting;
    uint32_t repetitions;
    details extras;
    size_t mismatches;
} bench_run;

void run_cases(bench_run *run);

#endif
