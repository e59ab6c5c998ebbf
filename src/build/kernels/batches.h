/* Finding a mean of 8-bit sRGB and encoding it are each a long chain of steps. So a batch of texels
 * goes through one loop for each, and the CPU can overlap a vector's chains with the next's. */
#ifndef GRAZE_BUILD_KERNELS_BATCHES_H
#define GRAZE_BUILD_KERNELS_BATCHES_H

#include "reduce.h"

enum { BATCH_VECTORS = 16 };

/* Colours are from 0 to 1 in sRGB. Other values are codes that are not yet rounded. Neither may
 * pass white by more than a rounding error. */
typedef struct texel_means {
    vfloat channels[CHANNELS];
    vfloat roots[ALPHA];
} texel_means;

/* For sRGB. It ends the first loop, where the divider is otherwise idle. */
ALWAYS_INLINE void find_roots(texel_means *means) {
    UNROLL
    for (int c = 0; c < ALPHA; c++)
        means->roots[c] = fourth_root(means->channels[c]);
}

/* From unsorted lanes. */
ALWAYS_INLINE vint encode_means(texel_kind kind, const texel_means *means, bool floor) {
    vint codes[CHANNELS];
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        vfloat mean = means->channels[c];
        if (is_srgb(kind) && c != ALPHA)
            mean = UINT8_MAX *
                   srgb_from_root(SRGB8_ENCODE, COUNT_OF(SRGB8_ENCODE), mean, means->roots[c]);
        codes[c] = quantise(mean, floor, floor_slack(kind, c));
    }
    return sorted(pack_codes(kind, codes).words[0]);
}

#endif
