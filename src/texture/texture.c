/* The life of a sampleable texture: its memory, and dropped levels. */
#include "contents.h"

#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

static const executor CALLING_THREAD = {.threads = 1, .cache_bytes = 1};

/* A rotated view touches a new small page with almost every row that it reads. */
static void prefer_huge_pages(uint8_t *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t huge_page = (size_t)2 << 20;
    size_t lead = -(uintptr_t)block % huge_page;
    if (bytes >= lead + huge_page)
        madvise(block + lead, (bytes - lead) / huge_page * huge_page, MADV_HUGEPAGE);
#else
    (void)block;
    (void)bytes;
#endif
}

static uint8_t *allocate_texels(size_t texel_count, ptrdiff_t texel_size) {
    uint64_t bytes = block_bytes(texel_count, texel_size);
    uint8_t *texels = bytes <= PTRDIFF_MAX ? malloc((size_t)bytes) : NULL;
    if (texels) {
        prefer_huge_pages(texels, (size_t)bytes);
        memset(texels + bytes - load_slack(texel_size), 0, load_slack(texel_size));
    }
    return texels;
}

static void place_levels(graze_texture *texture, int first_level) {
    texture->first_level = (uint8_t)first_level;
    texture->texel_count =
        (uint32_t)graze_place_levels(&texture->shape, first_level, texture->levels);
}

static graze_texture *allocate_texture(const graze_texture_desc *desc, const pyramid_shape *shape,
                                       int first_level) {
    uint32_t weight_count = kept_weight_count(desc, shape);
    graze_texture *texture = calloc(1, handle_bytes(shape, weight_count));
    if (!texture)
        return NULL;
    *texture = (graze_texture){.shape = *shape,
                               .kind = (uint8_t)kind_of(desc),
                               .wrap_u = (uint8_t)desc->wrap_u,
                               .wrap_v = (uint8_t)desc->wrap_v,
                               .kernel = (uint8_t)desc->kernel,
                               .floors = desc->rounding == GRAZE_ROUNDING_FLOOR,
                               .holds_normals = desc->color == GRAZE_COLOR_NORMAL,
                               .is_bgra = is_bgra(desc),
                               .alpha = (uint8_t)desc->alpha,
                               .weight_count = (uint8_t)weight_count,
                               .alpha_cutoff = desc->alpha_cutoff};
    for (uint32_t i = 0; i < weight_count; i++)
        kept_weights(texture)[i] = desc->weights[i];
    memcpy(texture->border, desc->border, sizeof texture->border);
    place_levels(texture, first_level);
    texture->texels = allocate_texels(texture->texel_count, texel_bytes(texture->kind));
    if (keeps_decoded_texels(desc))
        texture->decoded = allocate_texels(texture->texel_count, DECODED_TEXEL_BYTES);
    if (texture->texels && (texture->decoded || !keeps_decoded_texels(desc)))
        return texture;
    graze_texture_destroy(texture);
    return NULL;
}

static graze_status copy_level(graze_texture *texture, int level, graze_const_pixels source,
                               const executor *run) {
    texel_box whole = whole_level(texture, level);
    RETURN_IF_ERROR(check_source(texture, whole, &source));
    graze_copy_texels(texture, level, whole, source, run);
    graze_publish_texels(texture, level, whole, run);
    return GRAZE_OK;
}

static graze_status hand_over(graze_texture *made, graze_status status, graze_texture **texture) {
    if (status == GRAZE_OK)
        *texture = made;
    else
        graze_texture_destroy(made);
    return status;
}

graze_status graze_texture_create(const graze_texture_desc *desc, graze_const_pixels level0,
                                  const graze_execution *execution, graze_texture **texture) {
    if (!texture)
        return GRAZE_ERROR_NULL;
    *texture = NULL;
    pyramid_shape shape;
    executor run;
    RETURN_IF_ERROR(graze_shape_of(desc, &shape));
    RETURN_IF_ERROR(graze_resolve_execution(execution, &run));
    graze_texture *made = allocate_texture(desc, &shape, 0);
    if (!made)
        return GRAZE_ERROR_MEMORY;

    graze_pixels levels[GRAZE_MAX_LEVELS];
    for (int level = 0; level < shape.level_count; level++)
        levels[level] = level_pixels(made, level);
    graze_status status = graze_build(desc, level0, levels, execution);
    if (status == GRAZE_OK) {
        status = copy_level(made, 0, level0, &run);
        for (int level = 1; level < shape.level_count; level++)
            graze_publish_texels(made, level, whole_level(made, level), &run);
    }
    return hand_over(made, status, texture);
}

