/* The kinds of texel, and the constants of their transfer functions. */
#ifndef GRAZE_CORE_FORMATS_H
#define GRAZE_CORE_FORMATS_H

#include "common.h"

typedef enum texel_kind { LINEAR8, SRGB8, LINEAR16, SRGB16 } texel_kind;

enum { CHANNELS = 4, ALPHA = 3 };

static inline texel_kind kind_of(const graze_texture_desc *desc) {
    bool srgb = desc->color == GRAZE_COLOR_SRGB;
    if (desc->format == GRAZE_FORMAT_RGBA8)
        return srgb ? SRGB8 : LINEAR8;
    return srgb ? SRGB16 : LINEAR16;
}

static inline bool is_wide(texel_kind kind) {
    return kind == LINEAR16 || kind == SRGB16;
}

static inline bool is_srgb(texel_kind kind) {
    return kind == SRGB8 || kind == SRGB16;
}

static inline ptrdiff_t texel_bytes(texel_kind kind) {
    return is_wide(kind) ? 8 : 4;
}

static inline int largest_code(texel_kind kind) {
    return is_wide(kind) ? 65535 : 255;
}

/* Calls `function(kind, ...)` with a constant kind, so that it is compiled once for each. */
#define SPECIALISE(kind, function, ...)                                                            \
    ((kind) == LINEAR8    ? function(LINEAR8, __VA_ARGS__)                                         \
     : (kind) == SRGB8    ? function(SRGB8, __VA_ARGS__)                                           \
     : (kind) == LINEAR16 ? function(LINEAR16, __VA_ARGS__)                                        \
                          : function(SRGB16, __VA_ARGS__))

/* What `floor` adds first where sums are floats, so that their error cannot darken a constant. */
static inline float floor_slack(texel_kind kind, int channel) {
    if (is_srgb(kind) && channel != ALPHA)
        return 0.125f;
    return is_wide(kind) ? 0.0625f : 0x1p-10f;
}

/* 8-bit sRGB decodes to 16-bit light in integers, with no table lookup in the kernels. Past the
 * toe, light = y^2 p(code), where y is the code plus sRGB's offset. Within 0.05 of a code. */
enum {
    SRGB8_WHITE = 64000,
    SRGB8_LAST_TOE_CODE = 10,
    SRGB8_TOE_SLOPE = 4992, /* per 256 codes */
    SRGB8_Y_SLOPE = 243,
    SRGB8_Y_OFFSET = 3408
};
static const int SRGB8_DECODE[] = {49785, 17973, -4227, 2027, -2934, 1796};
/* The same function, for golden. */
extern const uint16_t graze_srgb8_light[256];

/* The float curves are polynomials in a fourth root less a centre, lowest power first. */
#define SRGB_TOE_SLOPE 12.92f
#define SRGB_TOE_LIGHT 0.0031308f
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

#endif
