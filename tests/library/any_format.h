/* Textures of any format, made from and read as values where 1 is white, in R, G, B, A order. */
#ifndef GRAZE_TESTS_ANY_FORMAT_H
#define GRAZE_TESTS_ANY_FORMAT_H

#include "fixtures.h"

static inline int channels_of(graze_format format) {
    return format == GRAZE_FORMAT_R8 || format == GRAZE_FORMAT_R32F ? 1
           : format == GRAZE_FORMAT_RG8                             ? 2
                                                                    : 4;
}

static inline bool holds_floats(graze_format format) {
    return format >= GRAZE_FORMAT_RGBA16F;
}

static inline size_t channel_bytes(graze_format format) {
    return format > GRAZE_FORMAT_RGBA16F                                     ? 4
           : format == GRAZE_FORMAT_RGBA16F || format == GRAZE_FORMAT_RGBA16 ? 2
                                                                             : 1;
}

static inline size_t place_of(graze_format format, size_t texel, int channel) {
    if (format == GRAZE_FORMAT_BGRA8 && channel % 2 == 0)
        channel = 2 - channel;
    return texel * (size_t)channels_of(format) + (size_t)channel;
}

static inline double value_of_half(int bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static inline uint16_t nearest_half(double value) {
    if (!isfinite(value))
        return isnan(value) ? 0x7e00 : value > 0 ? 0x7c00 : 0xfc00;
    int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    return (uint16_t)((signbit(value) ? 0x8000 : 0) + (exponent + 14) * 1024 +
                      (int)rint(ldexp(fabs(value), 10 - exponent)));
}

static inline double get_value(graze_format format, const void *texels, size_t texel, int channel) {
    size_t at = place_of(format, texel, channel);
    if (channel_bytes(format) != 2)
        return holds_floats(format) ? ((const float *)texels)[at]
                                    : ((const uint8_t *)texels)[at] / 255.0;
    int code = ((const uint16_t *)texels)[at];
    return holds_floats(format) ? value_of_half(code) : code / 65535.0;
}

/* `values` has four a texel. The caller frees the result. */
static inline void *pack_values(const graze_texture_desc *desc, const double *values) {
    graze_format format = desc->format;
    size_t count = (size_t)desc->width * desc->height;
    void *texels = calloc(count * (size_t)channels_of(format), channel_bytes(format));
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < channels_of(format); c++) {
            double value = values[4 * i + (size_t)c];
            size_t at = place_of(format, i, c);
            if (channel_bytes(format) == 4)
                ((float *)texels)[at] = (float)value;
            else if (channel_bytes(format) == 2)
                ((uint16_t *)texels)[at] =
                    holds_floats(format) ? nearest_half(value) : (uint16_t)rint(value * 65535);
            else
                ((uint8_t *)texels)[at] = (uint8_t)rint(value * 255);
        }
    return texels;
}

static inline graze_texture *texture_of_values(const graze_texture_desc *desc,
                                               const double *values) {
    void *texels = pack_values(desc, values);
    graze_texture *texture;
    assert_ok(graze_texture_create(desc, (graze_const_pixels){texels, 0}, NULL, &texture));
    free(texels);
    return texture;
}

/* Texels count along the rows. */
typedef struct level_reader {
    graze_format format;
    graze_const_pixels pixels;
    uint32_t width, height, count;
} level_reader;

static inline level_reader open_level(const graze_texture *texture, const graze_texture_desc *desc,
                                      uint32_t level) {
    level_reader reader = {.format = desc->format};
    assert_ok(graze_get_level_size(desc, level, &reader.width, &reader.height));
    assert_ok(graze_texture_get_level(texture, level, &reader.pixels));
    reader.count = reader.width * reader.height;
    return reader;
}

static inline double value_in(const level_reader *level, uint32_t texel, int channel) {
    assert_true(texel < level->count);
    return get_value(level->format,
                     (const uint8_t *)level->pixels.data +
                         texel / level->width * level->pixels.stride,
                     texel % level->width, channel);
}

static inline uint32_t level_count_of(const graze_texture_desc *desc) {
    graze_layout layout;
    assert_ok(graze_get_layout(desc, &layout));
    return layout.level_count;
}

#endif
