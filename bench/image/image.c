#include "image.h"

#include "support/input_files.h"

#define NAME_OF(constant, name, ...) [GRAZE_FORMAT_##constant] = name,
const char *const FORMAT_NAMES[FORMAT_COUNT + 1] = {FOR_EACH_FORMAT(NAME_OF)};

image *image_new(uint32_t width, uint32_t height, graze_format format) {
    image *picture = g_new(image, 1);
    *picture = (image){.width = width, .height = height, .format = format};
    picture->pixels = allocate(image_bytes(picture), "an image");
    return picture;
}

image *image_new_within_limit(uint32_t width, uint32_t height, graze_format format,
                              GError **error) {
    if (width <= GRAZE_MAX_SIDE && height <= GRAZE_MAX_SIDE)
        return image_new(width, height, format);
    g_set_error(error, IMAGE_ERROR, "%ux%u is past the limit of %d a side", width, height,
                GRAZE_MAX_SIDE);
    return NULL;
}

void image_free(image *picture) {
    if (picture)
        release(picture->pixels);
    g_free(picture);
}

image *image_convert(const image *picture, graze_format format) {
    image *converted = image_new(picture->width, picture->height, format);
    unsigned from = largest_code(picture->format);
    for (size_t i = 0; i < pixel_count(picture); i++)
        for (int c = 0; c < 4; c++)
            set_code(converted, i, c,
                     (get_code(picture, i, c) * largest_code(format) + from / 2) / from);
    return converted;
}

bool is_opaque(const image *picture) {
    for (uint32_t y = 0; y < picture->height; y++) {
        const image row = {picture->width, 1, picture->format, pixels_at(picture, 0, y).data};
        unsigned least = largest_code(row.format);
        for (size_t x = 0; x < row.width; x++)
            least = MIN(least, get_code(&row, x, 3));
        if (least < largest_code(row.format))
            return false;
    }
    return true;
}

graze_texture_desc describe_image(const image *picture, const graze_texture_desc *settings,
                                  graze_pyramid kind) {
    graze_texture_desc desc = *settings;
    desc.width = picture->width;
    desc.height = picture->height;
    desc.format = picture->format;
    desc.pyramid = kind;
    for (int c = 0; c < 4; c++)
        desc.border[c] = (uint16_t)((desc.border[c] & 0xff) * (largest_code(desc.format) / 255));
    return desc;
}

image *image_decode(const uint8_t *bytes, size_t size, GError **error) {
    if (size >= 4 && memcmp(bytes, "\x89PNG", 4) == 0)
        return png_decode(bytes, size, error);
    if (size >= 2 && memcmp(bytes, "\xff\xd8", 2) == 0)
        return jpeg_decode(bytes, size, error);
    g_set_error(error, IMAGE_ERROR, "%s; the supported formats are PNG and JPEG",
                size ? "unknown image format" : "the file is empty");
    return NULL;
}

image *image_read(const char *path, GError **error) {
    g_autoptr(GBytes) file = read_file(path, error);
    return file ? image_decode(g_bytes_get_data(file, NULL), g_bytes_get_size(file), error) : NULL;
}
