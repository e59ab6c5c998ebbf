/* Checks, judges and times the cases of a run. */
#ifndef BENCH_RUN_RUNNER_H
#define BENCH_RUN_RUNNER_H

#include "judge.h"
#include "results/journal.h"

typedef struct bench_run {
    case_list *list;
    judging rules;
    bool with_timing, with_sweep;
    uint32_t repetitions;
    bool spares_long_cases; /* from some of those */
    double least_seconds;   /* of a repetition */
    run_journal *journal;
    size_t mismatches;
} bench_run;

/* Those that the journal does not have yet. */
void run_cases(bench_run *run);

#endif
