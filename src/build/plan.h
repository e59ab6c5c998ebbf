/* What a build will do, settled before it touches a texel. */
#ifndef GRAZE_BUILD_PLAN_H
#define GRAZE_BUILD_PLAN_H

#include "reduction.h"
#include "texture/layout.h"

/* Makes one level. In a streamed pass it also makes those on the way, whose own steps lie idle. */
typedef struct build_step {
    reduction reduction;
    struct build_pass *pass;
    const struct build_step *next; /* in its pass, whose steps are in order of row_shift */
    /* Its row y is made once its pass's first level has (y + 1) << row_shift rows. */
    int row_shift;
    bool has_seams;
} build_step;

/* One sweep down a level, in bands across threads. The levels below it are fused in, and take its
 * rows while those are still in cache. A power-of-two chain on one thread is one pass:
 *
 *   level 1, row   0  1  2  3  4  5  6  7
 *   level 2, row      0     1     2     3     row_shift 1
 *   level 3, row            0           1     row_shift 2
 *
 * A dense level's rows also read their neighbours' sources. So a fused one lags by a row, and its
 * first and last in each band, the seams, wait until every band is done. */
typedef struct build_pass {
    build_step *first, *last;
    int band_rows;
    int rows_a_turn; /* of its first level. Short rows go together, to spare calls. */
    executor run;
} build_pass;

typedef struct build_plan {
    pyramid_shape shape;
    const level_view *levels;
    build_step steps[GRAZE_MAX_LEVELS]; /* step k makes level k */
    build_pass passes[GRAZE_MAX_LEVELS];
    int pass_count;
    bool streams; /* whether its first pass does */
    /* Scratch, in floats: for one pass's weights, and for each thread's rows. */
    size_t weight_floats, row_floats;
} build_plan;

/* Fills the rest of a plan that has its shape and its levels. */
void graze_plan_build(const graze_texture_desc *desc, const executor *run, build_plan *plan);

#endif
