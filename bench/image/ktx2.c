/* KTX 2.0, uncompressed. */
#include "pyramid.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum {
    MODEL_RGBSDA = 1,
    PRIMARIES_BT709 = 1,
    TRANSFER_LINEAR = 1,
    TRANSFER_SRGB = 2,
    DESCRIPTOR_VERSION = 2
};
enum { CHANNEL_ALPHA = 15, SAMPLE_IS_LINEAR = 0x10 };

typedef struct ktx2_header {
    char identifier[12];
    uint32_t vk_format, type_size, width, height, depth, draw_count, face_count, level_count,
        supercompression;
    uint32_t descriptor_offset, descriptor_bytes, metadata_offset, metadata_bytes;
    uint64_t global_data_offset, global_data_bytes;
} ktx2_header;

typedef struct level_entry {
    uint64_t offset, bytes, uncompressed_bytes;
} level_entry;

typedef struct format_descriptor {
    uint32_t total_bytes, vendor_and_type;
    uint16_t version, block_bytes;
    uint8_t model, primaries, transfer, flags, block_size[4], plane_bytes[8];
    struct {
        uint16_t bit_offset;
        uint8_t last_bit, channel, position[4];
        uint32_t lower, upper;
    } samples[4];
} format_descriptor;

static const char WRITER[] = "KTXwriter\0graze " GRAZE_VERSION;

static format_descriptor describe_format(const graze_texture_desc *desc) {
    bool srgb = desc->color == GRAZE_COLOR_SRGB;
    size_t bits = 2 * pixel_bytes(desc->format);
    format_descriptor format = {.total_bytes = sizeof format,
                                .version = DESCRIPTOR_VERSION,
                                .block_bytes = sizeof format - sizeof format.total_bytes,
                                .model = MODEL_RGBSDA,
                                .primaries = PRIMARIES_BT709,
                                .transfer = srgb ? TRANSFER_SRGB : TRANSFER_LINEAR,
                                .plane_bytes = {(uint8_t)pixel_bytes(desc->format)}};
    for (size_t c = 0; c < 4; c++) {
        format.samples[c].bit_offset = (uint16_t)(c * bits);
        format.samples[c].last_bit = (uint8_t)(bits - 1);
        format.samples[c].channel =
            (uint8_t)(c < 3 ? c : CHANNEL_ALPHA | (srgb ? SAMPLE_IS_LINEAR : 0));
        format.samples[c].upper = largest_code(desc->format);
    }
    return format;
}

void ktx2_write(FILE *file, const pyramid *chain) {
    const graze_texture_desc *desc = &chain->desc;
    uint32_t count = chain->layout.level_count;
    uint32_t texel = chain->layout.texel_bytes;
    format_descriptor format = describe_format(desc);
    uint32_t writer_bytes = sizeof WRITER;
    ktx2_header header = {.vk_format = FORMATS[desc->format].vk_formats[desc->color],
                          .type_size = texel / 4,
                          .width = desc->width,
                          .height = desc->height,
                          .face_count = 1,
                          .level_count = count,
                          .descriptor_offset =
                              (uint32_t)(sizeof header + count * sizeof(level_entry)),
                          .descriptor_bytes = sizeof format,
                          .metadata_bytes = (sizeof writer_bytes + sizeof WRITER + 3) / 4 * 4};
    memcpy(header.identifier, "\xabKTX 20\xbb\r\n\x1a\n", sizeof header.identifier);
    header.metadata_offset = header.descriptor_offset + header.descriptor_bytes;
    uint32_t first_texel =
        (header.metadata_offset + header.metadata_bytes + texel - 1) / texel * texel;

    fwrite(&header, sizeof header, 1, file);
    /* The index starts with the largest level, but the data with the smallest. */
    uint64_t offset = first_texel + chain->layout.payload_bytes;
    for (uint32_t level = 0; level < count; level++) {
        uint64_t bytes = image_bytes(&chain->levels[level]);
        offset -= bytes;
        fwrite(&(level_entry){offset, bytes, bytes}, sizeof(level_entry), 1, file);
    }
    fwrite(&format, sizeof format, 1, file);
    fwrite(&writer_bytes, sizeof writer_bytes, 1, file);
    fwrite(WRITER, sizeof WRITER, 1, file);
    for (size_t at = header.metadata_offset + sizeof writer_bytes + sizeof WRITER; at < first_texel;
         at++)
        fputc(0, file);
    for (uint32_t level = count; level-- > 0;)
        fwrite(chain->levels[level].pixels, 1, image_bytes(&chain->levels[level]), file);
}
