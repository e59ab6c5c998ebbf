#include "image.h"

#include <png.h>

static void on_write_error(G_GNUC_UNUSED png_structp png, const char *message) {
    fail("cannot write a PNG: %s", message);
}

/* PNG's two channels are grey and alpha, so red and green get a blue of 0. */
static void write_rows(png_structp png, const image *picture) {
    bool lacks_blue = picture->format == GRAZE_FORMAT_RG8;
    g_autofree uint8_t *widened = lacks_blue ? g_malloc0_n(picture->width, 3) : NULL;
    for (uint32_t y = 0; y < picture->height; y++) {
        const uint8_t *row = pixels_at(picture, 0, y).data;
        for (size_t x = 0; lacks_blue && x < picture->width; x++)
            memcpy(widened + 3 * x, row + 2 * x, 2);
        png_write_row(png, lacks_blue ? widened : row);
    }
}

void png_write(FILE *file, const image *picture) {
    static const int COLOR_TYPES[] = {
        [1] = PNG_COLOR_TYPE_GRAY, [2] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGBA};
    g_assert(!is_float(picture->format));
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_write_error, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    /* Trying every filter on every row takes longer than drawing a frame, and gains little. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_level(png, 2);
    png_set_IHDR(png, info, picture->width, picture->height, is_16bit(picture->format) ? 16 : 8,
                 COLOR_TYPES[channel_count(picture->format)], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_swap(png);
    if (picture->format == GRAZE_FORMAT_BGRA8)
        png_set_bgr(png);
    write_rows(png, picture);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
}
