/* The calls that build into the caller's own memory. */
#include "level_set.h"

graze_status graze_given_layer(const graze_texture_desc *desc, given_layers given, int layer,
                               graze_const_pixels *pixels) {
    if (!given.images)
        return GRAZE_ERROR_NULL;
    *pixels = given.images[given.is_stacked ? 0 : layer];
    if (!pixels->data)
        return GRAZE_ERROR_NULL;
    RETURN_IF_ERROR(
        resolve_stride(&pixels->stride, (ptrdiff_t)desc->width * given_bytes(conversion_of(desc))));
    if (given.is_stacked)
        pixels->data =
            (const uint8_t *)pixels->data + layer * (ptrdiff_t)desc->height * pixels->stride;
    return GRAZE_OK;
}

typedef struct caller_levels {
    const graze_texture_desc *desc;
    pyramid_shape shape;
    ptrdiff_t texel_size;
    given_layers given;
    const graze_pixels *levels;
} caller_levels;

static graze_status find_level(const caller_levels *owner, int layer, int level, level_view *view) {
    graze_const_pixels pixels;
    const level_place extent = graze_level_extent(&owner->shape, level);
    if (level == 0 && !owner->desc->source_format) {
        /* This is only ever read. */
        RETURN_IF_ERROR(graze_given_layer(owner->desc, owner->given, layer, &pixels));
    } else {
        if (!owner->levels)
            return GRAZE_ERROR_NULL;
        const graze_pixels *target = &owner->levels[layer * owner->shape.level_count + level];
        pixels = (graze_const_pixels){target->data, target->stride};
        if (!pixels.data)
            return GRAZE_ERROR_NULL;
        RETURN_IF_ERROR(resolve_stride(&pixels.stride, extent.width * owner->texel_size));
    }
    *view = (level_view){(uint8_t *)pixels.data, pixels.stride, extent.width, extent.height};
    return GRAZE_OK;
}

static level_view view_caller_level(const void *owner, int layer, int level) {
    level_view view = {0};
    find_level(owner, layer, level, &view);
    return view;
}

static graze_status build(const graze_texture_desc *desc, given_layers given,
                          const graze_pixels *levels, const graze_execution *execution) {
    caller_levels owner = {.desc = desc, .given = given, .levels = levels};
    executor run;
    RETURN_IF_ERROR(graze_shape_of(desc, &owner.shape));
    RETURN_IF_ERROR(graze_resolve_execution(execution, &run));
    owner.texel_size = texel_bytes(kind_of(desc));
    for (int layer = 0; layer < owner.shape.layer_count; layer++) {
        RETURN_IF_ERROR(graze_given_layer(desc, given, layer, &(graze_const_pixels){0}));
        for (int level = 0; level < owner.shape.level_count; level++)
            RETURN_IF_ERROR(find_level(&owner, layer, level, &(level_view){0}));
    }
    graze_build_set(&(level_set){desc, &owner.shape, view_caller_level, &owner},
                    desc->source_format ? &given : NULL, &run);
    return GRAZE_OK;
}

graze_status graze_build(const graze_texture_desc *desc, graze_const_pixels level0,
                         const graze_pixels *levels, const graze_execution *execution) {
    return build(desc, (given_layers){&level0, true}, levels, execution);
}

graze_status graze_build_layers(const graze_texture_desc *desc, const graze_const_pixels *layers,
                                const graze_pixels *levels, const graze_execution *execution) {
    return build(desc, (given_layers){layers, false}, levels, execution);
}
