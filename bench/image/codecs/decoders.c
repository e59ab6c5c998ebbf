#include "decoders.h"

#include "support/memory.h"

bool bad_file(GError **error, const char *kind, const char *cause) {
    g_autofree char *line = label_of_text(cause);
    return REFUSE(error, "bad %s: %s", kind, line);
}

bool unsupported(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *what = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = label_of_text(what);
    return REFUSE(error, "%s is not supported", line);
}

bool check_sides(uint32_t width, uint32_t height, GError **error) {
    return MAX(width, height) <= GRAZE_MAX_SIDE ||
           REFUSE(error, "%ux%u is past the limit of %d a side", width, height, GRAZE_MAX_SIDE);
}

bool check_layers(const image *shape, GError **error) {
    if (!is_layered(shape))
        return true;
    if (shape->is_cube && shape->width != shape->height)
        return REFUSE(error, "a cube map's faces must be square, and not %ux%u", shape->width,
                      shape->height);
    if (shape->is_cube && shape->width > GRAZE_MAX_CUBE_SIDE)
        return REFUSE(error, "a cube map's faces of %ux%u are past the limit of %d a side",
                      shape->width, shape->height, GRAZE_MAX_CUBE_SIDE);
    if (shape->layer_count > GRAZE_MAX_LAYERS)
        return REFUSE(error, "%u layers are past the limit of %d", shape->layer_count,
                      GRAZE_MAX_LAYERS);
    graze_texture_desc desc = describe_image(shape, &(graze_texture_desc){0}, GRAZE_PYRAMID_MIP);
    return graze_get_layout(&desc, &(graze_layout){0}) == GRAZE_OK ||
           REFUSE(error, "%u layers of %ux%u, with their levels, are past the limit of 2^31 texels",
                  shape->layer_count, shape->width, shape->height);
}

bool check_claim(const image_claim *claim, size_t bytes_left, GError **error) {
    if (!claim->width || !claim->height)
        return bad_file(error, claim->kind, "it has no texels");
    if (!check_sides(claim->width, claim->height, error))
        return false;
    if (claim->least_bytes > (double)bytes_left)
        return REFUSE(error, "bad %s: " TRUNCATED ", or too short for %ux%u texels", claim->kind,
                      claim->width, claim->height);
    uint64_t bytes = (uint64_t)claim->width * claim->height * pixel_bytes(claim->format);
    return has_memory(bytes * (1u + claim->needs_copy), "the image", error);
}

bool start_image(texture_file *file, const image_claim *claim, size_t bytes_left, GError **error) {
    if (check_claim(claim, bytes_left, error))
        file->levels[0] = image_new(claim->width, claim->height, claim->format);
    return file->levels[0];
}

static void swap_bytes(uint8_t *a, uint8_t *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint8_t kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

void mirror_rows(image *picture) {
    for (uint32_t y = 0; y < picture->height * layers_in(picture); y++)
        for (uint32_t x = 0; x < picture->width / 2; x++)
            swap_bytes(pixels_at(picture, x, y).data,
                       pixels_at(picture, picture->width - 1 - x, y).data,
                       pixel_bytes(picture->format));
}

void flip_rows(image *picture) {
    for (uint32_t k = 0; k < layers_in(picture); k++) {
        image layer = image_layer(picture, k);
        for (uint32_t y = 0; y < layer.height / 2; y++)
            swap_bytes(pixels_at(&layer, 0, y).data,
                       pixels_at(&layer, 0, layer.height - 1 - y).data,
                       layer.width * pixel_bytes(layer.format));
    }
}

void settle_undeclared_alpha(texture_file *file) {
    image *picture = file->levels[0];
    size_t clear = 0;
    while (clear < pixel_count(picture) && get_unit(picture, clear, 3) == 0)
        clear++;
    if (clear == pixel_count(picture))
        for (size_t i = 0; i < clear; i++)
            set_unit(picture, i, 3, 1);
    else if (!is_opaque(picture))
        add_note(file->notes,
                 "its extra channel is taken for alpha, though it is not marked as such");
}
