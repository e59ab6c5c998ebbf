#include "texels.h"

texel_grid texels_of(const bench_material *material, const double *linear) {
    const image *picture = material->picture;
    const graze_texture_desc *desc = &material->desc;
    bool is_wide = is_16bit(picture->format);
    texel_grid texels = {.sides = {picture->width, picture->height},
                         .wraps = {desc->wrap_u, desc->wrap_v},
                         .color = desc->color,
                         .is_16bit = is_wide,
                         .codes_are_linear = !is_wide && desc->color == GRAZE_COLOR_LINEAR,
                         .texel_bytes = (int64_t)pixel_bytes(picture->format),
                         .codes = picture->pixels,
                         .linear = linear};
    image border = {1, 1, picture->format, (uint8_t *)texels.border};
    for (int c = 0; c < 4; c++)
        set_code(&border, 0, c, desc->border[c]);
    return texels;
}
