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
    /* Lanes differ, so a vector can take the most rows times the most columns. */
    MAX_VECTOR_TAPS = MAX_GRID_ROWS * GRAZE_MAX_N,
    QUEUE_TAPS = MAX_VECTOR_TAPS + 48
};

typedef struct tap_queue {
    tap taps[QUEUE_TAPS];
    const tap *ends[SPAN_VECTORS]; /* where each vector's taps end */
} tap_queue;

/* Writes the `count` pixels whose taps are in the queue. */
void KERNEL(sum_taps)(const graze_texture *texture, const tap_queue *queue, int count,
                      uint8_t *out);

#endif
