#include "level_counts.h"

#include "calibration.h"
#include "run/topology.h"

uint32_t level_count_of(const bench_material *material) {
    return g_bit_storage(MAX(material->desc.width, material->desc.height));
}

double resident_bytes(const bench_material *material, uint32_t first_level) {
    graze_texture_desc desc = material->desc;
    graze_layout layout;
    require_ok(graze_get_level_size(&material->desc, first_level, &desc.width, &desc.height),
               material->label);
    require_ok(graze_get_layout(&desc, &layout), material->label);
    return (double)layout.payload_bytes;
}

static void count_by_derivatives(const run_config *config, const bench_workload *workload,
                                 frame_level_counts *counted) {
    const textured_scene *textured = workload->textured;
    /* With no method this only finds the share that is magnified, which no filter changes. */
    graze_sampler sampler = {
        .method = config->contender->method, .n = config->n, .lod_bias = config->lod_bias};
    graze_execution execution = execution_for(config->backend, config->threads);
    region *regions = regions_new(workload->uvs, NULL, textured->object_count);
    for (size_t i = 0; i < textured->object_count; i++) {
        if (textured->object_materials[i] == NO_OBJECT)
            continue;
        const bench_material *material = &textured->materials[textured->object_materials[i]];
        counted->objects[i].level_count = level_count_of(material);
        if (regions[i].count == 0)
            continue;
        graze_frame frame = frame_of(workload->uvs, &regions[i]);
        graze_pixels levels = {counted->levels + pixel_of(workload->uvs, &regions[i], 0, 0),
                               workload->uvs->width};
        require_ok(
            graze_count_levels(&material->desc, &sampler, &frame, &execution, &counted->objects[i]),
            "counting");
        require_ok(graze_map_levels(&material->desc, &sampler, &frame, &execution, levels),
                   "counting");
    }
    regions_free(regions, textured->object_count);
}

frame_level_counts count_frame_levels(const run_config *config, count_way way,
                                      bench_workload *workload) {
    frame_level_counts counted = {g_new0(graze_level_counts, workload->textured->object_count),
                                  allocate(uv_buffer_pixels(workload->uvs), "a frame's levels")};
    place_threads(config->threads);
    count_by_derivatives(config, workload, &counted);
    if (way != COUNT_DERIVATIVES)
        count_by_calibration(config, workload, &counted);
    if (way == COUNT_OCCLUSION)
        count_by_occlusion(config, workload, &counted);
    return counted;
}

void frame_level_counts_clear(frame_level_counts *counted) {
    g_free(counted->objects);
    release(counted->levels);
}
