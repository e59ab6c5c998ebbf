/* libgraze itself, static and hidden inside a plug-in, so that one process can hold two revisions.
 * An entry NAME uses the best back end, and NAME@BACKEND that one. */
#include "../contenders/library_calls.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_ENTRIES = 256, SMALL_BATCH = 4 };

typedef struct choice {
    char name[48];
    graze_method method;
    graze_backend backend;
} choice;

typedef struct sampling_state {
    library_sampler library;
    graze_texture *texture;
} sampling_state;

static graze_plugin_entry entries[MOST_ENTRIES];
static choice choices[MOST_ENTRIES];
static graze_plugin plugin = {GRAZE_PLUGIN_VERSION, 0, entries};

static graze_execution execution_of(const graze_plugin_job *job) {
    return (graze_execution){.backend = ((const choice *)job->data)->backend,
                             .threads = job->threads};
}

static const char *create(const graze_plugin_job *job, void **state) {
    sampling_state *self = *state = malloc(sizeof *self);
    if (!self)
        return failure_of(GRAZE_ERROR_MEMORY);
    graze_status status = graze_texture_from_levels(job->texture, job->levels, &self->texture);
    self->library = (library_sampler){.texture = self->texture,
                                      .sampler = {.method = ((const choice *)job->data)->method,
                                                  .n = job->n,
                                                  .lod_bias = job->lod_bias},
                                      .execution = execution_of(job)};
    return failure_of(status == GRAZE_OK ? library_prepare(&self->library, job->texture) : status);
}

static void destroy(void *state) {
    graze_texture_destroy(((sampling_state *)state)->texture);
    free(state);
}

static const char *sample_in_small_batches(void *state, const graze_coordinates *at, size_t count,
                                           void *pixels) {
    library_sample_batches(state, at, count, SMALL_BATCH, pixels);
    return NULL;
}

static const char *build(void *state, const graze_pixels *levels) {
    const graze_plugin_job *job = state;
    graze_execution execution = execution_of(job);
    return failure_of(graze_build(job->texture, job->levels[0], levels, &execution));
}

static void add_entry(graze_plugin_entry entry, graze_method method, graze_backend backend) {
    choice *chosen = &choices[plugin.entry_count];
    *chosen = (choice){.method = method, .backend = backend};
    snprintf(chosen->name, sizeof chosen->name, "%s%s%s", entry.name, backend ? "@" : "",
             backend ? graze_backend_name(backend) : "");
    entry.name = chosen->name;
    entry.data = chosen;
    entry.flags |= LIBRARY_FLAGS | cube_flag_of(entry.pyramid);
    entry.create = entry.build ? NULL : create;
    entry.destroy = entry.build ? NULL : destroy;
    entries[plugin.entry_count++] = entry;
}

static void add_backend(graze_backend backend) {
    for (graze_method method = 0; graze_get_method_info(method); method++) {
        graze_plugin_entry filter = library_entry(method);
        graze_pyramid kinds[2];
        for (size_t i = 0; i < pyramids_of(method, kinds); i++) {
            filter.pyramid = kinds[i];
            add_entry(filter, method, backend);
        }
    }
    add_entry((graze_plugin_entry){.name = "graze-by-4",
                                   .flags = GRAZE_PLUGIN_LAYOUT,
                                   .sample = sample_in_small_batches},
              GRAZE_METHOD_GRAZE, backend);
    add_entry((graze_plugin_entry){.name = "mip", .build = build}, 0, backend);
    add_entry((graze_plugin_entry){.name = "ripmap", .pyramid = GRAZE_PYRAMID_RIP, .build = build},
              0, backend);
    add_entry((graze_plugin_entry){.name = "dense", .pyramid = GRAZE_PYRAMID_DENSE, .build = build},
              0, backend);
}

const graze_plugin *graze_get_plugin(void) {
    plugin.entry_count = 0;
    for (graze_backend backend = GRAZE_BACKEND_AUTO; graze_backend_name(backend); backend++)
        if (graze_backend_available(backend))
            add_backend(backend);
    return &plugin;
}

const shader_calls *graze_get_shader_calls(const graze_plugin_entry *entry) {
    return entry->sample_frame ? library_shader_calls() : NULL;
}

void graze_sample_quad_batches(const void *state, quad_list list, size_t batch,
                               graze_pixels frame) {
    library_sample_quad_batches(state, list, batch, frame);
}

void graze_sample_cube_quads(const void *state, quad_list list, const float *w, size_t batch,
                             graze_pixels frame) {
    library_sample_cube_quads(state, list, w, batch, frame);
}
