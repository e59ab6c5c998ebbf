/* The DDS and KTX2 parsers, on random files that are then damaged. Each file is a block of its own
 * size, so that a sanitizer sees any read past it. GRAZE_FUZZ_ROUNDS asks for a longer run. */
#include "image/codecs/dds_layout.h"
#include "image/codecs/ktx2_layout.h"
#include "image/codecs/stored_chain.h"

#include "../library/fixtures.h"

#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

enum { ROUNDS = 8000, LAST_FORMAT = 146, LONGEST_SIDE = 20 };

#define APPEND(file, value) g_byte_array_append(file, (const void *)&(value), sizeof(value))

static stored_chain random_chain(rng *random, format_registry registry, uint32_t *number) {
    stored_chain chain = {.width = 1 + below(random, LONGEST_SIDE)};
    chain.is_cube = below(random, 4) == 0;
    chain.layer_count = chain.is_cube ? GRAZE_CUBE_FACES : 1 + below(random, 2) * below(random, 4);
    chain.height = chain.is_cube ? chain.width : 1 + below(random, LONGEST_SIDE);
    chain.level_count = 1 + below(random, full_level_count(&chain));
    do
        *number = 1 + below(random, LAST_FORMAT);
    while (!find_encoding(registry, *number, &chain.encoding, &(texture_file){0}, NULL));
    return chain;
}

static void append_level(rng *random, GByteArray *file, size_t count, uint32_t scheme) {
    g_autofree uint8_t *texels = g_malloc0(count);
    fill_random(random, texels, count / (1 + below(random, 3)));
    uLongf size = MAX(ZSTD_compressBound(count), compressBound(count));
    g_autofree uint8_t *packed = g_malloc(size);
    if (scheme == SCHEME_ZSTANDARD)
        size = ZSTD_compress(packed, size, texels, count, 1);
    if (scheme == SCHEME_ZLIB)
        assert_int_equal(compress2(packed, &size, texels, count, 1), Z_OK);
    g_byte_array_append(file, scheme ? packed : texels, (guint)(scheme ? size : count));
}

static stored_chain make_dds(rng *random, GByteArray *file) {
    static const pixel_format KINDS[] = {
        {32, FORMAT_HAS_CODE, {'D', 'X', '1', '0'}, 0, {0}},
        {32, FORMAT_HAS_CODE, {'D', 'X', 'T', '4'}, 0, {0}},
        {32, FORMAT_IS_RGB | FORMAT_HAS_ALPHA, {0}, 16, {0x7c00, 0x3e0, 0x1f, 0x8000}},
        {32, FORMAT_IS_GREY, {0}, 8, {0xff}},
        {32, FORMAT_IS_SIGNED, {0}, 32, {0xffff, 0xffff0000}}};
    uint32_t kind = below(random, 2) * below(random, G_N_ELEMENTS(KINDS));
    dx10_header extension = {.dimension = DIMENSION_2D};
    stored_chain chain = random_chain(random, REGISTRY_DXGI, &extension.dxgi_format);
    /* The legacy header has no arrays. */
    if (chain.layer_count > 1 && !chain.is_cube)
        kind = 0;
    extension.flags = chain.is_cube ? DX10_CUBE : 0;
    extension.array_size = chain.is_cube ? 1 : chain.layer_count;
    if (kind)
        chain.encoding = KINDS[kind].bits ? (texel_encoding){.bytes = KINDS[kind].bits / 8}
                                          : (texel_encoding){.packing = PACKING_BC3, .bytes = 16};
    dds_header header = {.bytes = sizeof header,
                         .flags = HAS_LEVEL_COUNT,
                         .height = chain.height,
                         .width = chain.width,
                         .level_count = chain.level_count,
                         .format = KINDS[kind],
                         .caps = {0, chain.is_cube ? CAPS2_CUBE | CAPS2_FACES : 0}};
    g_byte_array_append(file, (const uint8_t *)DDS_MARK, strlen(DDS_MARK));
    APPEND(file, header);
    if (!kind)
        APPEND(file, extension);
    for (uint32_t i = 0; i < chain.layer_count * chain.level_count; i++)
        append_level(random, file, stored_level_bytes(&chain, i % chain.level_count), SCHEME_NONE);
    return chain;
}

