/* What golden and the kernels share about texels: sRGB's curves, ranges, and the slack of `floor`.
 */
#ifndef GRAZE_TEXEL_CONSTANTS_H
#define GRAZE_TEXEL_CONSTANTS_H

#include "core/formats.h"

#include <float.h>

/* What `floor` adds first where sums are floats, so that their error cannot darken a constant. */
#define FLOOR_SLACK_8 0x1p-10f
#define FLOOR_SLACK_16 0.0625f
#define FLOOR_SLACK_SRGB 0.125f

/* 8-bit sRGB decodes to 16 linear bits in integers, with no table lookup in the kernels. Past the
 * toe, linear = y^2 p(code), where y is the code plus sRGB's offset. Within 0.05 of a code. */
enum {
    SRGB8_WHITE = 64000,
    SRGB8_LAST_TOE_CODE = 10,
    SRGB8_TOE_SLOPE = 4992, /* per 256 codes */
    SRGB8_Y_SLOPE = 243,
    SRGB8_Y_OFFSET = 3408
};
static const int SRGB8_DECODE[] = {49785, 17973, -4227, 2027, -2934, 1796};
/* The same function, as a table. */
extern const uint16_t graze_srgb8_to_linear[256];

/* A pixel's probes decode up to 192 codes, so they take a curve of half the operations, within 0.07
 * of a code. With h = code << 8 and t = max(h - KNEE, 0), it is h TOE + t^2 (Q0 + t (Q1 - t Q2)),
 * where each product keeps its high 16 bits. */
enum {
    SRGB8_PROBE_KNEE = 2723,
    SRGB8_PROBE_TOE = 5011,
    SRGB8_PROBE_Q0 = 40314,
    SRGB8_PROBE_Q1 = 32694,
    SRGB8_PROBE_Q2 = 7417
};
extern const uint16_t graze_srgb8_to_probe[256];
/* Its low bytes, and its high bytes with the top bit flipped. */
extern const uint8_t graze_srgb8_probe_bytes[2][256];

/* What a probe sums for a channel of 8-bit sRGB, from 0 to SRGB8_WHITE or 255 << 8. */
static inline int srgb8_probe_value(int code, int channel) {
    return channel == ALPHA ? code << 8 : graze_srgb8_to_probe[code];
}

/* The float curves are polynomials in a fourth root less a centre, lowest power first. */
#define SRGB_TOE_SLOPE 12.92f
#define SRGB_TOE_LINEAR 0.0031308f
#define SRGB16_TOE_CODE (0.04045f * 65535)
#define SRGB16_Y_SLOPE (1 / (1.055f * 65535))
#define SRGB16_Y_OFFSET (0.055f / 1.055f)
#define SRGB_DECODE_CENTRE 0.75f
#define SRGB_ENCODE_CENTRE 0.625f
static const float SRGB16_DECODE[] = {0.631099796f,   1.3463483f,    0.538522088f,
                                      -0.0959440799f, 0.0459175431f, -0.02533388f};
static const float SRGB8_ENCODE[] = {0.427018078f, 1.28579587f, 0.684532375f, -0.132848637f,
                                     0.0784711025f};
static const float SRGB16_ENCODE[] = {0.427005757f,  1.28535296f,    0.685580496f,  -0.122115717f,
                                      0.0630617813f, -0.0438642513f, 0.0619059037f, -0.0739483838f};

/* A channel's linear value at 1, on the scale of its kind's fetch and store. */
ALWAYS_INLINE float linear_white(texel_kind kind, int channel) {
    return is_float(kind)                       ? 1
           : channel == ALPHA || !is_srgb(kind) ? (float)largest_code(kind)
           : is_srgb8(kind)                     ? SRGB8_WHITE
                                                : 1;
}

ALWAYS_INLINE float floor_slack(texel_kind kind, int channel) {
    return is_srgb(kind) && channel != ALPHA ? FLOOR_SLACK_SRGB
           : is_16bit(kind)                  ? FLOOR_SLACK_16
                                             : FLOOR_SLACK_8;
}

enum { FLOAT_EXPONENT = 0x7f800000, HALF_EXPONENT = 0x7c00 };

ALWAYS_INLINE float largest_float(texel_kind kind) {
    return is_16bit(kind) ? 65504 : FLT_MAX;
}

/* A mean of normals that is shorter than this, where 1 is whole, has no direction. */
#define SHORTEST_NORMAL 0x1p-16f

#endif
