/* Which descriptors are refused, and why. */
#include "core/refusal.h"
#include "core/source_formats.h"
#include "layout.h"

#include <math.h>

static refusal check_texels(const graze_texture_desc *desc) {
    const texel_kind kind = kind_of(desc);
    REFUSE_PAST(desc, format, GRAZE_FORMAT_R32F, graze_format);
    REFUSE_PAST(desc, color, GRAZE_COLOR_NORMAL, graze_color);
    REFUSE_IF(kind == NO_TEXEL_KIND, OPTION, "color is sRGB, but floats are always linear");
    for (int channel = 0; channel < CHANNELS; channel++)
        REFUSE_IF(!is_float(kind) && desc->border[channel] > largest_code(kind), OPTION,
                  "border is above 255, the largest code of an 8-bit format");
    REFUSE_PAST(desc, alpha, GRAZE_ALPHA_PREMULTIPLIED_COVERAGE, graze_alpha);
    REFUSE_IF(desc->color == GRAZE_COLOR_NORMAL && channel_count(kind) < 2, OPTION,
              "color is normal, which needs a format of two channels or more");
    REFUSE_IF(desc->color == GRAZE_COLOR_NORMAL && is_premultiplied(desc), OPTION,
              "alpha is premultiplied, which normals cannot be");
    REFUSE_IF(!(desc->alpha_cutoff >= 0 && desc->alpha_cutoff <= 1), OPTION,
              "alpha_cutoff is not from 0 to 1");
    REFUSE_IF(desc->source_format && (unsigned)desc->source_format - GRAZE_SOURCE_RGB8 >
                                         GRAZE_SOURCE_RGB32F - GRAZE_SOURCE_RGB8,
              OPTION, "source_format is not a graze_source_format");
    if (desc->source_format == GRAZE_SOURCE_RGB32F)
        REFUSE_IF(kind != RGBA16F && kind != RGBA32F, OPTION,
                  "source_format is RGB32F, which needs the format RGBA16F or RGBA32F");
    else
        REFUSE_IF(desc->source_format && !is_rgba8(kind), OPTION,
                  "source_format needs the format RGBA8 or BGRA8");
    return ACCEPTED;
}

static refusal check_choices(const graze_texture_desc *desc) {
    REFUSE_PAST(desc, pyramid, GRAZE_PYRAMID_DENSE, graze_pyramid);
    REFUSE_PAST(desc, wrap_u, GRAZE_WRAP_BORDER, graze_wrap);
    REFUSE_PAST(desc, wrap_v, GRAZE_WRAP_BORDER, graze_wrap);
    REFUSE_PAST(desc, kernel, GRAZE_KERNEL_CUSTOM, graze_kernel);
    REFUSE_PAST(desc, rounding, GRAZE_ROUNDING_FLOOR, graze_rounding);
    REFUSE_PAST(desc, layout, GRAZE_LAYOUT_FAST, graze_texel_layout);
    REFUSE_IF(!RESERVED_IS_CLEAR(desc), OPTION, "reserved is not zero");
    return ACCEPTED;
}

static refusal check_memory(const graze_memory *memory) {
    REFUSE_IF(!RESERVED_IS_CLEAR(memory), OPTION, "memory->reserved is not zero");
    REFUSE_IF(memory->block && memory->allocate, OPTION, "memory has both a block and allocate");
    REFUSE_IF(memory->release && !memory->allocate, NULL, "memory has release, but no allocate");
    REFUSE_IF(memory->block_bytes && !memory->block, NULL, "memory has block_bytes, but no block");
    REFUSE_IF((uintptr_t)memory->block % 8, OPTION, "memory->block is not aligned to 8 bytes");
    return ACCEPTED;
}

