#include "texture_file.h"

#include <jerror.h>
#include <jpeglib.h>
#include <setjmp.h>

typedef struct jpeg_source {
    struct jpeg_decompress_struct decoder;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    image *picture;
    GError **error;
} jpeg_source;

static void on_error(j_common_ptr decoder) {
    jpeg_source *source = (jpeg_source *)decoder;
    char message[JMSG_LENGTH_MAX];
    decoder->err->format_message(decoder, message);
    g_set_error(source->error, IMAGE_ERROR, "bad JPEG: %s",
                decoder->err->msg_code == JWRN_JPEG_EOF ? "the file is truncated" : message);
    longjmp(source->escape, 1);
}

/* libjpeg only warns where it makes pixels up. Cameras cause the other warnings, which lose
 * nothing. */
static void on_message(j_common_ptr decoder, G_GNUC_UNUSED int level) {
    int code = decoder->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_MUST_RESYNC)
        on_error(decoder);
}

static bool read_image(jpeg_source *source, const uint8_t *bytes, size_t size) {
    struct jpeg_decompress_struct *decoder = &source->decoder;
    if (setjmp(source->escape))
        return false;
    jpeg_create_decompress(decoder);
    jpeg_mem_src(decoder, bytes, size);
    jpeg_read_header(decoder, TRUE);
    if (decoder->num_components == 4) {
        g_set_error(source->error, IMAGE_ERROR,
                    "a CMYK JPEG; only colour and grey JPEG, and PNG, are supported");
        return false;
    }
    source->picture = image_new_within_limit(decoder->image_width, decoder->image_height,
                                             GRAZE_FORMAT_RGBA8, source->error);
    if (!source->picture)
        return false;
    decoder->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(decoder);
    while (decoder->output_scanline < decoder->output_height) {
        JSAMPROW row = pixels_at(source->picture, 0, decoder->output_scanline).data;
        jpeg_read_scanlines(decoder, &row, 1);
    }
    jpeg_finish_decompress(decoder);
    return true;
}

image *jpeg_decode(const uint8_t *bytes, size_t size, GError **error) {
    jpeg_source source = {.error = error};
    source.decoder.err = jpeg_std_error(&source.errors);
    source.errors.error_exit = on_error;
    source.errors.emit_message = on_message;
    if (!read_image(&source, bytes, size))
        g_clear_pointer(&source.picture, image_free);
    jpeg_destroy_decompress(&source.decoder);
    return source.picture;
}
