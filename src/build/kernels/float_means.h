/* Means of two or four vectors of floats or halves. One test of the result finds a NaN, an infinity
 * or an overflow among them all. */
#ifndef GRAZE_BUILD_KERNELS_FLOAT_MEANS_H
#define GRAZE_BUILD_KERNELS_FLOAT_MEANS_H

#include "reduce.h"

ALWAYS_INLINE vfloat floats_in(texel_kind kind, vint stored, bool takes_back) {
    return is_16bit(kind) ? widen_halves(stored, takes_back) : (vfloat)stored;
}

__attribute__((noinline, cold, unused)) static vint careful_mean(texel_kind kind, vint a, vint b,
                                                                 vint c, vint d) {
    vfloat means[2];
    for (int back = 0; back < 2; back++) {
        vfloat w = finite_or_zero(floats_in(kind, a, back)),
               x = finite_or_zero(floats_in(kind, b, back));
        vfloat y = finite_or_zero(floats_in(kind, c, back)),
               z = finite_or_zero(floats_in(kind, d, back));
        vfloat plain = ((w + x) + (y + z)) * 0.25f;
        means[back] = select_floats(is_finite(plain), plain,
                                    (w * 0.25f + x * 0.25f) + (y * 0.25f + z * 0.25f));
    }
    return is_16bit(kind) ? narrow_to_halves(means[0], means[1]) : (vint)means[0];
}

ALWAYS_INLINE vint quick_mean(texel_kind kind, int count, vint a, vint b, vint c, vint d) {
    vfloat sums[2];
    UNROLL
    for (int back = 0; back < 2; back++) {
        sums[back] = floats_in(kind, a, back) + floats_in(kind, b, back);
        if (count == 4)
            sums[back] += floats_in(kind, c, back) + floats_in(kind, d, back);
    }
    if (__builtin_expect(any_not_finite(is_16bit(kind) ? sums[0] + sums[1] : sums[0]), 0))
        return careful_mean(kind, a, b, c, d);
    const float share = 1.0f / (float)count;
    return is_16bit(kind) ? narrow_to_halves(sums[0] * share, sums[1] * share)
                          : (vint)(sums[0] * share);
}

/* Without instructions for halves, this is too long to repeat. */
__attribute__((noinline, unused)) static vint mean_of_halves(vint a, vint b, vint c, vint d) {
    return quick_mean(RGBA16F, 4, a, b, c, d);
}

/* For a `count` of 2, `c` and `d` are `a` and `b` again. */
ALWAYS_INLINE vint mean_of_floats(texel_kind kind, int count, vint a, vint b, vint c, vint d) {
#ifndef HAS_HALF_FLOATS
    if (is_16bit(kind))
        return mean_of_halves(a, b, c, d);
#endif
    return quick_mean(kind, count, a, b, c, d);
}

#endif
