/* Images in memory. */
#ifndef BENCH_IMAGE_H
#define BENCH_IMAGE_H

#include "formats.h"
#include "support/support.h"
#include "support/vec3.h"

static inline bool has_alpha_channel(graze_format format) {
    return channel_count(format) == 4;
}
static inline int colour_count(graze_format format) {
    return MIN(channel_count(format), 3);
}

static inline graze_color stored_color(graze_format format, graze_color color) {
    return is_float(format) && color == GRAZE_COLOR_SRGB ? GRAZE_COLOR_LINEAR : color;
}

static inline bool weights_by_alpha(graze_alpha alpha) {
    return alpha == GRAZE_ALPHA_WEIGHTED || alpha == GRAZE_ALPHA_WEIGHTED_COVERAGE;
}
static inline bool is_premultiplying(graze_alpha alpha) {
    return alpha == GRAZE_ALPHA_PREMULTIPLIED || alpha == GRAZE_ALPHA_PREMULTIPLIED_COVERAGE;
}
static inline bool keeps_coverage(graze_alpha alpha) {
    return alpha == GRAZE_ALPHA_COVERAGE || alpha == GRAZE_ALPHA_WEIGHTED_COVERAGE ||
           alpha == GRAZE_ALPHA_PREMULTIPLIED_COVERAGE;
}

static inline bool repeats_both_ways(const graze_texture_desc *desc) {
    return desc->wrap_u == GRAZE_WRAP_REPEAT && desc->wrap_v == GRAZE_WRAP_REPEAT;
}

/* For the one texel past each end. A border counts as clamp, as it does in builds. */
static inline size_t wrapped_neighbour(int64_t index, int64_t side, graze_wrap wrap) {
    if (index >= 0 && index < side)
        return (size_t)index;
    return (size_t)((index < 0) == (wrap == GRAZE_WRAP_REPEAT) ? side - 1 : 0);
}

enum { LARGEST_HALF = 65504 };

/* Tightly packed. Layers lie one below another, and the size is that of one. */
typedef struct image {
    uint32_t width, height;
    graze_format format;
    uint8_t *pixels;
    uint32_t layer_count; /* 0 is 1 */
    bool is_cube;         /* its six layers are the faces, in the library's order */
} image;

static inline bool is_layered(const image *picture) {
    return picture->layer_count > 1;
}
static inline uint32_t layers_in(const image *picture) {
    return MAX(picture->layer_count, 1);
}

/* For messages about an image that has layers. */
static inline const char *layered_noun(const image *picture) {
    return picture->is_cube ? "a cube map" : "an array";
}

/* Of all layers. */
static inline size_t pixel_count(const image *picture) {
    return (size_t)picture->width * picture->height * layers_in(picture);
}
static inline size_t image_bytes(const image *picture) {
    return pixel_count(picture) * pixel_bytes(picture->format);
}

/* Whether a pass over it repays waking other threads. */
static inline bool is_worth_sharing(const image *picture) {
    return pixel_count(picture) > 1 << 20;
}

static inline graze_pixels pixels_at(const image *picture, uint32_t x, uint32_t y) {
    size_t size = pixel_bytes(picture->format);
    return (graze_pixels){picture->pixels + ((size_t)y * picture->width + x) * size,
                          (ptrdiff_t)(picture->width * size)};
}

/* A plain image that borrows those pixels. */
static inline image image_view(uint32_t width, uint32_t height, graze_format format, void *pixels) {
    return (image){.width = width, .height = height, .format = format, .pixels = pixels};
}

static inline image image_layer(const image *picture, uint32_t layer) {
    return image_view(picture->width, picture->height, picture->format,
                      pixels_at(picture, 0, layer * picture->height).data);
}

/* All the layers as one tall plain image. */
static inline image image_strip(const image *picture) {
    return image_view(picture->width, picture->height * layers_in(picture), picture->format,
                      picture->pixels);
}

static inline graze_const_pixels const_pixels(const image *picture) {
    return (graze_const_pixels){picture->pixels, pixels_at(picture, 0, 0).stride};
}

/* Channels are numbered R, G, B, A, however they are stored. */
static inline size_t channel_index(graze_format format, size_t pixel, int channel) {
    bool swaps = format == GRAZE_FORMAT_BGRA8 && channel % 2 == 0;
    return (size_t)channel_count(format) * pixel + (size_t)(swaps ? 2 - channel : channel);
}

/* For integer formats. A channel that the format lacks is 0, or opaque. */
static inline unsigned get_code(const image *picture, size_t pixel, int channel) {
    if (channel >= channel_count(picture->format))
        return channel == 3 ? largest_code(picture->format) : 0;
    size_t at = channel_index(picture->format, pixel, channel);
    return is_16bit(picture->format) ? ((const uint16_t *)picture->pixels)[at]
                                     : picture->pixels[at];
}

static inline void set_code(image *picture, size_t pixel, int channel, unsigned code) {
    if (channel >= channel_count(picture->format))
        return;
    size_t at = channel_index(picture->format, pixel, channel);
    if (is_16bit(picture->format))
        ((uint16_t *)picture->pixels)[at] = (uint16_t)code;
    else
        picture->pixels[at] = (uint8_t)code;
}

/* For any format: the stored value, on a scale where the largest code is 1. A float comes as it is,
 * even if it is not finite. Setting rounds to the nearest that the format holds. */
double get_unit(const image *picture, size_t pixel, int channel);
void set_unit(image *picture, size_t pixel, int channel, double value);
/* As the library reads it: NaN and infinity are 0. */
static inline double get_finite(const image *picture, size_t pixel, int channel) {
    double value = get_unit(picture, pixel, channel);
    return __builtin_isfinite(value) ? value : 0;
}
/* From -1 to 1, and not normalised. Two channels get the z that they leave out. */
vec3 get_normal(const image *picture, size_t pixel);

/* Transparent black. */
image *image_new(uint32_t width, uint32_t height, graze_format format);
/* The same, with the size and the layers of `shape`, whose pixels are not read. */
image *image_like(const image *shape, graze_format format);
void image_free(image *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(image, image_free)
bool is_opaque(const image *picture);
/* `settings`, with the picture's size, layers and format, and its 8-bit border colour scaled to
 * suit. Floats are never sRGB. */
graze_texture_desc describe_image(const image *picture, const graze_texture_desc *settings,
                                  graze_pyramid kind);

#define IMAGE_ERROR g_quark_from_static_string("image"), 0

#endif