static stored_chain make_ktx2(rng *random, GByteArray *file) {
    static const uint32_t SCHEMES[] = {SCHEME_NONE, SCHEME_ZSTANDARD, SCHEME_ZLIB};
    static const char METADATA[] = "\x12\0\0\0KTXorientation\0ru\0\0\0\x10\0\0\0KTXswizzle\0rrr1";
    format_descriptor descriptor = {.total_bytes = sizeof descriptor, .transfer = TRANSFER_SRGB};
    ktx2_header header = {.supercompression = SCHEMES[below(random, G_N_ELEMENTS(SCHEMES))],
                          .descriptor_bytes = sizeof descriptor,
                          .metadata_bytes = sizeof METADATA};
    stored_chain chain = random_chain(random, REGISTRY_VULKAN, &header.vk_format);
    memcpy(header.identifier, KTX2_MARK, sizeof header.identifier);
    header.width = chain.width;
    header.height = chain.height;
    header.face_count = chain.is_cube ? GRAZE_CUBE_FACES : 1;
    header.layer_count = chain.is_cube || chain.layer_count == 1 ? 0 : chain.layer_count;
    header.level_count = chain.level_count;
    header.descriptor_offset = (uint32_t)(sizeof header + chain.level_count * sizeof(level_entry));
    header.metadata_offset = header.descriptor_offset + header.descriptor_bytes;
    APPEND(file, header);
    g_byte_array_set_size(file, header.descriptor_offset);
    APPEND(file, descriptor);
    APPEND(file, METADATA);
    for (uint32_t level = 0; level < chain.level_count; level++) {
        level_entry entry = {file->len, 0, chain.layer_count * stored_level_bytes(&chain, level)};
        append_level(random, file, entry.uncompressed_bytes, header.supercompression);
        entry.bytes = file->len - entry.offset;
        memcpy(file->data + sizeof header + level * sizeof entry, &entry, sizeof entry);
    }
    return chain;
}

/* Mostly in the headers, and with the values that break arithmetic. */
static void damage(rng *random, GByteArray *file) {
    static const uint32_t EDGES[] = {0,       1,          2,          3,         6,     16,
                                     17,      32,         64,         2049,      32768, 32769,
                                     0x10000, 0x80000000, 0xfffffffc, UINT32_MAX};
    uint32_t at = below(random, below(random, 4) ? MIN(file->len, 200) : file->len);
    uint32_t way = below(random, 8), word = EDGES[below(random, G_N_ELEMENTS(EDGES))];
    if (way == 0)
        g_byte_array_set_size(file, at + 1);
    else if (way < 4)
        file->data[at] ^= (uint8_t)(1 << below(random, 8));
    else
        memcpy(file->data + at / 4 * 4, &word, MIN(sizeof word, file->len - at / 4 * 4));
}

/* Either way, what comes back must hang together. `made` is NULL for a damaged file. */
static bool is_read(file_decoder *decode, const GByteArray *bytes, const stored_chain *made) {
    g_autofree uint8_t *exact = g_memdup2(bytes->data, bytes->len);
    g_autoptr(texture_file) file = texture_file_new(NULL);
    g_autoptr(GError) error = NULL;
    bool is_whole = decode(exact, bytes->len, file, &error);
    assert_true(is_whole == !error);
    if (!is_whole)
        return false;
    const image *first = file->levels[0];
    assert_in_range(file->level_count, 1, g_bit_storage(MAX(first->width, first->height)));
    assert_in_range(first->layer_count, 1, GRAZE_MAX_LAYERS);
    assert_true(!first->is_cube ||
                (first->layer_count == GRAZE_CUBE_FACES && first->width == first->height));
    assert_true(!made ||
                (first->layer_count == made->layer_count && first->is_cube == made->is_cube));
    for (uint32_t level = 0; level < file->level_count; level++) {
        assert_int_equal(file->levels[level]->layer_count, first->layer_count);
        assert_int_equal(file->levels[level]->width, MAX(first->width >> level, 1));
        assert_int_equal(file->levels[level]->height, MAX(first->height >> level, 1));
        assert_int_equal(file->levels[level]->format, first->format);
    }
    return true;
}

static void fuzz(stored_chain (*make)(rng *, GByteArray *), file_decoder *decode) {
    const char *asked = getenv("GRAZE_FUZZ_ROUNDS");
    uint32_t rounds = asked ? parse_count("GRAZE_FUZZ_ROUNDS", asked, 100, INT32_MAX) : ROUNDS;
    uint32_t survivors = 0;
    rng random = {14};
    for (uint32_t round = 0; round < rounds; round++) {
        g_autoptr(GByteArray) file = g_byte_array_new();
        stored_chain made = make(&random, file);
        assert_true(is_read(decode, file, &made));
        for (uint32_t blows = 1 + below(&random, 3); blows > 0; blows--)
            damage(&random, file);
        survivors += is_read(decode, file, NULL);
    }
    /* Or the damage has missed what the parser checks, or never gets past it. */
    assert_in_range(survivors, rounds / 10, rounds - rounds / 10);
}

static void damaged_dds_is_read_or_refused(G_GNUC_UNUSED void **state) {
    fuzz(make_dds, dds_decode);
}

static void damaged_ktx2_is_read_or_refused(G_GNUC_UNUSED void **state) {
    fuzz(make_ktx2, ktx2_decode);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_dds_is_read_or_refused),
        cmocka_unit_test(damaged_ktx2_is_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
