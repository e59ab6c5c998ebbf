/* Counts levels with the sampler as a black box. Each replay swaps in a texture that is opaque down
 * to one level and clear beyond it, so a fragment's alpha is the weight that it gives to that level
 * and the finer ones. A ramp of alpha over four levels would take as many replays, and miss weights
 * below 2%. */
#include "measure.h"

enum { NOT_FOUND = UINT8_MAX };

typedef struct calibration {
    image *level0;
    pyramid *chain;
} calibration;

static calibration calibration_new(const material *surface) {
    graze_texture_desc desc = {.color = surface->desc.color,
                               .wrap_u = surface->desc.wrap_u,
                               .wrap_v = surface->desc.wrap_v};
    /* A border's alpha would read as a level. */
    if (desc.wrap_u == GRAZE_WRAP_BORDER)
        desc.wrap_u = desc.wrap_v = GRAZE_WRAP_CLAMP;
    image *level0 = image_new(surface->desc.width, surface->desc.height, surface->desc.format);
    return (calibration){level0, pyramid_new(level0, &desc, GRAZE_PYRAMID_MIP)};
}

static void make_opaque(const calibration *texture, uint32_t level) {
    const image *texels = &texture->chain->levels[level];
    memset(texels->pixels, UINT8_MAX, image_bytes(texels));
}

static void calibration_clear(calibration *texture) {
    pyramid_free(texture->chain);
    image_free(texture->level0);
}

/* Gives this level to the pixels that it is the first to reach, and returns how many are left. */
static size_t read_replay(const workload *load, uint32_t level, uint8_t *levels) {
    size_t left = 0;
    for (size_t i = 0; i < view_pixels(load->seen); i++) {
        const material *surface = levels[i] == NOT_FOUND ? material_at(load, i) : NULL;
        if (surface && (get_code(load->canvas, i, 3) > 0 || level + 1 == level_count_of(surface)))
            levels[i] = (uint8_t)level;
        else if (surface)
            left++;
    }
    return left;
}

static void map_by_replays(const approach *how, workload *load, uint8_t *levels) {
    subject *shown = load->shown;
    g_autofree calibration *textures = g_new0(calibration, shown->material_count);
    g_autoptr(stand_in) swapped = stand_in_new(how, shown);
    memset(levels, NOT_FOUND, view_pixels(load->seen));
    for (size_t left = load->covered, level = 0; left > 0; level++) {
        for (size_t i = 0; i < shown->material_count; i++) {
            if (load->regions[i].count == 0 || level >= level_count_of(&shown->materials[i]))
                continue;
            if (level == 0)
                textures[i] = calibration_new(&shown->materials[i]);
            make_opaque(&textures[i], (uint32_t)level);
            stand_in_set(swapped, i, textures[i].chain, 0);
        }
        stand_in_paint(swapped, load);
        left = read_replay(load, (uint32_t)level, levels);
    }
    for (size_t i = 0; i < shown->material_count; i++)
        calibration_clear(&textures[i]);
}

void count_by_calibration(const approach *how, workload *load, census *taken) {
    graze_level_counts *end = taken->objects + load->shown->object_count;
    map_by_replays(how, load, taken->levels);
    for (graze_level_counts *counts = taken->objects; counts < end; counts++)
        memset(counts->fragments, 0, sizeof counts->fragments);
    for (size_t i = 0; i < view_pixels(load->seen); i++)
        if (material_at(load, i))
            taken->objects[load->seen->objects[i]].fragments[taken->levels[i]]++;
    for (graze_level_counts *counts = taken->objects; counts < end; counts++)
        for (uint32_t level = 1; level < counts->level_count; level++)
            counts->fragments[level] += counts->fragments[level - 1];
}

static void query_object(const approach *how, const workload *load, size_t object,
                         graze_level_counts *counts) {
    const float half_a_code = 0.5f / UINT8_MAX;
    const contender *who = how->who;
    calibration texture =
        calibration_new(&load->shown->materials[load->shown->object_materials[object]]);
    graze_plugin_triangles triangles = triangles_of(load, object, object);
    for (uint32_t level = 0; level < counts->level_count; level++) {
        uint64_t *passed = &counts->fragments[level];
        if (level > 0 && passed[-1] == counts->reference) {
            *passed = counts->reference;
            continue;
        }
        make_opaque(&texture, level);
        graze_plugin_job job = sampling_job(how, load->seen, texture.chain, &triangles);
        void *state = plugin_create(who, &job);
        if (level == 0)
            plugin_check(who, "count_fragments",
                         who->plugin->count_fragments(state, -1, &counts->reference));
        plugin_check(who, "count_fragments",
                     who->plugin->count_fragments(state, half_a_code, passed));
        plugin_destroy(who, state);
    }
    counts->magnified = MIN(counts->magnified, counts->reference);
    calibration_clear(&texture);
}

void count_by_occlusion(const approach *how, workload *load, census *taken) {
    for (size_t object = 0; object < load->shown->object_count; object++)
        if (taken->objects[object].level_count)
            query_object(how, load, object, &taken->objects[object]);
}
