/* The life of a sampleable texture: its memory, and dropped levels. */
#include "contents.h"

/* Returns the block, which may be NULL. */
static uint8_t *with_slack_cleared(uint8_t *block, size_t texel_count, ptrdiff_t texel_size) {
    if (block)
        memset(block + texel_count * (size_t)texel_size, 0, load_slack(texel_size));
    return block;
}

static uint8_t *allocate_texels(const allocator *memory, size_t texel_count, ptrdiff_t texel_size) {
    return with_slack_cleared(allocate(memory, block_bytes(texel_count, texel_size)), texel_count,
                              texel_size);
}

static allocator allocator_of(graze_texture *texture) {
    allocator memory = texture->lies_in_block ? (allocator){0} : graze_allocator_of(NULL);
    if (texture->has_allocator)
        memcpy(&memory, kept_weights(texture) + texture->weight_count, sizeof memory);
    return memory;
}

static void place_levels(graze_texture *texture, int first_level) {
    texture->first_level = (uint8_t)first_level;
    texture->texel_count =
        (uint32_t)graze_place_levels(&texture->shape, first_level, texture->levels);
}

static void describe_texture(const graze_texture_desc *desc, const pyramid_shape *shape,
                             allocator memory, graze_texture *texture) {
    *texture = (graze_texture){.shape = *shape,
                               .kind = (uint8_t)kind_of(desc),
                               .wrap_u = (uint8_t)wrap_in_builds(desc, desc->wrap_u),
                               .wrap_v = (uint8_t)wrap_in_builds(desc, desc->wrap_v),
                               .kernel = (uint8_t)desc->kernel,
                               .floors = desc->rounding == GRAZE_ROUNDING_FLOOR,
                               .holds_normals = desc->color == GRAZE_COLOR_NORMAL,
                               .is_bgra = is_bgra(desc),
                               .alpha = (uint8_t)desc->alpha,
                               .weight_count = (uint8_t)kept_weight_count(desc, shape),
                               .source_format = (uint8_t)desc->source_format,
                               .alpha_cutoff = desc->alpha_cutoff,
                               .lies_in_block = !memory.allocate,
                               .has_allocator = desc->memory && desc->memory->allocate};
    memset(texture->levels, 0, (size_t)shape->level_count * sizeof(level_place));
    for (uint32_t i = 0; i < texture->weight_count; i++)
        kept_weights(texture)[i] = desc->weights[i];
    if (texture->has_allocator)
        memcpy(kept_weights(texture) + texture->weight_count, &memory, sizeof memory);
    memcpy(texture->border, desc->border, sizeof texture->border);
}

/* A caller's block holds the handle, then any decoded texels, and then the stored ones. */
static graze_texture *allocate_texture(const graze_texture_desc *desc, const pyramid_shape *shape,
                                       int first_level) {
    const allocator memory = graze_allocator_of(desc->memory);
    const bool decodes = keeps_decoded_texels(desc);
    const size_t handle = handle_bytes_for(desc, shape);
    const size_t count = graze_place_levels(shape, first_level, NULL) * (size_t)shape->layer_count;
    const ptrdiff_t size = texel_bytes(kind_of(desc));
    graze_texture *texture =
        memory.allocate ? allocate(&memory, handle)
        : desc->memory->block_bytes >= handle + storage_bytes(count, kind_of(desc), decodes)
            ? desc->memory->block
            : NULL;
    if (!texture)
        return NULL;
    describe_texture(desc, shape, memory, texture);
    place_levels(texture, first_level);
    if (texture->lies_in_block) {
        uint8_t *next = (uint8_t *)texture + handle;
        if (decodes) {
            texture->decoded = with_slack_cleared(next, count, DECODED_TEXEL_BYTES);
            next += block_bytes(count, DECODED_TEXEL_BYTES);
        }
        texture->texels = with_slack_cleared(next, count, size);
        return texture;
    }
    texture->texels = allocate_texels(&memory, count, size);
    if (decodes)
        texture->decoded = allocate_texels(&memory, count, DECODED_TEXEL_BYTES);
    if (texture->texels && (texture->decoded || !decodes))
        return texture;
    graze_texture_destroy(texture);
    return NULL;
}

