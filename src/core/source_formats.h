/* The one table of formats that texels may be given in, and are not stored in. */
#ifndef GRAZE_CORE_SOURCE_FORMATS_H
#define GRAZE_CORE_SOURCE_FORMATS_H

#include "formats.h"

typedef struct source_format {
    uint8_t bytes;
    /* For integers: where R, G, B and A lie, counted from the first byte or the lowest bit. A
     * channel of no bits is 1. */
    uint8_t shifts[CHANNELS], bits[CHANNELS];
} source_format;

static const source_format SOURCE_FORMATS[] = {
    [GRAZE_SOURCE_RGB8] = {3, {0, 8, 16}, {8, 8, 8}},
    [GRAZE_SOURCE_BGR8] = {3, {16, 8, 0}, {8, 8, 8}},
    [GRAZE_SOURCE_GREY8] = {1, {0, 0, 0}, {8, 8, 8}},
    [GRAZE_SOURCE_GREY_ALPHA8] = {2, {0, 0, 0, 8}, {8, 8, 8, 8}},
    [GRAZE_SOURCE_RGB565] = {2, {11, 5, 0}, {5, 6, 5}},
    [GRAZE_SOURCE_RGBA4444] = {2, {12, 8, 4, 0}, {4, 4, 4, 4}},
    [GRAZE_SOURCE_RGBA5551] = {2, {11, 6, 1, 0}, {5, 5, 5, 1}},
    [GRAZE_SOURCE_ARGB4444] = {2, {8, 4, 0, 12}, {4, 4, 4, 4}},
    [GRAZE_SOURCE_ARGB1555] = {2, {10, 5, 0, 15}, {5, 5, 5, 1}},
    [GRAZE_SOURCE_RGB32F] = {3 * sizeof(float), {0}, {0}},
};

/* From what a caller gives to what is stored. */
typedef struct conversion {
    graze_source_format from;
    texel_kind to;
    bool to_bgra;
} conversion;

static inline conversion conversion_of(const graze_texture_desc *desc) {
    return (conversion){desc->source_format, kind_of(desc), is_bgra(desc)};
}

static inline ptrdiff_t given_bytes(conversion how) {
    return how.from ? SOURCE_FORMATS[how.from].bytes : texel_bytes(how.to);
}

/* `how.from` is not GRAZE_SOURCE_STORED. Floats that are not finite become 0. */
typedef void convert_row(conversion how, const uint8_t *source, int count, uint8_t *target);

#endif
