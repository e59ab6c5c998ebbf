/* Moves a vector of texels to and from memory, knowing only their size. One lane is one texel. */
#ifndef GRAZE_TEXEL_STORED_H
#define GRAZE_TEXEL_STORED_H

#include "core/formats.h"
#include "simd/narrow.h"

enum { MAX_TEXEL_WORDS = (sizeof(any_texel) + 3) / 4 };

/* words[k] has bytes 4k to 4k + 3 of each texel. Bytes past a texel's end may hold anything. */
typedef struct texels {
    vint words[MAX_TEXEL_WORDS];
} texels;

ALWAYS_INLINE int texel_words(texel_kind kind) {
    return divide_up((int)texel_bytes(kind), 4);
}

/* From four vectors of R, G, B, A, R, G, ... to one of each, and back. */
ALWAYS_INLINE texels to_planes(const vint mixed[4]) {
    vint red_blue[] = {evens(mixed[0], mixed[1]), evens(mixed[2], mixed[3])};
    vint green_alpha[] = {odds(mixed[0], mixed[1]), odds(mixed[2], mixed[3])};
    return (texels){{evens(red_blue[0], red_blue[1]), evens(green_alpha[0], green_alpha[1]),
                     odds(red_blue[0], red_blue[1]), odds(green_alpha[0], green_alpha[1])}};
}

ALWAYS_INLINE void write_interleaved(uint8_t *at, const vint planes[4], int count) {
    vint red_blue[] = {zip_front(planes[0], planes[2]), zip_back(planes[0], planes[2])};
    vint green_alpha[] = {zip_front(planes[1], planes[3]), zip_back(planes[1], planes[3])};
    UNROLL
    for (int k = 0; k < 4; k++)
        if (4 * count > k * LANES)
            store_lanes(at + (ptrdiff_t)k * VECTOR_BYTES,
                        k % 2 ? zip_back(red_blue[k / 2], green_alpha[k / 2])
                              : zip_front(red_blue[k / 2], green_alpha[k / 2]),
                        4 * count - k * LANES);
}

/* From `x` on, in a row of `width`. */
ALWAYS_INLINE texels read_texels(texel_kind kind, const uint8_t *row, int x, int width) {
    const uint8_t *at = row + x * texel_bytes(kind);
    if (texel_bytes(kind) < 4)
        return (texels){{load_narrow(at, (int)texel_bytes(kind), width - x)}};
    vint mixed[MAX_TEXEL_WORDS];
    UNROLL
    for (int k = 0; k < texel_words(kind); k++)
        mixed[k] = load_lanes(at + (ptrdiff_t)k * VECTOR_BYTES,
                              texel_words(kind) * (width - x) - k * LANES);
    if (texel_words(kind) == 1)
        return (texels){{mixed[0]}};
    return texel_words(kind) == 2 ? (texels){{evens(mixed[0], mixed[1]), odds(mixed[0], mixed[1])}}
                                  : to_planes(mixed);
}

ALWAYS_INLINE void write_texels(texel_kind kind, uint8_t *row, int x, int width, texels stored) {
    uint8_t *at = row + x * texel_bytes(kind);
    if (texel_bytes(kind) < 4) {
        store_narrow(at, stored.words[0], (int)texel_bytes(kind), width - x);
    } else if (texel_words(kind) == 1) {
        store_lanes(at, stored.words[0], width - x);
    } else if (texel_words(kind) == 2) {
        store_lanes(at, zip_front(stored.words[0], stored.words[1]), 2 * (width - x));
        store_lanes(at + VECTOR_BYTES, zip_back(stored.words[0], stored.words[1]),
                    2 * (width - x) - LANES);
    } else {
        write_interleaved(at, stored.words, width - x);
    }
}

/* The 16 bytes from each index on. A texture's storage has slack after its last texel. */
ALWAYS_INLINE texels gather_groups(const uint8_t *base, const uint32_t *indices, size_t size) {
    texels stored;
    UNROLL
    for (int k = 0; k < 4; k++)
        stored.words[k] = load_groups(base, indices + k, size);
    transpose_groups(stored.words);
    return stored;
}

ALWAYS_INLINE texels gather_listed(texel_kind kind, const uint8_t *base, const uint32_t *lanes) {
    size_t size = (size_t)texel_bytes(kind);
    HIDE_TARGET(lanes);
    if (size > 4 || LANES == 16)
        return gather_groups(base, lanes, size);
    vint words = {0};
    _Pragma("GCC unroll 16") for (int lane = 0; lane < LANES; lane++) {
        int32_t word;
        memcpy(&word, base + lanes[lane] * size, sizeof word);
        words[lane] = word;
    }
    return (texels){{words}};
}

/* See unsorted_evens. */
ALWAYS_INLINE texels sorted_texels(texel_kind kind, texels stored) {
    UNROLL
    for (int k = 0; k < texel_words(kind); k++)
        stored.words[k] = sorted(stored.words[k]);
    return stored;
}

/* For channels of 8 or 16 bits. */
ALWAYS_INLINE vint code_of(texel_kind kind, texels stored, int channel) {
    int bit = 8 * TEXEL_KINDS[kind].channel_bytes * channel;
    return shift_down(stored.words[bit / 32], bit % 32) & largest_code(kind);
}

ALWAYS_INLINE texels pack_codes(texel_kind kind, const vint codes[CHANNELS]) {
    texels stored = {{{0}}};
    UNROLL
    for (int c = 0; c < TEXEL_KINDS[kind].channels; c++) {
        int bit = 8 * TEXEL_KINDS[kind].channel_bytes * c;
        stored.words[bit / 32] |= shift_up(codes[c], bit % 32);
    }
    return stored;
}

#endif
