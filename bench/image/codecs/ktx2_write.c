/* Writes KTX 2.0, uncompressed. */
#include "ktx2_layout.h"
#include "writers.h"

static const uint32_t FLOAT_ONE = 0x3f800000, FLOAT_MINUS_ONE = 0xbf800000;

/* Only the samples of a format's own channels are written. */
typedef struct full_descriptor {
    format_descriptor head;
    format_sample samples[4];
} full_descriptor;

static full_descriptor describe_format(graze_format format, bool is_srgb,
                                       const texel_labels *labels) {
    size_t bits = 8 * FORMATS[format].channel_bytes;
    uint32_t bytes = sizeof(format_descriptor) + channel_count(format) * sizeof(format_sample);
    full_descriptor described = {
        .head = {.total_bytes = bytes,
                 .version = DESCRIPTOR_VERSION,
                 .block_bytes = (uint16_t)(bytes - sizeof bytes),
                 .model = MODEL_RGBSDA,
                 .primaries = ktx_number_of(&labels->gamut),
                 .transfer = labels->ktx_transfer ? labels->ktx_transfer
                             : is_srgb            ? TRANSFER_SRGB
                                                  : TRANSFER_LINEAR,
                 .flags = is_premultiplied(labels->alpha) ? FLAG_PREMULTIPLIED : 0,
                 .plane_bytes = {(uint8_t)pixel_bytes(format)}}};
    for (int c = 0; c < 4; c++) {
        size_t place = channel_index(format, 0, c);
        int channel = c < 3 ? c : CHANNEL_ALPHA | (is_srgb ? SAMPLE_IS_LINEAR : 0);
        described.samples[place] = (format_sample){
            .bit_offset = (uint16_t)(place * bits),
            .last_bit = (uint8_t)(bits - 1),
            .channel = (uint8_t)(channel | (is_float(format) ? SAMPLE_IS_SIGNED_FLOAT : 0)),
            .lower = is_float(format) ? FLOAT_MINUS_ONE : 0,
            .upper = is_float(format) ? FLOAT_ONE : largest_code(format)};
    }
    return described;
}

static uint64_t round_up(uint64_t bytes, uint64_t step) {
    return (bytes + step - 1) / step * step;
}

static void add_key(GString *metadata, const char *key, const char *value) {
    uint32_t length = (uint32_t)(strlen(key) + 1 + strlen(value) + 1);
    g_string_append_len(metadata, (const char *)&length, sizeof length);
    g_string_append_printf(metadata, "%s%c%s%c", key, 0, value, 0);
    while (metadata->len % 4)
        g_string_append_c(metadata, 0);
}

/* The keys must be in order. */
static GString *metadata_of(const export_labels *labels) {
    GString *metadata = g_string_new(NULL);
    if (labels->texels.orientation)
        add_key(metadata, "KTXorientation", KTX_ORIENTATIONS[labels->texels.orientation]);
    if (*labels->texels.swizzle)
        add_key(metadata, "KTXswizzle", labels->texels.swizzle);
    add_key(metadata, "KTXwriter", "graze " GRAZE_VERSION);
    if (labels->texels.alpha >= DATA_ALPHA)
        add_key(metadata, DATA_ALPHA_KEY, "data");
    if (*labels->stamp)
        add_key(metadata, "grazeSource", labels->stamp);
    return metadata;
}

void ktx2_write(FILE *file, const pyramid *chain, const export_labels *labels) {
    const graze_texture_desc *desc = &chain->desc;
    uint32_t count = chain->layout.level_count;
    bool is_srgb = desc->color == GRAZE_COLOR_SRGB && !labels->texels.ktx_transfer;
    full_descriptor format = describe_format(desc->format, is_srgb, &labels->texels);
    g_autoptr(GString) metadata = metadata_of(labels);
    bool is_array = !desc->is_cube && (is_layered(chain->levels) || labels->texels.is_array);
    ktx2_header header = {.vk_format = FORMATS[desc->format].vk_formats[is_srgb],
                          .type_size = (uint32_t)FORMATS[desc->format].channel_bytes,
                          .width = desc->width,
                          .height = desc->height,
                          .layer_count = is_array ? layers_in(chain->levels) : 0,
                          .face_count = desc->is_cube ? GRAZE_CUBE_FACES : 1,
                          .level_count = count,
                          .descriptor_offset =
                              (uint32_t)(sizeof header + count * sizeof(level_entry)),
                          .descriptor_bytes = format.head.total_bytes,
                          .metadata_bytes = (uint32_t)metadata->len};
    memcpy(header.identifier, KTX2_MARK, sizeof header.identifier);
    header.metadata_offset = header.descriptor_offset + header.descriptor_bytes;
    uint64_t written = header.metadata_offset + metadata->len;

    /* The index starts with the largest level, but the data with the smallest. Each starts at a
     * multiple of 4 and of the texel's size, which is a power of two. */
    level_entry entries[GRAZE_MAX_MIP_LEVELS];
    uint64_t end = written;
    for (uint32_t level = count; level-- > 0;) {
        uint64_t bytes = image_bytes(&chain->levels[level]);
        entries[level] =
            (level_entry){round_up(end, MAX(pixel_bytes(desc->format), 4)), bytes, bytes};
        end = entries[level].offset + bytes;
    }
    fwrite(&header, sizeof header, 1, file);
    fwrite(entries, sizeof *entries, count, file);
    fwrite(&format, format.head.total_bytes, 1, file);
    fwrite(metadata->str, 1, metadata->len, file);
    for (uint32_t level = count; level-- > 0;) {
        for (; written < entries[level].offset; written++)
            fputc(0, file);
        fwrite(chain->levels[level].pixels, 1, entries[level].bytes, file);
        written += entries[level].bytes;
    }
}
