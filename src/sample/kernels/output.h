/* Writes a vector of pixels, from pixel `x` of a span on, in the form that the caller chose. */
#ifndef GRAZE_SAMPLE_KERNELS_OUTPUT_H
#define GRAZE_SAMPLE_KERNELS_OUTPUT_H

#include "pattern.h"

ALWAYS_INLINE vfloat unit_channel(texel_kind kind, const sampling *settings, int channel,
                                  vfloat linear) {
    if (channel >= channel_count(kind))
        return floats(channel == ALPHA ? 1 : 0);
    if (is_float(kind))
        return within_range(RGBA32F, linear);
    vfloat unit = clamp_floats(linear * (1 / linear_white(kind, channel)), 0, 1);
    return sums_floats(kind, settings) ? select_floats(unit >= NEARLY_WHITE, floats(1), unit)
                                       : unit;
}

ALWAYS_INLINE bool swaps_red_blue(texel_kind kind, const sampling *settings) {
    return is_rgba8(kind) && __builtin_expect(settings->texture->is_bgra, 0);
}

ALWAYS_INLINE void write_planar(const span *pixels, int x, const vint planes[CHANNELS],
                                uint8_t *out) {
    for (int c = 0; c < CHANNELS; c++)
        store_lanes(out + c * pixels->plane_bytes + x * (ptrdiff_t)sizeof(float), planes[c],
                    pixels->count - x);
}

ALWAYS_INLINE void write_channel_planes(const sampling *settings, const span *pixels, int x,
                                        const vint planes[CHANNELS], uint8_t *out) {
    if (settings->output == GRAZE_OUTPUT_PLANAR)
        write_planar(pixels, x, planes, out);
    else
        write_interleaved(out + x * texel_bytes(RGBA32F), planes, pixels->count - x);
}

/* Out of line, where speed matters less than size: write_channel_planes, and write_linear. */
void KERNEL(write_planes)(const sampling *settings, const span *pixels, int x,
                          const vint planes[CHANNELS], uint8_t *out);
void KERNEL(write_any_kind)(const sampling *settings, const span *pixels, int x,
                            const vfloat linear[CHANNELS], uint8_t *out);

ALWAYS_INLINE void write_floats(texel_kind kind, const sampling *settings, const span *pixels,
                                int x, const vfloat linear[CHANNELS], uint8_t *out) {
    vint planes[CHANNELS];
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        planes[c] = (vint)unit_channel(kind, settings, c, linear[c]);
    if (swaps_red_blue(kind, settings)) {
        vint blue = planes[0];
        planes[0] = planes[2];
        planes[2] = blue;
    }
    if (is_rgba8(kind))
        write_channel_planes(settings, pixels, x, planes, out);
    else
        KERNEL(write_planes)(settings, pixels, x, planes, out);
}

ALWAYS_INLINE void write_linear(texel_kind kind, const sampling *settings, const span *pixels,
                                int x, const vfloat linear[CHANNELS], uint8_t *out) {
    if (settings->output == GRAZE_OUTPUT_TEXELS)
        write_texels(kind, out, x, pixels->count, store(kind, linear, false));
    else
        write_floats(kind, settings, pixels, x, linear, out);
}

#endif
