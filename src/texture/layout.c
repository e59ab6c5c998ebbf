#include "layout.h"

#include <math.h>

static int levels_along(int side) {
    return 32 - __builtin_clz((unsigned)side);
}

static bool weights_are_usable(const graze_texture_desc *desc) {
    if (!desc->weights || desc->weight_count == 0 || desc->weight_count > GRAZE_MAX_WEIGHTS)
        return false;
    double sum = 0;
    double magnitude = 0;
    for (uint32_t i = 0; i < desc->weight_count; i++) {
        sum += desc->weights[i];
        magnitude += fabsf(desc->weights[i]);
    }
    return magnitude <= DBL_MAX && sum > 0 && 16 * sum >= magnitude;
}

static bool options_are_in_range(const graze_texture_desc *desc) {
    texel_kind kind = kind_of(desc);
    if (kind == NO_TEXEL_KIND)
        return false;
    for (int channel = 0; channel < CHANNELS; channel++)
        if (!is_float(kind) && desc->border[channel] > largest_code(kind))
            return false;
    if ((unsigned)desc->alpha > GRAZE_ALPHA_PREMULTIPLIED_COVERAGE ||
        (desc->color == GRAZE_COLOR_NORMAL && (channel_count(kind) < 2 || is_premultiplied(desc))))
        return false;
    return (unsigned)desc->pyramid < COUNT_OF(PYRAMIDS) &&
           (unsigned)desc->wrap_u <= GRAZE_WRAP_BORDER &&
           (unsigned)desc->wrap_v <= GRAZE_WRAP_BORDER &&
           (unsigned)desc->kernel <= GRAZE_KERNEL_CUSTOM &&
           (unsigned)desc->rounding <= GRAZE_ROUNDING_FLOOR && desc->alpha_cutoff >= 0 &&
           desc->alpha_cutoff <= 1 && (unsigned)desc->layout <= GRAZE_LAYOUT_FAST &&
           RESERVED_IS_CLEAR(desc);
}

graze_status graze_shape_of(const graze_texture_desc *desc, pyramid_shape *shape) {
    if (!desc)
        return GRAZE_ERROR_NULL;
    if (!options_are_in_range(desc))
        return GRAZE_ERROR_OPTION;
    if (!is_built(kind_of(desc)))
        return GRAZE_ERROR_FORMAT;
    const pyramid_kind *pyramid = &PYRAMIDS[desc->pyramid];
    if (pyramid->is_oversampled && desc->kernel != GRAZE_KERNEL_BOX)
        return GRAZE_ERROR_PYRAMID;
    if (desc->kernel == GRAZE_KERNEL_CUSTOM && !weights_are_usable(desc))
        return GRAZE_ERROR_WEIGHTS;
    if (desc->width == 0 || desc->height == 0)
        return GRAZE_ERROR_EMPTY;
    if (desc->width > pyramid->max_side || desc->height > pyramid->max_side)
        return GRAZE_ERROR_TOO_LARGE;

    *shape = (pyramid_shape){
        (uint8_t)desc->pyramid, keeps_coverage(desc), (int)desc->width, (int)desc->height, 1, 1, 1};
    if (pyramid->arrangement == CHAIN) {
        shape->levels_u =
            levels_along(max_int(shape->width, shape->height)) + pyramid->is_oversampled;
    } else if (pyramid->arrangement == GRID) {
        shape->levels_u = levels_along(shape->width);
        shape->levels_v = levels_along(shape->height);
    }
    shape->level_count = shape->levels_u * shape->levels_v;
    return GRAZE_OK;
}

level_place graze_level_extent(const pyramid_shape *shape, int level) {
    return (level_place){.width = side_after(shape, shape->width, steps_along_u(shape, level)),
                         .height = side_after(shape, shape->height, steps_along_v(shape, level))};
}

int graze_parent_level(const pyramid_shape *shape, int level) {
    return level < shape->levels_u ? level - 1 : level - shape->levels_u;
}

size_t graze_place_levels(const pyramid_shape *shape, int first_level, level_place *places) {
    size_t texel_count = 0;
    for (int level = first_level; level < shape->level_count; level++) {
        level_place *place = &places[level];
        *place = graze_level_extent(shape, level);
        /* The limits on a side keep this below 2^31. */
        place->start = (int32_t)texel_count;
        texel_count += (size_t)pitch_of(place) * (size_t)(place->height + 2 * APRON);
    }
    return texel_count;
}

graze_status graze_get_layout(const graze_texture_desc *desc, graze_layout *layout) {
    pyramid_shape shape;
    RETURN_IF_ERROR(graze_shape_of(desc, &shape));
    if (!layout)
        return GRAZE_ERROR_NULL;
    level_place places[GRAZE_MAX_LEVELS];
    size_t texel_count = graze_place_levels(&shape, 0, places);
    *layout = (graze_layout){
        .level_count = (uint32_t)shape.level_count,
        .levels_u = (uint32_t)shape.levels_u,
        .levels_v = (uint32_t)shape.levels_v,
        .texel_bytes = (uint32_t)texel_bytes(kind_of(desc)),
        .texture_bytes = handle_bytes(&shape, kept_weight_count(desc, &shape)) +
                         storage_bytes(texel_count, kind_of(desc), keeps_decoded_texels(desc)),
    };
    for (int level = 0; level < shape.level_count; level++)
        layout->payload_bytes +=
            (uint64_t)places[level].width * (uint64_t)places[level].height * layout->texel_bytes;
    return GRAZE_OK;
}

graze_status graze_get_level_size(const graze_texture_desc *desc, uint32_t level, uint32_t *width,
                                  uint32_t *height) {
    pyramid_shape shape;
    RETURN_IF_ERROR(graze_shape_of(desc, &shape));
    if (!width || !height)
        return GRAZE_ERROR_NULL;
    if (level >= (uint32_t)shape.level_count)
        return GRAZE_ERROR_LEVEL;
    level_place extent = graze_level_extent(&shape, (int)level);
    *width = (uint32_t)extent.width;
    *height = (uint32_t)extent.height;
    return GRAZE_OK;
}
