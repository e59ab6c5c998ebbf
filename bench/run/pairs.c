#include "pairs.h"

#include <math.h>
#include <time.h>

enum { FEWEST_PAIRS = 4, MOST_PAIRS = 512 };
/* Short enough that both of a pair meet the same noise, and long enough for the clock. */
static const double SHORTEST_BLOCK_NS = 1e5;

static double time_block(bench_trial *trial, uint32_t calls) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (uint32_t i = 0; i < calls; i++)
        trial->run(trial);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (1e9 * (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec)) /
           calls;
}

paired_times time_pairs(bench_trial *const sides[2], double budget_ns) {
    double ns[2][MOST_PAIRS], ratios[MOST_PAIRS];
    double first_ns = time_block(sides[0], 1);
    double second_ns = time_block(sides[1], 1);
    uint32_t calls = (uint32_t)ceil(SHORTEST_BLOCK_NS / fmax(fmin(first_ns, second_ns), 1));
    uint32_t pairs = 0;
    /* Strict alternation: a side that ran twice running would find its own data in the caches. */
    for (double spent = 0; pairs < FEWEST_PAIRS || (pairs < MOST_PAIRS && spent < budget_ns);
         pairs++) {
        for (int side = 0; side < 2; side++) {
            ns[side][pairs] = time_block(sides[side], calls);
            spent += calls * ns[side][pairs];
        }
        ratios[pairs] = ns[1][pairs] / ns[0][pairs];
    }
    return (paired_times){{sort_for_median(ns[0], pairs), sort_for_median(ns[1], pairs)},
                          sort_for_median(ratios, pairs),
                          pairs};
}
