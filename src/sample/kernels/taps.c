/* Fetches taps and adds them up: the one stage that knows the texel kind. */
#include "output.h"
#include "taps.h"

ALWAYS_INLINE bool sums_planes(source from) {
    return from.kind == SRGB8 && !from.is_decoded;
}

/* Decoding is the dear part of sRGB, and alpha needs none, so channels are parted first: each lane
 * gets its left and right texel's red and green in one vector, and blue and alpha in another. */
ALWAYS_INLINE void add_srgb_row(const vint stored[4], vu16 weights, vint sums[CHANNELS]) {
    vint halves[2];
    UNROLL
    for (int i = 0; i < 2; i++)
        halves[i] = (vint)SHUFFLE_BYTES(group_fronts(stored[2 * i], stored[2 * i + 1]), 0, 1, 4, 5,
                                        8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
    vu16 red_green = (vu16)group_fronts(halves[0], halves[1]);
    vu16 blue_alpha = (vu16)group_backs(halves[0], halves[1]);
    const vu16 colours[] = {red_green << 8, red_green & 0xff00, blue_alpha << 8};
    UNROLL
    for (int c = 0; c < ALPHA; c++)
        sums[c] += multiply_pairs(decode_srgb8_for_probes(colours[c]) ^ SIGN_OFFSET, weights);
    sums[ALPHA] += multiply_pairs(blue_alpha >> 8, weights);
}

ALWAYS_INLINE void add_tap(source from, const uint8_t *top, const uint8_t *bottom,
                           const uint32_t *bottom_indices, const tap *next, vint sums[4]) {
    size_t size = bytes_of(from);
    vint stored[2][4];
    UNROLL
    for (int k = 0; k < 4; k++) {
        stored[0][k] = load_groups(top, next->index[0].lanes + k, size);
        stored[1][k] = load_groups(bottom, bottom_indices + k, size);
        if (!sums_planes(from)) {
            sums[k] = weigh_pair(sums[k], pair_of(from, stored[0][k]), next->weights[0], k);
            sums[k] = weigh_pair(sums[k], pair_of(from, stored[1][k]), next->weights[1], k);
        }
    }
    if (sums_planes(from)) {
        add_srgb_row(stored[0], next->weights[0], sums);
        add_srgb_row(stored[1], next->weights[1], sums);
    }
}

typedef struct queue_reader {
    const tap *next;
    const tap_run *run;
} queue_reader;

/* Unless the sums are planes already, group g of sums[k] holds the channels of pixel 4g + k:
 *
 *   sums[0]   R0 G0 B0 A0 | R4 G4 B4 A4        transposed   R0 R1 R2 R3 | R4 R5 R6 R7
 *   sums[1]   R1 G1 B1 A1 | R5 G5 B5 A5                     G0 G1 G2 G3 | G4 G5 G6 G7 */
ALWAYS_INLINE void sum_in_integers(source from, queue_reader *at, vint sums[4]) {
    size_t size = bytes_of(from);
    UNROLL
    for (int k = 0; k < 4; k++)
        sums[k] = ints(from.kind == LINEAR8 || (sums_planes(from) && k == ALPHA)
                           ? 0
                           : SIGN_OFFSET * WEIGHT_ONE);
    const tap *next = at->next;
    do {
        const uint8_t *top = at->run->texels, *bottom = top + (size_t)at->run->pitch * size;
        const tap *end = at->run->end;
        if (at->run->pitch)
            do
                add_tap(from, top, bottom, next->index[0].lanes, next, sums);
            while (++next < end);
        else
            do
                add_tap(from, top, top, next->index[1].lanes, next, sums);
            while (++next < end);
    } while (!at->run++->ends_vector);
    at->next = next;
}

ALWAYS_INLINE void sum_in_floats(texel_kind kind, queue_reader *at, vfloat sums[CHANNELS]) {
    for (int c = 0; c < CHANNELS; c++)
        sums[c] = floats(0);
    do
        for (; at->next < at->run->end; at->next++)
            for (int corner = 0; corner < 4; corner++) {
                vint both = (vint)at->next->weights[corner / 2];
                vfloat weight = to_float((corner % 2 ? both : shift_up(both, 16)) >> 16);
                vint index = at->next->index[corner / 2].vector + corner % 2;
                vfloat linear[CHANNELS];
                fetch(kind, gather_texels(kind, at->run->texels, index), linear);
                UNROLL
                for (int c = 0; c < CHANNELS; c++)
                    sums[c] += weight * linear[c];
            }
    while (!at->run++->ends_vector);
    for (int c = 0; c < CHANNELS; c++)
        sums[c] *= 1.0f / WEIGHT_ONE;
}

ALWAYS_INLINE void sum_queue(texel_kind kind, bool is_decoded, const sampling *settings,
                             const tap_queue *queue, const span *pixels, int x, int end,
                             uint8_t *out) {
    const source from = {kind, is_decoded};
    queue_reader at = {queue->taps, queue->runs};
    for (; x < end; x += LANES) {
        vfloat linear[CHANNELS];
        if (!has_shortcut(kind, INTEGER_TAPS)) {
            sum_in_floats(kind, &at, linear);
            write_linear(kind, settings, pixels, x, linear, out);
            continue;
        }
        vint sums[4];
        sum_in_integers(from, &at, sums);
        if (kind == LINEAR8 && settings->output == GRAZE_OUTPUT_TEXELS) {
            UNROLL
            for (int k = 0; k < 4; k++)
                sums[k] = (sums[k] + WEIGHT_ONE / 2) >> WEIGHT_BITS;
            write_texels(kind, out, x, pixels->count, (texels){{pack_groups(sums)}});
            continue;
        }
        if (!sums_planes(from))
            transpose_groups(sums);
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            linear[c] = to_float(sums[c]) *
                        (is_decoded && c == ALPHA ? 1.0f / WEIGHT_ONE / 256 : 1.0f / WEIGHT_ONE);
        write_linear(kind, settings, pixels, x, linear, out);
    }
}

void KERNEL(sum_taps)(const sampling *settings, const tap_queue *queue, const span *pixels, int x,
                      int end, uint8_t *out) {
    if (decoded_texels(settings->texture))
        sum_queue(SRGB8, true, settings, queue, pixels, x, end, out);
    else
        SPECIALISE(settings->texture->kind, sum_queue, false, settings, queue, pixels, x, end, out);
}
