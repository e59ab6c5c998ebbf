/* Adds up bilinear probes, and writes the pixel. */
#ifndef GRAZE_SAMPLE_GOLDEN_SUM_H
#define GRAZE_SAMPLE_GOLDEN_SUM_H

#include "address.h"

/* Sums are integers where the kind allows. The dark end of 16-bit sRGB needs more than 16 bits. */
typedef struct probe_sum {
    int32_t fixed[CHANNELS];
    float linear[CHANNELS];
    int border_weight; /* floats add a foreign apron's border once, after all else */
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

/* Top left, top right, bottom left and bottom right: they add up to exactly `weight`. */
ALWAYS_INLINE void corner_weights(int x, int y, int weight, int corners[4]) {
    int right = share_of(weight, x);
    int left = weight - right;
    corners[2] = share_of(left, y);
    corners[3] = share_of(right, y);
    corners[0] = left - corners[2];
    corners[1] = right - corners[3];
}

ALWAYS_INLINE void add_addressed_texel(texel_kind kind, const sampling *settings,
                                       const level_place *place, int column, int row, int weight,
                                       probe_sum *sum) {
    const uint8_t *texel = addressed_texel(kind, settings, place, column, row);
    if (!has_shortcut(kind, INTEGER_TAPS) && texel == settings->border)
        sum->border_weight += weight;
    else
        add_texel(kind, texel, weight, sum);
}

/* A probe that may snap to its nearest texel, or meet a foreign apron. */
ALWAYS_INLINE void add_probe_with_modes(texel_kind kind, const sampling *settings,
                                        const level_place *place, int x, int y, int weight,
                                        probe_sum *sum) {
    if (sum->snaps) {
        add_addressed_texel(kind, settings, place, nearest_to(x, place->width, settings->address_u),
                            nearest_to(y, place->height, settings->address_v), weight, sum);
        return;
    }
    int corners[4];
    corner_weights(x, y, weight, corners);
#pragma GCC unroll 1
    for (int i = 0; i < 4; i++)
        add_addressed_texel(kind, settings, place, (x >> SUBTEXEL_BITS) + i % 2,
                            (y >> SUBTEXEL_BITS) + i / 2, corners[i], sum);
}

/* `x` and `y` are as position_of gives them. */
ALWAYS_INLINE void add_probe_at(texel_kind kind, const sampling *settings, const level_place *place,
                                int x, int y, int weight, probe_sum *sum) {
    if (has_modes(settings)) {
        add_probe_with_modes(kind, settings, place, x, y, weight, sum);
        return;
    }
    int corners[4];
    corner_weights(x, y, weight, corners);
    const uint8_t *top =
        stored_texel(kind, settings->texture, place, x >> SUBTEXEL_BITS, y >> SUBTEXEL_BITS);
    const uint8_t *bottom = top + pitch_of(place) * texel_bytes(kind);
    add_texel(kind, top, corners[0], sum);
    add_texel(kind, top + texel_bytes(kind), corners[1], sum);
    add_texel(kind, bottom, corners[2], sum);
    add_texel(kind, bottom + texel_bytes(kind), corners[3], sum);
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
        if (sums_floats(kind, settings) && value >= NEARLY_WHITE)
            value = 1;
        memcpy(out + (size_t)c * sizeof value, &value, sizeof value);
    }
}

ALWAYS_INLINE void write_pixel(texel_kind kind, const sampling *settings, probe_sum *sum,
                               uint8_t *out) {
    if (!has_shortcut(kind, INTEGER_TAPS) && sum->border_weight)
        add_texel(kind, settings->border, sum->border_weight, sum);
    if (kind == LINEAR8 && settings->output == GRAZE_OUTPUT_TEXELS) {
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            out[c] = (uint8_t)((sum->fixed[c] + WEIGHT_ONE / 2) >> WEIGHT_BITS);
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
