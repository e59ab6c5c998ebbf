/* The filters that nothing faster beats on error, by the rule in docs/bench.md.
 *
 * grazetools/points.py applies that rule to stored runs, which need no `bench` to be plotted.
 * tests/cli/test_frontier.py holds the two together. */
#ifndef BENCH_RESULTS_FRONTIER_H
#define BENCH_RESULTS_FRONTIER_H

#include "cases/case.h"

typedef struct frontier_point {
    GPtrArray *cases; /* of one filter at one N, on one kernel's levels */
    double mae, ns;
} frontier_point;

/* Of cases that have one reference: an array of points, fastest first. `threads` is set to the
 * count that their times are for. */
GArray *find_frontier(const case_list *list, uint32_t *threads);

#endif
