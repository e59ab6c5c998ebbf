/* Everything that can be timed: the library's filters and builds, the controls, and plug-ins. */
#ifndef BENCH_CONTENDERS_H
#define BENCH_CONTENDERS_H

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

typedef struct contender {
    const char *family, *name;
    task task;
    graze_method method;
    graze_pyramid pyramid;
    bool takes_n;
    const graze_plugin_entry *plugin;
} contender;

static inline bool is_builder(const contender *who) {
    return who->task >= TASK_BUILD;
}
static inline bool is_painter(const contender *who) {
    return who->task < TASK_COUNT_LEVELS;
}
static inline bool takes_threads(const contender *who) {
    return !who->plugin || who->plugin->flags & GRAZE_PLUGIN_THREADS;
}

/* Arrays of contender. */
GArray *own_contenders(void);
/* `spec` is a file, or the name of a plug-in that came with `bench`. It is never unloaded. */
GArray *load_plugin(const char *spec);
/* Loads two builds of a plug-in, and fails unless each runs code of its own. */
void load_plugin_pair(const char *const specs[2], GArray *loaded[2]);
/* With a NULL name, the first painter. */
const contender *find_painter(const GArray *contenders, const char *name);

/* What the plug-in lacks for these settings, or NULL. */
const char *plugin_lacks(const contender *who, const graze_texture_desc *desc, bool has_triangles);
/* `job` must outlive the state. */
void *plugin_create(const contender *who, graze_plugin_job *job);
void plugin_destroy(const contender *who, void *state);
void plugin_check(const contender *who, const char *call, const char *message);
/* From an entry's name to what it said of itself. */
GHashTable *plugin_descriptions(void);

#endif
