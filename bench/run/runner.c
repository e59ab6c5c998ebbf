#include "runner.h"

#include "shim.h"
#include "sweep.h"
#include "topology.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>

/* Cases are timed together, with their repetitions interleaved, until they hold this much. */
#define GROUP_BYTES ((size_t)1 << 30)
/* A case that runs longer than this gains nothing from a warm-up. */
enum { WARM_UP_LIMIT_US = 20000 };

typedef struct timed_case {
    bench_case *item;
    input_cache *cache;
    bench_trial *trial;
    GArray *seconds;
    gint64 last_warm_up_us;
    uint32_t starts;
    bool is_prepared;
    struct case_group *within;
} timed_case;

typedef struct case_group {
    bench_run *run;
    GPtrArray *caches;
    GArray *cases;
    size_t repetitions_done;
    /* Cases that must give one output follow each other: the first finds its figures for all. */
    const bench_case *last_judged;
} case_group;

static void hold_to_golden(case_group *group, timed_case *timed) {
    bench_case *item = timed->item;
    if (!group->last_judged || !must_agree(group->last_judged, item)) {
        run_config config = item->config;
        config.backend = GRAZE_BACKEND_GOLDEN;
        config.threads = 1;
        g_autoptr(bench_trial) golden = start_trial(timed->cache, &config);
        judge_case(&group->run->rules, item, timed->cache, golden);
        group->last_judged = item;
    }
    item->found = group->last_judged->found;
    if (is_golden(&item->config) || trial_check(timed->trial) == item->found.checksum)
        return;
    clear_progress();
    fprintf(stderr, "bench: mismatch: %s differs from golden\n", item->name);
    group->run->mismatches++;
}

static void prepare(case_group *group, timed_case *timed) {
    bench_case *item = timed->item;
    timed->is_prepared = true;
    timed->trial = start_trial(timed->cache, &item->config);
    if (has_trait(item->config.contender, HAS_GOLDEN))
        hold_to_golden(group, timed);
    else
        judge_case(&group->run->rules, item, timed->cache, timed->trial);
}

static void warm_up(void *data) {
    timed_case *timed = data;
    const bench_run *run = timed->within->run;
    place_threads(timed->item->config.threads);
    if (timed->starts++ < run->repetitions)
        timed->within->repetitions_done++;
    show_progress("timing, case", timed->within->repetitions_done / run->repetitions,
                  run->list->cases->len);
    if (timed->last_warm_up_us > WARM_UP_LIMIT_US)
        return;
    gint64 start = g_get_monotonic_time();
    timed->trial->run(timed->trial);
    timed->last_warm_up_us = g_get_monotonic_time() - start;
}

static void run_once(void *data) {
    bench_trial *trial = ((timed_case *)data)->trial;
    trial->run(trial);
}

static void record(void *data, double seconds) {
    g_array_append_val(((timed_case *)data)->seconds, seconds);
}

/* The median, and the narrowest pair of order statistics that holds the true one 95% of the time.
 * That assumes nothing about the noise. Below six repetitions it is the whole range. */
static void summarise(GArray *seconds, figures *found) {
    double *sorted = (double *)seconds->data;
    size_t count = seconds->len;
    double median = sort_for_median(sorted, count);
    size_t trim = 0;
    double chance = ldexp(1, -(int)count);
    for (double tail = chance; trim + 1 < count / 2; trim++) {
        chance *= (double)(count - trim) / (double)(trim + 1);
        tail += chance;
        if (tail > 0.025)
            break;
    }
    double scale = 1e9 / found->items;
    found->ns = scale * median;
    found->ns_low = scale * sorted[trim];
    found->ns_high = scale * sorted[count - 1 - trim];
}

