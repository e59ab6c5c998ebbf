/* The library's filters as plug-in entries. `bench` builds them in, and peers/self.c exports them.
 */
#ifndef BENCH_CONTENDERS_LIBRARY_CALLS_H
#define BENCH_CONTENDERS_LIBRARY_CALLS_H

#include <graze/plugin.h>

enum {
    LIBRARY_FLAGS = GRAZE_PLUGIN_THREADS | GRAZE_PLUGIN_RGBA16 | GRAZE_PLUGIN_SRGB |
                    GRAZE_PLUGIN_WRAP | GRAZE_PLUGIN_BUILD_OPTIONS | GRAZE_PLUGIN_LOD_BIAS
};

/* What an entry's state begins with. */
typedef struct library_sampler {
    const graze_texture *texture;
    graze_sampler sampler;
    graze_execution execution;
} library_sampler;

static inline const char *failure_of(graze_status status) {
    return status == GRAZE_OK ? NULL : graze_status_text(status);
}

static inline const char *library_sample(void *state, const graze_coordinates *at, size_t count,
                                         void *pixels) {
    const library_sampler *self = state;
    return failure_of(
        graze_sample(self->texture, &self->sampler, at, count, pixels, &self->execution));
}

static inline const char *library_sample_frame(void *state, const graze_frame *frame,
                                               graze_pixels target) {
    const library_sampler *self = state;
    return failure_of(
        graze_sample_frame(self->texture, &self->sampler, frame, target, &self->execution));
}

/* The caller adds `create` and `destroy`. */
static inline graze_plugin_entry library_entry(graze_method method) {
    const graze_method_info *info = graze_get_method_info(method);
    return (graze_plugin_entry){.name = info->name,
                                .flags = LIBRARY_FLAGS | (info->takes_n ? GRAZE_PLUGIN_N : 0) |
                                         (info->anisotropic ? 0 : GRAZE_PLUGIN_ISOTROPIC),
                                .pyramid = info->pyramid,
                                .sample_frame = library_sample_frame};
}

#endif
