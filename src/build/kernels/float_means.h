/* Means of two or four vectors of floats or halves. One test of the result finds a NaN, an infinity
 * or an overflow among them all. */
#ifndef GRAZE_BUILD_KERNELS_FLOAT_MEANS_H
#define GRAZE_BUILD_KERNELS_FLOAT_MEANS_H

#include "pairs.h"

/* Without instructions for halves, their means are too long to repeat wherever they are used. */
ALWAYS_INLINE bool is_long(texel_kind kind) {
#ifdef HAS_HALF_FLOATS
    (void)kind;
    return false;
#else
    return is_16bit(kind);
#endif
}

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

ALWAYS_INLINE vint stored_means(texel_kind kind, const vfloat sums[2], float share) {
    return is_16bit(kind) ? narrow_to_halves(sums[0] * share, sums[1] * share)
                          : (vint)(sums[0] * share);
}

ALWAYS_INLINE bool needs_care(texel_kind kind, const vfloat sums[2]) {
    return __builtin_expect(any_not_finite(is_16bit(kind) ? sums[0] + sums[1] : sums[0]), 0);
}

ALWAYS_INLINE vint mean_of_two_floats(texel_kind kind, vint a, vint b) {
    if (is_long(kind))
        return careful_mean(kind, a, b, a, b);
    vfloat sums[2];
    UNROLL
    for (int back = 0; back < 2; back++)
        sums[back] = floats_in(kind, a, back) + floats_in(kind, b, back);
    return needs_care(kind, sums) ? careful_mean(kind, a, b, a, b) : stored_means(kind, sums, 0.5f);
}

/* Halves are widened straight from memory, which spares a shuffle or two. */
ALWAYS_INLINE vint column_sums(texel_kind kind, const uint8_t *top, const uint8_t *bottom,
                               ptrdiff_t part) {
    if (!is_16bit(kind))
        return (vint)((vfloat)load_lanes(top + part * VECTOR_BYTES, LANES) +
                      (vfloat)load_lanes(bottom + part * VECTOR_BYTES, LANES));
    const int bytes = VECTOR_BYTES / 2;
    return (vint)(widen_halves(load_front(top + part * bytes, bytes), false) +
                  widen_halves(load_front(bottom + part * bytes, bytes), false));
}

__attribute__((noinline, cold, unused)) static vint
halve_quads_with_care(texel_kind kind, const uint8_t *top, const uint8_t *bottom) {
    pairs upper = split_pairs(kind, load_lanes(top, LANES), load_lanes(top + VECTOR_BYTES, LANES));
    pairs lower =
        split_pairs(kind, load_lanes(bottom, LANES), load_lanes(bottom + VECTOR_BYTES, LANES));
    return sorted_means(kind, careful_mean(kind, upper.left, lower.left, upper.right, lower.right));
}

/* From two vectors of each row. Returns false where that takes care. */
ALWAYS_INLINE bool halve_plain_quads(texel_kind kind, const uint8_t *top, const uint8_t *bottom,
                                     vint *means) {
    vfloat sums[2] = {{0}};
    UNROLL
    for (ptrdiff_t i = 0; i <= is_16bit(kind); i++) {
        pairs columns =
            split_pairs(kind == R32F ? R32F : RGBA32F, column_sums(kind, top, bottom, 2 * i),
                        column_sums(kind, top, bottom, 2 * i + 1));
        sums[i] = (vfloat)columns.left + (vfloat)columns.right;
    }
    if (needs_care(kind, sums))
        return false;
    *means =
        kind == R32F ? sorted(stored_means(kind, sums, 0.25f)) : stored_means(kind, sums, 0.25f);
    return true;
}

__attribute__((noinline, unused)) static vint halve_half_quads(const uint8_t *top,
                                                               const uint8_t *bottom) {
    vint means;
    return halve_plain_quads(RGBA16F, top, bottom, &means)
               ? means
               : halve_quads_with_care(RGBA16F, top, bottom);
}

ALWAYS_INLINE vint halve_float_quads(texel_kind kind, const uint8_t *top, const uint8_t *bottom) {
    if (is_long(kind))
        return halve_half_quads(top, bottom);
    vint means;
    return halve_plain_quads(kind, top, bottom, &means) ? means
                                                        : halve_quads_with_care(kind, top, bottom);
}

/* Takes copies, which keeps the caller's vectors in their registers. */
__attribute__((noinline, unused)) static vint halve_copied_quads(texel_kind kind, vint top_front,
                                                                 vint top_back, vint bottom_front,
                                                                 vint bottom_back) {
    const vint copies[2][2] = {{top_front, top_back}, {bottom_front, bottom_back}};
    const uint8_t *upper = (const uint8_t *)copies[0], *lower = (const uint8_t *)copies[1];
    return is_long(kind) ? halve_half_quads(upper, lower)
                         : halve_quads_with_care(kind, upper, lower);
}

ALWAYS_INLINE vint halve_loaded_float_quads(texel_kind kind, const vint top[2],
                                            const vint bottom[2]) {
    vint means;
    if (!is_long(kind) &&
        halve_plain_quads(kind, (const uint8_t *)top, (const uint8_t *)bottom, &means))
        return means;
    return halve_copied_quads(kind, top[0], top[1], bottom[0], bottom[1]);
}

#endif
