/* Adds up bilinear probes, and writes the pixel. */
#ifndef GRAZE_SAMPLE_GOLDEN_SUM_H
#define GRAZE_SAMPLE_GOLDEN_SUM_H

#include "address.h"

/* Sums are integers where the kind allows. The dark end of 16-bit sRGB needs more than 16 bits. */
typedef struct probe_sum {
    int32_t fixed[CHANNELS];
    float linear[CHANNELS];
} probe_sum;

static inline int share_of(int weight, int position) {
    return (weight * (position & (SUBTEXEL_ONE - 1)) + SUBTEXEL_ONE / 2) >> SUBTEXEL_BITS;
}

ALWAYS_INLINE void add_texel(texel_kind kind, const uint8_t *texels, ptrdiff_t index, int weight,
                             probe_sum *sum) {
    if (!has_shortcut(kind, INTEGER_TAPS)) {
        float linear[CHANNELS];
        fetch(kind, texels, index, linear);
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            sum->linear[c] += (float)weight * linear[c];
        return;
    }
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        int code = read_code(kind, texels, index, c);
        if (kind == SRGB8)
            code = c == ALPHA ? code << 8 : graze_srgb8_to_linear[code];
        sum->fixed[c] += weight * code;
    }
}

/* The four texels' weights add up to exactly `weight`. */
ALWAYS_INLINE void add_probe(texel_kind kind, const graze_texture *texture,
                             const level_place *place, vec2 at, int weight, probe_sum *sum) {
    int x = position_of(at.u, place->width, texture->wrap_u);
    int y = position_of(at.v, place->height, texture->wrap_v);
    int right = share_of(weight, x);
    int left = weight - right;
    int bottom_left = share_of(left, y);
    int bottom_right = share_of(right, y);
    ptrdiff_t top = texel_index(place, x >> SUBTEXEL_BITS, y >> SUBTEXEL_BITS);
    add_texel(kind, texture->texels, top, left - bottom_left, sum);
    add_texel(kind, texture->texels, top + 1, right - bottom_right, sum);
    add_texel(kind, texture->texels, top + pitch_of(place), bottom_left, sum);
    add_texel(kind, texture->texels, top + pitch_of(place) + 1, bottom_right, sum);
}

ALWAYS_INLINE void write_pixel(texel_kind kind, const probe_sum *sum, uint8_t *out) {
    if (kind == LINEAR8) {
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            out[c] = (uint8_t)clamp_int((sum->fixed[c] + WEIGHT_ONE / 2) >> WEIGHT_BITS, 0, 255);
        return;
    }
    float linear[CHANNELS];
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        float total = has_shortcut(kind, INTEGER_TAPS) ? (float)sum->fixed[c] : sum->linear[c];
        linear[c] =
            total * (kind == SRGB8 && c == ALPHA ? 1.0f / WEIGHT_ONE / 256 : 1.0f / WEIGHT_ONE);
    }
    store(kind, out, 0, linear, false);
}

#endif
