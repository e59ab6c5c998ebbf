/* Fetches taps and adds them up: the one stage that knows the texel kind. */
#include "taps.h"

/* Sums multiply signed values, so 16-bit ones are moved down by this first. */
enum { SIGN_OFFSET = 0x8000 };

ALWAYS_INLINE vhalf pair_of(texel_kind kind, vint stored) {
    if (kind == LINEAR16)
        return pair_from_halves(stored) ^ SIGN_OFFSET;
    vhalf codes = pair_from_bytes(stored);
    if (kind == LINEAR8)
        return codes;
    vint is_alpha = (vint)((vshort)pair_from_bytes(shift_up(ints(1), 24)) > 0);
    return (vhalf)select_ints(is_alpha, (vint)(codes << 8), (vint)decode_srgb8(codes)) ^
           SIGN_OFFSET;
}

/* Group g of sums[k] holds the channels of pixel 4g + k. */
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
        return (texels){.first = pack_groups(sums)};
    }
    transpose_groups(sums);
    vfloat light[CHANNELS];
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        light[c] = to_float(sums[c]) *
                   (kind == SRGB8 && c == ALPHA ? 1.0f / WEIGHT_ONE / 256 : 1.0f / WEIGHT_ONE);
    return encode(kind, light, false);
}

static texels sum_srgb16(const uint8_t *base, const tap *next, const tap *end) {
    vfloat sums[CHANNELS] = {{0}};
    for (; next < end; next++)
        for (int corner = 0; corner < 4; corner++) {
            vint both = (vint)next->weights[corner / 2];
            vfloat weight = to_float((corner % 2 ? both : shift_up(both, 16)) >> 16);
            vfloat light[CHANNELS];
            decode(SRGB16, gather_texels(SRGB16, base, next->index[corner / 2].vector + corner % 2),
                   light);
            for (int c = 0; c < CHANNELS; c++)
                sums[c] += weight * light[c];
        }
    for (int c = 0; c < CHANNELS; c++)
        sums[c] *= 1.0f / WEIGHT_ONE;
    return encode(SRGB16, sums, false);
}

ALWAYS_INLINE void sum_queue(texel_kind kind, const uint8_t *base, const tap_queue *queue,
                             int count, uint8_t *out) {
    const tap *next = queue->taps;
    for (int vector = 0; vector * LANES < count; vector++) {
        const tap *end = queue->ends[vector];
        store_texels(kind, out, vector * LANES, count,
                     kind == SRGB16 ? sum_srgb16(base, next, end)
                                    : sum_in_integers(kind, base, next, end));
        next = end;
    }
}

void KERNEL(sum_taps)(const graze_texture *texture, const tap_queue *queue, int count,
                      uint8_t *out) {
    SPECIALISE(texture->kind, sum_queue, texture->texels, queue, count, out);
}
