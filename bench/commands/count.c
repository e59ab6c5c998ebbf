/* `bench count`: each of a plug-in's cases once, in a function that callgrind can single out. */
#include "commands.h"

#include "harness/stock.h"

#include <stdlib.h>

void counted_call(trial *ready);

__attribute__((noinline)) void counted_call(trial *ready) {
    ready->run(ready);
    /* A tail call would end the function, and the count, before the work. */
    __asm__ volatile("");
}

static int count_cases(const flags *given) {
    selection wanted = selection_of(given, SET_GATE);
    wanted.contenders = load_plugin(given->operands[0]);
    case_list *list = select_cases(&wanted);
    stock *held = NULL;
    for (size_t i = 0; i < list->cases->len && !given->list; i++) {
        const bench_case *item = list->cases->pdata[i];
        held = restock(held, item->on);
        g_autoptr(trial) ready = start_trial(held, &item->how);
        /* The first call binds symbols and grows the heap. */
        ready->run(ready);
        counted_call(ready);
    }
    g_clear_pointer(&held, stock_free);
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
