/* One share of a run's cases, for one machine of several. */
#ifndef BENCH_CASES_SHARD_H
#define BENCH_CASES_SHARD_H

#include "case.h"

typedef struct shard {
    uint32_t index, count; /* from 1; both are 0 for a whole run */
    /* A hash of the whole run's flags, to which keep_shard adds its cases, less their back ends and
     * threads, which differ by machine. */
    uint64_t plan;
} shard;

/* I/N, or NULL for a whole run. */
shard parse_shard(const char *text);
/* Keeps whole groups of inputs, as only cases within one are compared with each other. */
void keep_shard(case_list *list, shard *share);

#endif
