/* Counts levels with the sampler as a black box. Each replay swaps in a texture that is opaque down
 * to one level and clear beyond it, so a fragment's alpha is the weight that it gives to that level
 * and the finer ones. A ramp of alpha over four levels would take as many replays, and miss weights
 * below 2%. */
#include "calibration.h"

#include "contenders/faults.h"
#include "level_override.h"
#include "run/states.h"

enum { NOT_FOUND = UINT8_MAX };

typedef struct calibration {
    image *level0;
    pyramid *chain;
} calibration;

/* With no alpha, red stands in for it. */
static int marked_channel(graze_format format) {
    return has_alpha_channel(format) ? 3 : 0;
}

static calibration calibration_new(const bench_material *material, graze_format format) {
    graze_texture_desc desc = {.color = marked_channel(format) ? material->desc.color
                                                               : GRAZE_COLOR_LINEAR,
                               .wrap_u = material->desc.wrap_u,
                               .wrap_v = material->desc.wrap_v};
    /* A border's alpha would read as a level. */
    if (desc.wrap_u == GRAZE_WRAP_BORDER)
        desc.wrap_u = desc.wrap_v = GRAZE_WRAP_CLAMP;
    image *level0 = image_new(material->desc.width, material->desc.height, format);
    return (calibration){level0, pyramid_new(level0, &desc, GRAZE_PYRAMID_MIP)};
}

static void make_opaque(const calibration *texture, uint32_t level) {
    image *texels = &texture->chain->levels[level];
    for (int c = 0; c < 4; c++)
        set_unit(texels, 0, c, 1);
    size_t bytes = image_bytes(texels);
    for (size_t done = pixel_bytes(texels->format); done < bytes; done *= 2)
        memcpy(texels->pixels + done, texels->pixels, MIN(done, bytes - done));
}

static void calibration_clear(calibration *texture) {
    pyramid_free(texture->chain);
    image_free(texture->level0);
}

/* Gives this level to the pixels that it is the first to reach, and returns how many are left. */
static size_t read_replay(const bench_workload *workload, uint32_t level, uint8_t *levels) {
    int channel = marked_channel(workload->canvas->format);
    size_t left = 0;
    for (size_t i = 0; i < uv_buffer_pixels(workload->uvs); i++) {
        const bench_material *material = levels[i] == NOT_FOUND ? material_at(workload, i) : NULL;
        if (material &&
            (get_unit(workload->canvas, i, channel) > 0 || level + 1 == level_count_of(material)))
            levels[i] = (uint8_t)level;
        else if (material)
            left++;
    }
    return left;
}

static void map_by_replays(const run_config *config, bench_workload *workload, uint8_t *levels) {
    textured_scene *textured = workload->textured;
    g_autofree calibration *textures = g_new0(calibration, textured->material_count);
    g_autoptr(level_override) swapped = level_override_new(config, textured);
    memset(levels, NOT_FOUND, uv_buffer_pixels(workload->uvs));
    for (size_t left = workload->covered, level = 0; left > 0; level++) {
        for (size_t i = 0; i < textured->material_count; i++) {
            if (workload->regions[i].count == 0 || level >= level_count_of(&textured->materials[i]))
                continue;
            if (level == 0)
                textures[i] = calibration_new(&textured->materials[i], textured->format);
            make_opaque(&textures[i], (uint32_t)level);
            level_override_set(swapped, i, textures[i].chain, 0);
        }
        level_override_render(swapped, workload);
        left = read_replay(workload, (uint32_t)level, levels);
    }
    for (size_t i = 0; i < textured->material_count; i++)
        calibration_clear(&textures[i]);
}

void count_by_calibration(const run_config *config, bench_workload *workload,
                          frame_level_counts *counted) {
    graze_level_counts *end = counted->objects + workload->textured->object_count;
    map_by_replays(config, workload, counted->levels);
    for (graze_level_counts *counts = counted->objects; counts < end; counts++)
        memset(counts->fragments, 0, sizeof counts->fragments);
    for (size_t i = 0; i < uv_buffer_pixels(workload->uvs); i++)
        if (material_at(workload, i))
            counted->objects[workload->uvs->objects[i]].fragments[counted->levels[i]]++;
    for (graze_level_counts *counts = counted->objects; counts < end; counts++)
        for (uint32_t level = 1; level < counts->level_count; level++)
            counts->fragments[level] += counts->fragments[level - 1];
}

static void query_object(const run_config *config, const bench_workload *workload, size_t object,
                         graze_level_counts *counts) {
    const float half_a_code = 0.5f / UINT8_MAX;
    const textured_scene *textured = workload->textured;
    /* A query can see only alpha. */
    calibration texture = calibration_new(&textured->materials[textured->object_materials[object]],
                                          has_alpha_channel(textured->format) ? textured->format
                                                                              : GRAZE_FORMAT_RGBA8);
    graze_plugin_triangles triangles = triangles_of(workload, object, object);
    for (uint32_t level = 0; level < counts->level_count; level++) {
        uint64_t *passed = &counts->fragments[level];
        if (level > 0 && passed[-1] == counts->reference) {
            *passed = counts->reference;
            continue;
        }
        make_opaque(&texture, level);
        contender_job job = job_for(config, texture.chain, workload->uvs);
        job.plugin.triangles = &triangles;
        void *state = create_state(&job);
        if (level == 0)
            CALL_ENTRY(&job, count_fragments, state, -1, &counts->reference);
        CALL_ENTRY(&job, count_fragments, state, half_a_code, passed);
        destroy_state(&job, state);
    }
    counts->magnified = MIN(counts->magnified, counts->reference);
    calibration_clear(&texture);
}

void count_by_occlusion(const run_config *config, bench_workload *workload,
                        frame_level_counts *counted) {
    for (size_t object = 0; object < workload->textured->object_count; object++)
        if (counted->objects[object].level_count)
            query_object(config, workload, object, &counted->objects[object]);
}
