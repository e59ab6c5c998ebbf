/* Where a level's alphas lie, which tells coverage where to search. */
#ifndef GRAZE_BUILD_ALPHA_HISTOGRAM_H
#define GRAZE_BUILD_ALPHA_HISTOGRAM_H

#include "alpha_codes.h"

/* All to within ALPHA_STEP. A partial alpha is neither clear nor opaque. */
typedef struct alpha_spread {
    int least, greatest;
    int quantile; /* the partial alpha above which the wanted share of texels most nearly lies */
    float tied;   /* the share of texels that have the commonest partial alpha */
} alpha_spread;

alpha_spread graze_alpha_spread(const alpha_test *test, const level_view *level, float wanted);

#endif
