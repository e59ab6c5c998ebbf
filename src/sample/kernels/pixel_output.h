/* Writes one pixel of an integer kind, whose channels' sums are in the first four lanes. No weight
 * may be negative, as nothing is clamped. */
#ifndef GRAZE_SAMPLE_KERNELS_PIXEL_OUTPUT_H
#define GRAZE_SAMPLE_KERNELS_PIXEL_OUTPUT_H

#include "sums.h"

#define RED_FOR_BLUE(g) g + 2, g + 1, g, g + 3

ALWAYS_INLINE void write_channels(source from, const sampling *settings, vint sums, uint8_t *out) {
    const texel_kind kind = from.kind;
    vint codes = (sums + WEIGHT_ONE / 2) >> WEIGHT_BITS;
    if (!is_linear8(kind) || settings->output != GRAZE_OUTPUT_TEXELS) {
        const float scale = 1.0f / WEIGHT_ONE, per_white = 1 / linear_white(kind, 0);
        vfloat linear =
            to_float(sums) * (vfloat){scale, scale, scale, from.is_decoded ? scale / 256 : scale};
        vfloat unit =
            linear * (vfloat){per_white, per_white, per_white, 1 / linear_white(kind, ALPHA)};
        if (settings->output != GRAZE_OUTPUT_TEXELS) {
            vint channels = (vint)at_most(unit, 1);
            if (channel_count(kind) < CHANNELS)
                channels |= (vint)(vfloat){0, 0, 0, 1};
            if (swaps_red_blue(kind, settings))
                channels = PICK(channels, channels, FOR_GROUPS(RED_FOR_BLUE));
            store_lanes(out, channels, CHANNELS);
            return;
        }
        if (is_srgb(kind))
            linear = select_floats(lane_numbers() == ALPHA, linear,
                                   255 * encode_srgb(SRGB8_ENCODE, COUNT_OF(SRGB8_ENCODE), unit));
        codes = rounded(linear);
    }
    vint texel = is_16bit(kind)
                     ? (vint)SHUFFLE_BYTES(codes, 0, 1, 4, 5, 8, 9, 12, 13, 0, 0, 0, 0, 0, 0, 0, 0)
                     : (vint)SHUFFLE_BYTES(codes, 0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    memcpy(out, &texel, (size_t)texel_bytes(kind));
}

#endif
