/* DDS. Linear RGBA8 takes the legacy header, which more tools read; the others need DX10's. */
#include "pyramid.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum { HAS_CAPS_SIZE_AND_FORMAT = 0x1007, HAS_PITCH = 0x8, HAS_LEVEL_COUNT = 0x20000 };
enum { FORMAT_HAS_ALPHA = 0x1, FORMAT_HAS_CODE = 0x4, FORMAT_IS_RGB = 0x40 };
enum { CAPS_TEXTURE = 0x1000, CAPS_MIP_CHAIN = 0x400008 };
enum { DIMENSION_2D = 3, ALPHA_STRAIGHT = 1 };

typedef struct pixel_format {
    uint32_t bytes, flags;
    char code[4];
    uint32_t bits, masks[4];
} pixel_format;

typedef struct dds_header {
    uint32_t bytes, flags, height, width, pitch, depth, level_count, reserved[11];
    pixel_format format;
    uint32_t caps[4], unused;
} dds_header;

typedef struct dx10_header {
    uint32_t dxgi_format, dimension, flags, array_size, alpha_mode;
} dx10_header;

void dds_write(FILE *file, const pyramid *chain) {
    static const pixel_format legacy = {sizeof legacy,
                                        FORMAT_IS_RGB | FORMAT_HAS_ALPHA,
                                        {0},
                                        32,
                                        {0xff, 0xff00, 0xff0000, 0xff000000}};
    static const pixel_format extended = {
        sizeof extended, FORMAT_HAS_CODE, {'D', 'X', '1', '0'}, 0, {0}};
    const graze_texture_desc *desc = &chain->desc;
    uint32_t dxgi_format = FORMATS[desc->format].dxgi_formats[desc->color];
    bool is_legacy = desc->format == GRAZE_FORMAT_RGBA8 && desc->color == GRAZE_COLOR_LINEAR;
    if (!dxgi_format)
        fail("DDS has no format for %s in %s: write .ktx2, or add --format=rgba8",
             FORMAT_NAMES[desc->format], COLOR_NAMES[desc->color]);
    uint32_t count = chain->layout.level_count;
    dds_header header = {.bytes = sizeof header,
                         .flags = HAS_CAPS_SIZE_AND_FORMAT | HAS_PITCH | HAS_LEVEL_COUNT,
                         .height = desc->height,
                         .width = desc->width,
                         .pitch = desc->width * chain->layout.texel_bytes,
                         .level_count = count,
                         .format = is_legacy ? legacy : extended,
                         .caps = {CAPS_TEXTURE | (count > 1 ? CAPS_MIP_CHAIN : 0)}};
    dx10_header extension = {dxgi_format, DIMENSION_2D, 0, 1, ALPHA_STRAIGHT};
    fputs("DDS ", file);
    fwrite(&header, sizeof header, 1, file);
    if (!is_legacy)
        fwrite(&extension, sizeof extension, 1, file);
    for (uint32_t level = 0; level < count; level++)
        fwrite(chain->levels[level].pixels, 1, image_bytes(&chain->levels[level]), file);
}
