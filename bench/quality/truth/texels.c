#include "texels.h"

#include "image/conversion.h"
#include "image/transfer.h"

image *widen_texels(const bench_material *material) {
    graze_format own = material->picture->format;
    graze_format wide = is_float(own)   ? GRAZE_FORMAT_RGBA32F
                        : is_16bit(own) ? GRAZE_FORMAT_RGBA16
                                        : GRAZE_FORMAT_RGBA8;
    return wide == own ? NULL : convert_texels(material->picture, wide, GRAZE_COLOR_LINEAR);
}

static void find_range(const image *picture, texel_grid *texels) {
    const float *values = (const float *)picture->pixels;
    float low = 0, high = 1;
    for (size_t i = 0; i < 4 * pixel_count(picture); i++) {
        low = MIN(low, values[i]);
        high = MAX(high, values[i]);
    }
    texels->lowest = 255.0 * low;
    texels->highest = 255.0 * high;
}

texel_grid texels_of(const bench_material *material, const image *picture, const double *linear) {
    const graze_texture_desc *desc = &material->desc;
    texel_grid texels = {.sides = {picture->width, picture->height},
                         .wraps = {desc->wrap_u, desc->wrap_v},
                         .color = desc->color,
                         .colours = colour_count(desc->format),
                         .highest = 255,
                         .codes_are_linear = picture->format == GRAZE_FORMAT_RGBA8 &&
                                             desc->color != GRAZE_COLOR_SRGB,
                         .texel_bytes = (int64_t)pixel_bytes(picture->format),
                         .codes = picture->pixels,
                         .linear = linear};
    if (holds_floats(&texels))
        find_range(picture, &texels);
    image border = image_view(1, 1, picture->format, (uint8_t *)&texels.border);
    double white = holds_floats(&texels) ? UINT16_MAX : largest_code(picture->format);
    for (int c = 0; c < 4; c++)
        set_unit(&border, 0, c, c < channel_count(desc->format) ? desc->border[c] / white : c == 3);
    return texels;
}

double encode_mean(const texel_grid *texels, double linear, int channel) {
    return holds_floats(texels) ? compress_range(linear)
           : channel == 3       ? linear
                                : encode_portably(linear, texels->color);
}

void store_mean(const texel_grid *texels, const quad *mean, double rgba[4]) {
    /* Sums are good to about this. Without the noise below it, flat colour has no error at all. */
    const double grain = 0x1p-24;
    for (int c = 0; c < 4; c++) {
        double value = encode_mean(texels, CLAMP((*mean)[c], texels->lowest, texels->highest), c);
        rgba[c] = (double)whole_below(value / grain + 0.5) * grain;
    }
}