static graze_status copy_level(graze_texture *texture, texture_part part, graze_const_pixels source,
                               const executor *run) {
    RETURN_IF_ERROR(check_source(texture, part.box, &source));
    graze_copy_texels(texture, part, source, run);
    return GRAZE_OK;
}

static graze_status hand_over(graze_texture *made, graze_status status, const executor *run,
                              graze_texture **texture) {
    if (status == GRAZE_OK) {
        graze_publish_texture(made, run);
        *texture = made;
    } else {
        graze_texture_destroy(made);
    }
    return status;
}

static graze_status create(const graze_texture_desc *desc, given_layers given,
                           const graze_execution *execution, graze_texture **texture) {
    if (!texture)
        return GRAZE_ERROR_NULL;
    *texture = NULL;
    pyramid_shape shape;
    executor run;
    RETURN_IF_ERROR(graze_shape_of(desc, &shape));
    RETURN_IF_ERROR(graze_resolve_execution(execution, &run));
    for (int layer = 0; layer < shape.layer_count; layer++)
        RETURN_IF_ERROR(graze_given_layer(desc, given, layer, &(graze_const_pixels){0}));
    graze_texture *made = allocate_texture(desc, &shape, 0);
    if (!made)
        return GRAZE_ERROR_MEMORY;
    const level_set levels = {desc, &shape, graze_view_level, made};
    graze_build_set(&levels, &given, &run);
    return hand_over(made, GRAZE_OK, &run, texture);
}

graze_status graze_texture_create(const graze_texture_desc *desc, graze_const_pixels level0,
                                  const graze_execution *execution, graze_texture **texture) {
    return create(desc, (given_layers){&level0, true}, execution, texture);
}

graze_status graze_texture_create_layers(const graze_texture_desc *desc,
                                         const graze_const_pixels *layers,
                                         const graze_execution *execution,
                                         graze_texture **texture) {
    return create(desc, (given_layers){layers, false}, execution, texture);
}

graze_status graze_texture_from_levels(const graze_texture_desc *desc,
                                       const graze_const_pixels *levels, graze_texture **texture) {
    if (!texture)
        return GRAZE_ERROR_NULL;
    *texture = NULL;
    if (!levels)
        return GRAZE_ERROR_NULL;
    pyramid_shape shape;
    executor run;
    RETURN_IF_ERROR(graze_shape_of(desc, &shape));
    RETURN_IF_ERROR(graze_resolve_execution(NULL, &run));
    int first_level = 0;
    while (!is_ripmap(&shape) && first_level < shape.level_count - 1 && !levels[first_level].data)
        first_level++;
    graze_texture *made = allocate_texture(desc, &shape, first_level);
    if (!made)
        return GRAZE_ERROR_MEMORY;
    graze_status status = GRAZE_OK;
    for (int layer = 0; layer < shape.layer_count; layer++, levels += shape.level_count)
        for (int level = first_level; level < shape.level_count && status == GRAZE_OK; level++)
            status = copy_level(made, whole_level(made, layer, level), levels[level], &run);
    return hand_over(made, status, &run, texture);
}

void graze_texture_destroy(graze_texture *texture) {
    if (!texture)
        return;
    const allocator memory = allocator_of(texture);
    release(&memory, texture->decoded);
    release(&memory, texture->texels);
    release(&memory, texture);
}

static graze_status check_resident(const graze_texture *texture, uint32_t layer, uint32_t level) {
    if (!texture)
        return GRAZE_ERROR_NULL;
    return level >= (uint32_t)texture->first_level &&
                   level < (uint32_t)texture->shape.level_count &&
                   layer < (uint32_t)texture->shape.layer_count
               ? GRAZE_OK
               : GRAZE_ERROR_LEVEL;
}

