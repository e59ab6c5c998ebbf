/* The levels of a DDS or KTX2 file, from their bytes to images. */
#ifndef BENCH_IMAGE_CODECS_STORED_CHAIN_H
#define BENCH_IMAGE_CODECS_STORED_CHAIN_H

#include "encodings.h"

/* What a file's header says of its levels. */
typedef struct stored_chain {
    texel_encoding encoding;
    uint32_t width, height, level_count;
    uint32_t layer_count; /* 1 or more, and a cube map's 6 */
    bool is_cube;
    uint32_t row_alignment; /* in bytes; 0 is none */
} stored_chain;

static inline uint32_t full_level_count(const stored_chain *chain) {
    return g_bit_storage(MAX(chain->width, chain->height));
}

/* `array_size` counts whole cube maps or layers, and 0 is 1. */
bool set_layers(stored_chain *chain, bool is_cube, bool is_volume, uint32_t array_size,
                GError **error);
/* Checks the sides and the counts of levels and layers, which the functions below trust. */
bool check_stored_chain(const stored_chain *chain, GError **error);
/* Of one layer. */
uint64_t stored_level_bytes(const stored_chain *chain, uint32_t level);
/* Gives the file blank levels, unless memory is short of them and `scratch_bytes` more. */
bool begin_levels(const stored_chain *chain, uint64_t scratch_bytes, texture_file *file,
                  GError **error);
void decode_layer(const stored_chain *chain, uint32_t level, uint32_t layer, const uint8_t *bytes,
                  texture_file *file);

#endif
