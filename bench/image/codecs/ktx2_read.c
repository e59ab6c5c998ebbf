/* Reads KTX 2.0, plain or under Zstandard or zlib. */
#include "ktx2_layout.h"
#include "stored_chain.h"

#include <zlib.h>
#include <zstd.h>

/* The most that a byte of each can stand for. */
enum { ZSTANDARD_BEST_RATIO = 32768, ZLIB_BEST_RATIO = 1032 };

typedef struct ktx2_source {
    const uint8_t *bytes;
    size_t size;
    ktx2_header header;
    format_descriptor descriptor; /* zero if the file has none */
    level_entry levels[GRAZE_MAX_MIP_LEVELS];
} ktx2_source;

static bool check_inside(const ktx2_source *source, uint64_t offset, uint64_t count,
                         const char *what, GError **error) {
    if (offset <= source->size && count <= source->size - offset)
        return true;
    return REFUSE(error, "the file is truncated or damaged: %s lies past its end", what);
}

static bool read_part(const ktx2_source *source, uint64_t offset, size_t count, void *part,
                      const char *what, GError **error) {
    if (!check_inside(source, offset, count, what, error))
        return false;
    memcpy(part, source->bytes + offset, count);
    return true;
}

static bool read_headers(ktx2_source *source, GError **error) {
    const ktx2_header *header = &source->header;
    if (!read_part(source, 0, sizeof *header, &source->header, "the KTX2 header", error))
        return false;
    if (memcmp(header->identifier, KTX2_MARK, sizeof header->identifier) != 0)
        return REFUSE(error, "only version 2.0 of KTX is supported, and this lacks its mark");
    return check_inside(source, header->metadata_offset, header->metadata_bytes, "its metadata",
                        error) &&
           check_inside(source, header->descriptor_offset, header->descriptor_bytes,
                        "its format descriptor", error) &&
           read_part(source, header->descriptor_offset,
                     MIN(header->descriptor_bytes, sizeof source->descriptor), &source->descriptor,
                     "its format descriptor", error);
}

static bool check_is_supported(const ktx2_source *source, GError **error) {
    const ktx2_header *header = &source->header;
    uint8_t model = header->vk_format ? 0 : source->descriptor.model;
    bool is_etc1s = header->supercompression == SCHEME_BASIS_LZ || model == MODEL_ETC1S;
    if (is_etc1s || (model >= MODEL_UASTC && model <= MODEL_UASTC_HDR_6X6))
        return REFUSE(error, "Basis Universal (%s) is not supported; transcode it to BC7 or RGBA8",
                      is_etc1s ? "ETC1S" : "UASTC");
    if (!header->vk_format)
        return REFUSE(error,
                      "a KTX2 with no Vulkan format, as Basis Universal has, is not supported");
    if (header->supercompression > SCHEME_ZLIB)
        return REFUSE(error, "supercompression scheme %u is not supported; Zstandard and zlib are",
                      header->supercompression);
    if (header->face_count > 1 && header->face_count != GRAZE_CUBE_FACES)
        return REFUSE(error, "bad KTX2: its header counts %u faces, and a cube map has six",
                      header->face_count);
    return true;
}

static bool check_level(const ktx2_source *source, uint32_t level, uint64_t wanted,
                        GError **error) {
    const level_entry *entry = &source->levels[level];
    uint32_t scheme = source->header.supercompression;
    g_autofree char *name = g_strdup_printf("level %u", level);
    if (!check_inside(source, entry->offset, entry->bytes, name, error))
        return false;
    if (entry->offset < sizeof source->header)
        return REFUSE(error, "bad KTX2: %s lies in the header", name);
    uint64_t held = scheme == SCHEME_NONE ? entry->bytes : entry->uncompressed_bytes;
    if (held == wanted && scheme == SCHEME_ZSTANDARD) {
        const uint8_t *frame = source->bytes + entry->offset;
        size_t frame_bytes = ZSTD_findFrameCompressedSize(frame, entry->bytes);
        if (ZSTD_isError(frame_bytes))
            return REFUSE(error, "bad Zstandard data in %s: %s", name,
                          ZSTD_getErrorName(frame_bytes));
        /* A streamed frame gives no size, and a level may have several frames. */
        uint64_t framed = ZSTD_getFrameContentSize(frame, entry->bytes);
        if (framed != ZSTD_CONTENTSIZE_UNKNOWN && frame_bytes == entry->bytes)
            held = framed;
    }
    if (held != wanted)
        return REFUSE(error, "bad KTX2: %s has %ju bytes, and its size and format need %ju", name,
                      (uintmax_t)held, (uintmax_t)wanted);
    if (wanted / (scheme == SCHEME_ZLIB ? ZLIB_BEST_RATIO : ZSTANDARD_BEST_RATIO) > entry->bytes)
        return REFUSE(error, "bad KTX2: the %ju bytes of %s cannot unpack to %ju",
                      (uintmax_t)entry->bytes, name, (uintmax_t)wanted);
    return true;
}

static bool unpack_level(const ktx2_source *source, uint32_t level, uint8_t *target,
                         GError **error) {
    const level_entry *entry = &source->levels[level];
    const uint8_t *packed = source->bytes + entry->offset;
    uLongf count = entry->uncompressed_bytes;
    if (source->header.supercompression == SCHEME_ZLIB) {
        int status = uncompress(target, &count, packed, entry->bytes);
        if (status != Z_OK)
            return REFUSE(error, "bad zlib data in level %u: %s", level, zError(status));
    } else {
        count = ZSTD_decompress(target, count, packed, entry->bytes);
        if (ZSTD_isError(count))
            return REFUSE(error, "bad Zstandard data in level %u: %s", level,
                          ZSTD_getErrorName(count));
    }
    if (count != entry->uncompressed_bytes)
        return REFUSE(error, "bad KTX2: level %u unpacks to only %lu of its %ju bytes", level,
                      count, (uintmax_t)entry->uncompressed_bytes);
    return true;
}

