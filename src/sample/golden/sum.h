/* Adds up bilinear probes, and writes the pixel. */
#ifndef GRAZE_SAMPLE_GOLDEN_SUM_H
#define GRAZE_SAMPLE_GOLDEN_SUM_H

#include "address.h"

/* Sums are integers where the kind allows. The dark end of 16-bit sRGB needs more than 16 bits. */
typedef struct probe_sum {
    int32_t fixed[CHANNELS];
    float linear[CHANNELS];
    int border_weight; /* under a foreign apron, the border is added once, after all else */
    bool snaps;
} probe_sum;

static inline probe_sum empty_sum(const pattern *probes) {
    return (probe_sum){.snaps = probes->snaps};
}

static inline int share_of(int weight, int position) {
    return (weight * (position & (SUBTEXEL_ONE - 1)) + SUBTEXEL_ONE / 2) >> SUBTEXEL_BITS;
}

ALWAYS_INLINE void add_texel(texel_kind kind, const uint8_t *texel, int weight, probe_sum *sum) {
    if (!has_shortcut(kind, INTEGER_TAPS)) {
        float linear[CHANNELS];
        fetch(kind, texel, 0, linear);
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            sum->linear[c] += (float)weight * linear[c];
        return;
    }
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        int code = read_code(kind, texel, 0, c);
        sum->fixed[c] += weight * (kind == SRGB8 ? srgb8_probe_value(code, c) : code);
    }
}

ALWAYS_INLINE void add_addressed_texel(texel_kind kind, const sampling *settings,
                                       const level_place *place, int column, int row, int weight,
                                       probe_sum *sum) {
    const uint8_t *texel = addressed_texel(kind, settings, place, column, row);
    if (texel == settings->border)
        sum->border_weight += weight;
    else
        add_texel(kind, texel, weight, sum);
}

/* `x` and `y` are as position_of gives them. The texels' weights add up to exactly `weight`. */
ALWAYS_INLINE void add_probe_at(texel_kind kind, const sampling *settings, const level_place *place,
                                int x, int y, int weight, probe_sum *sum) {
    if (sum->snaps) {
        add_addressed_texel(kind, settings, place, nearest_to(x, place->width, settings->address_u),
                            nearest_to(y, place->height, settings->address_v), weight, sum);
        return;
    }
    int right = share_of(weight, x);
    int left = weight - right;
    int bottom_left = share_of(left, y);
    int bottom_right = share_of(right, y);
    int column = x >> SUBTEXEL_BITS, row = y >> SUBTEXEL_BITS;
    if (settings->has_foreign_apron) {
        const int weights[] = {left - bottom_left, right - bottom_right, bottom_left, bottom_right};
        for (int i = 0; i < 4; i++)
            add_addressed_texel(kind, settings, place, column + i % 2, row + i / 2, weights[i],
                                sum);
        return;
    }
    const uint8_t *top = stored_texel(kind, settings->texture, place, column, row);
    const uint8_t *bottom = top + pitch_of(place) * texel_bytes(kind);
    add_texel(kind, top, left - bottom_left, sum);
    add_texel(kind, top + texel_bytes(kind), right - bottom_right, sum);
    add_texel(kind, bottom, bottom_left, sum);
    add_texel(kind, bottom + texel_bytes(kind), bottom_right, sum);
}

ALWAYS_INLINE void add_probe(texel_kind kind, const sampling *settings, const level_place *place,
                             vec2 at, int weight, probe_sum *sum) {
    add_probe_at(kind, settings, place, position_of(at.u, place->width, settings->address_u),
                 position_of(at.v, place->height, settings->address_v), weight, sum);
}

/* As a texel, or as four floats side by side. */
ALWAYS_INLINE void write_linear(texel_kind kind, const sampling *settings,
                                const float linear[CHANNELS], uint8_t *out) {
    if (settings->output == GRAZE_OUTPUT_TEXELS) {
        store(kind, out, 0, linear, false);
        return;
    }
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        float value = clamp_float(linear[c] * (1 / linear_white(kind, c)), 0, 1);
        memcpy(out + (size_t)c * sizeof value, &value, sizeof value);
    }
}

ALWAYS_INLINE void write_pixel(texel_kind kind, const sampling *settings, probe_sum *sum,
                               uint8_t *out) {
    if (sum->border_weight)
        add_texel(kind, settings->border, sum->border_weight, sum);
    if (kind == LINEAR8 && settings->output == GRAZE_OUTPUT_TEXELS) {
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
    write_linear(kind, settings, linear, out);
}

#endif
