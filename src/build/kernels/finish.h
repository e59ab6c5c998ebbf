/* What alpha modes and normals do to texels before they are summed, and to their sums afterwards.
 * golden/finish.h gives the reasons. */
#ifndef GRAZE_BUILD_KERNELS_FINISH_H
#define GRAZE_BUILD_KERNELS_FINISH_H

#include "reduce.h"

ALWAYS_INLINE void restore_z(texel_kind kind, vfloat texel[CHANNELS]) {
    const float zero = linear_white(kind, 0) / 2;
    vfloat x = texel[0] - zero, y = texel[1] - zero;
    texel[2] = square_root(at_least(zero * zero - x * x - y * y, 0)) + zero;
}

ALWAYS_INLINE void normalise(texel_kind kind, bool is_bgra, vfloat sums[CHANNELS]) {
    const float zero = linear_white(kind, 0) / 2;
    vfloat mean[] = {sums[0] - zero, sums[1] - zero, sums[2] - zero};
    vfloat length = square_root((mean[0] * mean[0] + mean[2] * mean[2]) + mean[1] * mean[1]);
    vint has_direction = (length > SHORTEST_NORMAL * zero) & is_finite(length);
    /* Lanes whose result is not used must not divide by 0 either, as a host may trap that. */
    length = select_floats(has_direction, length, floats(1));
    UNROLL
    for (int c = 0; c < ALPHA; c++)
        sums[c] = select_floats(has_direction, mean[c] * (zero / length) + zero,
                                floats(stored_channel(is_bgra, c) == 2 ? 2 * zero : zero));
}

/* `unsigned_sums` is NULL where the step needs none. */
ALWAYS_INLINE void divide_by_alpha(const vfloat unsigned_sums[CHANNELS], vfloat gain,
                                   vfloat sums[CHANNELS]) {
    vfloat alpha = sums[ALPHA];
    if (unsigned_sums) {
        vint cancels = 2 * gain * alpha < unsigned_sums[ALPHA];
        alpha = select_floats(cancels, unsigned_sums[ALPHA], alpha);
        UNROLL
        for (int c = 0; c < ALPHA; c++)
            sums[c] = select_floats(cancels, unsigned_sums[c], sums[c]);
    }
    /* Lanes past the end of a row have no weight, and a host may trap 0 / 0. */
    alpha = select_floats(alpha == 0, floats(1), alpha);
    UNROLL
    for (int c = 0; c < ALPHA; c++)
        sums[c] /= alpha;
}

ALWAYS_INLINE void finish_texels(texel_kind kind, const reduction *step, vfloat sums[CHANNELS]) {
    if (channel_count(kind) > 1 && !is_srgb(kind) && step->holds_normals)
        normalise(kind, step->is_bgra, sums);
    if (channel_count(kind) < CHANNELS)
        return;
    if (is_float(kind) && step->premultiplied) {
        UNROLL
        for (int c = 0; c < ALPHA; c++)
            sums[c] /= at_least(sums[ALPHA], 1);
    }
    if (is_float(kind) && step->has_opacity)
        sums[ALPHA] = masked(sums[ALPHA] > 2 * TRANSPARENT_WEIGHT, at_most(sums[ALPHA], 1));
    if (!is_float(kind) && step->premultiplied && step->has_lobes) {
        UNROLL
        for (int c = 0; c < ALPHA; c++)
            sums[c] = min_floats(sums[c],
                                 sums[ALPHA] * (linear_white(kind, c) / linear_white(kind, ALPHA)));
    }
}

#endif
