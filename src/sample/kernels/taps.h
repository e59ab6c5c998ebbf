/* Probes, resolved to addresses and weights. Patterns fill a queue of these without knowing the
 * texel kind, and one loop for each kind empties it without knowing the filter. */
#ifndef GRAZE_SAMPLE_KERNELS_TAPS_H
#define GRAZE_SAMPLE_KERNELS_TAPS_H

#include "pattern.h"

typedef struct tap {
    union {
        vint vector;
        uint32_t lanes[LANES];
    } index[2];      /* of the left texel in the top and bottom rows */
    vu16 weights[2]; /* left and right in each lane, for the same rows */
} tap;

enum {
    /* N trilinear reads. A grid takes fewer: N cells at most, and the spare of a fade. */
    MAX_VECTOR_TAPS = 2 * GRAZE_MAX_N,
    /* Past this many, the queue is summed while it is still in cache. The rest is seldom touched.
     */
    SUM_AFTER_TAPS = 48,
    QUEUE_TAPS = SUM_AFTER_TAPS + MAX_VECTOR_TAPS
};

typedef struct tap_queue {
    tap taps[QUEUE_TAPS];
    const tap *ends[SPAN_VECTORS]; /* where each vector's taps end */
} tap_queue;

_Static_assert((int)CUBIC_PROBES <= MAX_VECTOR_TAPS, "a vector's taps must fit the queue");
_Static_assert(sizeof(tap_queue) <= 24 << 10, "the queue lies on the caller's stack");

/* Writes the `count` pixels whose taps are in the queue. */
void KERNEL(sum_taps)(const graze_texture *texture, const tap_queue *queue, int count,
                      uint8_t *out);

#endif
