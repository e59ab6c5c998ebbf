/* A plug-in that goes wrong as the compiler's -D flags say, for the harness to catch. */
#include <graze/plugin.h>

#include <string.h>

#ifndef VERSION
#define VERSION GRAZE_PLUGIN_VERSION
#endif
#ifndef FAILURE
#define FAILURE NULL
#endif
#ifndef SKIPPED
#define SKIPPED 0
#endif
#ifndef WORK
#define WORK 0
#endif

static const char *sample(void *state, const graze_coordinates *at, size_t count, void *pixels) {
    (void)state;
    (void)at;
    for (volatile size_t i = 0; i != WORK * count; i++)
        continue;
    memset(pixels, 0, 4 * (count - SKIPPED));
    return FAILURE;
}

const graze_plugin *graze_get_plugin(void) {
    static const graze_plugin_entry entry = {.name = "faulty", .sample = sample};
    static const graze_plugin plugin = {VERSION, 1, &entry};
    return &plugin;
}
