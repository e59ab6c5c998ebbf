#include "runner.h"

#include "contenders/faults.h"
#include "topology.h"

#include <malloc.h>
#include <stdlib.h>

/* The cases of a group of inputs are timed together, with their repetitions interleaved, unless
 * they hold more than this. Groups are joined until they take a second, and are then saved. */
#define TOGETHER_BYTES ((size_t)1 << 30)
#define TOGETHER_SECONDS 1.0

typedef struct timed_case {
    bench_case *item;
    bench_case *const *rows; /* `item`, and the same under any further reference */
    uint32_t row_count;
    input_cache *cache;
    bench_trial *trial;
    bool is_prepared;
    uint64_t one_thread_checksum; /* for a plug-in on more */
} timed_case;

typedef struct interleaving {
    bench_run *run;
    GPtrArray *caches;
    timed_case *first, *end; /* those that are still to be timed */
    run_progress progress;
    gint64 start_us;
    /* Cases that must give one output follow each other: the first finds its figures for all. */
    const bench_case *last_judged[REFERENCE_KINDS];
} interleaving;

static void judge_rows(interleaving *together, const timed_case *timed, bench_trial *trial) {
    judge_case(&together->run->rules, timed->item, timed->cache, trial);
    for (uint32_t i = 0; i < timed->row_count; i++) {
        if (i > 0)
            judge_again(&together->run->rules, timed->rows[i], timed->item, timed->cache);
        together->last_judged[timed->rows[i]->weighting] = timed->rows[i];
    }
}

/* False if some row's figures have not been found yet. */
static bool copy_figures(const interleaving *together, const timed_case *timed) {
    for (uint32_t i = 0; i < timed->row_count; i++) {
        const bench_case *judged = together->last_judged[timed->rows[i]->weighting];
        if (!judged || !must_agree(judged, timed->item))
            return false;
        timed->rows[i]->found = judged->found;
        count_bytes(timed->rows[i], timed->cache, timed->trial);
    }
    return true;
}

/* Takes the text. */
static void report_mismatch(interleaving *together, char *text) {
    clear_progress();
    fprintf(stderr, "%s: %s\n", program_name(), text);
    g_free(text);
    together->run->mismatches++;
}

static void hold_to_golden(interleaving *together, timed_case *timed) {
    const bench_case *item = timed->item;
    if (!copy_figures(together, timed)) {
        run_config config = item->config;
        config.backend = GRAZE_BACKEND_GOLDEN;
        config.batch = 0;
        config.layout = GRAZE_LAYOUT_COMPACT;
        /* One of the two runs on one thread, so a fault in sharing the work cannot hide. */
        bool must_be_alone = is_golden(&item->config) || config.threads > 1;
        config.threads = must_be_alone ? 1 : untimed_threads(&config, timed->cache->workload);
        g_autoptr(bench_trial) golden = start_trial(timed->cache, &config);
        judge_rows(together, timed, golden);
        timed->trial->check_us = golden->check_us;
    }
    bool is_what_was_judged =
        is_golden(&item->config) && !item->config.batch && !item->config.layout;
    if (!is_what_was_judged && trial_check(timed->trial) != item->found.checksum)
        report_mismatch(together, g_strdup_printf("mismatch: %s differs from golden", item->name));
}

static bool is_threaded_plugin(const bench_case *item) {
    return item->config.contender->plugin && item->config.threads > 1;
}

/* While no state on more threads is alive. */
static uint64_t one_thread_checksum(const interleaving *together, const timed_case *timed) {
    const timed_case *last = timed > together->first ? timed - 1 : NULL;
    if (last && must_agree(last->item, timed->item))
        return is_threaded_plugin(last->item) ? last->one_thread_checksum
                                              : last->item->found.checksum;
    run_config config = timed->item->config;
    config.threads = 1;
    g_autoptr(bench_trial) alone = start_trial(timed->cache, &config);
    return trial_check(alone);
}

static void prepare(interleaving *together, timed_case *timed) {
    bench_case *item = timed->item;
    advance(&together->progress, STAGE_CHECKING, item, timed->row_count);
    timed->is_prepared = true;
    run_config config = item->config;
    config.is_timed = together->run->timing != NULL;
    place_threads(config.threads);
    timed->trial = start_trial(timed->cache, &config);
    if (has_trait(item->config.contender, HAS_GOLDEN))
        hold_to_golden(together, timed);
    else
        judge_rows(together, timed, timed->trial);
    if (is_threaded_plugin(item) && item->found.checksum != timed->one_thread_checksum) {
        g_autofree char *deed =
            g_strdup_printf("gives other output on %u threads than on one", config.threads);
        report_mismatch(together, describe_fault(config.contender, item->name, deed));
    }
}

static void time_prepared(interleaving *together) {
    bench_run *run = together->run;
    timed_case *first = together->first, *end = together->end;
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(timed_trial));
    for (timed_case *timed = first; timed < end; timed++)
        if (timed->trial && timed->item->found.items > 0 &&
            !has_trait(timed->item->config.contender, COPIES_FILE))
            g_array_append_vals(trials, &(timed_trial){timed->trial, timed->rows, timed->row_count},
                                1);
    if (run->timing && run->mismatches == 0 && trials->len)
        g_ptr_array_add(run->rules.extras->timings,
                        time_trials(run->timing, (const timed_trial *)trials->data, trials->len,
                                    &together->progress));
    for (timed_case *timed = first; timed < end; timed++)
        g_clear_pointer(&timed->trial, trial_free);
}

