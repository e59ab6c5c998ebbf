/* The library's one parallel loop. Nothing else in it starts a thread. */
#ifndef GRAZE_CORE_PARALLEL_H
#define GRAZE_CORE_PARALLEL_H

#include "backend.h"

/* Does items `begin` to `end`. `thread` is below run->threads, and is this call's alone. */
typedef void parallel_task(void *context, int begin, int end, int thread);

/* Deals out `count` items in ranges that start at multiples of `grain`, in no set order. One thread
 * gets them all as one range. */
void graze_parallel_for(const executor *run, int count, int grain, parallel_task *task,
                        void *context);

/* The same, with one range for each thread. */
static inline void parallel_for_even_shares(const executor *run, int count, parallel_task *task,
                                            void *context) {
    graze_parallel_for(run, count, divide_up(count, run->threads), task, context);
}

/* For totals that a loop's tasks share. */
static inline void add_atomically(uint64_t *total, uint64_t part) {
    __atomic_fetch_add(total, part, __ATOMIC_RELAXED);
}

/* `run`, with no more threads than there are shares of work. */
static inline executor narrowed_to_shares(const executor *run, int64_t shares) {
    executor narrowed = *run;
    if (shares < (run->keeps_team ? 2 : run->threads))
        narrowed.threads = max_int(1, (int)shares);
    return narrowed;
}

/* Waking a thread costs more than it saves until it has about a cache of its own to work through.
 */
static inline executor narrowed_to_bytes(const executor *run, int64_t bytes) {
    return narrowed_to_shares(run, bytes / (2 * run->cache_bytes));
}

#endif
