/* Writes a vector of pixels, from pixel `x` of a span on, in the form that the caller chose. */
#ifndef GRAZE_SAMPLE_KERNELS_OUTPUT_H
#define GRAZE_SAMPLE_KERNELS_OUTPUT_H

#include "pattern.h"

ALWAYS_INLINE void write_floats(texel_kind kind, const sampling *settings, const span *pixels,
                                int x, const vfloat linear[CHANNELS], uint8_t *out) {
    int count = pixels->count - x;
    vint planes[CHANNELS];
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        planes[c] = (vint)clamp_floats(linear[c] * (1 / linear_white(kind, c)), 0, 1);
    for (int c = 0; sums_floats(kind, settings) && c < CHANNELS; c++)
        planes[c] = select_ints((vfloat)planes[c] >= NEARLY_WHITE, (vint)floats(1), planes[c]);
    if (settings->output == GRAZE_OUTPUT_PLANAR) {
        for (int c = 0; c < CHANNELS; c++)
            store_lanes(out + c * pixels->plane_bytes + x * (ptrdiff_t)sizeof(float), planes[c],
                        count);
        return;
    }
    vint red_blue[] = {zip_front(planes[0], planes[2]), zip_back(planes[0], planes[2])};
    vint green_alpha[] = {zip_front(planes[1], planes[3]), zip_back(planes[1], planes[3])};
    out += x * (ptrdiff_t)(CHANNELS * sizeof(float));
    UNROLL
    for (int k = 0; k < CHANNELS; k++)
        if (CHANNELS * count > k * LANES)
            store_lanes(out + (ptrdiff_t)k * VECTOR_BYTES,
                        k % 2 ? zip_back(red_blue[k / 2], green_alpha[k / 2])
                              : zip_front(red_blue[k / 2], green_alpha[k / 2]),
                        CHANNELS * count - k * LANES);
}

ALWAYS_INLINE void write_linear(texel_kind kind, const sampling *settings, const span *pixels,
                                int x, const vfloat linear[CHANNELS], uint8_t *out) {
    if (settings->output == GRAZE_OUTPUT_TEXELS)
        write_texels(kind, out, x, pixels->count, store(kind, linear, false));
    else
        write_floats(kind, settings, pixels, x, linear, out);
}

#endif
