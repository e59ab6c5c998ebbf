/* One texel of each kind, to and from four linear floats: the values that get averaged. Their scale
 * is the kind's own, which only its fetch and its store need to agree on. */
#ifndef GRAZE_TEXEL_GOLDEN_H
#define GRAZE_TEXEL_GOLDEN_H

#include "constants.h"
#include "half.h"

#include <math.h>

#define POLYNOMIAL(coefficients, x) polynomial(coefficients, (int)COUNT_OF(coefficients), x)

ALWAYS_INLINE float polynomial(const float *coefficients, int count, float x) {
    float sum = coefficients[count - 1];
    for (int i = count - 2; i >= 0; i--)
        sum = sum * x + coefficients[i];
    return sum;
}

/* Ties go to even: past 2^23, a float has no fraction to keep. */
static inline int round_to_int(float x) {
    return (int)((x + 0x1.8p23f) - 0x1.8p23f);
}

/* For channels of 8 or 16 bits. */
ALWAYS_INLINE int read_code(texel_kind kind, const uint8_t *row, ptrdiff_t x, int channel) {
    if (!is_16bit(kind))
        return row[x * texel_bytes(kind) + channel];
    uint16_t code;
    memcpy(&code, row + x * texel_bytes(kind) + 2 * channel, sizeof code);
    return code;
}

ALWAYS_INLINE void write_code(texel_kind kind, uint8_t *row, ptrdiff_t x, int channel, int code) {
    uint16_t word = (uint16_t)code;
    if (is_16bit(kind))
        memcpy(row + x * texel_bytes(kind) + 2 * channel, &word, sizeof word);
    else
        row[x * texel_bytes(kind) + channel] = (uint8_t)code;
}

ALWAYS_INLINE int quantise(float value, float top, bool floor, float slack) {
    value = clamp_float(value, 0, top);
    return floor ? (int)(value + slack) : round_to_int(value);
}

/* From linear to sRGB, both from 0 to 1. */
ALWAYS_INLINE float encode_srgb(const float *curve, int terms, float linear) {
    linear = clamp_float(linear, 0, 1);
    return linear <= SRGB_TOE_LINEAR
               ? linear * SRGB_TOE_SLOPE
               : polynomial(curve, terms, sqrtf(sqrtf(linear)) - SRGB_ENCODE_CENTRE);
}

ALWAYS_INLINE float decode_srgb16(float code) {
    if (code <= SRGB16_TOE_CODE)
        return code * (1 / (SRGB_TOE_SLOPE * 65535));
    float y = code * SRGB16_Y_SLOPE + SRGB16_Y_OFFSET;
    return y * y * POLYNOMIAL(SRGB16_DECODE, sqrtf(sqrtf(y)) - SRGB_DECODE_CENTRE);
}

/* As it is stored, finite or not. */
ALWAYS_INLINE float read_float(texel_kind kind, const uint8_t *row, ptrdiff_t x, int channel) {
    if (is_16bit(kind))
        return float_of_half(read_code(kind, row, x, channel));
    float value;
    memcpy(&value, row + x * texel_bytes(kind) + 4 * channel, sizeof value);
    return value;
}

/* The value must be within the kind's range. */
ALWAYS_INLINE void write_float(texel_kind kind, uint8_t *row, ptrdiff_t x, int channel,
                               float value) {
    if (is_16bit(kind))
        write_code(kind, row, x, channel, half_of_float(value));
    else
        memcpy(row + x * texel_bytes(kind) + 4 * channel, &value, sizeof value);
}

static inline float finite_or_zero(float x) {
    return fabsf(x) <= FLT_MAX ? x : 0;
}

ALWAYS_INLINE float fetch_channel(texel_kind kind, const uint8_t *row, ptrdiff_t x, int channel) {
    if (channel >= channel_count(kind))
        return channel == ALPHA ? linear_white(kind, ALPHA) : 0;
    if (is_float(kind))
        return finite_or_zero(read_float(kind, row, x, channel));
    int code = read_code(kind, row, x, channel);
    return !is_srgb(kind) || channel == ALPHA ? (float)code
           : is_16bit(kind)                   ? decode_srgb16((float)code)
                                              : graze_srgb8_to_linear[code];
}

ALWAYS_INLINE void store_channel(texel_kind kind, uint8_t *row, ptrdiff_t x, int channel,
                                 float linear, bool floor) {
    if (is_float(kind)) {
        write_float(kind, row, x, channel,
                    clamp_float(linear, -largest_float(kind), largest_float(kind)));
        return;
    }
    float top = (float)largest_code(kind);
    if (is_srgb(kind) && channel != ALPHA)
        linear = top * (is_16bit(kind) ? encode_srgb(SRGB16_ENCODE, COUNT_OF(SRGB16_ENCODE), linear)
                                       : encode_srgb(SRGB8_ENCODE, COUNT_OF(SRGB8_ENCODE),
                                                     linear * (1.0f / SRGB8_WHITE)));
    write_code(kind, row, x, channel, quantise(linear, top, floor, floor_slack(kind, channel)));
}

ALWAYS_INLINE void fetch(texel_kind kind, const uint8_t *row, ptrdiff_t x, float linear[CHANNELS]) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        linear[c] = fetch_channel(kind, row, x, c);
}

ALWAYS_INLINE void store(texel_kind kind, uint8_t *row, ptrdiff_t x, const float linear[CHANNELS],
                         bool floor) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        if (c < channel_count(kind))
            store_channel(kind, row, x, c, linear[c], floor);
}

#endif
