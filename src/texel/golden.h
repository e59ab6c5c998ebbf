/* Reading, writing, decoding and encoding one texel. */
#ifndef GRAZE_TEXEL_GOLDEN_H
#define GRAZE_TEXEL_GOLDEN_H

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

ALWAYS_INLINE int read_code(texel_kind kind, const uint8_t *row, ptrdiff_t x, int channel) {
    if (!is_wide(kind))
        return row[CHANNELS * x + channel];
    uint16_t code;
    memcpy(&code, row + 2 * (CHANNELS * x + channel), sizeof code);
    return code;
}

ALWAYS_INLINE void write_code(texel_kind kind, uint8_t *row, ptrdiff_t x, int channel, int code) {
    uint16_t wide = (uint16_t)code;
    if (is_wide(kind))
        memcpy(row + 2 * (CHANNELS * x + channel), &wide, sizeof wide);
    else
        row[CHANNELS * x + channel] = (uint8_t)code;
}

/* Light is what gets averaged: the code itself, or sRGB's linear value. */
ALWAYS_INLINE float decode(texel_kind kind, int channel, int code) {
    if (!is_srgb(kind) || channel == ALPHA)
        return (float)code;
    if (kind == SRGB8)
        return graze_srgb8_light[code];
    if ((float)code <= SRGB16_TOE_CODE)
        return (float)code * (1 / (SRGB_TOE_SLOPE * 65535));
    float y = (float)code * SRGB16_Y_SLOPE + SRGB16_Y_OFFSET;
    return y * y * POLYNOMIAL(SRGB16_DECODE, sqrtf(sqrtf(y)) - SRGB_DECODE_CENTRE);
}

ALWAYS_INLINE int encode(texel_kind kind, int channel, float light, bool floor) {
    float top = (float)largest_code(kind);
    float code = light;
    if (is_srgb(kind) && channel != ALPHA) {
        float unit = clamp_float(kind == SRGB8 ? light * (1.0f / SRGB8_WHITE) : light, 0, 1);
        float t = sqrtf(sqrtf(unit)) - SRGB_ENCODE_CENTRE;
        code = top * (unit <= SRGB_TOE_LIGHT ? unit * SRGB_TOE_SLOPE
                      : kind == SRGB8        ? POLYNOMIAL(SRGB8_ENCODE, t)
                                             : POLYNOMIAL(SRGB16_ENCODE, t));
    }
    code = clamp_float(code, 0, top);
    return floor ? (int)(code + floor_slack(kind, channel)) : round_to_int(code);
}

#endif
