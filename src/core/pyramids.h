/* The one table of pyramids. */
#ifndef GRAZE_CORE_PYRAMIDS_H
#define GRAZE_CORE_PYRAMIDS_H

#include "common.h"

/* How the levels after the first are arranged. */
typedef enum level_arrangement {
    NO_MORE_LEVELS,
    CHAIN, /* each is reduced from the last along both sides */
    GRID   /* one for each count of reductions along u, and along v */
} level_arrangement;

typedef struct pyramid_kind {
    level_arrangement arrangement;
    uint32_t max_side;
    /* A level has the blur of the mip level of its number, at twice the resolution. So level 1
     * keeps level 0's size, and the kernels are the pyramid's own. */
    bool is_oversampled;
} pyramid_kind;

static const pyramid_kind PYRAMIDS[] = {
    [GRAZE_PYRAMID_MIP] = {CHAIN, GRAZE_MAX_SIDE, false},
    [GRAZE_PYRAMID_RIP] = {GRID, GRAZE_MAX_RIPMAP_SIDE, false},
    [GRAZE_PYRAMID_NONE] = {NO_MORE_LEVELS, GRAZE_MAX_SIDE, false},
    [GRAZE_PYRAMID_DENSE] = {CHAIN, GRAZE_MAX_DENSE_SIDE, true},
};

#endif
