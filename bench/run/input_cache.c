#include "input_cache.h"

#include "quality/error.h"
#include "texture/textures.h"
#include "topology.h"
#include "workload/compositing.h"
#include "workload/settling.h"

static void clear_truths(void *data) {
    truth_set *truths = data;
    for (int kind = 0; kind < REFERENCE_KINDS; kind++) {
        g_clear_pointer(&truths->exact[kind], truth_free);
        g_clear_pointer(&truths->shifted[kind], truth_free);
    }
}

static void note_texture(const bench_input *input) {
    g_autofree char *choice = explain_color(input->scene, input->texture, &input->request);
    if (choice)
        warn_once("%s", choice);
    note_texture_losses(input->scene, input->texture, &input->request, &input->settled);
}

input_cache *input_cache_new(const bench_input *input, truth_set *truths) {
    input_cache *cache = g_new0(input_cache, 1);
    cache->input = input;
    cache->truths = truths ? truths : g_rc_box_new0(truth_set);
    place_threads(get_topology()->threads);
    if (!input->is_variant)
        note_texture(input);
    if (!input->scene) {
        cache->hash = hash_image(0, texture_level0(input->texture, &input->settled));
        return cache;
    }
    cache->textured = textured_scene_new(input->scene, input->texture, &input->settled);
    if (input->has_file_levels)
        use_file_levels(cache->textured);
    cache->workload = workload_new(cache->textured, input->viewport, &input->camera);
    if (cache->workload->covered == 0 && !cache->workload->uvs->has_cut_outs)
        fail_uncovered(input->scene, cache->workload->uvs);
    cache->hash = hash_workload(cache->workload);
    return cache;
}

static bench_workload *shifted_by(input_cache *cache, double x, double y) {
    bench_viewport viewport = cache->input->viewport;
    viewport.shift_x = x;
    viewport.shift_y = y;
    if (!cache->masking.contender)
        return workload_new(cache->textured, viewport, &cache->input->camera);
    return shaded_workload_new(&(scene_shader){cache->textured, render_shaded, &cache->masking},
                               viewport, &cache->input->camera);
}

bool needs_own_masks(const input_cache *cache, const run_config *config) {
    return cache->textured && cache->textured->mask_count &&
           config->contender->role == ROLE_SAMPLER &&
           (config->contender != cache->masking.contender || config->n != cache->masking.n);
}

input_cache *input_cache_masked_by(const input_cache *other, const run_config *config) {
    input_cache *cache = g_new(input_cache, 1);
    *cache = (input_cache){.input = other->input,
                           .hash = other->hash,
                           .textured = textured_scene_hold(other->textured),
                           .truths = g_rc_box_new0(truth_set),
                           .masking = *config};
    cache->masking.backend = GRAZE_BACKEND_AUTO;
    cache->masking.threads = 1;
    cache->workload = shifted_by(cache, 0, 0);
    if (cache->workload->covered == 0)
        warn_once("%s: every textured fragment in view fails its alpha test under '%s', whose rows "
                  "are empty",
                  cache->input->scene->label, config->contender->entry.name);
    return cache;
}

void input_cache_free(input_cache *cache) {
    g_rc_box_release_full(cache->truths, clear_truths);
    g_clear_pointer(&cache->workload, workload_free);
    g_clear_pointer(&cache->shifted, workload_free);
    g_clear_pointer(&cache->half_shifted, workload_free);
    g_clear_pointer(&cache->textured, textured_scene_free);
    for (int kind = 0; kind < PYRAMID_KINDS; kind++)
        pyramid_free(cache->chains[kind]);
    g_free(cache);
}

input_cache *input_cache_for(input_cache *cache, const bench_input *input) {
    if (cache && cache->input == input)
        return cache;
    texture_source *earlier = cache ? cache->input->texture : NULL;
    g_clear_pointer(&cache, input_cache_free);
    if (earlier && earlier != input->texture)
        texture_trim(earlier);
    return input_cache_new(input, NULL);
}

double input_items(const input_cache *cache) {
    const bench_input *input = cache->input;
    return cache->workload ? (double)cache->workload->covered
                           : (double)input->viewport.width * input->viewport.height *
                                 (input->desc.is_cube ? GRAZE_CUBE_FACES : 1);
}

bench_trial *start_trial(input_cache *cache, const run_config *config) {
    if (config->contender->role == ROLE_SAMPLER)
        return sampler_trial_new(config, cache->workload, NULL);
    if (config->contender->role == ROLE_LEVEL_COUNTER)
        return level_count_trial_new(config, cache->workload);
    const bench_input *input = cache->input;
    graze_pyramid kind = config->contender->entry.pyramid;
    if (!cache->chains[kind])
        cache->chains[kind] =
            input->has_file_levels
                ? file_chain(input->texture, &input->settled)
                : pyramid_new(texture_level0(input->texture, &input->settled), &input->desc, kind);
    return build_trial_new(config, cache->chains[kind]);
}

void cache_truth(input_cache *cache, reference weighting) {
    if (!cache->shifted) {
        place_threads(get_topology()->threads);
        cache->shifted = shifted_by(cache, FLICKER_SHIFT_X, FLICKER_SHIFT_Y);
        cache->half_shifted = shifted_by(cache, SHIMMER_SHIFT, SHIMMER_SHIFT);
    }
    if (cache->truths->exact[weighting])
        return;
    place_threads(get_topology()->threads);
    const truth *exact = cache->truths->exact[weighting] = truth_cached(cache->workload, weighting);
    cache->truths->shifted[weighting] = truth_cached(cache->shifted, weighting);
    if (exact->left_out * 10 > cache->workload->covered)
        warn("%s: truth did not converge for %zu of %zu pixels, which are left out of the error "
             "figures against the %s reference",
             cache->input->scene->label, exact->left_out, cache->workload->covered,
             REFERENCE_NAMES[weighting]);
}
