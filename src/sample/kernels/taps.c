/* Fetches taps and adds them up: the one stage that knows the texel kind. */
#include "taps.h"

/* Sums multiply signed values, so 16-bit ones are moved down by this first. */
enum { SIGN_OFFSET = 0x8000 };

/* Widens a texel and its right neighbour to 16-bit linear values. On x86 a group goes
 *
 *   from   R0 G0 B0 A0 R1 G1 B1 A1        as stored
 *   to     R0 R1 G0 G1 B0 B1 A0 A1        times  w0 w1 w0 w1 w0 w1 w0 w1
 *
 * so one multiply-add of neighbours gives R0 w0 + R1 w1, and the same for G, B and A. The offset
 * costs nothing later: a pixel's weights sum to WEIGHT_ONE, so its sums start at the offset times
 * that. sRGB's alpha is not decoded, but moved up 8 bits. */
ALWAYS_INLINE vu16 pair_of(texel_kind kind, vint stored) {
    if (kind == LINEAR16)
        return pair_from_u16(stored) ^ SIGN_OFFSET;
    vu16 codes = pair_from_u8(stored);
    if (kind == LINEAR8)
        return codes;
    vint is_alpha = (vint)((vi16)pair_from_u8(shift_up(ints(1), 24)) > 0);
    return (vu16)select_ints(is_alpha, (vint)(codes << 8), (vint)decode_srgb8(codes)) ^ SIGN_OFFSET;
}

/* Group g of sums[k] holds the channels of pixel 4g + k. With 8 lanes:
 *
 *   sums[0]   R0 G0 B0 A0 | R4 G4 B4 A4        transposed   R0 R1 R2 R3 | R4 R5 R6 R7
 *   sums[1]   R1 G1 B1 A1 | R5 G5 B5 A5                     G0 G1 G2 G3 | G4 G5 G6 G7 */
ALWAYS_INLINE texels sum_in_integers(texel_kind kind, const uint8_t *base, const tap *next,
                                     const tap *end) {
    vint sums[4];
    UNROLL
    for (int k = 0; k < 4; k++)
        sums[k] = ints(kind == LINEAR8 ? WEIGHT_ONE / 2 : SIGN_OFFSET * WEIGHT_ONE);
    do {
        UNROLL
        for (int row = 0; row < 2; row++) {
            UNROLL
            for (int k = 0; k < 4; k++) {
                vint stored =
                    load_groups(base, next->index[row].lanes + k, (size_t)texel_bytes(kind));
                sums[k] = weigh_pair(sums[k], pair_of(kind, stored), next->weights[row], k);
            }
        }
    } while (++next < end);

    if (kind == LINEAR8) {
        UNROLL
        for (int k = 0; k < 4; k++)
            sums[k] >>= WEIGHT_BITS;
        return (texels){{pack_groups(sums)}};
    }
    transpose_groups(sums);
    vfloat linear[CHANNELS];
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        linear[c] = to_float(sums[c]) *
                    (kind == SRGB8 && c == ALPHA ? 1.0f / WEIGHT_ONE / 256 : 1.0f / WEIGHT_ONE);
    return store(kind, linear, false);
}

ALWAYS_INLINE texels sum_in_floats(texel_kind kind, const uint8_t *base, const tap *next,
                                   const tap *end) {
    vfloat sums[CHANNELS] = {{0}};
    for (; next < end; next++)
        for (int corner = 0; corner < 4; corner++) {
            vint both = (vint)next->weights[corner / 2];
            vfloat weight = to_float((corner % 2 ? both : shift_up(both, 16)) >> 16);
            vfloat linear[CHANNELS];
            fetch(kind, gather_texels(kind, base, next->index[corner / 2].vector + corner % 2),
                  linear);
            UNROLL
            for (int c = 0; c < CHANNELS; c++)
                sums[c] += weight * linear[c];
        }
    for (int c = 0; c < CHANNELS; c++)
        sums[c] *= 1.0f / WEIGHT_ONE;
    return store(kind, sums, false);
}

ALWAYS_INLINE void sum_queue(texel_kind kind, const uint8_t *base, const tap_queue *queue,
                             int count, uint8_t *out) {
    const tap *next = queue->taps;
    for (int vector = 0; vector * LANES < count; vector++) {
        const tap *end = queue->ends[vector];
        write_texels(kind, out, vector * LANES, count,
                     has_shortcut(kind, INTEGER_TAPS) ? sum_in_integers(kind, base, next, end)
                                                      : sum_in_floats(kind, base, next, end));
        next = end;
    }
}

void KERNEL(sum_taps)(const graze_texture *texture, const tap_queue *queue, int count,
                      uint8_t *out) {
    SPECIALISE(texture->kind, sum_queue, texture->texels, queue, count, out);
}