graze_status graze_texture_from_levels(const graze_texture_desc *desc,
                                       const graze_const_pixels *levels, graze_texture **texture) {
    if (!texture)
        return GRAZE_ERROR_NULL;
    *texture = NULL;
    if (!levels)
        return GRAZE_ERROR_NULL;
    pyramid_shape shape;
    RETURN_IF_ERROR(graze_shape_of(desc, &shape));
    int first_level = 0;
    while (!is_ripmap(&shape) && first_level < shape.level_count - 1 && !levels[first_level].data)
        first_level++;
    graze_texture *made = allocate_texture(desc, &shape, first_level);
    if (!made)
        return GRAZE_ERROR_MEMORY;
    graze_status status = GRAZE_OK;
    for (int level = first_level; level < shape.level_count && status == GRAZE_OK; level++)
        status = copy_level(made, level, levels[level], &CALLING_THREAD);
    return hand_over(made, status, texture);
}

void graze_texture_destroy(graze_texture *texture) {
    if (!texture)
        return;
    free(texture->texels);
    free(texture->decoded);
    free(texture);
}

static graze_status check_resident(const graze_texture *texture, uint32_t level) {
    if (!texture)
        return GRAZE_ERROR_NULL;
    return level >= (uint32_t)texture->first_level && level < (uint32_t)texture->shape.level_count
               ? GRAZE_OK
               : GRAZE_ERROR_LEVEL;
}

graze_status graze_texture_replace_level(graze_texture *texture, uint32_t level,
                                         graze_const_pixels pixels) {
    RETURN_IF_ERROR(check_resident(texture, level));
    return copy_level(texture, (int)level, pixels, &CALLING_THREAD);
}

graze_status graze_texture_get_level(const graze_texture *texture, uint32_t level,
                                     graze_const_pixels *pixels) {
    RETURN_IF_ERROR(check_resident(texture, level));
    if (!pixels)
        return GRAZE_ERROR_NULL;
    graze_pixels view = level_pixels(texture, (int)level);
    *pixels = (graze_const_pixels){view.data, view.stride};
    return GRAZE_OK;
}

static uint8_t *copy_of_texels(const uint8_t *texels, size_t first, size_t count,
                               ptrdiff_t texel_size) {
    uint8_t *copy = allocate_texels(count, texel_size);
    if (copy)
        memcpy(copy, texels + first * (size_t)texel_size, count * (size_t)texel_size);
    return copy;
}

graze_status graze_texture_drop_levels(graze_texture *texture, uint32_t first_level) {
    RETURN_IF_ERROR(check_resident(texture, first_level));
    if (is_ripmap(&texture->shape))
        return GRAZE_ERROR_PYRAMID;
    size_t dropped = (size_t)texture->levels[first_level].start;
    if (dropped == 0)
        return GRAZE_OK;
    size_t kept = texture->texel_count - dropped;
    uint8_t *texels = copy_of_texels(texture->texels, dropped, kept, texel_bytes(texture->kind));
    uint8_t *decoded = texture->decoded
                           ? copy_of_texels(texture->decoded, dropped, kept, DECODED_TEXEL_BYTES)
                           : NULL;
    if (!texels || (texture->decoded && !decoded)) {
        free(texels);
        free(decoded);
        return GRAZE_ERROR_MEMORY;
    }
    free(texture->texels);
    free(texture->decoded);
    texture->texels = texels;
    texture->decoded = decoded;
    place_levels(texture, (int)first_level);
    return GRAZE_OK;
}

uint32_t graze_texture_first_level(const graze_texture *texture) {
    return texture ? (uint32_t)texture->first_level : 0;
}

uint64_t graze_texture_bytes(const graze_texture *texture) {
    if (!texture)
        return 0;
    return handle_bytes(&texture->shape, texture->weight_count) +
           storage_bytes(texture->texel_count, texture->kind, texture->decoded);
}
