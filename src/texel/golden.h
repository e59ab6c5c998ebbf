/* One texel of each kind, to and from four linear floats: the values that get averaged. Their scale
 * is the kind's own, which only its fetch and its store need to agree on. */
#ifndef GRAZE_TEXEL_GOLDEN_H
#define GRAZE_TEXEL_GOLDEN_H

#include "constants.h"
#include "core/formats.h"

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

ALWAYS_INLINE void fetch_linear8(const uint8_t *texel, float linear[CHANNELS]) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        linear[c] = texel[c];
}

ALWAYS_INLINE void store_linear8(uint8_t *texel, const float linear[CHANNELS], bool floor) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        texel[c] = (uint8_t)quantise(linear[c], 255, floor, FLOOR_SLACK_8);
}

ALWAYS_INLINE void fetch_srgb8(const uint8_t *texel, float linear[CHANNELS]) {
    UNROLL
    for (int c = 0; c < ALPHA; c++)
        linear[c] = graze_srgb8_to_linear[texel[c]];
    linear[ALPHA] = texel[ALPHA];
}

/* From linear to sRGB, both from 0 to 1. */
ALWAYS_INLINE float encode_srgb(const float *curve, int terms, float linear) {
    linear = clamp_float(linear, 0, 1);
    return linear <= SRGB_TOE_LINEAR
               ? linear * SRGB_TOE_SLOPE
               : polynomial(curve, terms, sqrtf(sqrtf(linear)) - SRGB_ENCODE_CENTRE);
}

ALWAYS_INLINE void store_srgb8(uint8_t *texel, const float linear[CHANNELS], bool floor) {
    UNROLL
    for (int c = 0; c < ALPHA; c++) {
        float encoded =
            encode_srgb(SRGB8_ENCODE, COUNT_OF(SRGB8_ENCODE), linear[c] * (1.0f / SRGB8_WHITE));
        texel[c] = (uint8_t)quantise(255 * encoded, 255, floor, FLOOR_SLACK_SRGB);
    }
    texel[ALPHA] = (uint8_t)quantise(linear[ALPHA], 255, floor, FLOOR_SLACK_8);
}

ALWAYS_INLINE void fetch_linear16(const uint8_t *texel, float linear[CHANNELS]) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        linear[c] = (float)read_code(LINEAR16, texel, 0, c);
}

ALWAYS_INLINE void store_linear16(uint8_t *texel, const float linear[CHANNELS], bool floor) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        write_code(LINEAR16, texel, 0, c, quantise(linear[c], 65535, floor, FLOOR_SLACK_16));
}

ALWAYS_INLINE float decode_srgb16(float code) {
    if (code <= SRGB16_TOE_CODE)
        return code * (1 / (SRGB_TOE_SLOPE * 65535));
    float y = code * SRGB16_Y_SLOPE + SRGB16_Y_OFFSET;
    return y * y * POLYNOMIAL(SRGB16_DECODE, sqrtf(sqrtf(y)) - SRGB_DECODE_CENTRE);
}

ALWAYS_INLINE void fetch_srgb16(const uint8_t *texel, float linear[CHANNELS]) {
    UNROLL
    for (int c = 0; c < ALPHA; c++)
        linear[c] = decode_srgb16((float)read_code(SRGB16, texel, 0, c));
    linear[ALPHA] = (float)read_code(SRGB16, texel, 0, ALPHA);
}

ALWAYS_INLINE void store_srgb16(uint8_t *texel, const float linear[CHANNELS], bool floor) {
    UNROLL
    for (int c = 0; c < ALPHA; c++) {
        float encoded = encode_srgb(SRGB16_ENCODE, COUNT_OF(SRGB16_ENCODE), linear[c]);
        write_code(SRGB16, texel, 0, c, quantise(65535 * encoded, 65535, floor, FLOOR_SLACK_SRGB));
    }
    write_code(SRGB16, texel, 0, ALPHA, quantise(linear[ALPHA], 65535, floor, FLOOR_SLACK_16));
}

ALWAYS_INLINE void fetch(texel_kind kind, const uint8_t *row, ptrdiff_t x, float linear[CHANNELS]) {
    CALL_FOR_KIND(kind, fetch, row + x * texel_bytes(kind), linear);
}

ALWAYS_INLINE void store(texel_kind kind, uint8_t *row, ptrdiff_t x, const float linear[CHANNELS],
                         bool floor) {
    CALL_FOR_KIND(kind, store, row + x * texel_bytes(kind), linear, floor);
}

#endif
