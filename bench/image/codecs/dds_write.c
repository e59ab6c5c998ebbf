/* Writes DDS. Plain linear RGBA8 takes the legacy header, which more tools read; arrays and the
 * other formats need DX10's. */
#include "dds_layout.h"
#include "writers.h"

void dds_write(FILE *file, const pyramid *chain, const export_labels *labels) {
    static const uint32_t MODES[] = {[STRAIGHT_ALPHA] = MODE_STRAIGHT,
                                     [PREMULTIPLIED_ALPHA] = MODE_PREMULTIPLIED,
                                     [PREMULTIPLIED_CODES] = MODE_PREMULTIPLIED,
                                     [DATA_ALPHA] = MODE_CUSTOM,
                                     [UNUSED_ALPHA] = MODE_OPAQUE};
    static const pixel_format extended = {
        sizeof extended, FORMAT_HAS_CODE, {'D', 'X', '1', '0'}, 0, {0}};
    const graze_texture_desc *desc = &chain->desc;
    bool is_srgb = desc->color == GRAZE_COLOR_SRGB;
    alpha_kind alpha = labels->texels.alpha;
    uint32_t array_size = desc->is_cube ? 1 : layers_in(chain->levels);
    bool is_legacy = desc->format == GRAZE_FORMAT_RGBA8 && !is_srgb && alpha == STRAIGHT_ALPHA &&
                     array_size == 1;
    uint32_t count = chain->layout.level_count;
    dds_header header = {.bytes = sizeof header,
                         .flags = OWN_FLAGS,
                         .height = desc->height,
                         .width = desc->width,
                         .pitch = desc->width * chain->layout.texel_bytes,
                         .level_count = count,
                         .format = is_legacy ? OWN_LEGACY_FORMAT : extended,
                         .caps = {CAPS_TEXTURE | (count > 1 ? CAPS_COMPLEX | CAPS_LEVELS : 0)}};
    dx10_header extension = {FORMATS[desc->format].dxgi_formats[is_srgb], DIMENSION_2D,
                             desc->is_cube ? DX10_CUBE : 0, array_size, MODES[alpha]};
    if (desc->is_cube) {
        header.caps[0] |= CAPS_COMPLEX;
        header.caps[1] = CAPS2_CUBE | CAPS2_FACES;
    }
    G_STATIC_ASSERT(STAMP_LENGTH <= sizeof header.reserved);
    memcpy(header.reserved, labels->stamp, STAMP_LENGTH);
    g_assert(extension.dxgi_format);
    fputs(DDS_MARK, file);
    fwrite(&header, sizeof header, 1, file);
    if (!is_legacy)
        fwrite(&extension, sizeof extension, 1, file);
    for (uint32_t layer = 0; layer < layers_in(chain->levels); layer++)
        for (uint32_t level = 0; level < count; level++) {
            image texels = image_layer(&chain->levels[level], layer);
            fwrite(texels.pixels, 1, image_bytes(&texels), file);
        }
}
