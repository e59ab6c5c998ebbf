#include "image.h"

#include <float.h>
#include <math.h>

#define NAME_OF(constant, name, ...) [GRAZE_FORMAT_##constant] = name,
const char *const FORMAT_NAMES[FORMAT_COUNT + 1] = {FOR_EACH_FORMAT(NAME_OF)};

image *image_like(const image *shape, graze_format format) {
    image *picture = g_memdup2(shape, sizeof *shape);
    picture->format = format;
    picture->pixels = allocate(image_bytes(picture), "an image");
    return picture;
}

image *image_new(uint32_t width, uint32_t height, graze_format format) {
    return image_like(&(image){.width = width, .height = height}, format);
}

void image_free(image *picture) {
    if (picture)
        release(picture->pixels);
    g_free(picture);
}

static double half_value(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? (1024 + fraction) * 0x1p-25 * (1 << exponent)
                                 : fraction * 0x1p-24;
    return bits >> 15 ? -size : size;
}

static uint16_t half_bits(double value) {
    if (!isfinite(value))
        return isnan(value) ? 0x7e00 : value > 0 ? 0x7c00 : 0xfc00;
    double size = MIN(fabs(value), LARGEST_HALF);
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    int exponent = MAX((int)(bits >> 52) - 1023, -14);
    /* Doubles this large are whole numbers, so the sum rounds to even. */
    double steps = size * 0x1p-5 * (1 << (15 - exponent)) + 0x1p52 - 0x1p52;
    return (uint16_t)((signbit(value) ? 0x8000 : 0) + (exponent + 14) * 1024 + (int)steps);
}

double get_unit(const image *picture, size_t pixel, int channel) {
    graze_format format = picture->format;
    if (!is_float(format))
        return (double)get_code(picture, pixel, channel) / largest_code(format);
    if (channel >= channel_count(format))
        return channel == 3;
    size_t at = channel_index(format, pixel, channel);
    return format == GRAZE_FORMAT_RGBA16F ? half_value(((const uint16_t *)picture->pixels)[at])
                                          : ((const float *)picture->pixels)[at];
}

void set_unit(image *picture, size_t pixel, int channel, double value) {
    graze_format format = picture->format;
    size_t at = channel_index(format, pixel, channel);
    if (!is_float(format))
        set_code(picture, pixel, channel,
                 isfinite(value) ? (unsigned)(CLAMP(value, 0, 1) * largest_code(format) + 0.5) : 0);
    else if (format == GRAZE_FORMAT_RGBA16F)
        ((uint16_t *)picture->pixels)[at] = half_bits(value);
    else if (channel < channel_count(format))
        ((float *)picture->pixels)[at] =
            (float)(isfinite(value) ? CLAMP(value, -FLT_MAX, FLT_MAX) : value);
}

vec3 get_normal(const image *picture, size_t pixel) {
    double x = 2 * get_finite(picture, pixel, 0) - 1;
    double y = 2 * get_finite(picture, pixel, 1) - 1;
    return (vec3){x, y,
                  channel_count(picture->format) > 2 ? 2 * get_finite(picture, pixel, 2) - 1
                                                     : sqrt(MAX(0, 1 - x * x - y * y))};
}

bool is_opaque(const image *picture) {
    if (pixel_bytes(picture->format) == 4 && has_alpha_channel(picture->format)) {
        uint8_t least = UINT8_MAX;
        for (size_t i = 0; i < pixel_count(picture); i++)
            least &= picture->pixels[4 * i + 3];
        return least == UINT8_MAX;
    }
    for (size_t i = 0; has_alpha_channel(picture->format) && i < pixel_count(picture); i++)
        if (is_float(picture->format) ? get_unit(picture, i, 3) != 1
                                      : get_code(picture, i, 3) < largest_code(picture->format))
            return false;
    return true;
}

graze_texture_desc describe_image(const image *picture, const graze_texture_desc *settings,
                                  graze_pyramid kind) {
    graze_texture_desc desc = *settings;
    desc.width = picture->width;
    desc.height = picture->height;
    desc.layer_count = picture->layer_count;
    desc.is_cube = picture->is_cube;
    desc.format = picture->format;
    desc.pyramid = kind;
    desc.color = stored_color(desc.format, desc.color);
    for (int c = 0; c < 4; c++)
        desc.border[c] = (uint16_t)((desc.border[c] & 0xff) *
                                    (FORMATS[desc.format].channel_bytes > 1 ? 257 : 1));
    return desc;
}
