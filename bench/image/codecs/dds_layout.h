/* The headers of a DDS file, which follow its four-byte mark. */
#ifndef BENCH_IMAGE_CODECS_DDS_LAYOUT_H
#define BENCH_IMAGE_CODECS_DDS_LAYOUT_H

#include <glib.h>
#include <stdint.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

#define DDS_MARK "DDS "

enum {
    HAS_CAPS_SIZE_AND_FORMAT = 0x1007,
    HAS_PITCH = 0x8,
    HAS_LEVEL_COUNT = 0x20000,
    HAS_DEPTH = 0x800000
};
enum {
    FORMAT_HAS_ALPHA = 0x1,
    FORMAT_IS_ALPHA = 0x2,
    FORMAT_HAS_CODE = 0x4,
    FORMAT_HAS_PALETTE = 0x28,
    FORMAT_IS_RGB = 0x40,
    FORMAT_IS_YUV = 0x200,
    FORMAT_IS_PREMULTIPLIED = 0x8000,
    FORMAT_IS_GREY = 0x20000,
    FORMAT_IS_SIGNED = 0x80000
};
enum { CAPS_TEXTURE = 0x1000, CAPS_COMPLEX = 0x8, CAPS_LEVELS = 0x400000 };
enum { CAPS2_CUBE = 0x200, CAPS2_FACES = 0xfc00, CAPS2_VOLUME = 0x200000 };
enum { DIMENSION_2D = 3, DIMENSION_3D = 4, DX10_CUBE = 0x4 };
enum { MODE_STRAIGHT = 1, MODE_PREMULTIPLIED, MODE_OPAQUE, MODE_CUSTOM, ALPHA_MODE_BITS = 0x7 };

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

/* The flags of every header that graze writes. Other tools' differ, or come with a depth. */
enum { OWN_FLAGS = HAS_CAPS_SIZE_AND_FORMAT | HAS_PITCH | HAS_LEVEL_COUNT };
/* Linear RGBA8, the one format that graze writes with no DX10 header. */
static const pixel_format OWN_LEGACY_FORMAT = {sizeof(pixel_format),
                                               FORMAT_IS_RGB | FORMAT_HAS_ALPHA,
                                               {0},
                                               32,
                                               {0xff, 0xff00, 0xff0000, 0xff000000}};

#endif
