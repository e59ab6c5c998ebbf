/* `bench count`: each of a plug-in's cases once, in a call that callgrind can single out. */
#include "build_info.h"
#include "cases/names.h"
#include "contenders/plugins.h"
#include "run/input_cache.h"
#include "settings.h"

#include <stdlib.h>

#if HAS_CALLGRIND_HEADER
#include <valgrind/callgrind.h>
#else
#define CALLGRIND_START_INSTRUMENTATION
#define CALLGRIND_STOP_INSTRUMENTATION
#define CALLGRIND_TOGGLE_COLLECT
#define CALLGRIND_DUMP_STATS_AT(text)
#endif

void counted_call(bench_trial *trial);

__attribute__((noinline)) void counted_call(bench_trial *trial) {
    trial->run(trial);
    /* A tail call would end the function, and the count, before the work. */
    __asm__ volatile("");
}

/* On AArch64 callgrind misses returns, so it has to be told where the call ends. The dump is
 * labelled with the items that the call made. */
static void count_and_dump(bench_trial *trial, const input_cache *cache) {
    g_autofree char *items = g_strdup_printf("%.0f", input_items(cache));
    CALLGRIND_TOGGLE_COLLECT;
    counted_call(trial);
    CALLGRIND_TOGGLE_COLLECT;
    CALLGRIND_DUMP_STATS_AT(items);
}

/* A plane that was given as numbers, like a dump, is tied to its size. */
static void shrink_frames(const char *size, const case_list *list) {
    bench_viewport smaller = {0};
    parse_size("--shrink", size, MAX_FRAME_SIDE, &smaller.width, &smaller.height);
    for (size_t i = 0; i < list->inputs->len; i++) {
        bench_input *input = list->inputs->pdata[i];
        if (input->scene &&
            (input->scene->builtin || input->scene->directions || input->scene->model))
            input->viewport = smaller;
    }
}

static void count_case(const flags *given, const bench_case *item, input_cache **cache) {
    /* Instrumented, a photo takes longer to read than its cases take to count. */
    if (given->dump && (!*cache || (*cache)->input != item->input))
        CALLGRIND_STOP_INSTRUMENTATION;
    *cache = input_cache_for(*cache, item->input);
    g_autoptr(bench_trial) trial = start_trial(*cache, &item->config);
    /* The first call binds symbols and grows the heap. */
    trial->run(trial);
    if (given->dump) {
        CALLGRIND_START_INSTRUMENTATION;
        count_and_dump(trial, *cache);
    } else {
        counted_call(trial);
    }
}

static int count_cases(const flags *given) {
    if (given->dump && !HAS_CALLGRIND_HEADER)
        fail("--dump needs valgrind/callgrind.h, which was missing when this bench was built; "
             "install valgrind (on Fedora, valgrind-devel) and build again");
    selection wanted = selection_of(given, SET_GATE);
    wanted.contenders = load_plugin(given->operands[0]);
    if (g_array_index(wanted.contenders, bench_contender, 0).driver)
        fail("plug-in '%s' hands its work to a driver, so the calling thread's instructions say "
             "nothing of it",
             given->operands[0]);
    case_list *list = select_cases(&wanted);
    keep_named_cases(given, list);
    if (given->shrink)
        shrink_frames(given->shrink, list);
    input_cache *cache = NULL;
    for (size_t i = 0; i < list->cases->len && !given->list; i++)
        count_case(given, case_at(list, i), &cache);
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
    .flag_names = SET_FLAGS VIEW_FLAGS TEXTURE_FLAGS "cases dump shrink ",
    .summary =
        "Runs each of a plug-in's cases once inside the function counted_call, and prints their\n"
        "names in that order. The gate counts instructions this way.",
    .examples = "  valgrind --tool=callgrind --collect-atstart=no bench count self --dump "
                "--filter=graze@avx2\n",
    .run = count_cases};
