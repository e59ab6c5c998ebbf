#include "judge.h"

#include "quality/area.h"
#include "quality/error.h"
#include "topology.h"

#include <math.h>

void count_bytes(bench_case *item, const input_cache *cache, const bench_trial *trial) {
    const bench_contender *contender = item->config.contender;
    if (contender->role == ROLE_LEVEL_COUNTER)
        return;
    double level0 = 0;
    item->found.bytes = 0;
    for (size_t i = 0; i < (cache->textured ? cache->textured->material_count : 1); i++) {
        graze_texture_desc desc = cache->textured ? cache->textured->materials[i].desc
                                                  : cache->chains[contender->entry.pyramid]->desc;
        graze_layout layout;
        desc.pyramid = contender->entry.pyramid;
        desc.layout = item->config.layout;
        require_ok(graze_get_layout(&desc, &layout), item->name);
        item->found.bytes +=
            (double)(has_trait(contender, HOLDS_TEXTURE) || desc.layout ? layout.texture_bytes
                                                                        : layout.payload_bytes);
        level0 += (double)desc.width * desc.height * layout.layer_count * layout.texel_bytes;
    }
    /* A mesh's textures that are out of sight have no state to ask, and count at the others' ratio.
     */
    double reported = trial_reported_overhead(trial);
    item->found.overhead = reported > 0 ? reported : item->found.bytes / level0;
    if (reported > 0)
        item->found.bytes = round(reported * level0);
}

/* Means are differences of running sums, in which such a value leaves no digits for the rest. */
static void note_huge_values(const char *label, const image *picture) {
    const float largest = 1e10f;
    const float *values = (const float *)picture->pixels;
    size_t count = FORMATS[picture->format].channel_bytes == sizeof *values
                       ? image_bytes(picture) / sizeof *values
                       : 0;
    for (size_t i = 0; i < count; i++)
        if (fabsf(values[i]) > largest) {
            warn_once("%s: it has values past %g, which make its error figures unreliable", label,
                      largest);
            return;
        }
}

/* From the frames that are in the cache's two canvases. */
static void judge_against_truth(const judging *rules, bench_case *item, input_cache *cache) {
    figures *found = &item->found;
    const image *frame = cache->workload->canvas;
    const truth *exact = cache->truths->exact[item->weighting];
    g_strlcpy(found->reference, REFERENCE_NAMES[item->weighting], sizeof found->reference);
    found->error = measure_error(frame, exact);
    found->alpha_mae = measure_alpha_error(cache->workload, exact);
    found->ssim = measure_ssim(frame, exact);
    found->flicker = measure_flicker(frame, exact, cache->shifted->canvas,
                                     cache->truths->shifted[item->weighting]);
    found->left_out = (double)exact->left_out;
    note_frame(rules->extras, item, cache->workload, exact);
}

static void judge_frame(const judging *rules, bench_case *item, input_cache *cache) {
    bool is_first = !cache->shifted;
    cache_truth(cache, item->weighting);
    if (is_first)
        note_footprints(rules->extras, item, cache->workload);
    for (size_t i = 0; is_first && i < cache->textured->material_count; i++)
        note_huge_values(cache->textured->materials[i].label,
                         cache->textured->materials[i].picture);
    run_config config = item->config;
    config.backend = GRAZE_BACKEND_AUTO;
    config.threads = untimed_threads(&config, cache->shifted);
    render_once(&config, cache->shifted);
    render_once(&config, cache->half_shifted);
    judge_against_truth(rules, item, cache);
    item->found.shimmer = measure_shimmer(cache->workload, cache->half_shifted);
    /* Their charts are of flat textures. */
    if (!item->input->desc.is_cube)
        find_viewless_figures(&item->config, cache, &item->found);
}

static void judge_pyramid(const judging *rules, bench_case *item, const pyramid *chain) {
    error_figures levels[GRAZE_MAX_LEVELS];
    g_strlcpy(item->found.reference, "area", sizeof item->found.reference);
    if (is_worth_sharing(&chain->levels[0]))
        place_threads(get_topology()->threads);
    note_huge_values(item->input->texture->label, &chain->levels[0]);
    item->found.error = measure_pyramid(chain, item->input->desc.color, levels);
    item->found.alpha_mae = item->found.error.alpha_mae;
    item->found.coverage_error = item->found.error.coverage_error;
    note_build_levels(rules->extras, item, chain, levels);
}

static bool is_judged(const judging *rules, const bench_case *item) {
    return rules->with_quality && !has_trait(item->config.contender, IS_UNJUDGED);
}

static bool has_judged_frame(const judging *rules, const bench_case *item) {
    return is_judged(rules, item) && item->config.contender->role == ROLE_SAMPLER &&
           !item->input->too_large_for_truth;
}

void judge_case(const judging *rules, bench_case *item, input_cache *cache, bench_trial *trial) {
    const bench_contender *contender = item->config.contender;
    figures *found = &item->found;
    /* A double with every bit set is NaN, so a figure is empty until something finds it. */
    memset(found, 0xff, sizeof *found);
    memset(found->reference, 0, sizeof found->reference);
    found->items = input_items(cache);
    found->input_hash = cache->hash;
    found->checksum = trial_check(trial);
    count_bytes(item, cache, trial);
    if (contender->count_work) {
        graze_work work = trial_work(trial);
        found->probes = (double)work.probes / found->items;
        found->texels = (double)work.texels / found->items;
    }
    if (is_judged(rules, item) && contender->role == ROLE_BUILDER &&
        !PYRAMIDS[contender->entry.pyramid].has_own_kernels && !item->input->desc.is_cube)
        judge_pyramid(rules, item, cache->chains[contender->entry.pyramid]);
    else if (has_judged_frame(rules, item))
        judge_frame(rules, item, cache);
}

void judge_again(const judging *rules, bench_case *item, const bench_case *judged,
                 input_cache *cache) {
    item->found = judged->found;
    if (!has_judged_frame(rules, item))
        return;
    cache_truth(cache, item->weighting);
    judge_against_truth(rules, item, cache);
}
