#include "runner.h"

#include "input_cache.h"
#include "quality/area.h"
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
    struct group *within;
} timed_case;

typedef struct group {
    bench_run *run;
    GPtrArray *caches;
    GArray *cases;
    size_t repetitions_done;
    /* Cases that must give one output follow each other: the first finds its figures for all. */
    const bench_case *last_judged;
} group;

static void count_bytes(bench_case *item, const input_cache *cache) {
    const bench_contender *contender = item->config.contender;
    double level0 = 0;
    item->found.bytes = 0;
    for (size_t i = 0; i < (cache->textured ? cache->textured->material_count : 1); i++) {
        graze_texture_desc desc = cache->textured ? cache->textured->materials[i].desc
                                                  : cache->chains[contender->pyramid]->desc;
        graze_layout layout;
        desc.pyramid = contender->pyramid;
        require_ok(graze_get_layout(&desc, &layout), item->name);
        bool is_packed = contender->plugin || contender->task == TASK_BUILD ||
                         contender->task == TASK_MEMORY_FLOOR;
        item->found.bytes += (double)(is_packed ? layout.payload_bytes : layout.texture_bytes);
        level0 += (double)desc.width * desc.height * layout.texel_bytes;
    }
    item->found.overhead = item->found.bytes / level0;
}

static void judge_frame(bench_run *run, bench_case *item, input_cache *cache) {
    figures *found = &item->found;
    bool is_first = !cache->exact;
    cache_truth(cache, run->weighting);
    if (is_first)
        note_footprints(&run->extras, item, cache->workload);
    found->reference = REFERENCE_NAMES[run->weighting];
    found->error = measure_error(cache->workload->canvas, cache->exact);
    found->left_out = (double)cache->exact->left_out;
    note_frame(&run->extras, item, cache->workload, cache->exact);
    run_config config = item->config;
    config.backend = GRAZE_BACKEND_AUTO;
    render_once(&config, cache->shifted);
    found->flicker = measure_flicker(cache->workload->canvas, cache->exact, cache->shifted->canvas,
                                     cache->shifted_exact);
}

static void judge_pyramid(bench_run *run, bench_case *item, const pyramid *chain) {
    error_figures levels[GRAZE_MAX_LEVELS];
    item->found.reference = "area";
    item->found.error = measure_pyramid(chain, item->input->desc.color, levels);
    note_build_levels(&run->extras, item, chain, levels);
}

/* Finds every figure but time: from golden's output, or from a plug-in's own. */
static void judge(bench_run *run, timed_case *timed) {
    bench_case *item = timed->item;
    input_cache *cache = timed->cache;
    const bench_contender *contender = item->config.contender;
    run_config golden = item->config;
    golden.backend = GRAZE_BACKEND_GOLDEN;
    golden.threads = 1;
    g_autoptr(bench_trial) own = contender->plugin ? NULL : start_trial(cache, &golden);
    figures *found = &item->found;
    *found = (figures){.ns = NAN,
                       .ns_low = NAN,
                       .ns_high = NAN,
                       .speedup = NAN,
                       .error = {NAN, NAN, NAN, NAN},
                       .flicker = NAN,
                       .left_out = NAN,
                       .probes = NAN,
                       .texels = NAN,
                       .bytes = NAN,
                       .overhead = NAN,
                       .input_hash = cache->hash};
    found->items = input_items(cache);
    found->checksum = trial_check(own ? own : timed->trial);
    if (contender->task != TASK_COUNT_LEVELS)
        count_bytes(item, cache);
    if (own && is_sampler(contender)) {
        graze_work work = sampler_trial_work(own);
        found->probes = (double)work.probes / found->items;
        found->texels = (double)work.texels / found->items;
    }
    if (run->with_quality && is_sampler(contender) && !item->input->too_large_for_truth)
        judge_frame(run, item, cache);
    if (run->with_quality && is_builder(contender) && contender->task != TASK_MEMORY_FLOOR)
        judge_pyramid(run, item, cache->chains[contender->pyramid]);
}