/* Its further thread counts are timed afterwards, one at a time. */
static bool waits(const bench_case *item) {
    return has_trait(item->config.contender, ONE_THREAD_COUNT) && item->config.threads > 1;
}

static void finish_together(interleaving *together) {
    time_prepared(together);
    timed_case *first = together->first, *end = together->end;
    for (timed_case *timed = first; timed < end; timed++) {
        if (timed->is_prepared)
            continue;
        for (timed_case *alike = timed; alike < end; alike++)
            if (!alike->is_prepared && alike->item->config.threads == timed->item->config.threads)
                prepare(together, alike);
        time_prepared(together);
    }
    g_ptr_array_set_size(together->caches, 0);
    for (timed_case *timed = first; timed < end; timed++)
        if (timed->item->input->texture)
            texture_trim(timed->item->input->texture);
    together->first = end;
}

/* Golden on one thread comes first among the cases that must agree with it. */
static void find_speedups(const case_list *list) {
    const bench_case *golden = NULL;
    for (size_t i = 0; i < list->cases->len; i++) {
        bench_case *item = case_at(list, i);
        golden = is_golden(&item->config) ? item : golden;
        if (golden && must_agree(golden, item))
            item->found.speedup = golden->found.ns / item->found.ns;
    }
}

static size_t bytes_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* A scene that covers nothing should stop the run now, and not after minutes of timing. */
static void check_scenes(const case_list *list) {
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < list->cases->len; i++) {
        const bench_input *input = case_at(list, i)->input;
        if (input->scene && !input->scene->builtin && !input->scene->directions &&
            g_hash_table_add(checked, (void *)input->scene))
            input_cache_free(input_cache_new(input, NULL));
    }
}

static double timing_seconds(const bench_run *run) {
    return run->timing ? seconds_for_a_case(run->timing) : 0;
}

/* Before the first case of another input. */
static void finish_if_due(interleaving *together, size_t next) {
    const bench_run *run = together->run;
    bool ends_group =
        case_at(run->list, next)->input->group != case_at(run->list, next - 1)->input->group;
    double seconds = (double)(g_get_monotonic_time() - together->start_us) / G_USEC_PER_SEC +
                     (double)(together->end - together->first) * timing_seconds(run);
    if (!run->timing || bytes_in_use() > TOGETHER_BYTES ||
        (ends_group && seconds >= TOGETHER_SECONDS))
        finish_together(together);
    if (together->first == together->end && seconds >= TOGETHER_SECONDS && run->mismatches == 0) {
        journal_add(run->journal, next);
        together->start_us = g_get_monotonic_time();
    }
}

/* For the case at `next`, which is the first of its input. `last` is the input's before it. */
static input_cache *start_input(interleaving *together, size_t next, const input_cache *last) {
    const bench_input *input = case_at(together->run->list, next)->input;
    truth_set *truths =
        last && last->input->first_kernel == input->first_kernel && !last->masking.contender
            ? g_rc_box_acquire(last->truths)
            : NULL;
    if (last)
        finish_if_due(together, next);
    input_cache *cache = input_cache_new(input, truths);
    g_ptr_array_add(together->caches, cache);
    return cache;
}

static input_cache *start_masks(interleaving *together, size_t next, const input_cache *last) {
    input_cache *cache = input_cache_masked_by(last, &case_at(together->run->list, next)->config);
    if (together->first < together->end)
        finish_if_due(together, next);
    g_ptr_array_add(together->caches, cache);
    return cache;
}

void run_cases(bench_run *run) {
    const case_list *list = run->list;
    size_t resumed = journal_count(run->journal);
    g_autoptr(GPtrArray) caches = g_ptr_array_new_with_free_func((GDestroyNotify)input_cache_free);
    g_autofree timed_case *all = g_new(timed_case, list->cases->len);
    check_scenes(list);
    interleaving together = {.run = run,
                             .caches = caches,
                             .first = all,
                             .end = all,
                             .progress = progress_new(list, resumed, timing_seconds(run)),
                             .start_us = g_get_monotonic_time()};
    input_cache *cache = NULL;
    for (size_t i = resumed; i < list->cases->len;) {
        bench_case *item = case_at(list, i);
        if (!cache || cache->input != item->input ||
            (cache->masking.contender && item->config.contender->role != ROLE_SAMPLER))
            cache = start_input(&together, i, cache);
        if (needs_own_masks(cache, &item->config))
            cache = start_masks(&together, i, cache);
        timed_case *timed = together.end++;
        *timed = (timed_case){
            .item = item, .rows = (bench_case **)list->cases->pdata + i, .cache = cache};
        for (; i < list->cases->len && run_as_one(item, case_at(list, i)); i++)
            timed->row_count++;
        if (is_threaded_plugin(item))
            timed->one_thread_checksum = one_thread_checksum(&together, timed);
        if (!waits(item))
            prepare(&together, timed);
    }
    finish_together(&together);
    find_speedups(list);
    if (run->with_sweep && run->mismatches == 0)
        run_sweep(list, run->rules.extras);
    clear_progress();
}
