/* Error against the rotation and the anisotropy of a uniform footprint. */
#ifndef BENCH_RUN_SWEEP_H
#define BENCH_RUN_SWEEP_H

#include "results/details.h"

/* For the filters of the pictured input, each at its largest N, against each of its references. */
void run_sweep(const case_list *list, details *extras);

#endif
