/* The decoders of each kind of file, and what they share. */
#ifndef BENCH_IMAGE_CODECS_DECODERS_H
#define BENCH_IMAGE_CODECS_DECODERS_H

#include "support/byte_order.h"
#include "texture_file.h"

/* Fills an empty file. After a failure, the caller frees whatever levels it has. */
typedef bool file_decoder(const uint8_t *bytes, size_t size, texture_file *file, GError **error);

file_decoder png_decode, jpeg_decode, tga_decode, bmp_decode, tiff_decode, webp_decode, hdr_decode,
    exr_decode, dds_decode, ktx2_decode;

/* TGA has no mark, so this is whether the header makes sense. */
bool could_be_tga(const uint8_t *bytes, size_t size);

#define TRUNCATED "the file is truncated"

/* Each sets the error, and returns false. */
#define REFUSE(error, ...) (g_set_error(error, IMAGE_ERROR, __VA_ARGS__), false)
bool bad_file(GError **error, const char *kind, const char *cause);
bool unsupported(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* What a header promises. */
typedef struct image_claim {
    const char *kind;
    uint32_t width, height;
    graze_format format;
    double least_bytes; /* that so many texels take, however well they compress */
    bool needs_copy;    /* the library decodes into memory of its own */
} image_claim;

bool check_sides(uint32_t width, uint32_t height, GError **error);
/* Whether the library takes so many layers of that size. The pixels are not read. */
bool check_layers(const image *shape, GError **error);
/* Whether the size is within the limits and the memory, and `bytes_left` could hold it. */
bool check_claim(const image_claim *claim, size_t bytes_left, GError **error);
/* The same, and then allocates level 0. */
bool start_image(texture_file *file, const image_claim *claim, size_t bytes_left, GError **error);

/* Within each layer. */
void mirror_rows(image *picture);
void flip_rows(image *picture);

/* For a fourth channel that the header does not call alpha: tools leave it as padding, or put alpha
 * there all the same. */
void settle_undeclared_alpha(texture_file *file);

/* As TIFF and EXIF number them, where 1 is upright. */
void set_orientation(texture_file *file, unsigned orientation);
void read_exif_orientation(texture_file *file, const uint8_t *exif, size_t size);
/* Tags the file as linear or sRGB, whichever a curve of this exponent is nearer. */
void tag_with_gamma(texture_file *file, double gamma);
void tag_with_profile(texture_file *file, const void *profile, size_t size);

#endif
