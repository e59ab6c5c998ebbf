#include "image.h"

#include <png.h>

static void on_write_error(G_GNUC_UNUSED png_structp png, const char *message) {
    fail("cannot write a PNG: %s", message);
}

void png_write(FILE *file, const image *picture) {
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_write_error, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    /* Trying every filter on every row takes longer than drawing a frame, and gains little. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_level(png, 2);
    png_set_IHDR(png, info, picture->width, picture->height, is_16bit(picture->format) ? 16 : 8,
                 PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_swap(png);
    for (uint32_t y = 0; y < picture->height; y++)
        png_write_row(png, pixels_at(picture, 0, y).data);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
}
