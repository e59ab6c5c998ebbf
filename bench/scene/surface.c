#include "surface.h"

alpha_texture *alpha_texture_new(const image *picture, int channel, graze_wrap wrap_u,
                                 graze_wrap wrap_v, const graze_sampler *trilinear) {
    g_autoptr(image) alphas = image_new(picture->width, picture->height, GRAZE_FORMAT_R8);
    bool is_8bit = !is_float(picture->format) && !is_16bit(picture->format);
    for (size_t i = 0; i < pixel_count(picture); i++)
        if (is_8bit)
            alphas->pixels[i] = (uint8_t)get_code(picture, i, channel);
        else
            set_unit(alphas, i, 0, get_finite(picture, i, channel));
    graze_texture_desc desc = describe_image(
        alphas, &(graze_texture_desc){.wrap_u = wrap_u, .wrap_v = wrap_v}, GRAZE_PYRAMID_MIP);
    alpha_texture *self = g_new(alpha_texture, 1);
    require_ok(graze_texture_create(&desc, const_pixels(alphas), NULL, &self->texture), "a mask");
    require_ok(graze_prepare(self->texture, trilinear, GRAZE_OUTPUT_FLOATS, NULL, &self->trilinear),
               "a mask");
    return self;
}

void alpha_texture_free(alpha_texture *self) {
    graze_texture_destroy(self->texture);
    g_free(self);
}
