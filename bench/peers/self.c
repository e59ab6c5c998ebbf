/* libgraze itself, static and hidden inside a plug-in, so that one process can hold two revisions.
 * An entry NAME uses the best back end, and NAME@BACKEND that one. */
#include <graze/plugin.h>

#include <stdio.h>
#include <stdlib.h>

enum { MOST_ENTRIES = 256, SMALL_BATCH = 4 };

typedef struct choice {
    char name[48];
    graze_method method;
    graze_backend backend;
} choice;

typedef struct sampling_state {
    graze_texture *texture;
    graze_sampler sampler;
    graze_execution execution;
    size_t pixel_bytes;
} sampling_state;

static graze_plugin_entry entries[MOST_ENTRIES];
static choice choices[MOST_ENTRIES];
static graze_plugin plugin = {GRAZE_PLUGIN_VERSION, 0, entries};

static const char *failure_of(graze_status status) {
    return status == GRAZE_OK ? NULL : graze_status_text(status);
}

static graze_execution execution_of(const graze_plugin_job *job) {
    return (graze_execution){.backend = ((const choice *)job->data)->backend,
                             .threads = job->threads};
}

static const char *create(const graze_plugin_job *job, void **state) {
    sampling_state *self = *state = malloc(sizeof *self);
    if (!self)
        return failure_of(GRAZE_ERROR_MEMORY);
    *self =
        (sampling_state){.sampler = {.method = ((const choice *)job->data)->method, .n = job->n},
                         .execution = execution_of(job),
                         .pixel_bytes = job->texture->format == GRAZE_FORMAT_RGBA16 ? 8 : 4};
    return failure_of(graze_texture_from_levels(job->texture, job->levels, &self->texture));
}

static void destroy(void *state) {
    graze_texture_destroy(((sampling_state *)state)->texture);
    free(state);
}

static const char *sample_frame(void *state, const graze_frame *frame, graze_pixels target) {
    const sampling_state *self = state;
    return failure_of(
        graze_sample_frame(self->texture, &self->sampler, frame, target, &self->execution));
}

static const char *sample_in_small_batches(void *state, const graze_coordinates *at, size_t count,
                                           void *pixels) {
    const sampling_state *self = state;
    graze_status status = GRAZE_OK;
    for (size_t i = 0; i < count && status == GRAZE_OK; i += SMALL_BATCH) {
        graze_coordinates part = {.u = at->u + i,
                                  .v = at->v + i,
                                  .dudx = at->dudx + i,
                                  .dvdx = at->dvdx + i,
                                  .dudy = at->dudy + i,
                                  .dvdy = at->dvdy + i};
        status = graze_sample(self->texture, &self->sampler, &part,
                              count - i < SMALL_BATCH ? count - i : SMALL_BATCH,
                              (char *)pixels + i * self->pixel_bytes, &self->execution);
    }
    return failure_of(status);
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
    entry.flags |= GRAZE_PLUGIN_THREADS | GRAZE_PLUGIN_RGBA16 | GRAZE_PLUGIN_SRGB |
                   GRAZE_PLUGIN_WRAP | GRAZE_PLUGIN_BUILD_OPTIONS;
    entries[plugin.entry_count++] = entry;
}

static void add_backend(graze_backend backend) {
    const graze_method_info *info;
    for (graze_method method = 0; (info = graze_get_method_info(method)); method++)
        add_entry((graze_plugin_entry){.name = info->name,
                                       .flags = (info->takes_n ? GRAZE_PLUGIN_N : 0) |
                                                (info->anisotropic ? 0 : GRAZE_PLUGIN_ISOTROPIC),
                                       .pyramid = info->pyramid,
                                       .create = create,
                                       .destroy = destroy,
                                       .sample_frame = sample_frame},
                  method, backend);
    add_entry((graze_plugin_entry){.name = "graze-by-4",
                                   .create = create,
                                   .destroy = destroy,
                                   .sample = sample_in_small_batches},
              GRAZE_METHOD_GRAZE, backend);
    add_entry((graze_plugin_entry){.name = "mip", .build = build}, 0, backend);
    add_entry((graze_plugin_entry){.name = "ripmap", .pyramid = GRAZE_PYRAMID_RIP, .build = build},
              0, backend);
}

const graze_plugin *graze_get_plugin(void) {
    plugin.entry_count = 0;
    for (graze_backend backend = GRAZE_BACKEND_AUTO; graze_backend_name(backend); backend++)
        if (graze_backend_available(backend))
            add_backend(backend);
    return &plugin;
}