static void time_prepared(case_group *group) {
    timed_case *first = (timed_case *)group->cases->data;
    timed_case *end = first + group->cases->len;
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(shim_case));
    for (timed_case *timed = first; timed < end; timed++) {
        shim_case call = {
            timed->item->name, timed->item->found.items, timed, warm_up, run_once, record};
        if (timed->trial)
            g_array_append_val(calls, call);
    }
    if (group->run->with_timing && group->run->mismatches == 0)
        shim_time((const shim_case *)calls->data, calls->len);
    for (timed_case *timed = first; timed < end; timed++) {
        if (timed->trial && timed->seconds->len)
            summarise(timed->seconds, &timed->item->found);
        g_clear_pointer(&timed->trial, trial_free);
    }
}

/* Its further thread counts are timed afterwards, one at a time. */
static bool waits(const bench_case *item) {
    return has_trait(item->config.contender, ONE_THREAD_COUNT) && item->config.threads > 1;
}

static void finish_group(case_group *group) {
    time_prepared(group);
    timed_case *first = (timed_case *)group->cases->data;
    timed_case *end = first + group->cases->len;
    for (timed_case *timed = first; timed < end; timed++) {
        if (!timed->is_prepared) {
            for (timed_case *alike = timed; alike < end; alike++)
                if (!alike->is_prepared &&
                    alike->item->config.threads == timed->item->config.threads)
                    prepare(group, alike);
            time_prepared(group);
        }
    }
    for (timed_case *timed = first; timed < end; timed++)
        g_array_unref(timed->seconds);
    g_ptr_array_set_size(group->caches, 0);
    for (timed_case *timed = first; timed < end; timed++)
        if (timed->item->input->texture)
            texture_trim(timed->item->input->texture);
    g_array_set_size(group->cases, 0);
}

static void find_speedups(const GPtrArray *cases) {
    for (size_t i = 0; i < cases->len; i++) {
        const bench_case *golden = cases->pdata[i];
        if (!is_golden(&golden->config))
            continue;
        for (size_t k = 0; k < cases->len; k++) {
            bench_case *item = cases->pdata[k];
            if (must_agree(golden, item))
                item->found.speedup = golden->found.ns / item->found.ns;
        }
    }
}

static size_t bytes_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* A scene that covers nothing should stop the run now, and not after minutes of timing. */
static void check_scenes(const GPtrArray *cases) {
    const bench_scene *checked = NULL;
    for (size_t i = 0; i < cases->len; i++) {
        const bench_input *input = ((const bench_case *)cases->pdata[i])->input;
        if (input->scene && !input->scene->builtin && input->scene != checked)
            input_cache_free(input_cache_new(input));
        checked = input->scene;
    }
}

void run_cases(bench_run *run) {
    const GPtrArray *cases = run->list->cases;
    g_autoptr(GPtrArray) caches = g_ptr_array_new_with_free_func((GDestroyNotify)input_cache_free);
    g_autoptr(GArray) timed_cases = g_array_new(FALSE, FALSE, sizeof(timed_case));
    case_group group = {.run = run, .caches = caches, .cases = timed_cases};
    input_cache *cache = NULL;
    check_scenes(cases);
    for (size_t i = 0; i < cases->len; i++) {
        bench_case *item = cases->pdata[i];
        show_progress("checking, case", i, cases->len);
        if (!cache || cache->input != item->input) {
            if (!run->with_timing || bytes_in_use() > GROUP_BYTES)
                finish_group(&group);
            cache = input_cache_new(item->input);
            g_ptr_array_add(caches, cache);
        }
        timed_case timed = {.item = item,
                            .cache = cache,
                            .seconds = g_array_new(FALSE, FALSE, sizeof(double)),
                            .within = &group};
        if (!waits(item))
            prepare(&group, &timed);
        g_array_append_val(timed_cases, timed);
    }
    finish_group(&group);
    find_speedups(cases);
    if (run->rules.with_quality && run->mismatches == 0)
        run_sweep(run->list, run->rules.weighting, run->rules.extras);
    clear_progress();
}
