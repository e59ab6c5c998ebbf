/* Adds up taps: in integers, for the kinds that allow it, or else through float_sums.h. */
#ifndef GRAZE_SAMPLE_KERNELS_SUMS_H
#define GRAZE_SAMPLE_KERNELS_SUMS_H

#include "float_sums.h"

/* ROW(source number, kind, whether it is the decoded copy, ...), for each kind that is read with no
 * queue. The rest are too rare to repay the code. */
#define FOR_EACH_RGBA8_SOURCE(ROW, ...)                                                            \
    ROW(LINEAR8, LINEAR8, false, __VA_ARGS__)                                                      \
    ROW(SRGB8, SRGB8, false, __VA_ARGS__)                                                          \
    ROW(DECODED_SOURCE, SRGB8, true, __VA_ARGS__)
#define FOR_EACH_DIRECT_SOURCE(ROW, ...)                                                           \
    FOR_EACH_RGBA8_SOURCE(ROW, __VA_ARGS__)                                                        \
    ROW(LINEAR16, LINEAR16, false, __VA_ARGS__)                                                    \
    ROW(LINEAR_R8, LINEAR_R8, false, __VA_ARGS__)                                                  \
    ROW(LINEAR_RG8, LINEAR_RG8, false, __VA_ARGS__)                                                \
    ROW(RGBA16F, RGBA16F, false, __VA_ARGS__)                                                      \
    ROW(RGBA32F, RGBA32F, false, __VA_ARGS__)                                                      \
    ROW(R32F, R32F, false, __VA_ARGS__)

/* Sums multiply signed values, so 16-bit ones are moved down by this first. That costs nothing
 * later: a pixel's weights sum to WEIGHT_ONE, so its sums start at the offset times that. */
enum { SIGN_OFFSET = DECODED_SIGN };

/* Widens a texel and its right neighbour to 16-bit linear values. On x86 a group goes
 *
 *   from   R0 G0 B0 A0 R1 G1 B1 A1        as stored
 *   to     R0 R1 G0 G1 B0 B1 A0 A1        times  w0 w1 w0 w1 w0 w1 w0 w1
 *
 * so one multiply-add of neighbours gives R0 w0 + R1 w1, and the same for G, B and A. */
ALWAYS_INLINE vu16 pair_of(source from, vint stored) {
    return from.kind == LINEAR8 ? pair_from_u8(stored)
           : from.is_decoded    ? pair_from_u16(stored)
                                : pair_from_u16(stored) ^ SIGN_OFFSET;
}

ALWAYS_INLINE bool sums_planes(source from) {
    return (from.kind == SRGB8 && !from.is_decoded) || channel_count(from.kind) < CHANNELS;
}

/* With one or two channels, a lane holds both neighbours. */
ALWAYS_INLINE void add_narrow_row(texel_kind kind, const vint stored[4], vu16 weights,
                                  vint sums[CHANNELS]) {
    vint both = group_fronts(PICK(stored[0], stored[1], FOR_GROUPS(GROUP_ZIP_FRONT)),
                             PICK(stored[2], stored[3], FOR_GROUPS(GROUP_ZIP_FRONT)));
    UNROLL
    for (int c = 0; c < channel_count(kind); c++) {
        vu16 codes = channel_count(kind) == 1
                         ? (vu16)SHUFFLE_BYTES(both, 0, 255, 1, 255, 4, 255, 5, 255, 8, 255, 9, 255,
                                               12, 255, 13, 255)
                     : c ? (vu16)both >> 8
                         : (vu16)both & 0xff;
        sums[c] = add_products(
            sums[c], is_srgb(kind) ? decode_srgb8_for_probes(codes << 8) ^ SIGN_OFFSET : codes,
            weights);
    }
}

/* Decoding is the dear part of sRGB, and alpha needs none, so the channels are parted first. */
#ifdef HAS_BYTE_TABLES

