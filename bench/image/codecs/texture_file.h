/* What a texture's file holds. Stored values are left as they are. */
#ifndef BENCH_IMAGE_CODECS_TEXTURE_FILE_H
#define BENCH_IMAGE_CODECS_TEXTURE_FILE_H

#include "image/labels.h"

typedef struct texture_file {
    /* Only a DDS or KTX2 has more than one, or layers. Its chain may stop short of 1x1. */
    image *levels[GRAZE_MAX_MIP_LEVELS];
    uint32_t level_count;
    /* A DDS or KTX2 names its colour space. Other files may have a tag, which many tools give to
     * whatever they save. */
    enum { COLOR_UNSTATED, COLOR_TAGGED, COLOR_NAMED } color_source;
    graze_color color;
    texel_labels labels;
    bool has_ktx_orientation; /* which loaders heed, unlike EXIF's */
    bool has_narrow_range;    /* as video has */
    bool is_grey_and_alpha;   /* which is how some tools store any two channels */
    const char *compression;  /* "BC1" to "BC7", or NULL */
    uint32_t block_bytes;     /* of 4x4 texels, under that compression */
    GPtrArray *notes;         /* what the user should be told, less the file's name */
} texture_file;

/* Of the files in a folder that are taken for textures. */
#define IMAGE_SUFFIXES "png|jpe?g|jpe|jfif|tga|bmp|dib|tiff?|webp|hdr|rgbe|exr|dds|ktx2"
#define IMAGE_KINDS "PNG, JPEG, TGA, BMP, TIFF, WebP, Radiance HDR, OpenEXR, DDS and KTX2"

/* With one level, which it takes. That may be NULL for now. */
texture_file *texture_file_new(image *picture);
/* The kind is told by the first bytes. `name` may be NULL; it settles a kind that has no mark. */
texture_file *texture_file_decode(const uint8_t *bytes, size_t size, const char *name,
                                  GError **error);
texture_file *texture_file_read(const char *path, GError **error);
void texture_file_free(texture_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(texture_file, texture_file_free)

#endif
