/* A plug-in that fails unless it is called by as many threads as its job names. With -DFAILS, all
 * of them fail at once, and it reports how the process then exits. */
#include <graze/plugin.h>

#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef FAILS
static atomic_uint entered, inside;

static void report_exit(void) {
    printf("exit with %s\n", omp_in_parallel() || inside ? "threads at work" : "all threads done");
}
#endif

static const char *sample(void *state, const graze_coordinates *at, size_t count, void *pixels) {
    (void)at;
    const graze_plugin_job *job = state;
    if (omp_get_num_threads() != (int)job->threads)
        return "the team is not the job's";
    memset(pixels, 0, 4 * count);
#ifdef FAILS
    inside++;
    if (entered++ == 0)
        atexit(report_exit);
    while (entered < job->threads)
        continue;
    inside--;
    return "no luck";
#else
    return NULL;
#endif
}

const graze_plugin *graze_get_plugin(void) {
    static const graze_plugin_entry entry = {
        .name = "team", .flags = GRAZE_PLUGIN_THREADS, .sample = sample};
    static const graze_plugin plugin = {GRAZE_PLUGIN_VERSION, 1, &entry};
    return &plugin;
}
