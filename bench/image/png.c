/* libpng's classic API: the simplified one would convert by the gamma chunks. */
#include "decoders.h"

#include <png.h>

enum { BEST_DEFLATE_RATIO = 1032 };

typedef struct png_source {
    const uint8_t *next;
    size_t left;
    texture_file *file;
    GError **error;
} png_source;

static void on_read_error(png_structp png, const char *message) {
    bad_file(((png_source *)png_get_error_ptr(png))->error, "PNG", message);
    png_longjmp(png, 1);
}

/* Warnings are about chunks that are not used. */
static void on_warning(G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED const char *message) {}

static void read_bytes(png_structp png, png_bytep out, size_t count) {
    png_source *source = png_get_io_ptr(png);
    if (count > source->left)
        png_error(png, TRUNCATED);
    memcpy(out, source->next, count);
    source->next += count;
    source->left -= count;
}

static bool read_image(png_structp png, png_infop info, png_source *source) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, source, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "eXIf", 1);
    png_read_info(png, info);
    image_claim claim = {.kind = "PNG",
                         .width = png_get_image_width(png, info),
                         .height = png_get_image_height(png, info),
                         .format = png_get_bit_depth(png, info) == 16 ? GRAZE_FORMAT_RGBA16
                                                                      : GRAZE_FORMAT_RGBA8};
    claim.least_bytes = (double)png_get_rowbytes(png, info) * claim.height / BEST_DEFLATE_RATIO;
    if (!start_image(source->file, &claim, source->left, source->error))
        return false;
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (uint32_t y = 0; y < claim.height; y++)
            png_read_row(png, pixels_at(source->file->levels[0], 0, y).data, NULL);
    png_read_end(png, NULL);
    png_uint_32 exif_size;
    png_bytep exif;
    if (png_get_eXIf_1(png, info, &exif_size, &exif))
        note_exif_orientation(source->file, exif, exif_size);
    return true;
}

bool png_decode(const uint8_t *bytes, size_t size, texture_file *file, GError **error) {
    png_source source = {bytes, size, file, error};
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &source, on_read_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool is_read = read_image(png, info, &source);
    png_destroy_read_struct(&png, &info, NULL);
    return is_read;
}
