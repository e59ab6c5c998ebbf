#include "builders.h"

#include "contender.h"
#include "library_calls.h"
#include "memory_floor.h"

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

static const char *create_and_read(void *state, const graze_pixels *targets) {
    const pyramid *chain = whole_job(state)->chain;
    graze_texture *texture;
    graze_status status = create_texture(state, &texture);
    for (uint32_t level = 1; level < chain->layout.level_count && status == GRAZE_OK; level++) {
        graze_const_pixels made;
        graze_pixels copy = targets[level];
        status = graze_texture_get_level(texture, level, &made);
        for (uint32_t y = 0; y < chain->levels[level].height && status == GRAZE_OK; y++)
            memcpy((uint8_t *)copy.data + y * copy.stride,
                   (const uint8_t *)made.data + y * made.stride, (size_t)copy.stride);
    }
    graze_texture_destroy(texture);
    return failure_of(status);
}

void add_builders(GArray *contenders) {
    const struct {
        graze_plugin_entry entry;
        uint32_t traits;
    } BUILDERS[] = {
        {{.name = "mip", .build = build_levels}, HAS_BACKENDS | IN_VARIANTS},
        {{.name = "ripmap", .pyramid = GRAZE_PYRAMID_RIP, .build = build_levels}, HAS_BACKENDS},
        {{.name = "texture",
          .create = require_room_for_texture,
          .build = create_and_destroy,
          .read = create_and_read},
         HAS_BACKENDS | HOLDS_TEXTURE},
        {memory_floor_entry("memory-floor", GRAZE_PYRAMID_MIP), IS_UNJUDGED},
        {memory_floor_entry("memory-floor-rip", GRAZE_PYRAMID_RIP), IS_UNJUDGED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(BUILDERS); i++) {
        bench_contender builder =
            contender_of(BUILDERS[i].entry, "build", BUILDERS[i].traits | HAS_GOLDEN);
        builder.entry.flags = LIBRARY_FLAGS;
        g_array_append_val(contenders, builder);
    }
}