static refusal check_weights(const graze_texture_desc *desc) {
    REFUSE_IF(!desc->weights, WEIGHTS, "weights is null, but the kernel is custom");
    REFUSE_IF(desc->weight_count == 0 || desc->weight_count > GRAZE_MAX_WEIGHTS, WEIGHTS,
              "weight_count is not from 1 to 32");
    double sum = 0;
    double magnitude = 0;
    for (uint32_t i = 0; i < desc->weight_count; i++) {
        sum += desc->weights[i];
        magnitude += fabsf(desc->weights[i]);
    }
    REFUSE_IF(!(magnitude <= DBL_MAX && sum > 0 && 16 * sum >= magnitude), WEIGHTS,
              "weights are not finite, or their sum is under 1/16 of the sum of their magnitudes");
    return ACCEPTED;
}

static refusal check_sizes(const graze_texture_desc *desc) {
    const uint32_t max_side = PYRAMIDS[desc->pyramid].max_side;
    REFUSE_IF(desc->width == 0, EMPTY, "width is 0");
    REFUSE_IF(desc->height == 0, EMPTY, "height is 0");
    REFUSE_IF(desc->width > max_side, TOO_LARGE,
              "width is above 32768, or 16384 for a ripmap or a dense pyramid");
    REFUSE_IF(desc->height > max_side, TOO_LARGE,
              "height is above 32768, or 16384 for a ripmap or a dense pyramid");
    REFUSE_IF(desc->layer_count > GRAZE_MAX_LAYERS, TOO_LARGE, "layer_count is above 2048");
    if (desc->is_cube) {
        REFUSE_IF(desc->width != desc->height, OPTION,
                  "width and height differ, but a cube map's faces are square");
        REFUSE_IF(desc->layer_count && desc->layer_count != GRAZE_CUBE_FACES, OPTION,
                  "layer_count is not 0 or 6, and there are no arrays of cube maps");
        REFUSE_IF(desc->pyramid == GRAZE_PYRAMID_RIP, PYRAMID,
                  "pyramid is a ripmap, whose levels cannot meet on a cube");
        REFUSE_IF(desc->width > GRAZE_MAX_CUBE_SIDE, TOO_LARGE,
                  "width is above 8192, the limit of a cube map");
    }
    return ACCEPTED;
}

static refusal check_desc(const graze_texture_desc *desc) {
    REFUSE_IF(!desc, NULL, "the descriptor is null");
    RETURN_IF_REFUSED(check_texels(desc));
    RETURN_IF_REFUSED(check_choices(desc));
    if (desc->memory)
        RETURN_IF_REFUSED(check_memory(desc->memory));
    REFUSE_IF(!is_built(kind_of(desc)), FORMAT,
              "format is left out of this build: see GRAZE_FORMATS");
    REFUSE_IF(PYRAMIDS[desc->pyramid].is_oversampled && desc->kernel != GRAZE_KERNEL_BOX, PYRAMID,
              "kernel is not 0, but a dense pyramid has its own");
    if (desc->kernel == GRAZE_KERNEL_CUSTOM)
        RETURN_IF_REFUSED(check_weights(desc));
    RETURN_IF_REFUSED(check_sizes(desc));
    if (desc->layer_count > 1) {
        const pyramid_shape shape = graze_checked_shape(desc);
        REFUSE_IF((uint64_t)graze_place_levels(&shape, 0, NULL) * desc->layer_count > INT32_MAX,
                  TOO_LARGE, "layer_count layers of this size have 2^31 texels or more");
    }
    return ACCEPTED;
}

graze_status graze_check_desc(const graze_texture_desc *desc, const char **why) {
    refusal found = check_desc(desc);
    graze_layout layout;
    /* Only a texture needs the block, so the queries and builds do not ask this. */
    if (found.status == GRAZE_OK && desc->memory && desc->memory->block &&
        graze_get_layout(desc, &layout) == GRAZE_OK &&
        desc->memory->block_bytes < layout.texture_bytes)
        found = (refusal){GRAZE_ERROR_MEMORY,
                          "memory->block_bytes is less than the layout's texture_bytes"};
    return explained(found, why);
}

graze_status graze_shape_of(const graze_texture_desc *desc, pyramid_shape *shape) {
    RETURN_IF_ERROR(check_desc(desc).status);
    *shape = graze_checked_shape(desc);
    return GRAZE_OK;
}
