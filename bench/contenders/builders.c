/* The library's builds, and the memory floor that they are judged by. */
#include "builtin.h"
#include "library_calls.h"

static const char *build_levels(void *state, const graze_pixels *levels) {
    const graze_plugin_job *job = state;
    return failure_of(
        graze_build(job->texture, job->levels[0], levels, &whole_job(job)->execution));
}

static const char *require_room_for_texture(const graze_plugin_job *job,
                                            G_GNUC_UNUSED void **state) {
    require_memory(whole_job(job)->chain->layout.texture_bytes, "a texture");
    return NULL;
}

static graze_status create_texture(const graze_plugin_job *job, graze_texture **texture) {
    return graze_texture_create(job->texture, job->levels[0], &whole_job(job)->execution, texture);
}

static const char *create_and_destroy(void *state, G_GNUC_UNUSED const graze_pixels *levels) {
    graze_texture *texture;
    graze_status status = create_texture(state, &texture);
    graze_texture_destroy(texture);
    return failure_of(status);
}

static graze_status copy_levels(const graze_texture *texture, const pyramid *chain,
                                const graze_pixels *targets) {
    graze_status status = GRAZE_OK;
    const uint32_t count = chain->layout.level_count;
    for (uint32_t i = 0; i < count * chain->layout.layer_count && status == GRAZE_OK; i++) {
        uint32_t level = i % count;
        if (level == 0)
            continue;
        graze_const_pixels made;
        graze_pixels copy = targets[i];
        status = graze_texture_get_layer_level(texture, i / count, level, &made);
        for (uint32_t y = 0; y < chain->levels[level].height && status == GRAZE_OK; y++)
            memcpy((uint8_t *)copy.data + y * copy.stride,
                   (const uint8_t *)made.data + y * made.stride, (size_t)copy.stride);
    }
    return status;
}

static const char *create_and_read(void *state, const graze_pixels *targets) {
    graze_texture *texture;
    graze_status status = create_texture(state, &texture);
    if (status == GRAZE_OK)
        status = copy_levels(texture, whole_job(state)->chain, targets);
    graze_texture_destroy(texture);
    return failure_of(status);
}

/* In the middle, where it straddles texels of every level. */
static graze_rect updated_rect(const image *level0) {
    const uint32_t side = 16;
    uint32_t width = MIN(side, level0->width), height = MIN(side, level0->height);
    return (graze_rect){(level0->width - width) / 2, (level0->height - height) / 2, width, height};
}

static graze_status update_texture(const graze_plugin_job *job, graze_texture *texture) {
    const image *level0 = &whole_job(job)->chain->levels[0];
    graze_rect rect = updated_rect(level0);
    graze_pixels corner = pixels_at(level0, rect.x, rect.y);
    return graze_texture_update(texture, &rect, (graze_const_pixels){corner.data, corner.stride},
                                &whole_job(job)->execution);
}

/* An input's cases share one, as they are all alive at once and it may be huge. */
static graze_texture **shared_texture(const graze_plugin_job *job) {
    return &whole_job(job)->chain->textures[job->texture->layout];
}

static const char *create_shared_texture(const graze_plugin_job *job, void **state) {
    if (*shared_texture(job))
        return NULL;
    require_room_for_texture(job, state);
    return failure_of(
        graze_texture_create(job->texture, job->levels[0], NULL, shared_texture(job)));
}

static const char *update_shared_texture(void *state, G_GNUC_UNUSED const graze_pixels *levels) {
    return failure_of(update_texture(state, *shared_texture(state)));
}

/* Its level 0 is wrong in every bit of the rectangle, so only a true update can mend it. */
static graze_status create_stale_texture(const graze_plugin_job *job, graze_texture **texture) {
    const image *level0 = &whole_job(job)->chain->levels[0];
    g_autoptr(image) stale = image_new(level0->width, level0->height, level0->format);
    memcpy(stale->pixels, level0->pixels, image_bytes(level0));
    graze_rect rect = updated_rect(level0);
    for (uint32_t y = rect.y; y < rect.y + rect.height; y++) {
        uint8_t *row = pixels_at(stale, rect.x, y).data;
        for (size_t i = 0; i < rect.width * pixel_bytes(stale->format); i++)
            row[i] ^= 0xff;
    }
    require_room_for_texture(job, NULL);
    return graze_texture_create(job->texture, const_pixels(stale), NULL, texture);
}

static const char *update_and_compare(void *state, const graze_pixels *targets) {
    const graze_plugin_job *job = state;
    const pyramid *chain = whole_job(job)->chain;
    graze_texture *texture;
    graze_status status = create_stale_texture(job, &texture);
    if (status == GRAZE_OK)
        status = update_texture(job, texture);
    if (status == GRAZE_OK)
        status = copy_levels(texture, chain, targets);
    graze_texture_destroy(texture);
    if (status != GRAZE_OK)
        return failure_of(status);
    g_autoptr(pyramid) whole =
        pyramid_build(&chain->levels[0], &chain->desc, chain->desc.pyramid, NULL);
    return memcmp(whole->block, chain->block, chain->block_bytes) == 0
               ? NULL
               : "the updated levels differ from a whole build's";
}

static const char *leave_levels(G_GNUC_UNUSED void *state,
                                G_GNUC_UNUSED const graze_pixels *levels) {
    return NULL;
}

void add_builders(GArray *contenders) {
    const struct {
        graze_plugin_entry entry;
        uint32_t traits;
    } BUILDERS[] = {
        {{.name = "mip", .build = build_levels}, HAS_BACKENDS},
        {{.name = "mip", .build = leave_levels}, COPIES_FILE},
        {{.name = "ripmap", .pyramid = GRAZE_PYRAMID_RIP, .build = build_levels}, HAS_BACKENDS},
        {{.name = "dense", .pyramid = GRAZE_PYRAMID_DENSE, .build = build_levels},
         HAS_BACKENDS | HAS_SLOW_GOLDEN},
        {{.name = "texture",
          .create = require_room_for_texture,
          .build = create_and_destroy,
          .read = create_and_read},
         HAS_BACKENDS | HOLDS_TEXTURE},
        {{.name = "update",
          .create = create_shared_texture,
          .build = update_shared_texture,
          .read = update_and_compare},
         HAS_BACKENDS | HOLDS_TEXTURE | IS_UNJUDGED},
        {memory_floor_entry("memory-floor", GRAZE_PYRAMID_MIP), IS_UNJUDGED},
        {memory_floor_entry("memory-floor-rip", GRAZE_PYRAMID_RIP), IS_UNJUDGED},
        {memory_floor_entry("memory-floor-dense", GRAZE_PYRAMID_DENSE), IS_UNJUDGED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(BUILDERS); i++) {
        bench_contender builder =
            contender_of(BUILDERS[i].entry, "build", BUILDERS[i].traits | HAS_GOLDEN);
        builder.entry.flags =
            LIBRARY_FLAGS & ~(has_trait(&builder, COPIES_FILE) ? GRAZE_PLUGIN_THREADS : 0);
        if (!has_trait(&builder, COPIES_FILE) && builder.entry.build != update_shared_texture)
            builder.entry.flags |= cube_flag_of(builder.entry.pyramid);
        g_array_append_val(contenders, builder);
        builder.entry.pyramid = GRAZE_PYRAMID_DENSE;
        if (has_trait(&builder, HOLDS_TEXTURE))
            g_array_append_val(contenders, builder);
    }
}
