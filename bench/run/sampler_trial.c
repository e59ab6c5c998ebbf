/* Trials that sample a workload. */
#include "contenders/quads.h"
#include "raster/driver_triangles.h"
#include "states.h"
#include "trial_part.h"

static GArray *list_runs(const uv_buffer *uvs, const region *area) {
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(pixel_run));
    for (uint32_t y = 0; y < area->height; y++)
        for (uint32_t x = 0; x < area->width; x++) {
            pixel_run next = {(uint32_t)pixel_of(uvs, area, x, y), 0};
            for (; x < area->width && region_has(area, x, y); x++)
                next.count++;
            if (next.count)
                g_array_append_val(runs, next);
        }
    return runs;
}

/* A plane's pixels count from the frame's corner, so its area must start there too. The caller
 * releases the mask. */
static region from_the_corner(region box) {
    region whole = {.width = box.x + box.width, .height = box.y + box.height, .count = box.count};
    whole.mask = allocate((size_t)whole.width * whole.height, "a coverage mask");
    for (uint32_t y = 0; y < box.height; y++)
        for (uint32_t x = 0; x < box.width; x++)
            whole.mask[(size_t)(box.y + y) * whole.width + box.x + x] = region_has(&box, x, y);
    return whole;
}

static graze_plugin_triangles triangles_of_material(const bench_workload *workload, int32_t index,
                                                    graze_plugin_vertex **owned) {
    const textured_scene *textured = workload->textured;
    if (!workload->uvs->triangles.vertices)
        triangulate_pixels(workload->uvs);
    if (!textured->scene->model)
        return workload->uvs->triangles;
    size_t first = 0;
    size_t last = textured->object_count - 1;
    while (textured->object_materials[first] != index)
        first++;
    while (textured->object_materials[last] != index)
        last--;
    return triangles_of_objects(textured->scene->model, workload->uvs, first, last, owned);
}

static void add_material(bench_trial *trial, int32_t index) {
    const bench_workload *workload = trial->workload;
    const run_config *config = &trial->config;
    const graze_plugin_entry *entry = &config->contender->entry;
    trial_part *part = trial_add_part(
        trial, material_chain(&workload->textured->materials[index], entry->pyramid));
    region area = workload->regions[index];
    if (config->uv == UV_PLANE && (area.x || area.y)) {
        area = from_the_corner(area);
        part->own_mask = area.mask;
    }
    part->frame = frame_of(workload->uvs, &area);
    part->target = pixels_at(workload->canvas, area.x, area.y);
    graze_coordinates *at = &part->frame.coordinates;
    if (config->uv == UV_DIFFERENCES)
        at->dudx = at->dvdx = at->dwdx = at->dudy = at->dvdy = at->dwdy = NULL;
    if (config->uv == UV_PLANE)
        part->frame.plane = workload->uvs->plane;
    if (config->uv == UV_QUADS)
        part->quads = list_quads(workload->uvs, &area, &part->quad_count);
    if (part->quads && (config->batch || at->w))
        part->quad_coordinates =
            list_quad_coordinates(workload->uvs, part->quads, part->quad_count);
    if (config->batch || !entry->sample_frame)
        part->runs = list_runs(workload->uvs, &area);
    if (entry->draw) {
        part->triangles = triangles_of_material(workload, index, &part->own_vertices);
        part->job.plugin.triangles = &part->triangles;
        if (part->own_vertices && config->is_timed)
            warn_once("%s: '%s' also shades the holes of masks and what they hide, so its times "
                      "are for more pixels than the other samplers'",
                      workload->textured->scene->label, entry->name);
    }
    part->job.frame = &part->frame;
    create_state(&part->job);
}

bench_trial *sampler_trial_new(const run_config *config, const bench_workload *workload,
                               char **refusal) {
    const image *canvas = workload->canvas;
    bench_trial *self = trial_new((bench_trial){.config = *config,
                                                .output = canvas->pixels,
                                                .output_bytes = image_bytes(canvas),
                                                .item_bytes = pixel_bytes(canvas->format),
                                                .workload = workload,
                                                .refusal = refusal});
    for (int32_t i = 0; i < (int32_t)workload->textured->material_count; i++)
        if (workload->regions[i].count)
            add_material(self, i);
    return self;
}
