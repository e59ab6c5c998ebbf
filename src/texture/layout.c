#include "layout.h"

static int levels_along(int side) {
    return 32 - __builtin_clz((unsigned)side);
}

pyramid_shape graze_checked_shape(const graze_texture_desc *desc) {
    const pyramid_kind *pyramid = &PYRAMIDS[desc->pyramid];
    const int width = (int)desc->width, height = (int)desc->height;
    int levels_u = 1, levels_v = 1;
    if (pyramid->arrangement == CHAIN) {
        levels_u = levels_along(max_int(width, height)) + pyramid->is_oversampled;
    } else if (pyramid->arrangement == GRID) {
        levels_u = levels_along(width);
        levels_v = levels_along(height);
    }
    if (desc->max_levels && desc->max_levels < GRAZE_MAX_MIP_LEVELS) {
        levels_u = min_int(levels_u, (int)desc->max_levels);
        levels_v = min_int(levels_v, (int)desc->max_levels);
    }
    return (pyramid_shape){
        .pyramid = (uint8_t)desc->pyramid,
        .keeps_coverage = keeps_coverage(desc),
        .is_cube = desc->is_cube,
        .level_count = (uint8_t)(levels_u * levels_v),
        .levels_u = (uint8_t)levels_u,
        .levels_v = (uint8_t)levels_v,
        .layer_count =
            (uint16_t)(desc->is_cube ? GRAZE_CUBE_FACES : max_int((int)desc->layer_count, 1)),
        .width = width,
        .height = height};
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
        level_place place = graze_level_extent(shape, level);
        /* The limits on a side keep this below 2^31. */
        place.start = (int32_t)texel_count;
        texel_count += (size_t)pitch_of(&place) * (size_t)(place.height + 2 * APRON);
        if (places)
            places[level] = place;
    }
    return texel_count;
}

graze_status graze_get_layout(const graze_texture_desc *desc, graze_layout *layout) {
    pyramid_shape shape;
    RETURN_IF_ERROR(graze_shape_of(desc, &shape));
    if (!layout)
        return GRAZE_ERROR_NULL;
    level_place places[GRAZE_MAX_LEVELS];
    size_t texel_count = graze_place_levels(&shape, 0, places) * (size_t)shape.layer_count;
    *layout = (graze_layout){
        .level_count = (uint32_t)shape.level_count,
        .levels_u = (uint32_t)shape.levels_u,
        .levels_v = (uint32_t)shape.levels_v,
        .texel_bytes = (uint32_t)texel_bytes(kind_of(desc)),
        .texture_bytes = handle_bytes_for(desc, &shape) +
                         storage_bytes(texel_count, kind_of(desc), keeps_decoded_texels(desc)),
        .layer_count = (uint32_t)shape.layer_count,
    };
    for (int level = 0; level < shape.level_count; level++)
        layout->payload_bytes += (uint64_t)places[level].width * (uint64_t)places[level].height *
                                 layout->texel_bytes * layout->layer_count;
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
