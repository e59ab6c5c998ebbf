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
    /* Past this many, the queue is summed while it is still in cache. Under a foreign apron it is
     * summed after each vector, so it never holds more than one vector's most. */
    SUM_AFTER_TAPS = 24
};

/* Lanes that serve the same pixel take its taps in turn, and their sums are added at the end. */
typedef enum lane_use {
    PIXEL_A_LANE,
    FOUR_PIXELS_A_GROUP, /* the same four in every group */
    ONE_PIXEL            /* for integer sums alone */
} lane_use;

typedef struct tap_queue {
    tap taps[MAX_VECTOR_TAPS];
    tap_run runs[SUM_AFTER_TAPS + MAX_VECTOR_RUNS];
    uint8_t border[2 * sizeof(any_texel) + MOST_SLACK_BYTES]; /* as a pair of probed texels */
    lane_use lanes;
} tap_queue;

_Static_assert((int)CUBIC_PROBES <= 2 * GRAZE_MAX_N &&
                   SUM_AFTER_TAPS + 2 * GRAZE_MAX_N <= MAX_VECTOR_TAPS,
               "a vector's taps must fit the queue");
_Static_assert(sizeof(tap_queue) <= 18 << 10, "the queue lies on the caller's stack");

/* What is read: a kind's own texels, or the fast layout's decoded copy of them. */
typedef struct source {
    texel_kind kind;
    bool is_decoded;
} source;

ALWAYS_INLINE size_t bytes_of(source from) {
    return from.is_decoded ? DECODED_TEXEL_BYTES : (size_t)texel_bytes(from.kind);
}

ALWAYS_INLINE source source_of(const graze_texture *texture) {
    return (source){texture->kind, decoded_texels(texture)};
}

ALWAYS_INLINE const uint8_t *texels_of(source from, const graze_texture *texture) {
    return from.is_decoded ? decoded_texels(texture) : texture->texels;
}

ALWAYS_INLINE const uint8_t *probed_texels(const graze_texture *texture) {
    return texels_of(source_of(texture), texture);
}

/* A vector of pixels that each take one probe, on one level or two. */
typedef struct lone_probes {
    tap levels[2];
    bool blends; /* or the second is unset */
} lone_probes;

struct grid_run;
/* Writes the span's pixels from `x` up to `end`, making each tap just before it is summed. */
typedef void sum_runs_function(const sampling *settings, const struct grid_run *runs,
                               const span *pixels, int x, int end, uint8_t *out);

/* The loops that know a source's texels. */
typedef struct source_sums {
    /* Writes the span's pixels from `x` up to `end`, whose taps are in the queue. */
    void (*sum_taps)(const sampling *settings, const tap_queue *queue, const span *pixels, int x,
                     int end, uint8_t *out);
    /* NULL for the kinds that are too rare to repay the code. */
    void (*sum_lone_probes)(const sampling *settings, const lone_probes *placed, const span *pixels,
                            uint8_t *out);
    sum_runs_function *sum_runs; /* for 8-bit RGBA alone */
} source_sums;

/* Tables have a row for each kind, and then one for the decoded copy. */
enum { DECODED_SOURCE = NO_TEXEL_KIND, SOURCE_COUNT };

ALWAYS_INLINE int source_number(const graze_texture *texture) {
    return decoded_texels(texture) ? DECODED_SOURCE : texture->kind;
}

extern const source_sums KERNEL(sums)[SOURCE_COUNT], graze_avx512vbmi_sums[SOURCE_COUNT];

ALWAYS_INLINE const source_sums *sums_for(const sampling *settings) {
    int number = source_number(settings->texture);
#ifdef HAS_VBMI_SUMS
    if (settings->has_vbmi)
        return &graze_avx512vbmi_sums[number];
#endif
    return &KERNEL(sums)[number];
}

#endif
