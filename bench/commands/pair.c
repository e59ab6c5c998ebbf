/* `bench pair`: two builds of a plug-in, timed in alternating pairs. */
#include "cases/names.h"
#include "contenders/plugins.h"
#include "results/csv.h"
#include "run/input_cache.h"
#include "run/pairs.h"
#include "run/topology.h"
#include "settings.h"

#include <math.h>
#include <stdlib.h>

static const bench_contender *counterpart(const GArray *contenders, const bench_case *item) {
    const bench_contender *old = item->config.contender;
    for (size_t i = 0; i < contenders->len; i++) {
        const bench_contender *contender = &g_array_index(contenders, bench_contender, i);
        run_config config = item->config;
        config.contender = contender;
        g_autofree char *obstacle = find_obstacle(&config, item->input);
        if (g_str_equal(contender->entry.name, old->entry.name) && contender->role == old->role &&
            takes_n(contender) == takes_n(old) && is_dense(contender) == is_dense(old) &&
            (item->config.threads == 1 || takes_threads(contender)) && !obstacle)
            return contender;
    }
    return NULL;
}

/* The first build's entries, but declaring the layouts that the second's take. So one that takes
 * none has a case against each of the other's. */
static GArray *with_layouts_of(GArray *older, const GArray *newer) {
    GArray *listed = g_array_copy(older);
    for (size_t i = 0; i < listed->len; i++) {
        bench_contender *old = &g_array_index(listed, bench_contender, i);
        const bench_contender *later = find_sampler(newer, old->entry.name);
        if (old->role == ROLE_SAMPLER && later && takes_layout(later))
            old->entry.flags |= GRAZE_PLUGIN_LAYOUT;
    }
    return listed;
}

static void pair_case(GString *csv, const bench_case *item, input_cache *cache, GArray *builds[2],
                      double budget_ns, bool checks) {
    run_config config[] = {item->config, item->config};
    for (int side = 0; side < 2; side++) {
        config[side].contender = counterpart(builds[side], item);
        if (!config[side].contender) {
            csv_row(csv, "sfffus", item->name, NAN, NAN, NAN, 0, "missing");
            return;
        }
        if (config[side].layout && !takes_layout(config[side].contender)) {
            warn_once("the %s build does not declare GRAZE_PLUGIN_LAYOUT, so it runs compact",
                      side ? "second" : "first");
            config[side].layout = GRAZE_LAYOUT_COMPACT;
        }
    }
    g_autoptr(bench_trial) first = start_trial(cache, &config[0]);
    g_autoptr(bench_trial) second = start_trial(cache, &config[1]);
    const char *output = !checks                                     ? NULL
                         : trial_check(first) == trial_check(second) ? "same"
                                                                     : "differs";
    place_threads(item->config.threads);
    paired_times found = time_pairs((bench_trial *[]){first, second}, budget_ns);
    double items = input_items(cache);
    csv_row(csv, "sfffus", item->name, found.ns[0] / items, found.ns[1] / items, found.ratio,
            found.pairs, output);
}

static int time_pair(const flags *given) {
    double budget_ns =
        1e6 *
        (given->milliseconds ? parse_count("--milliseconds", given->milliseconds, 1, 60000) : 20);
    selection wanted = selection_of(given, SET_GATE);
    GArray *loaded[2];
    load_plugin_pair((const char *const *)given->operands, loaded);
    wanted.contenders = with_layouts_of(loaded[0], loaded[1]);
    case_list *list = select_cases(&wanted);
    keep_named_cases(given, list);
    g_autoptr(GString) csv = csv_new("name,first_ns,second_ns,ratio,pairs,output");
    input_cache *cache = NULL;
    for (size_t i = 0; i < list->cases->len && !given->list; i++) {
        const bench_case *item = list->cases->pdata[i];
        cache = input_cache_for(cache, item->input);
        pair_case(csv, item, cache, loaded, budget_ns, !given->no_check);
    }
    g_clear_pointer(&cache, input_cache_free);
    if (given->list)
        print_case_names(list);
    else
        fputs(csv->str, stdout);
    case_list_free(list);
    g_array_unref(loaded[0]);
    g_array_unref(loaded[1]);
    selection_clear(&wanted);
    return EXIT_SUCCESS;
}

const command PAIR = {
    .name = "pair",
    .operands = "FIRST.so SECOND.so",
    .operand_count = 2,
    .flag_names = SET_FLAGS VIEW_FLAGS TEXTURE_FLAGS "milliseconds cases no-check ",
    .summary =
        "Loads two builds of a plug-in, times the first one's cases in alternating pairs, and "
        "prints\n"
        "a CSV with the median ratio of second to first. This is one round; for a verdict from\n"
        "many, use `graze-gate --plugins OLD.so NEW.so`.",
    .examples = "  bench pair old/mine.so new/mine.so --filter=n:16\n",
    .run = time_pair};
