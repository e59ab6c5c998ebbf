#include "image.h"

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

pyramid *pyramid_new(const image *level0, const graze_texture_desc *settings, graze_pyramid kind) {
    pyramid *chain = g_new0(pyramid, 1);
    chain->desc = describe_image(level0, settings, kind);
    require_ok(graze_get_layout(&chain->desc, &chain->layout), "cannot build the pyramid");
    chain->block_bytes = chain->layout.payload_bytes - image_bytes(level0);
    chain->block = allocate(chain->block_bytes, "a pyramid");
    uint8_t *next = chain->block;
    for (uint32_t level = 0; level < chain->layout.level_count; level++) {
        image *picture = &chain->levels[level];
        *picture = *level0;
        if (level > 0) {
            graze_get_level_size(&chain->desc, level, &picture->width, &picture->height);
            picture->pixels = next;
            next += image_bytes(picture);
        }
        chain->targets[level] = pixels_at(picture, 0, 0);
        chain->sources[level] = const_pixels(picture);
    }
    return chain;
}

pyramid *pyramid_build(const image *level0, const graze_texture_desc *settings, graze_pyramid kind,
                       const graze_execution *execution) {
    pyramid *chain = pyramid_new(level0, settings, kind);
    require_ok(graze_build(&chain->desc, chain->sources[0], chain->targets, execution),
               "cannot build the pyramid");
    return chain;
}

void pyramid_free(pyramid *chain) {
    if (chain)
        release(chain->block);
    g_free(chain);
}
