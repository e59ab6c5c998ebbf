/* The life of a sampleable texture: storage, aprons, and dropped levels. */
#include "core/parallel.h"
#include "layout.h"
#include "texel/golden.h"

#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

static const executor CALLING_THREAD = {.threads = 1};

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

static uint8_t *allocate_texels(size_t texel_count, texel_kind kind) {
    uint64_t bytes = storage_bytes(texel_count, kind);
    uint8_t *texels = bytes <= PTRDIFF_MAX ? malloc((size_t)bytes) : NULL;
    if (texels) {
        prefer_huge_pages(texels, (size_t)bytes);
        memset(texels + bytes - LOAD_SLACK_BYTES, 0, LOAD_SLACK_BYTES);
    }
    return texels;
}

static graze_texture *allocate_texture(const graze_texture_desc *desc, const pyramid_shape *shape,
                                       int first_level) {
    graze_texture *texture = calloc(1, handle_bytes(shape));
    if (!texture)
        return NULL;
    texture->shape = *shape;
    texture->kind = kind_of(desc);
    texture->wrap_u = desc->wrap_u;
    texture->wrap_v = desc->wrap_v;
    texture->first_level = first_level;
    for (int channel = 0; channel < TEXEL_KINDS[texture->kind].channels; channel++)
        write_code(texture->kind, texture->border, 0, channel, desc->border[channel]);
    texture->texel_count = graze_place_levels(shape, first_level, texture->levels);
    texture->texels = allocate_texels(texture->texel_count, texture->kind);
    if (texture->texels)
        return texture;
    free(texture);
    return NULL;
}

static graze_pixels level_pixels(const graze_texture *texture, int level) {
    const level_place *place = &texture->levels[level];
    ptrdiff_t size = texel_bytes(texture->kind);
    ptrdiff_t first_texel = (ptrdiff_t)place->start + pitch_of(place) + APRON;
    return (graze_pixels){texture->texels + first_texel * size, pitch_of(place) * size};
}

static void fill_apron(graze_texture *texture, int level) {
    const level_place *place = &texture->levels[level];
    graze_pixels pixels = level_pixels(texture, level);
    uint8_t *origin = pixels.data;
    ptrdiff_t size = texel_bytes(texture->kind);
    for (int x = -1; x <= place->width; x += place->width + 1) {
        ptrdiff_t source = wrap_index(x, place->width, texture->wrap_u) * size;
        for (int y = 0; y < place->height; y++) {
            uint8_t *row = origin + y * pixels.stride;
            memcpy(row + x * size,
                   texture->wrap_u == GRAZE_WRAP_BORDER ? texture->border : row + source,
                   (size_t)size);
        }
    }
    for (int y = -1; y <= place->height; y += place->height + 1) {
        uint8_t *row = origin + y * pixels.stride - size;
        ptrdiff_t rows_away = wrap_index(y, place->height, texture->wrap_v) - y;
        if (texture->wrap_v != GRAZE_WRAP_BORDER)
            memcpy(row, row + rows_away * pixels.stride, (size_t)pixels.stride);
        else
            for (int x = 0; x < pitch_of(place); x++)
                memcpy(row + x * size, texture->border, (size_t)size);
    }
}

typedef struct row_copy {
    graze_const_pixels source;
    graze_pixels target;
    ptrdiff_t row_bytes;
} row_copy;

static void copy_rows(void *context, int top, int end, int thread) {
    (void)thread;
    const row_copy *copy = context;
    for (int y = top; y < end; y++)
        memmove((uint8_t *)copy->target.data + y * copy->target.stride,
                (const uint8_t *)copy->source.data + y * copy->source.stride,
                (size_t)copy->row_bytes);
}

static graze_status copy_level(graze_texture *texture, int level, graze_const_pixels source,
                               const executor *run) {
    const level_place *place = &texture->levels[level];
    row_copy copy = {source, level_pixels(texture, level),
                     place->width * texel_bytes(texture->kind)};
    if (!source.data)
        return GRAZE_ERROR_NULL;
    RETURN_IF_ERROR(resolve_stride(&copy.source.stride, copy.row_bytes));
    parallel_for_even_shares(run, place->height, copy_rows, &copy);
    fill_apron(texture, level);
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
        executor copier = narrowed_to_bytes(&run, level_pixels(made, 0).stride * shape.height);
        status = copy_level(made, 0, level0, &copier);
        for (int level = 1; level < shape.level_count; level++)
            fill_apron(made, level);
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
    while (shape.pyramid == GRAZE_PYRAMID_MIP && first_level < shape.level_count - 1 &&
           !levels[first_level].data)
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
    if (texture)
        free(texture->texels);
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

graze_status graze_texture_drop_levels(graze_texture *texture, uint32_t first_level) {
    RETURN_IF_ERROR(check_resident(texture, first_level));
    if (texture->shape.pyramid == GRAZE_PYRAMID_RIP)
        return GRAZE_ERROR_PYRAMID;
    size_t dropped = (size_t)texture->levels[first_level].start;
    if (dropped == 0)
        return GRAZE_OK;
    size_t size = (size_t)texel_bytes(texture->kind);
    size_t kept = texture->texel_count - dropped;
    uint8_t *texels = allocate_texels(kept, texture->kind);
    if (!texels)
        return GRAZE_ERROR_MEMORY;
    memcpy(texels, texture->texels + dropped * size, kept * size);
    free(texture->texels);
    texture->texels = texels;
    texture->first_level = (int)first_level;
    texture->texel_count =
        graze_place_levels(&texture->shape, texture->first_level, texture->levels);
    return GRAZE_OK;
}

uint32_t graze_texture_first_level(const graze_texture *texture) {
    return texture ? (uint32_t)texture->first_level : 0;
}

uint64_t graze_texture_bytes(const graze_texture *texture) {
    if (!texture)
        return 0;
    return handle_bytes(&texture->shape) + storage_bytes(texture->texel_count, texture->kind);
}
