/* One frame's counts of fragments by object and level. */
#include "measure.h"

#include "harness/topology.h"

uint32_t level_count_of(const material *surface) {
    return g_bit_storage(MAX(surface->desc.width, surface->desc.height));
}

double resident_bytes(const material *surface, uint32_t first_level) {
    graze_texture_desc desc = surface->desc;
    graze_layout layout;
    require_ok(graze_get_level_size(&surface->desc, first_level, &desc.width, &desc.height),
               surface->label);
    require_ok(graze_get_layout(&desc, &layout), surface->label);
    return (double)layout.payload_bytes;
}

static void count_by_derivatives(const approach *how, const workload *load, census *taken) {
    const subject *shown = load->shown;
    /* For a plug-in this only finds the share that is magnified, which no filter changes. */
    graze_sampler sampler = {.method = how->who->plugin ? GRAZE_METHOD_TRILINEAR : how->who->method,
                             .n = how->n};
    graze_execution execution = execution_for(how->backend, how->threads);
    region *regions = regions_new(load->seen, NULL, shown->object_count);
    for (size_t i = 0; i < shown->object_count; i++) {
        if (shown->object_materials[i] == NO_OBJECT)
            continue;
        const material *surface = &shown->materials[shown->object_materials[i]];
        taken->objects[i].level_count = level_count_of(surface);
        if (regions[i].count == 0)
            continue;
        graze_frame frame = frame_of(load->seen, &regions[i]);
        graze_pixels levels = {taken->levels + pixel_of(load->seen, &regions[i], 0, 0),
                               load->seen->width};
        require_ok(
            graze_count_levels(&surface->desc, &sampler, &frame, &execution, &taken->objects[i]),
            "counting");
        require_ok(graze_map_levels(&surface->desc, &sampler, &frame, &execution, levels),
                   "counting");
    }
    regions_free(regions, shown->object_count);
}

census take_census(const approach *how, count_way way, workload *load) {
    census taken = {g_new0(graze_level_counts, load->shown->object_count),
                    allocate(view_pixels(load->seen), "a frame's levels")};
    place_threads(how->threads);
    count_by_derivatives(how, load, &taken);
    if (way != COUNT_DERIVATIVES)
        count_by_calibration(how, load, &taken);
    if (way == COUNT_OCCLUSION)
        count_by_occlusion(how, load, &taken);
    return taken;
}

void census_clear(census *taken) {
    g_free(taken->objects);
    release(taken->levels);
}
