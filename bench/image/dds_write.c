/* Writes DDS. Plain linear RGBA8 takes the legacy header, which more tools read; the others need
 * DX10's. */
#include "dds_layout.h"
#include "pyramid.h"

void dds_write(FILE *file, const pyramid *chain) {
    static const pixel_format legacy = {sizeof legacy,
                                        FORMAT_IS_RGB | FORMAT_HAS_ALPHA,
                                        {0},
                                        32,
                                        {0xff, 0xff00, 0xff0000, 0xff000000}};
    static const pixel_format extended = {
        sizeof extended, FORMAT_HAS_CODE, {'D', 'X', '1', '0'}, 0, {0}};
    const graze_texture_desc *desc = &chain->desc;
    bool is_srgb = desc->color == GRAZE_COLOR_SRGB;
    bool is_premultiplied = is_premultiplying(desc->alpha);
    bool is_legacy = desc->format == GRAZE_FORMAT_RGBA8 && !is_srgb && !is_premultiplied;
    uint32_t count = chain->layout.level_count;
    dds_header header = {.bytes = sizeof header,
                         .flags = HAS_CAPS_SIZE_AND_FORMAT | HAS_PITCH | HAS_LEVEL_COUNT,
                         .height = desc->height,
                         .width = desc->width,
                         .pitch = desc->width * chain->layout.texel_bytes,
                         .level_count = count,
                         .format = is_legacy ? legacy : extended,
                         .caps = {CAPS_TEXTURE | (count > 1 ? CAPS_COMPLEX | CAPS_LEVELS : 0)}};
    dx10_header extension = {FORMATS[desc->format].dxgi_formats[is_srgb], DIMENSION_2D, 0, 1,
                             is_premultiplied ? ALPHA_PREMULTIPLIED : ALPHA_STRAIGHT};
    g_assert(extension.dxgi_format);
    fputs(DDS_MARK, file);
    fwrite(&header, sizeof header, 1, file);
    if (!is_legacy)
        fwrite(&extension, sizeof extension, 1, file);
    for (uint32_t level = 0; level < count; level++)
        fwrite(chain->levels[level].pixels, 1, image_bytes(&chain->levels[level]), file);
}
