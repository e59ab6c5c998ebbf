/* `bench count`: each of a plug-in's cases once, in a function that callgrind can single out. */
#include "cases/names.h"
#include "contenders/plugins.h"
#include "run/input_cache.h"
#include "settings.h"

#include <stdlib.h>

void counted_call(bench_trial *trial);

__attribute__((noinline)) void counted_call(bench_trial *trial) {
    trial->run(trial);
    /* A tail call would end the function, and the count, before the work. */
    __asm__ volatile("");
}

static int count_cases(const flags *given) {
    selection wanted = selection_of(given, SET_GATE);
    wanted.contenders = load_plugin(given->operands[0]);
    case_list *list = select_cases(&wanted);
    input_cache *cache = NULL;
    for (size_t i = 0; i < list->cases->len && !given->list; i++) {
        const bench_case *item = list->cases->pdata[i];
        cache = input_cache_for(cache, item->input);
        g_autoptr(bench_trial) trial = start_trial(cache, &item->config);
        /* The first call binds symbols and grows the heap. */
        trial->run(trial);
        counted_call(trial);
    }
    g_clear_pointer(&cache, input_cache_free);
    print_case_names(list);
    case_list_free(list);
    selection_clear(&wanted);
    return EXIT_SUCCESS;
}

const command COUNT = {
    .name = "count",
    .operands = "PLUGIN",
    .operand_count = 1,
    .flag_names = SET_FLAGS VIEW_FLAGS TEXTURE_FLAGS,
    .summary =
        "Runs each of a plug-in's cases once inside the function counted_call, and prints their\n"
        "names in that order. The gate counts instructions this way.",
    .examples =
        "  valgrind --tool=callgrind --toggle-collect=counted_call --dump-after=counted_call \\\n"
        "    bench count self --filter=graze@avx2\n",
    .run = count_cases};
