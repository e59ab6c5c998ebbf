/* Adds up bilinear probes, and writes the pixel. */
#ifndef GRAZE_SAMPLE_GOLDEN_SUM_H
#define GRAZE_SAMPLE_GOLDEN_SUM_H

#include "address.h"

/* Sums are integers where the kind allows. The dark end of 16-bit sRGB needs more than 16 bits. */
typedef struct probe_sum {
    int32_t fixed[CHANNELS];
    float linear[CHANNELS];
    /* Float texels: `linear` has the probes' left columns, and this their right ones. A vector can
     * then take two neighbours as they lie. */
    float right[CHANNELS];
    int border_weight; /* floats add a foreign apron's border once, after all else */
    bool snaps;
    int layer;
} probe_sum;

static inline probe_sum empty_sum(const pattern *probes) {
    return (probe_sum){.snaps = probes->snaps, .layer = probes->layer};
}

/* For ANY_KIND: add_probe_at, write_pixel and write_linear. */
void graze_golden_add_probe(const sampling *settings, const level_place *place, int x, int y,
                            int weight, probe_sum *sum);
void graze_golden_write_pixel(const sampling *settings, probe_sum *sum, uint8_t *out);
void graze_golden_write_linear(const sampling *settings, const float linear[CHANNELS],
                               uint8_t *out);

static inline int share_of(int weight, int position) {
    return (weight * (position & (SUBTEXEL_ONE - 1)) + SUBTEXEL_ONE / 2) >> SUBTEXEL_BITS;
}

/* A texture's floats are finite. */
ALWAYS_INLINE void add_column(texel_kind kind, const uint8_t *top, int top_weight,
                              const uint8_t *bottom, int bottom_weight, float sums[CHANNELS]) {
    float weights[] = {(float)top_weight * (1.0f / WEIGHT_ONE),
                       (float)bottom_weight * (1.0f / WEIGHT_ONE)};
    UNROLL
    for (int c = 0; c < channel_count(kind); c++)
        sums[c] +=
            weights[0] * read_float(kind, top, 0, c) + weights[1] * read_float(kind, bottom, 0, c);
}

ALWAYS_INLINE void add_texel(texel_kind kind, const uint8_t *texel, int weight, probe_sum *sum) {
    if (is_float(kind)) {
        add_column(kind, texel, weight, texel, 0, sum->linear);
        return;
    }
    UNROLL
    for (int c = 0; c < channel_count(kind); c++) {
        int code = read_code(kind, texel, 0, c);
        if (has_shortcut(kind, INTEGER_TAPS))
            sum->fixed[c] += weight * (is_srgb(kind) ? srgb8_probe_value(code, c) : code);
        else
            sum->linear[c] += (float)weight * fetch_channel(kind, texel, 0, c);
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

/* In the order of corner_weights. */
ALWAYS_INLINE void add_corners(texel_kind kind, const uint8_t *const texels[4],
                               const int weights[4], probe_sum *sum) {
    if (is_float(kind)) {
        add_column(kind, texels[0], weights[0], texels[2], weights[2], sum->linear);
        add_column(kind, texels[1], weights[1], texels[3], weights[3], sum->right);
        return;
    }
    UNROLL
    for (int i = 0; i < 4; i++)
        add_texel(kind, texels[i], weights[i], sum);
}

/* `x` and `y` are as position_of gives them. */
ALWAYS_INLINE void add_probe_at(texel_kind kind, const sampling *settings, const level_place *place,
                                int x, int y, int weight, probe_sum *sum) {
    if (kind == ANY_KIND) {
        graze_golden_add_probe(settings, place, x, y, weight, sum);
        return;
    }
    int corners[4];
    corner_weights(x, y, weight, corners);
    const uint8_t *top =
        stored_texel(kind, settings->texture, place, x >> SUBTEXEL_BITS, y >> SUBTEXEL_BITS);
    const uint8_t *bottom = top + pitch_of(place) * texel_bytes(kind);
    add_corners(
        kind,
        (const uint8_t *const[]){top, top + texel_bytes(kind), bottom, bottom + texel_bytes(kind)},
        corners, sum);
}

ALWAYS_INLINE void add_probe(texel_kind kind, const sampling *settings, const level_place *place,
                             vec2 at, int weight, probe_sum *sum) {
    add_probe_at(kind, settings, place,
                 probe_position(kind, settings, at.u, place->width, settings->address_u),
                 probe_position(kind, settings, at.v, place->height, settings->address_v), weight,
                 sum);
}

/* As a texel, or as four floats side by side. */
ALWAYS_INLINE void write_linear(texel_kind kind, const sampling *settings,
                                const float linear[CHANNELS], uint8_t *out) {
    if (kind == ANY_KIND) {
        graze_golden_write_linear(settings, linear, out);
        return;
    }
    if (settings->output == GRAZE_OUTPUT_TEXELS) {
        store(kind, out, 0, linear, false);
        return;
    }
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        float value = c >= channel_count(kind) ? (c == ALPHA ? 1.0f : 0.0f)
                      : is_float(kind)         ? clamp_float(linear[c], -FLT_MAX, FLT_MAX)
                                       : clamp_float(linear[c] * (1 / linear_white(kind, c)), 0, 1);
        if (!is_float(kind) && sums_floats(kind, settings) && value >= NEARLY_WHITE)
            value = 1;
        int channel = stored_channel(texel_bytes(kind) == 4 && settings->texture->is_bgra, c);
        memcpy(out + (size_t)channel * sizeof value, &value, sizeof value);
    }
}

ALWAYS_INLINE void write_pixel(texel_kind kind, const sampling *settings, probe_sum *sum,
                               uint8_t *out) {
    if (kind == ANY_KIND) {
        graze_golden_write_pixel(settings, sum, out);
        return;
    }
    if (!has_shortcut(kind, INTEGER_TAPS) && sum->border_weight)
        add_texel(kind, settings->border, sum->border_weight, sum);
    if (is_linear8(kind) && settings->output == GRAZE_OUTPUT_TEXELS) {
        UNROLL
        for (int c = 0; c < channel_count(kind); c++)
            out[c] = (uint8_t)((sum->fixed[c] + WEIGHT_ONE / 2) >> WEIGHT_BITS);
        return;
    }
    float linear[CHANNELS];
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        float total = has_shortcut(kind, INTEGER_TAPS) ? (float)sum->fixed[c] : sum->linear[c];
        linear[c] = is_float(kind) ? total + sum->right[c]
                                   : total * (kind == SRGB8 && c == ALPHA ? 1.0f / WEIGHT_ONE / 256
                                                                          : 1.0f / WEIGHT_ONE);
    }
    write_linear(kind, settings, linear, out);
}

#endif
