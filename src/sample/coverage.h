/* Which of a frame's pixels are sampled. */
#ifndef GRAZE_SAMPLE_COVERAGE_H
#define GRAZE_SAMPLE_COVERAGE_H

#include "tiling.h"

static inline const uint8_t *coverage_row(const graze_frame *frame, int y) {
    return (const uint8_t *)frame->coverage.data + y * frame->coverage.stride;
}

static inline bool is_covered(const graze_frame *frame, int x, int y) {
    return x >= 0 && y >= 0 && x < (int)frame->width && y < (int)frame->height &&
           (!frame->coverage.data || coverage_row(frame, y)[x]);
}

/* In the order of the samplers' own sums, so that they never divide by 0. */
static inline bool is_in_front(const float *plane, int x, int y) {
    return plane[6] * ((float)x + 0.5f) + (plane[7] * ((float)y + 0.5f) + plane[8]) > 0;
}

/* The horizon crosses a row once at most. */
static inline void clip_to_horizon(const float *plane, int y, int *x, int *end) {
    bool starts_in_front = is_in_front(plane, *x, y),
         ends_in_front = is_in_front(plane, *end - 1, y);
    if (!starts_in_front && !ends_in_front)
        *end = *x;
    while (!starts_in_front && ends_in_front && !is_in_front(plane, *x, y))
        ++*x;
    while (starts_in_front && !ends_in_front && !is_in_front(plane, *end - 1, y))
        --*end;
}

static inline uint8_t *target_at(const frame_walk *walk, int x, int y) {
    return (uint8_t *)walk->target.data + y * walk->target.stride + x * walk->target_bytes;
}

#endif
