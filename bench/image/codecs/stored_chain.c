#include "stored_chain.h"

#include "blocks.h"
#include "support/memory.h"

#include <math.h>

enum { BLOCK_SIDE = 4, BLOCK_TEXELS = 16, CHANNEL_BLOCK_BYTES = 8, SIGN_BIT = 0x80 };

static const char *const COMPRESSIONS[] = {
    [PACKING_BC1] = "BC1", [PACKING_BC1_OPAQUE] = "BC1", [PACKING_BC2] = "BC2",
    [PACKING_BC3] = "BC3", [PACKING_BC4] = "BC4",        [PACKING_BC5] = "BC5",
    [PACKING_BC7] = "BC7"};

bool set_layers(stored_chain *chain, bool is_cube, bool is_volume, uint32_t array_size,
                GError **error) {
    if (is_volume)
        return REFUSE(error, "a volume (3D) texture is not supported; save its slices as an array");
    if (is_cube && array_size > 1)
        return REFUSE(error,
                      "a cube map array is not supported; save each of its %u cube maps apart",
                      array_size);
    chain->is_cube = is_cube;
    chain->layer_count = is_cube ? GRAZE_CUBE_FACES : MAX(array_size, 1);
    return true;
}

static image level_shape(const stored_chain *chain, uint32_t level) {
    return (image){.width = MAX(chain->width >> level, 1),
                   .height = MAX(chain->height >> level, 1),
                   .format = chain->encoding.format,
                   .layer_count = chain->layer_count,
                   .is_cube = chain->is_cube};
}

bool check_stored_chain(const stored_chain *chain, GError **error) {
    if (!chain->width || !chain->height)
        return REFUSE(error, "its size of %ux%u is empty", chain->width, chain->height);
    if (!check_sides(chain->width, chain->height, error))
        return false;
    if (chain->level_count > full_level_count(chain))
        return REFUSE(error, "its header counts %u levels, and %ux%u has only %u",
                      chain->level_count, chain->width, chain->height, full_level_count(chain));
    image shape = level_shape(chain, 0);
    return check_layers(&shape, error);
}

/* How many texels or blocks span this many texels. */
static uint32_t units_along(const stored_chain *chain, uint32_t texels) {
    return COMPRESSIONS[chain->encoding.packing] ? (texels + BLOCK_SIDE - 1) / BLOCK_SIDE : texels;
}

static size_t row_bytes(const stored_chain *chain, uint32_t width) {
    size_t alignment = MAX(chain->row_alignment, 1);
    return (units_along(chain, width) * chain->encoding.bytes + alignment - 1) / alignment *
           alignment;
}

uint64_t stored_level_bytes(const stored_chain *chain, uint32_t level) {
    image shape = level_shape(chain, level);
    return row_bytes(chain, shape.width) * units_along(chain, shape.height);
}

bool begin_levels(const stored_chain *chain, uint64_t scratch_bytes, texture_file *file,
                  GError **error) {
    uint64_t bytes = scratch_bytes;
    for (uint32_t level = 0; level < chain->level_count; level++) {
        image shape = level_shape(chain, level);
        bytes += image_bytes(&shape);
    }
    file->level_count = chain->level_count;
    file->compression = COMPRESSIONS[chain->encoding.packing];
    file->block_bytes = file->compression ? chain->encoding.bytes : 0;
    if (chain->encoding.is_signed)
        add_note(file->notes, "its signed values are shifted to unsigned ones, so that 0 is 128");
    if (!has_memory(bytes, "the texture", error))
        return false;
    for (uint32_t level = 0; level < chain->level_count; level++) {
        image shape = level_shape(chain, level);
        file->levels[level] = image_like(&shape, shape.format);
    }
    return true;
}

/* BC4 and BC5 store each channel as BC3 does its alpha. libsquish's own flags for them would decode
 * the blocks as colours. */
static void decode_channels(const texel_encoding *encoding, const uint8_t *block, uint8_t *texels) {
    int channels = channel_count(encoding->format);
    for (int c = 0; c < channels; c++) {
        uint8_t bc3[2 * CHANNEL_BLOCK_BYTES] = {0}, rgba[BLOCK_TEXELS * 4];
        memcpy(bc3, block + c * CHANNEL_BLOCK_BYTES, CHANNEL_BLOCK_BYTES);
        for (int end = 0; encoding->is_signed && end < 2; end++)
            bc3[end] ^= SIGN_BIT;
        decode_bc1_to_bc3(3, bc3, rgba);
        for (int i = 0; i < BLOCK_TEXELS; i++)
            texels[i * channels + c] = rgba[i * 4 + 3];
    }
}

