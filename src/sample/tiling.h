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
    void (*visit)(const frame_walk *walk, const span *pixels, tally *totals);
    tally totals;
};

/* `target_bytes` is the size of a pixel of walk->target, or 0 where there is no target. */
graze_status graze_walk_frame(frame_walk *walk, const graze_frame *given, ptrdiff_t target_bytes);

static inline uint8_t *target_of(const frame_walk *walk, const span *pixels, ptrdiff_t size) {
    return (uint8_t *)walk->target.data + pixels->y * walk->target.stride + pixels->x * size;
}

#endif
