/* Shows the sampler to graze. */
#include "sampler.h"

#include <graze/plugin.h>

#include <stdlib.h>

typedef struct sampler {
    texture image;
    int most_probes;
} sampler;

static const char *create(const graze_plugin_job *job, void **state) {
    sampler *self = *state = malloc(sizeof *self);
    if (!self)
        return "out of memory";
    *self = (sampler){.image = {.level_count = (int)job->level_count,
                                .width = (int)job->texture->width,
                                .height = (int)job->texture->height},
                      .most_probes = (int)job->n};
    for (uint32_t level = 0; level < job->level_count; level++)
        self->image.levels[level] = job->levels[level].data;
    return NULL;
}

static const char *sample(void *state, const graze_coordinates *at, size_t count, void *pixels) {
    const sampler *self = state;
    for (size_t i = 0; i < count; i++) {
        footprint pixel = {at->u[i], at->v[i], at->dudx[i], at->dvdx[i], at->dudy[i], at->dvdy[i]};
        sample_pixel(&self->image, pixel, self->most_probes, (uint8_t *)pixels + 4 * i);
    }
    return NULL;
}

const graze_plugin *graze_get_plugin(void) {
    static const graze_plugin_entry entry = {.name = "mine",
                                             .flags = GRAZE_PLUGIN_N | GRAZE_PLUGIN_THREADS,
                                             .create = create,
                                             .destroy = free,
                                             .sample = sample};
    static const graze_plugin plugin = {GRAZE_PLUGIN_VERSION, 1, &entry};
    return &plugin;
}