graze_status graze_texture_replace_layer_level(graze_texture *texture, uint32_t layer,
                                               uint32_t level, graze_const_pixels pixels) {
    executor run;
    RETURN_IF_ERROR(check_resident(texture, layer, level));
    RETURN_IF_ERROR(graze_resolve_execution(NULL, &run));
    const texture_part whole = whole_level(texture, (int)layer, (int)level);
    RETURN_IF_ERROR(copy_level(texture, whole, pixels, &run));
    graze_publish_texels(texture, whole, &run);
    graze_join_faces(texture, (int)level);
    return GRAZE_OK;
}

graze_status graze_texture_replace_level(graze_texture *texture, uint32_t level,
                                         graze_const_pixels pixels) {
    return graze_texture_replace_layer_level(texture, 0, level, pixels);
}

graze_status graze_texture_get_layer_level(const graze_texture *texture, uint32_t layer,
                                           uint32_t level, graze_const_pixels *pixels) {
    RETURN_IF_ERROR(check_resident(texture, layer, level));
    if (!pixels)
        return GRAZE_ERROR_NULL;
    const level_view view = graze_view_level(texture, (int)layer, (int)level);
    *pixels = (graze_const_pixels){view.data, view.stride};
    return GRAZE_OK;
}

graze_status graze_texture_get_level(const graze_texture *texture, uint32_t level,
                                     graze_const_pixels *pixels) {
    return graze_texture_get_layer_level(texture, 0, level, pixels);
}

/* Moves the last `kept` texels of each layer to `target`, which may be `*block` itself. */
static void keep_texels(const graze_texture *texture, const allocator *memory, size_t kept,
                        ptrdiff_t texel_size, uint8_t *target, uint8_t **block) {
    const size_t size = (size_t)texel_size, layers = (size_t)texture->shape.layer_count;
    for (size_t layer = 0; layer < layers; layer++)
        memmove(target + layer * kept * size,
                *block + ((layer + 1) * texture->texel_count - kept) * size, kept * size);
    release(memory, *block);
    *block = target;
}

graze_status graze_texture_drop_levels(graze_texture *texture, uint32_t first_level) {
    RETURN_IF_ERROR(check_resident(texture, 0, first_level));
    if (is_ripmap(&texture->shape))
        return GRAZE_ERROR_PYRAMID;
    if (first_level == texture->first_level)
        return GRAZE_OK;
    const size_t kept = texture->texel_count - (size_t)texture->levels[first_level].start;
    const allocator memory = allocator_of(texture);
    uint8_t *texels = texture->texels, *decoded = texture->decoded;
    if (!texture->lies_in_block) {
        const size_t count = kept * (size_t)texture->shape.layer_count;
        texels = allocate_texels(&memory, count, texel_bytes(texture->kind));
        decoded = decoded ? allocate_texels(&memory, count, DECODED_TEXEL_BYTES) : NULL;
        if (!texels || (texture->decoded && !decoded)) {
            release(&memory, decoded);
            release(&memory, texels);
            return GRAZE_ERROR_MEMORY;
        }
    }
    keep_texels(texture, &memory, kept, texel_bytes(texture->kind), texels, &texture->texels);
    if (decoded)
        keep_texels(texture, &memory, kept, DECODED_TEXEL_BYTES, decoded, &texture->decoded);
    place_levels(texture, (int)first_level);
    return GRAZE_OK;
}

uint32_t graze_texture_first_level(const graze_texture *texture) {
    return texture ? (uint32_t)texture->first_level : 0;
}

uint64_t graze_texture_bytes(const graze_texture *texture) {
    if (!texture)
        return 0;
    return handle_bytes(&texture->shape, texture->weight_count, texture->has_allocator) +
           storage_bytes(all_texels(texture), texture->kind, texture->decoded);
}
