/* What alpha modes and normals do to a texel before it is summed, and to its sums afterwards. */
#ifndef GRAZE_BUILD_GOLDEN_FINISH_H
#define GRAZE_BUILD_GOLDEN_FINISH_H

#include "reduce.h"

/* On the scale of the other two, so that it is summed as they are. */
ALWAYS_INLINE void restore_z(texel_kind kind, float texel[CHANNELS]) {
    const float zero = linear_white(kind, 0) / 2;
    float x = texel[0] - zero, y = texel[1] - zero;
    texel[2] = sqrtf(max_float(zero * zero - x * x - y * y, 0)) + zero;
}

/* Red and blue are added first, so that BGRA gives the same bits. */
ALWAYS_INLINE void normalise(texel_kind kind, bool is_bgra, float sums[CHANNELS]) {
    const float zero = linear_white(kind, 0) / 2;
    float mean[] = {sums[0] - zero, sums[1] - zero, sums[2] - zero};
    float length = sqrtf((mean[0] * mean[0] + mean[2] * mean[2]) + mean[1] * mean[1]);
    bool has_direction = length > SHORTEST_NORMAL * zero && length <= FLT_MAX;
    for (int c = 0; c < ALPHA; c++)
        sums[c] = has_direction                     ? mean[c] * (zero / length) + zero
                  : stored_channel(is_bgra, c) == 2 ? 2 * zero
                                                    : zero;
}

/* `unsigned_sums` is NULL where the step needs none. `gain` is the sum of the unsigned weights. */
ALWAYS_INLINE void divide_by_alpha(const float unsigned_sums[CHANNELS], float gain,
                                   float sums[CHANNELS]) {
    bool cancels = unsigned_sums && 2 * gain * sums[ALPHA] < unsigned_sums[ALPHA];
    UNROLL
    for (int c = 0; c < ALPHA; c++)
        sums[c] = cancels ? unsigned_sums[c] / unsigned_sums[ALPHA] : sums[c] / sums[ALPHA];
}

ALWAYS_INLINE void finish_texel(texel_kind kind, const reduction *step, float sums[CHANNELS]) {
    if (channel_count(kind) > 1 && !is_srgb(kind) && step->holds_normals)
        normalise(kind, step->is_bgra, sums);
    if (channel_count(kind) < CHANNELS)
        return;
    /* Alpha is about to be held to 1, and they go with it. */
    if (is_float(kind) && step->premultiplied)
        for (int c = 0; c < ALPHA; c++)
            sums[c] /= max_float(sums[ALPHA], 1);
    if (is_float(kind) && step->has_opacity)
        sums[ALPHA] = sums[ALPHA] > 2 * TRANSPARENT_WEIGHT ? min_float(sums[ALPHA], 1) : 0;
    /* A colour that rang higher than its alpha would glow. */
    if (!is_float(kind) && step->premultiplied && step->has_lobes)
        for (int c = 0; c < ALPHA; c++)
            sums[c] = min_float(sums[c],
                                sums[ALPHA] * (linear_white(kind, c) / linear_white(kind, ALPHA)));
}

#endif
