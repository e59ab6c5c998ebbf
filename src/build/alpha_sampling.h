/* The share of a level's bilinear samples that pass an alpha test. */
#ifndef GRAZE_BUILD_ALPHA_SAMPLING_H
#define GRAZE_BUILD_ALPHA_SAMPLING_H

#include "alpha_ramp.h"

typedef enum sample_pattern {
    SCATTERED,    /* anywhere, which estimates the passing area */
    CENTRED_GRID, /* at the centres of 4x4 parts of a texel */
    ALIGNED_GRID  /* at their corners */
} sample_pattern;

/* A sample within the test's margin of the cut-off counts as half, and adds as much to `doubt`. */
typedef struct passing_share {
    float share, doubt;
} passing_share;

/* As it would be after the ramp. The samples' places depend on nothing but the level's size. */
passing_share graze_passing_share(const alpha_test *test, const level_view *level, alpha_ramp ramp,
                                  sample_pattern pattern, const executor *run);

#endif