/* Of the front and the back of each group. */
ALWAYS_INLINE void look_up_planes(vint codes, vu16 planes[2]) {
    vint low = look_up_bytes(graze_srgb8_probe_bytes[0], codes);
    vint high = look_up_bytes(graze_srgb8_probe_bytes[1], codes);
    planes[0] = join_bytes(low, high, false);
    planes[1] = join_bytes(low, high, true);
}

ALWAYS_INLINE void add_srgb_rows(vint stored[2][4], const vu16 weights[2], vint sums[CHANNELS]) {
    vint blue_alpha[2];
    vu16 planes[2];
    UNROLL
    for (int row = 0; row < 2; row++) {
        vint halves[2];
        UNROLL
        for (int i = 0; i < 2; i++)
            halves[i] =
                (vint)SHUFFLE_BYTES(group_fronts(stored[row][2 * i], stored[row][2 * i + 1]), 0, 4,
                                    8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
        look_up_planes(PICK(halves[0], halves[1], FOR_GROUPS(GROUP_ZIP_FRONT)), planes);
        sums[0] = add_products(sums[0], planes[0], weights[row]);
        sums[1] = add_products(sums[1], planes[1], weights[row]);
        blue_alpha[row] = PICK(halves[0], halves[1], FOR_GROUPS(GROUP_ZIP_BACK));
        sums[ALPHA] =
            add_products(sums[ALPHA], join_bytes(blue_alpha[row], ints(0), true), weights[row]);
    }
    look_up_planes(group_fronts(blue_alpha[0], blue_alpha[1]), planes);
    sums[2] = add_products(add_products(sums[2], planes[0], weights[0]), planes[1], weights[1]);
}

#else

ALWAYS_INLINE void add_srgb_rows(vint stored[2][4], const vu16 weights[2], vint sums[CHANNELS]) {
    UNROLL
    for (int row = 0; row < 2; row++) {
        vint halves[2];
        UNROLL
        for (int i = 0; i < 2; i++)
            halves[i] =
                (vint)SHUFFLE_BYTES(group_fronts(stored[row][2 * i], stored[row][2 * i + 1]), 0, 1,
                                    4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
        vu16 red_green = (vu16)group_fronts(halves[0], halves[1]);
        vu16 blue_alpha = (vu16)group_backs(halves[0], halves[1]);
        const vu16 colours[] = {red_green << 8, red_green & 0xff00, blue_alpha << 8};
        UNROLL
        for (int c = 0; c < ALPHA; c++)
            sums[c] = add_products(sums[c], decode_srgb8_for_probes(colours[c]) ^ SIGN_OFFSET,
                                   weights[row]);
        sums[ALPHA] = add_products(sums[ALPHA], blue_alpha >> 8, weights[row]);
    }
}

#endif

/* Without a multiply that keeps its high half, the curve costs more than golden's table. */
#ifdef LOOKS_UP_SRGB
ALWAYS_INLINE void look_up_srgb_row(const uint8_t *row, const uint32_t *indices, vu16 weights,
                                    vint sums[CHANNELS]) {
    vu16 planes[CHANNELS] = {{0}};
    UNROLL
    for (int k = 0; k < 2 * LANES; k++) {
        const uint8_t *texel = row + (size_t)indices[k / 2] * CHANNELS + k % 2 * CHANNELS;
        UNROLL
        for (int c = 0; c < ALPHA; c++)
            planes[c][k] = graze_srgb8_to_probe[texel[c]];
        planes[ALPHA][k] = texel[ALPHA];
    }
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        sums[c] = add_products(sums[c], c == ALPHA ? planes[c] : planes[c] ^ SIGN_OFFSET, weights);
}
#endif

ALWAYS_INLINE void add_tap(source from, const uint8_t *top, const uint32_t *top_indices,
                           const uint8_t *bottom, const uint32_t *bottom_indices,
                           const vu16 weights[2], vint sums[MAX_SUMS]) {
    if (is_float(from.kind)) {
        add_float_tap(from.kind, false, top, top_indices, bottom, bottom_indices, weights, sums);
        return;
    }
#ifdef LOOKS_UP_SRGB
    if (from.kind == SRGB8 && !from.is_decoded) {
        look_up_srgb_row(top, top_indices, weights[0], sums);
        look_up_srgb_row(bottom, bottom_indices, weights[1], sums);
        return;
    }
#endif
    size_t size = bytes_of(from);
    vint stored[2][4];
    UNROLL
    for (int k = 0; k < 4; k++) {
        stored[0][k] = load_groups(top, top_indices + k, size);
        stored[1][k] = load_groups(bottom, bottom_indices + k, size);
        if (!sums_planes(from)) {
            sums[k] = weigh_pair(sums[k], pair_of(from, stored[0][k]), weights[0], k);
            sums[k] = weigh_pair(sums[k], pair_of(from, stored[1][k]), weights[1], k);
        }
    }
    if (channel_count(from.kind) < CHANNELS) {
        add_narrow_row(from.kind, stored[0], weights[0], sums);
        add_narrow_row(from.kind, stored[1], weights[1], sums);
    } else if (sums_planes(from)) {
        add_srgb_rows(stored, weights, sums);
    }
}

ALWAYS_INLINE void start_sums(source from, vint sums[MAX_SUMS]) {
    UNROLL
    for (int k = 0; k < MAX_SUMS; k++)
        sums[k] =
            ints(is_linear8(from.kind) || is_float(from.kind) || (sums_planes(from) && k == ALPHA)
                     ? 0
                     : SIGN_OFFSET * WEIGHT_ONE);
}

/* Unless the sums are planes already, group g of sums[k] holds the channels of pixel 4g + k:
 *
 *   sums[0]   R0 G0 B0 A0 | R4 G4 B4 A4        transposed   R0 R1 R2 R3 | R4 R5 R6 R7
 *   sums[1]   R1 G1 B1 A1 | R5 G5 B5 A5                     G0 G1 G2 G3 | G4 G5 G6 G7 */
ALWAYS_INLINE void write_sums_in_order(source from, bool is_by_corners, const sampling *settings,
                                       const span *pixels, int x, vint sums[MAX_SUMS],
                                       uint8_t *out) {
    if (is_float(from.kind)) {
        write_float_sums(from.kind, settings, pixels, x, sums, out);
        return;
    }
    if (is_linear8(from.kind) && settings->output == GRAZE_OUTPUT_TEXELS) {
        UNROLL
        for (int k = 0; k < 4; k++)
            sums[k] = (sums[k] + WEIGHT_ONE / 2) >> WEIGHT_BITS;
        /* Negative weights overshoot. Packing RGBA clamps it. */
        for (int c = 0; sums_planes(from) && c < channel_count(from.kind); c++)
            sums[c] = clamp_ints(sums[c], 0, UINT8_MAX);
        vint codes = sums_planes(from) ? pack_codes(from.kind, sums).words[0] : pack_groups(sums);
        write_texels(from.kind, out, x, pixels->count,
                     (texels){{is_by_corners ? by_quads(codes) : codes}});
        return;
    }
    if (!sums_planes(from))
        transpose_groups(sums);
    vfloat linear[CHANNELS];
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        linear[c] = to_float(is_by_corners ? by_quads(sums[c]) : sums[c]) *
                    (from.is_decoded && c == ALPHA ? 1.0f / WEIGHT_ONE / 256 : 1.0f / WEIGHT_ONE);
    write_linear(from.kind, settings, pixels, x, linear, out);
}

ALWAYS_INLINE void write_sums(source from, const sampling *settings, const span *pixels, int x,
                              vint sums[MAX_SUMS], uint8_t *out) {
    write_sums_in_order(from, false, settings, pixels, x, sums, out);
}

#endif
