/* Moves a vector of texels to and from memory, knowing only their size. One lane is one texel. */
#ifndef GRAZE_TEXEL_STORED_H
#define GRAZE_TEXEL_STORED_H

#include "core/formats.h"
#include "simd/vector.h"

enum { MAX_TEXEL_WORDS = (sizeof(any_texel) + 3) / 4 };

/* words[k] has bytes 4k to 4k + 3 of each texel. Bytes past a texel's end may hold anything. */
typedef struct texels {
    vint words[MAX_TEXEL_WORDS];
} texels;

ALWAYS_INLINE int texel_words(texel_kind kind) {
    return divide_up((int)texel_bytes(kind), 4);
}

/* From `x` on, in a row of `width`. Sizes other than 4 and 8 bytes go lane by lane. */
ALWAYS_INLINE texels read_texels(texel_kind kind, const uint8_t *row, int x, int width) {
    const uint8_t *at = row + x * texel_bytes(kind);
    if (texel_bytes(kind) == 4)
        return (texels){{load_lanes(at, width - x)}};
    if (texel_bytes(kind) == 8) {
        vint front = load_lanes(at, 2 * (width - x));
        vint back = load_lanes(at + VECTOR_BYTES, 2 * (width - x) - LANES);
        return (texels){{evens(front, back), odds(front, back)}};
    }
    texels stored = {{{0}}};
    for (int lane = 0; lane < min_int(LANES, width - x); lane++) {
        int32_t words[MAX_TEXEL_WORDS] = {0};
        memcpy(words, at + lane * texel_bytes(kind), (size_t)texel_bytes(kind));
        for (int k = 0; k < texel_words(kind); k++)
            stored.words[k][lane] = words[k];
    }
    return stored;
}

ALWAYS_INLINE void write_texels(texel_kind kind, uint8_t *row, int x, int width, texels stored) {
    uint8_t *at = row + x * texel_bytes(kind);
    if (texel_bytes(kind) == 4) {
        store_lanes(at, stored.words[0], width - x);
    } else if (texel_bytes(kind) == 8) {
        store_lanes(at, zip_front(stored.words[0], stored.words[1]), 2 * (width - x));
        store_lanes(at + VECTOR_BYTES, zip_back(stored.words[0], stored.words[1]),
                    2 * (width - x) - LANES);
    } else {
        for (int lane = 0; lane < min_int(LANES, width - x); lane++) {
            int32_t words[MAX_TEXEL_WORDS];
            for (int k = 0; k < texel_words(kind); k++)
                words[k] = stored.words[k][lane];
            memcpy(at + lane * texel_bytes(kind), words, (size_t)texel_bytes(kind));
        }
    }
}

/* From a texture, whose storage has slack after its last texel. */
ALWAYS_INLINE texels gather_texels(texel_kind kind, const uint8_t *base, vint indices) {
    size_t size = (size_t)texel_bytes(kind);
    texels stored = {{gather(base, indices, size)}};
    UNROLL
    for (ptrdiff_t k = 1; k < texel_words(kind); k++)
        stored.words[k] = gather(base + 4 * k, indices, size);
    return stored;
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
