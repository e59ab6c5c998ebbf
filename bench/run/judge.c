#include "judge.h"

#include "pop_trial.h"
#include "quality/area.h"

#include <math.h>

static void count_bytes(bench_case *item, const input_cache *cache) {
    const bench_contender *contender = item->config.contender;
    double level0 = 0;
    item->found.bytes = 0;
    for (size_t i = 0; i < (cache->textured ? cache->textured->material_count : 1); i++) {
        graze_texture_desc desc = cache->textured ? cache->textured->materials[i].desc
                                                  : cache->chains[contender->entry.pyramid]->desc;
        graze_layout layout;
        desc.pyramid = contender->entry.pyramid;
        require_ok(graze_get_layout(&desc, &layout), item->name);
        item->found.bytes += (double)(has_trait(contender, HOLDS_TEXTURE) ? layout.texture_bytes
                                                                          : layout.payload_bytes);
        level0 += (double)desc.width * desc.height * layout.texel_bytes;
    }
    item->found.overhead = item->found.bytes / level0;
}

static void judge_frame(const judging *rules, bench_case *item, input_cache *cache) {
    figures *found = &item->found;
    bool is_first = !cache->exact;
    cache_truth(cache, item->weighting);
    if (is_first)
        note_footprints(rules->extras, item, cache->workload);
    g_strlcpy(found->reference, REFERENCE_NAMES[item->weighting], sizeof found->reference);
    found->error = measure_error(cache->workload->canvas, cache->exact);
    found->left_out = (double)cache->exact->left_out;
    note_frame(rules->extras, item, cache->workload, cache->exact);
    run_config config = item->config;
    config.backend = GRAZE_BACKEND_AUTO;
    render_once(&config, cache->shifted);
    found->flicker = measure_flicker(cache->workload->canvas, cache->exact, cache->shifted->canvas,
                                     cache->shifted_exact);
    found->pop = find_pop(&item->config, cache);
}

static void judge_pyramid(const judging *rules, bench_case *item, const pyramid *chain) {
    error_figures levels[GRAZE_MAX_LEVELS];
    g_strlcpy(item->found.reference, "area", sizeof item->found.reference);
    item->found.error = measure_pyramid(chain, item->input->desc.color, levels);
    note_build_levels(rules->extras, item, chain, levels);
}

void judge_case(const judging *rules, bench_case *item, input_cache *cache, bench_trial *trial) {
    const bench_contender *contender = item->config.contender;
    figures *found = &item->found;
    *found = (figures){.items = input_items(cache),
                       .ns = NAN,
                       .ns_low = NAN,
                       .ns_high = NAN,
                       .speedup = NAN,
                       .error = {NAN, NAN, NAN, NAN},
                       .alpha_mae = NAN,
                       .coverage_error = NAN,
                       .ssim = NAN,
                       .pop = NAN,
                       .flicker = NAN,
                       .left_out = NAN,
                       .probes = NAN,
                       .texels = NAN,
                       .bytes = NAN,
                       .overhead = NAN,
                       .input_hash = cache->hash,
                       .checksum = trial_check(trial)};
    if (contender->role != ROLE_LEVEL_COUNTER)
        count_bytes(item, cache);
    if (contender->count_work) {
        graze_work work = sampler_trial_work(trial);
        found->probes = (double)work.probes / found->items;
        found->texels = (double)work.texels / found->items;
    }
    if (!rules->with_quality || has_trait(contender, IS_UNJUDGED))
        return;
    if (contender->role == ROLE_BUILDER)
        judge_pyramid(rules, item, cache->chains[contender->entry.pyramid]);
    else if (!item->input->too_large_for_truth)
        judge_frame(rules, item, cache);
}