static void prepare(group *batch, timed_case *timed) {
    bench_case *item = timed->item;
    timed->is_prepared = true;
    timed->trial = start_trial(timed->cache, &item->config);
    if (item->config.contender->plugin || !batch->last_judged ||
        !must_agree(batch->last_judged, item)) {
        judge(batch->run, timed);
        batch->last_judged = item;
    }
    item->found = batch->last_judged->found;
    bool is_golden = item->config.backend == GRAZE_BACKEND_GOLDEN && item->config.threads == 1;
    if (item->config.contender->plugin || is_golden ||
        trial_check(timed->trial) == item->found.checksum)
        return;
    clear_progress();
    fprintf(stderr, "bench: mismatch: %s differs from golden\n", item->name);
    batch->run->mismatches++;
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

static void time_prepared(group *batch) {
    timed_case *first = (timed_case *)batch->cases->data;
    timed_case *end = first + batch->cases->len;
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(shim_case));
    for (timed_case *timed = first; timed < end; timed++) {
        shim_case call = {
            timed->item->name, timed->item->found.items, timed, warm_up, run_once, record};
        if (timed->trial)
            g_array_append_val(calls, call);
    }
    if (batch->run->with_timing && batch->run->mismatches == 0)
        shim_time((const shim_case *)calls->data, calls->len);
    for (timed_case *timed = first; timed < end; timed++) {
        if (timed->trial && timed->seconds->len)
            summarise(timed->seconds, &timed->item->found);
        g_clear_pointer(&timed->trial, trial_free);
    }
}

/* A driver has one thread count at a time, so the further counts of a plug-in with state are timed
 * afterwards. */
static bool waits(const bench_case *item) {
    const graze_plugin_entry *entry = item->config.contender->plugin;
    return entry && entry->create && item->config.threads > 1;
}

static void finish_group(group *batch) {
    time_prepared(batch);
    timed_case *first = (timed_case *)batch->cases->data;
    timed_case *end = first + batch->cases->len;
    for (timed_case *timed = first; timed < end; timed++) {
        if (!timed->is_prepared) {
            for (timed_case *alike = timed; alike < end; alike++)
                if (!alike->is_prepared &&
                    alike->item->config.threads == timed->item->config.threads)
                    prepare(batch, alike);
            time_prepared(batch);
        }
    }
    for (timed_case *timed = first; timed < end; timed++)
        g_array_unref(timed->seconds);
    g_ptr_array_set_size(batch->caches, 0);
    for (timed_case *timed = first; timed < end; timed++)
        if (timed->item->input->texture)
            texture_trim(timed->item->input->texture);
    g_array_set_size(batch->cases, 0);
}

static void find_speedups(const GPtrArray *cases) {
    for (size_t i = 0; i < cases->len; i++) {
        const bench_case *golden = cases->pdata[i];
        if (golden->config.contender->plugin || golden->config.backend != GRAZE_BACKEND_GOLDEN ||
            golden->config.threads != 1)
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
    group batch = {.run = run, .caches = caches, .cases = timed_cases};
    input_cache *cache = NULL;
    check_scenes(cases);
    for (size_t i = 0; i < cases->len; i++) {
        bench_case *item = cases->pdata[i];
        show_progress("checking, case", i, cases->len);
        if (!cache || cache->input != item->input) {
            if (!run->with_timing || bytes_in_use() > GROUP_BYTES)
                finish_group(&batch);
            cache = input_cache_new(item->input);
            g_ptr_array_add(caches, cache);
        }
        timed_case timed = {.item = item,
                            .cache = cache,
                            .seconds = g_array_new(FALSE, FALSE, sizeof(double)),
                            .within = &batch};
        if (!waits(item))
            prepare(&batch, &timed);
        g_array_append_val(timed_cases, timed);
    }
    finish_group(&batch);
    find_speedups(cases);
    if (run->with_quality && run->mismatches == 0)
        run_sweep(run->list, run->weighting, &run->extras);
    clear_progress();
}
