/* Films each filter on one short dolly, so that the report can show it in motion. */
#ifndef BENCH_RUN_FILM_H
#define BENCH_RUN_FILM_H

#include "cases/case.h"

typedef struct film_set film_set;

/* It looks where `exact` has the most fine detail, since a filter's faults show there. */
film_set *film_set_new(const bench_workload *workload, const truth *exact);
void film_set_free(film_set *set);
/* DOLLY_STEPS frames, one under another; or NULL, with a note, if the filter refuses. The workload
 * may differ from the set's in its levels. */
image *film_filter(film_set *set, const run_config *config, const bench_workload *workload);

#endif
