/* Everything that can be timed: the library's filters and builds, the controls, and plug-ins. */
#ifndef BENCH_CONTENDERS_CONTENDER_H
#define BENCH_CONTENDERS_CONTENDER_H

#include "support/support.h"

#include <graze/plugin.h>

typedef enum task {
    TASK_SAMPLE,
    TASK_SUPERSAMPLE,
    TASK_LOD_PLUS_ONE,
    TASK_RIP_MAJOR,
    TASK_RIP_MINOR,
    TASK_COUNT_LEVELS,
    TASK_BUILD,
    TASK_CREATE_TEXTURE,
    TASK_MEMORY_FLOOR
} task;

typedef struct bench_contender {
    const char *family, *name;
    task task;
    graze_method method;
    graze_pyramid pyramid;
    bool takes_n;
    const graze_plugin_entry *plugin;
} bench_contender;

static inline bool is_builder(const bench_contender *contender) {
    return contender->task >= TASK_BUILD;
}
static inline bool is_sampler(const bench_contender *contender) {
    return contender->task < TASK_COUNT_LEVELS;
}
static inline bool takes_threads(const bench_contender *contender) {
    return !contender->plugin || contender->plugin->flags & GRAZE_PLUGIN_THREADS;
}

/* Arrays of contender. */
GArray *own_contenders(void);
/* `spec` is a file, or the name of a plug-in that came with `bench`. It is never unloaded. */
GArray *load_plugin(const char *spec);
/* Loads two builds of a plug-in, and fails unless each runs code of its own. */
void load_plugin_pair(const char *const specs[2], GArray *loaded[2]);
/* With a NULL name, the first painter. */
const bench_contender *find_sampler(const GArray *contenders, const char *name);

/* What the plug-in lacks for these settings, or NULL. */
const char *plugin_lacks(const bench_contender *contender, const graze_texture_desc *desc,
                         bool has_triangles);
/* `job` must outlive the state. */
void *plugin_create(const bench_contender *contender, graze_plugin_job *job);
void plugin_destroy(const bench_contender *contender, void *state);
void plugin_check(const bench_contender *contender, const char *call, const char *message);
/* From an entry's name to what it said of itself. */
GHashTable *plugin_descriptions(void);

#endif