/* A format with no sRGB twin, as RGBA16 is, can be sRGB by its descriptor alone. */
static void read_color(const format_descriptor *descriptor, graze_format format,
                       texture_file *file) {
    if (descriptor->flags & FLAG_PREMULTIPLIED)
        file->labels.alpha = PREMULTIPLIED_ALPHA;
    file->labels.gamut = primaries_from_ktx(descriptor->primaries);
    if (file->color == GRAZE_COLOR_SRGB || descriptor->transfer == TRANSFER_LINEAR)
        return;
    if (descriptor->transfer == TRANSFER_SRGB && !is_float(format)) {
        file->color = GRAZE_COLOR_SRGB;
        return;
    }
    file->color_source = COLOR_UNSTATED;
    file->labels.ktx_transfer = descriptor->transfer;
    if (descriptor->transfer != TRANSFER_UNSPECIFIED)
        add_note(file->notes, "its transfer function, number %u, is not applied",
                 descriptor->transfer);
}

static void read_key(const char *key, const char *value, texture_file *file) {
    if (g_str_equal(key, DATA_ALPHA_KEY))
        file->labels.alpha = DATA_ALPHA;
    if (g_str_equal(key, "KTXorientation") && !g_str_has_prefix("rdi", value)) {
        bool is_flipped = value[1] == 'u';
        file->labels.orientation = value[0] == 'l' ? (is_flipped ? MIRRORED_AND_FLIPPED : MIRRORED)
                                   : is_flipped    ? FLIPPED
                                                   : 0;
        file->has_ktx_orientation = true;
    }
    if (g_str_equal(key, "KTXswizzle") && !g_str_equal(value, "rgba")) {
        if (strspn(value, "rgba01") == 4)
            g_strlcpy(file->labels.swizzle, value, sizeof file->labels.swizzle);
        else
            add_note(file->notes, "its KTXswizzle of '%s' is no swizzle, and is ignored", value);
    }
}

static void read_metadata(const ktx2_source *source, texture_file *file) {
    const char *next = (const char *)source->bytes + source->header.metadata_offset;
    for (size_t left = source->header.metadata_bytes; left >= sizeof(uint32_t);) {
        uint32_t length;
        memcpy(&length, next, sizeof length);
        next += sizeof length;
        left -= sizeof length;
        if (length > left) {
            add_note(file->notes, "its metadata is damaged, and is ignored");
            return;
        }
        g_autofree char *key = g_strndup(next, length);
        size_t value_at = MIN(strlen(key) + 1, length);
        g_autofree char *raw = g_strndup(next + value_at, MIN(length - value_at, 4));
        g_autofree char *value = g_strescape(raw, NULL);
        read_key(key, value, file);
        size_t padded = MIN(((size_t)length + 3) / 4 * 4, left);
        next += padded;
        left -= padded;
    }
}

static bool read_levels(ktx2_source *source, const stored_chain *chain, texture_file *file,
                        GError **error) {
    if (!read_part(source, sizeof source->header, chain->level_count * sizeof *source->levels,
                   source->levels, "its index of levels", error))
        return false;
    for (uint32_t level = 0; level < chain->level_count; level++)
        if (!check_level(source, level, stored_level_bytes(chain, level) * chain->layer_count,
                         error))
            return false;
    bool is_packed = source->header.supercompression != SCHEME_NONE;
    uint64_t scratch_bytes = is_packed ? stored_level_bytes(chain, 0) * chain->layer_count : 0;
    if (!begin_levels(chain, scratch_bytes, file, error))
        return false;
    uint8_t *scratch = allocate(scratch_bytes, "a level");
    uint32_t level = 0;
    for (;
         level < chain->level_count && (!is_packed || unpack_level(source, level, scratch, error));
         level++) {
        const uint8_t *bytes = is_packed ? scratch : source->bytes + source->levels[level].offset;
        for (uint32_t layer = 0; layer < chain->layer_count; layer++)
            decode_layer(chain, level, layer, bytes + layer * stored_level_bytes(chain, level),
                         file);
    }
    release(scratch);
    return level == chain->level_count;
}

bool ktx2_decode(const uint8_t *bytes, size_t size, texture_file *file, GError **error) {
    ktx2_source source = {.bytes = bytes, .size = size};
    if (!read_headers(&source, error) || !check_is_supported(&source, error))
        return false;
    /* A height of 0 is one row, and a count of 0 leaves the other levels to the reader. */
    stored_chain chain = {.width = source.header.width,
                          .height = MAX(source.header.height, 1),
                          .level_count = MAX(source.header.level_count, 1)};
    if (!set_layers(&chain, source.header.face_count > 1, source.header.depth > 1,
                    source.header.layer_count, error) ||
        !find_encoding(REGISTRY_VULKAN, source.header.vk_format, &chain.encoding, file, error) ||
        !check_stored_chain(&chain, error))
        return false;
    file->labels.is_array = source.header.layer_count && !chain.is_cube;
    if (source.header.layer_count && chain.is_cube)
        add_note(file->notes, "its array of one cube map is read as that cube map");
    read_color(&source.descriptor, chain.encoding.format, file);
    read_metadata(&source, file);
    return read_levels(&source, &chain, file, error);
}
