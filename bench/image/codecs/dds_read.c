/* Reads DDS, with the legacy header or DX10's. */
#include "dds_layout.h"
#include "stored_chain.h"

/* The DXGI format that each legacy code stands for. The numbers among them are Direct3D 9's. */
static const struct {
    char code[5];
    uint8_t dxgi_format;
} CODES[] = {{"DXT1", 71}, {"DXT2", 74}, {"DXT3", 74}, {"DXT4", 77}, {"DXT5", 77}, {"ATI1", 80},
             {"BC4U", 80}, {"BC4S", 81}, {"ATI2", 83}, {"BC5U", 83}, {"BC5S", 84}, {{36}, 11},
             {{111}, 54},  {{112}, 34},  {{113}, 10},  {{114}, 41},  {{115}, 16},  {{116}, 2}};

static bool has_code(const pixel_format *format, const char *code) {
    return format->flags & FORMAT_HAS_CODE && memcmp(format->code, code, sizeof format->code) == 0;
}

static bool encoding_from_code(const pixel_format *format, texel_encoding *encoding,
                               texture_file *file, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(CODES); i++)
        if (has_code(format, CODES[i].code)) {
            bool is_found =
                find_encoding(REGISTRY_DXGI, CODES[i].dxgi_format, encoding, file, error);
            file->color_source = COLOR_UNSTATED;
            if (has_code(format, "DXT2") || has_code(format, "DXT4"))
                file->labels.alpha = PREMULTIPLIED_CODES;
            return is_found;
        }
    g_autofree char *code = g_strndup(format->code, sizeof format->code);
    g_autofree char *printable = g_strescape(code, NULL);
    return strlen(code) > 1
               ? REFUSE(error, "the DDS format '%s' is not supported", printable)
               : REFUSE(error, "Direct3D format %u is not supported", (uint8_t)format->code[0]);
}

static bool read_legacy_format(const pixel_format *format, texel_encoding *encoding,
                               texture_file *file, GError **error) {
    if (format->flags & FORMAT_IS_PREMULTIPLIED)
        file->labels.alpha = PREMULTIPLIED_CODES;
    if (format->flags & FORMAT_HAS_CODE)
        return encoding_from_code(format, encoding, file, error);
    if (format->flags & (FORMAT_HAS_PALETTE | FORMAT_IS_YUV))
        return REFUSE(error, "a DDS %s is not supported",
                      format->flags & FORMAT_IS_YUV ? "in YUV" : "with a palette");
    /* Writers leave anything in the masks that their flags do not name. */
    uint32_t masks[4] = {0};
    if (format->flags & (FORMAT_HAS_ALPHA | FORMAT_IS_ALPHA | FORMAT_IS_SIGNED))
        masks[3] = format->masks[3];
    for (int c = 0; c < 3; c++)
        if (format->flags & FORMAT_IS_GREY)
            masks[c] = format->masks[0];
        else if (format->flags & (FORMAT_IS_RGB | FORMAT_IS_SIGNED))
            masks[c] = format->masks[c];
    /* For 8-bit grey, some count only the grey's bits, and Pillow gives RGBA's masks or size. */
    uint32_t bits = format->bits;
    if (format->flags & FORMAT_IS_GREY && __builtin_popcount(masks[0]) == 8 &&
        (bits != 16 || masks[3] > UINT16_MAX)) {
        bits = masks[3] ? 16 : 8;
        masks[0] = masks[1] = masks[2] = 0xff;
        masks[3] = masks[3] ? 0xff00 : 0;
    }
    file->is_grey_and_alpha = format->flags & FORMAT_IS_GREY && masks[3];
    /* Direct3D 9's tools swap the masks of red and blue in 10-10-10-2, and readers follow them. */
    if (format->flags & FORMAT_IS_RGB && masks[1] == 0xffc00) {
        masks[0] = format->masks[2];
        masks[2] = format->masks[0];
    }
    if (!encoding_from_masks(bits, masks, encoding, error))
        return false;
    encoding->is_signed = format->flags & FORMAT_IS_SIGNED;
    return true;
}

static alpha_kind alpha_of_mode(uint32_t mode) {
    return mode == MODE_PREMULTIPLIED ? PREMULTIPLIED_ALPHA
           : mode == MODE_CUSTOM      ? DATA_ALPHA
           : mode == MODE_OPAQUE      ? UNUSED_ALPHA
                                      : STRAIGHT_ALPHA;
}

