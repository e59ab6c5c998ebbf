#include "shortfalls.h"

#include "run/topology.h"
#include "scene/differences.h"

static void note_entries(const selection *wanted, GHashTable *used) {
    const GArray *threads = wanted->threads;
    bool wants_threads = threads && g_array_index(threads, uint32_t, threads->len - 1) > 1;
    g_autoptr(GPtrArray) unused = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < wanted->contenders->len; i++) {
        const bench_contender *contender = &g_array_index(wanted->contenders, bench_contender, i);
        if (!contender->plugin)
            continue;
        bool is_used = g_hash_table_contains(used, contender);
        if (!is_used &&
            g_hash_table_contains(used, find_pyramid_twin(wanted->contenders, contender)))
            continue;
        g_autofree char *name = g_strdup_printf("%s/%s", contender->family, contender->entry.name);
        if (!is_used)
            add_name_once(unused, name);
        else if (is_on_gpu(contender))
            warn_once("'%s' does not run on the CPU: threads do not apply, its times include "
                      "submitting the work and waiting, and it is kept off the frontier",
                      contender->entry.name);
        else if (wants_threads && !takes_threads(contender))
            warn_once(
                "plug-in '%s' does not declare GRAZE_PLUGIN_THREADS, so it runs on one thread",
                contender->entry.name);
    }
    g_autofree char *names = first_few(unused);
    if (unused->len && wanted->patterns->len)
        warn("no case is selected of the plug-in's %s; --list without --filter shows their names",
             names);
}

static void note_slow_cores(uint32_t threads) {
    const topology *machine = get_topology();
    if (machine->core_kinds->len < 2)
        return;
    uint32_t fastest = g_array_index(machine->core_kinds, core_kind, 0).cores;
    if (!machine->pins)
        warn("this CPU's cores differ in speed, and OpenMP was told to choose among them");
    else if (threads > fastest)
        warn("rows on more than %u thread%s also use this CPU's slower cores", fastest,
             fastest == 1 ? "" : "s");
}

void note_wrapped_differences(const run_config *config, const bench_scene *scene) {
    if (takes_differences_of_uvs(config) && scene->dump && has_wraps(scene->dump))
        warn("%s has coordinates that wrap, where --uv=%s will show a blurred line; "
             "--uv=arrays does not",
             scene->label, UV_NAMES[config->uv]);
}

void note_shortfalls(const selection *wanted, const case_list *list) {
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) differenced = g_hash_table_new(NULL, NULL);
    uint32_t most_threads = 1;
    for (size_t i = 0; i < list->cases->len; i++) {
        const run_config *config = &case_at(list, i)->config;
        g_hash_table_add(used, (void *)config->contender);
        const bench_scene *scene = case_at(list, i)->input->scene;
        if (takes_differences_of_uvs(config) && g_hash_table_add(differenced, (void *)scene))
            note_wrapped_differences(config, scene);
        most_threads = MAX(most_threads, config->threads);
    }
    note_entries(wanted, used);
    note_slow_cores(most_threads);
}
