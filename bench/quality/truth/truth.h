/* What each pixel should be, on a scale of 0 to 255, which floats pass as compress_range says. */
#ifndef BENCH_QUALITY_TRUTH_TRUTH_H
#define BENCH_QUALITY_TRUTH_TRUTH_H

#include "workload/workload.h"

typedef enum reference { REFERENCE_BOX, REFERENCE_GAUSSIAN } reference;
extern const char *const REFERENCE_NAMES[];

/* Changes whenever truth's bits do, so that neither the cache nor a stored figure passes for
 * today's. It is the hash of some frames, which tests/harness/truth.c works out. */
#define TRUTH_VERSION 0x9adce45e5dc2f49eU
/* The same for floats, whose cache it alone renews. */
#define FLOAT_TRUTH_VERSION 0x2faf7df2b5b04c5aU
/* The same for cube maps, whose rows record it in place of the first. */
#define CUBE_TRUTH_VERSION 0x32810acb014c17b1U

typedef struct truth {
    /* Red is NaN where the pixel is not covered, or is left out. Alpha is never sRGB. */
    double (*rgba)[4];
    size_t left_out;
} truth;

/* `density` makes every approximation that much finer; 1 is converged. */
truth *truth_new(const bench_workload *workload, reference weighting, double density);
/* The same at a density of 1, through the cache on disk. */
truth *truth_cached(const bench_workload *workload, reference weighting);
void truth_free(truth *exact);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(truth, truth_free)
/* Sets the pixels that have a truth. */
void draw_truth(const truth *exact, image *picture);

#endif
