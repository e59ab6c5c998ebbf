/* Adds up taps of float texels. Each pixel keeps one sum for its probes' left columns and one for
 * the right, so that RGBA is weighed just as it lies in memory. With 8 lanes:
 *
 *   sums[0]   R G B A of pixel 0's left | of its right        R32F:  sums[0]  every pixel's left
 *   sums[1]   the same for pixel 1, and so on to 7                   sums[1]  and right */
#ifndef GRAZE_SAMPLE_KERNELS_FLOAT_SUMS_H
#define GRAZE_SAMPLE_KERNELS_FLOAT_SUMS_H

#include "output.h"
#include "taps.h"

enum { MAX_SUMS = 2 * CHANNELS };

typedef struct side_weights {
    vint left, right; /* floats */
} side_weights;

ALWAYS_INLINE side_weights float_weights(vu16 both) {
    const float scale = 1.0f / WEIGHT_ONE / 65536;
    return (side_weights){(vint)(to_float(shift_up((vint)both, 16)) * scale),
                          (vint)(to_float((vint)both & ~0xffff) * scale)};
}

/* Sums' groups are numbered straight through. Lane k of group g here is for group g of sums[k], or
 * of sums[4 + k]. */
#define WEIGHT_OF(group) (group) % 2 * LANES + (group) / 2
#define FRONT_WEIGHTS(g)                                                                           \
    WEIGHT_OF(g / 4), WEIGHT_OF(g / 4 + GROUPS), WEIGHT_OF(g / 4 + 2 * GROUPS),                    \
        WEIGHT_OF(g / 4 + 3 * GROUPS)
#define BACK_WEIGHTS(g) FRONT_WEIGHTS((g + 4 * LANES))

ALWAYS_INLINE vfloat weights_of_sum(side_weights weights, int k) {
    vint four = k < 4 ? PICK(weights.left, weights.right, FOR_GROUPS(FRONT_WEIGHTS))
                      : PICK(weights.left, weights.right, FOR_GROUPS(BACK_WEIGHTS));
    return (vfloat)spread_lane(four, k % 4);
}

ALWAYS_INLINE vfloat texels_of_sum(texel_kind kind, const uint8_t *base, const uint32_t *indices,
                                   int k) {
    const size_t size = (size_t)texel_bytes(kind);
    const uint8_t *first = base + indices[k * GROUPS / 2] * size + (size_t)(k * GROUPS % 2) * size;
#if LANES == 16
    vint stored = load_two(first, base + indices[2 * k + 1] * size, 2 * (int)size);
#else
    vint stored = is_16bit(kind) ? load_front(first, VECTOR_BYTES / 2) : load_lanes(first, LANES);
#endif
    return is_16bit(kind) ? widen_halves(stored, false) : (vfloat)stored;
}

ALWAYS_INLINE void weigh_r32f_row(const uint8_t *base, const uint32_t *indices,
                                  side_weights weights, vfloat sides[2]) {
    vint fronts[2];
    UNROLL
    for (ptrdiff_t i = 0; i < 2; i++)
        fronts[i] = group_fronts(load_groups(base, indices + 2 * i, sizeof(float)),
                                 load_groups(base, indices + 2 * i + 1, sizeof(float)));
    sides[0] = (vfloat)weights.left * (vfloat)unsorted_evens(fronts[0], fronts[1]);
    sides[1] = (vfloat)weights.right * (vfloat)unsorted_odds(fronts[0], fronts[1]);
}

ALWAYS_INLINE void add_floats(vint *sum, vfloat part) {
    *sum = (vint)((vfloat)*sum + part);
}

#define GROUP_AFTER(g) IN_ORDER((g + 4) % LANES)

/* Where `groups_take_turns`, they hold successive taps of four pixels. Those are added in that
 * order, which gives golden's bits. */
ALWAYS_INLINE void add_float_tap(texel_kind kind, bool groups_take_turns, const uint8_t *top,
                                 const uint32_t *top_indices, const uint8_t *bottom,
                                 const uint32_t *bottom_indices, const vu16 weights[2],
                                 vint sums[MAX_SUMS]) {
    side_weights upper = float_weights(weights[0]), lower = float_weights(weights[1]);
    if (kind != R32F) {
        UNROLL
        for (int k = 0; k < MAX_SUMS; k++)
            add_floats(&sums[groups_take_turns ? k % (MAX_SUMS / GROUPS) : k],
                       weights_of_sum(upper, k) * texels_of_sum(kind, top, top_indices, k) +
                           weights_of_sum(lower, k) *
                               texels_of_sum(kind, bottom, bottom_indices, k));
        return;
    }
    vfloat rows[2][2];
    weigh_r32f_row(top, top_indices, upper, rows[0]);
    weigh_r32f_row(bottom, bottom_indices, lower, rows[1]);
    UNROLL
    for (int side = 0; side < 2; side++) {
        vint column = (vint)(rows[0][side] + rows[1][side]);
        const int taps = groups_take_turns ? GROUPS : 1;
        UNROLL
        for (int g = 0; g < taps; g++) {
            add_floats(&sums[side], (vfloat)column);
            column = PICK(column, column, FOR_GROUPS(GROUP_AFTER));
        }
    }
}

ALWAYS_INLINE void write_float_sums(texel_kind kind, const sampling *settings, const span *pixels,
                                    int x, const vint sums[MAX_SUMS], uint8_t *out) {
    if (kind == R32F) {
        write_linear(kind, settings, pixels, x,
                     (vfloat[CHANNELS]){(vfloat)sums[0] + (vfloat)sums[1]}, out);
        return;
    }
    bool narrows = is_16bit(kind) && settings->output == GRAZE_OUTPUT_TEXELS;
    const float limit = narrows ? largest_float(kind) : FLT_MAX;
    vint mixed[CHANNELS];
    UNROLL
    for (ptrdiff_t k = 0; k < CHANNELS; k++)
        mixed[k] = (vint)clamp_floats((vfloat)even_groups(sums[2 * k], sums[2 * k + 1]) +
                                          (vfloat)odd_groups(sums[2 * k], sums[2 * k + 1]),
                                      -limit, limit);
    int count = pixels->count - x;
    if (settings->output == GRAZE_OUTPUT_PLANAR) {
        texels planes = to_planes(mixed);
        write_planar(pixels, x, planes.words, out);
    } else if (narrows) {
        UNROLL
        for (int k = 0; k < 2; k++)
            store_lanes(out + x * texel_bytes(kind) + (ptrdiff_t)k * VECTOR_BYTES,
                        narrow_to_halves((vfloat)mixed[2 * k], (vfloat)mixed[2 * k + 1]),
                        2 * count - k * LANES);
    } else {
        UNROLL
        for (int k = 0; k < CHANNELS; k++)
            store_lanes(out + x * texel_bytes(RGBA32F) + (ptrdiff_t)k * VECTOR_BYTES, mixed[k],
                        CHANNELS * count - k * LANES);
    }
}

#endif
