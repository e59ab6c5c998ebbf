/* Probes, resolved to addresses and weights. Patterns fill a queue of these without knowing the
 * texel kind, and one loop for each kind empties it without knowing the filter. */
#ifndef GRAZE_SAMPLE_KERNELS_TAPS_H
#define GRAZE_SAMPLE_KERNELS_TAPS_H

#include "pattern.h"

typedef struct tap {
    lane_indices index[2]; /* of the left texel in the top and bottom rows */
    vu16 weights[2];       /* left and right in each lane, for the same rows */
} tap;

/* A vector's taps on one level each. */
typedef struct tap_run {
    const tap *end;
    const uint8_t *texels;
    /* From every lane's top index to its bottom one, which then need not be loaded; or 0. */
    int32_t pitch;
    bool ends_vector;
} tap_run;

enum {
    /* Two levels, and a foreign apron's border. */
    MAX_VECTOR_RUNS = 3,
    /* N probes on each level, which a foreign apron splits in two; and the border. */
    MAX_VECTOR_TAPS = 2 * 2 * GRAZE_MAX_N + 1,
    /* Past this many, the queue is summed while it is still in cache. The rest is seldom touched.
     */
    SUM_AFTER_TAPS = 24,
    QUEUE_TAPS = SUM_AFTER_TAPS + MAX_VECTOR_TAPS
};

typedef struct tap_queue {
    tap taps[QUEUE_TAPS];
    tap_run runs[MAX_VECTOR_RUNS * SPAN_VECTORS];
    uint8_t border[2 * sizeof(any_texel) + MOST_SLACK_BYTES]; /* as a pair of probed texels */
} tap_queue;

_Static_assert((int)CUBIC_PROBES <= 2 * GRAZE_MAX_N, "a vector's taps must fit the queue");
_Static_assert(sizeof(tap_queue) <= 24 << 10, "the queue lies on the caller's stack");

/* What is read: a kind's own texels, or the fast layout's decoded copy of them. */
typedef struct source {
    texel_kind kind;
    bool is_decoded;
    /* Every group of lanes holds the same four pixels, and the groups take their taps in turn. */
    bool is_folded;
} source;

ALWAYS_INLINE size_t bytes_of(source from) {
    return from.is_decoded ? DECODED_TEXEL_BYTES : (size_t)texel_bytes(from.kind);
}

ALWAYS_INLINE source source_of(const graze_texture *texture) {
    return (source){texture->kind, decoded_texels(texture), false};
}

ALWAYS_INLINE const uint8_t *texels_of(source from, const graze_texture *texture) {
    return from.is_decoded ? decoded_texels(texture) : texture->texels;
}

ALWAYS_INLINE const uint8_t *probed_texels(const graze_texture *texture) {
    return texels_of(source_of(texture), texture);
}

/* Writes the span's pixels from `x` up to `end`, whose taps are in the queue. */
void KERNEL(sum_taps)(const sampling *settings, const tap_queue *queue, const span *pixels, int x,
                      int end, uint8_t *out);

#endif
