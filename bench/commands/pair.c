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
            takes_n(contender) == takes_n(old) &&
            (item->config.threads == 1 || takes_threads(contender)) && !obstacle)
            return contender;
    }
    return NULL;
}

/* So that a build from before layouts can be timed against each of a later one's. */
static void meet_layouts(GArray *older, const GArray *newer) {
    for (size_t i = 0; i < older->len; i++) {
        bench_contender *old = &g_array_index(older, bench_contender, i);
        const bench_contender *later = find_sampler(newer, old->entry.name);
        if (old->role == ROLE_SAMPLER && later && takes_layout(later))
            old->traits |= MEETS_LAYOUTS;
    }
}

static void pair_case(GString *csv, const bench_case *item, input_cache *cache, const GArray *newer,
                      double budget_ns, bool checks) {
    run_config config[] = {item->config, item->config};
    config[1].contender = counterpart(newer, item);
    if (!config[1].contender) {
        csv_row(csv, "sfffus", item->name, NAN, NAN, NAN, 0, "missing");
        return;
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
    meet_layouts(loaded[0], loaded[1]);
    wanted.contenders = loaded[0];
    case_list *list = select_cases(&wanted);
    keep_named_cases(given, list);
    g_autoptr(GString) csv = csv_new("name,first_ns,second_ns,ratio,pairs,output");
    input_cache *cache = NULL;
    for (size_t i = 0; i < list->cases->len && !given->list; i++) {
        const bench_case *item = list->cases->pdata[i];
        cache = input_cache_for(cache, item->input);
        pair_case(csv, item, cache, loaded[1], budget_ns, !given->no_check);
    }
    g_clear_pointer(&cache, input_cache_free);
    if (given->list)
        print_case_names(list);
    else
        fputs(csv->str, stdout);
    case_list_free(list);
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
