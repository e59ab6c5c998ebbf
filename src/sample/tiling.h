/* Walks a frame tile by tile, on several threads, as spans of covered pixels. */
#ifndef GRAZE_SAMPLE_TILING_H
#define GRAZE_SAMPLE_TILING_H

#include "sampling.h"

/* A thread's own totals, which the walk adds up. */
typedef struct tally {
    graze_work work;
    uint64_t levels[2 * MAGNIFIED_FLAG];
} tally;

typedef struct frame_walk frame_walk;
struct frame_walk {
    sampling settings;
    executor run;
    graze_pixels target;
    ptrdiff_t target_bytes; /* of a pixel; set by graze_walk_frame */
    /* A walk has one of these. In a span of quads, `covered` has a bit for each pixel of each. */
    void (*write)(const frame_walk *walk, const span *pixels, uint8_t *out);
    void (*count)(const frame_walk *walk, const span *pixels, const uint8_t *covered,
                  tally *totals);
    tally totals;
};

/* `target_bytes` is the size of a pixel of walk->target, or 0 where there is no target. */
graze_status graze_walk_frame(frame_walk *walk, const graze_frame *given, ptrdiff_t target_bytes);

/* Visit the covered pixels from `x` up to `end`: of row `y`, or of the quads whose top row that is.
 */
typedef void row_visitor(const frame_walk *walk, const graze_frame *frame, int x, int end, int y,
                         tally *totals);
row_visitor graze_visit_pixel_row, graze_visit_quad_row;

#endif