/* No format is both signed and sRGB. */
static bool can_only_be_linear(const dds_header *header, const texel_encoding *encoding) {
    bool is_own = header->flags == OWN_FLAGS && header->depth == 0 &&
                  memcmp(&header->format, &OWN_LEGACY_FORMAT, sizeof header->format) == 0;
    return is_own || encoding->is_signed;
}

static uint64_t chain_bytes(const stored_chain *chain) {
    uint64_t bytes = 0;
    for (uint32_t level = 0; level < chain->level_count; level++)
        bytes += stored_level_bytes(chain, level);
    return bytes * chain->layer_count;
}

/* Writers disagree on flags and pitches, so the bytes that are there settle what they meant. */
static bool fit_chain(const dds_header *header, size_t size, stored_chain *chain, GError **error) {
    if (!check_stored_chain(chain, error))
        return false;
    stored_chain counted = *chain;
    counted.level_count = MAX(header->level_count, 1);
    bool is_flagged = header->flags & HAS_LEVEL_COUNT || header->caps[0] & CAPS_LEVELS;
    if (is_flagged || (check_stored_chain(&counted, NULL) && chain_bytes(&counted) <= size))
        *chain = counted;
    if (!check_stored_chain(chain, error))
        return false;
    stored_chain padded = *chain;
    padded.row_alignment = 4;
    if (chain_bytes(&padded) == size)
        *chain = padded;
    if (chain_bytes(chain) > size)
        return REFUSE(error, "the file is truncated: its levels need %ju bytes, and it has %zu",
                      (uintmax_t)chain_bytes(chain), size);
    return true;
}

static bool read_layers(const dds_header *header, const dx10_header *extension, stored_chain *chain,
                        GError **error) {
    int faces = __builtin_popcount(header->caps[1] & CAPS2_FACES);
    /* Under DX10's flag all faces are there, whatever the older bits say. */
    bool is_whole_cube = extension->flags & DX10_CUBE || faces == GRAZE_CUBE_FACES;
    if (header->caps[1] & CAPS2_CUBE && !is_whole_cube)
        return REFUSE(error, "a partial cube map is not supported: it has %d of the six faces",
                      faces);
    bool is_volume = header->caps[1] & CAPS2_VOLUME || extension->dimension == DIMENSION_3D ||
                     (header->flags & HAS_DEPTH && header->depth > 1);
    return set_layers(chain, is_whole_cube, is_volume, extension->array_size, error);
}

bool dds_decode(const uint8_t *bytes, size_t size, texture_file *file, GError **error) {
    dds_header header;
    dx10_header extension = {0};
    size_t at = strlen(DDS_MARK) + sizeof header;
    if (size < at)
        return REFUSE(error, "the file is truncated within its DDS header");
    memcpy(&header, bytes + strlen(DDS_MARK), sizeof header);
    if (header.bytes != sizeof header)
        return REFUSE(error, "bad DDS: its header gives its own size as %u bytes", header.bytes);
    bool is_extended = has_code(&header.format, "DX10");
    if (is_extended) {
        if (size - at < sizeof extension)
            return REFUSE(error, "the file is truncated within its DX10 header");
        memcpy(&extension, bytes + at, sizeof extension);
        at += sizeof extension;
        file->labels.alpha = alpha_of_mode(extension.alpha_mode & ALPHA_MODE_BITS);
    }
    stored_chain chain = {.width = header.width, .height = header.height, .level_count = 1};
    if (!read_layers(&header, &extension, &chain, error) ||
        !(is_extended
              ? find_encoding(REGISTRY_DXGI, extension.dxgi_format, &chain.encoding, file, error)
              : read_legacy_format(&header.format, &chain.encoding, file, error)) ||
        !fit_chain(&header, size - at, &chain, error) || !begin_levels(&chain, 0, file, error))
        return false;
    if (can_only_be_linear(&header, &chain.encoding))
        file->color_source = COLOR_NAMED;
    for (uint32_t layer = 0; layer < chain.layer_count; layer++)
        for (uint32_t level = 0; level < chain.level_count; level++) {
            decode_layer(&chain, level, layer, bytes + at, file);
            at += stored_level_bytes(&chain, level);
        }
    if (at < size)
        add_note(file->notes, "the %zu bytes after its last level are ignored", size - at);
    return true;
}