static void decode_block(const texel_encoding *encoding, const uint8_t *block, uint8_t *texels) {
    packing kind = encoding->packing;
    if (kind == PACKING_BC4 || kind == PACKING_BC5)
        decode_channels(encoding, block, texels);
    else if (kind == PACKING_BC7)
        decode_bc7(block, texels);
    else
        decode_bc1_to_bc3(kind == PACKING_BC3 ? 3 : kind == PACKING_BC2 ? 2 : 1, block, texels);
    for (int i = 0; kind == PACKING_BC1_OPAQUE && i < BLOCK_TEXELS; i++)
        texels[i * 4 + 3] = UINT8_MAX;
}

static void decode_block_row(const texel_encoding *encoding, const uint8_t *block, image *picture,
                             uint32_t top) {
    size_t size = pixel_bytes(picture->format);
    for (uint32_t x = 0; x < picture->width; x += BLOCK_SIDE, block += encoding->bytes) {
        uint8_t texels[BLOCK_TEXELS * 4];
        decode_block(encoding, block, texels);
        for (uint32_t y = 0; y < BLOCK_SIDE && top + y < picture->height; y++)
            memcpy(pixels_at(picture, x, top + y).data, texels + y * BLOCK_SIDE * size,
                   MIN(BLOCK_SIDE, picture->width - x) * size);
    }
}

static void unpack_integers(const texel_encoding *encoding, const uint8_t *texel, image *picture,
                            size_t pixel) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < encoding->bytes; i++)
        bits |= (uint64_t)texel[i] << 8 * i;
    unsigned largest = largest_code(picture->format);
    for (int c = 0; c < channel_count(picture->format); c++) {
        uint64_t mask = encoding->masks[c];
        unsigned code = c == 3 ? largest : 0;
        if (mask) {
            int shift = __builtin_ctzll(mask);
            unsigned top = (unsigned)(mask >> shift);
            code = (unsigned)(bits >> shift & top) ^ (encoding->is_signed ? top / 2 + 1 : 0);
            if (top != largest)
                code = (code * largest + top / 2) / top;
        }
        set_code(picture, pixel, c, code);
    }
}

static void unpack_floats(const texel_encoding *encoding, const uint8_t *texel, image *picture,
                          size_t pixel) {
    enum { HALF_ONE = 0x3c00, SHARED_BIAS = 24 };
    uint16_t halves[4] = {0, 0, 0, HALF_ONE};
    float singles[4] = {0, 0, 0, 1};
    uint32_t word = 0;
    memcpy(&word, texel, MIN(encoding->bytes, sizeof word));
    image unpacked = image_view(1, 1, GRAZE_FORMAT_RGBA32F, (uint8_t *)singles);
    if (encoding->packing == PACKING_SINGLES) {
        memcpy(singles, texel, encoding->bytes);
    } else if (encoding->packing == PACKING_SHARED_EXPONENT) {
        for (int c = 0; c < 3; c++)
            singles[c] = ldexpf((float)(word >> 9 * c & 0x1ff), (int)(word >> 27) - SHARED_BIAS);
    } else {
        unpacked = image_view(1, 1, GRAZE_FORMAT_RGBA16F, (uint8_t *)halves);
        /* The short floats are halves, less the sign and the last bits. */
        uint16_t widened[] = {word << 4 & 0x7ff0, word >> 7 & 0x7ff0, word >> 17 & 0x7fe0};
        if (encoding->packing == PACKING_11_11_10)
            memcpy(halves, widened, sizeof widened);
        else
            memcpy(halves, texel, encoding->bytes);
    }
    for (int c = 0; c < channel_count(picture->format); c++)
        set_unit(picture, pixel, c, get_unit(&unpacked, 0, c));
}

static void decode_row(const texel_encoding *encoding, const uint8_t *row, image *picture,
                       uint32_t y) {
    size_t first = (size_t)y * picture->width;
    if (COMPRESSIONS[encoding->packing])
        decode_block_row(encoding, row, picture, y * BLOCK_SIDE);
    else if (encoding->packing == PACKING_NONE)
        memcpy(pixels_at(picture, 0, y).data, row, (size_t)picture->width * encoding->bytes);
    else if (encoding->packing == PACKING_MASKS)
        for (size_t x = 0; x < picture->width; x++)
            unpack_integers(encoding, row + x * encoding->bytes, picture, first + x);
    else
        for (size_t x = 0; x < picture->width; x++)
            unpack_floats(encoding, row + x * encoding->bytes, picture, first + x);
}

void decode_layer(const stored_chain *chain, uint32_t level, uint32_t layer, const uint8_t *bytes,
                  texture_file *file) {
    image picture = image_layer(file->levels[level], layer);
    uint32_t rows = units_along(chain, picture.height);
    size_t stride = row_bytes(chain, picture.width);
#pragma omp parallel for if (is_worth_sharing(&picture))
    for (uint32_t y = 0; y < rows; y++)
        decode_row(&chain->encoding, bytes + y * stride, &picture, y);
}
