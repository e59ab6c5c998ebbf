/* Counts what a frame reads: probes, texels and levels. */
#include "sample/tiling.h"

graze_footprint graze_get_footprint(uint32_t width, uint32_t height, float dudx, float dvdx,
                                    float dudy, float dvdy) {
    return graze_golden_footprint(width, height, dudx, dvdx, dudy, dvdy);
}

static void count_span_work(const frame_walk *walk, const span *pixels, const uint8_t *covered,
                            tally *totals) {
    face_span storage;
    const span ready = graze_in_texture_space(&walk->settings, pixels, &storage);
    graze_golden_count_work(&walk->settings, &ready, covered, &totals->work);
}

graze_status graze_count_work(const graze_texture *texture, const graze_sampler *sampler,
                              const graze_frame *frame, graze_work *work) {
    if (!texture || !work)
        return GRAZE_ERROR_NULL;
    frame_walk walk = {.count = count_span_work};
    RETURN_IF_ERROR(graze_prepare_sampling(&texture->shape, texture, sampler, GRAZE_OUTPUT_FLOATS,
                                           &walk.settings));
    RETURN_IF_ERROR(graze_resolve_execution(NULL, &walk.run));
    RETURN_IF_ERROR(graze_walk_frame(&walk, frame, 0));
    *work = walk.totals.work;
    return GRAZE_OK;
}

static graze_status prepare_level_walk(const graze_texture_desc *desc, const graze_sampler *sampler,
                                       const graze_execution *execution, frame_walk *walk) {
    pyramid_shape shape;
    RETURN_IF_ERROR(graze_shape_of(desc, &shape));
    if (is_ripmap(&shape))
        return GRAZE_ERROR_PYRAMID;
    RETURN_IF_ERROR(
        graze_prepare_sampling(&shape, NULL, sampler, GRAZE_OUTPUT_FLOATS, &walk->settings));
    return graze_resolve_execution(execution, &walk->run);
}

static void find_levels(const frame_walk *walk, const span *pixels, int32_t *levels) {
    face_span storage;
    const span ready = graze_in_texture_space(&walk->settings, pixels, &storage);
    graze_span_functions(walk->run.backend)->find_levels(&walk->settings, &ready, levels);
}

static void count_span_levels(const frame_walk *walk, const span *pixels, const uint8_t *covered,
                              tally *totals) {
    int32_t levels[SPAN_PIXELS];
    find_levels(walk, pixels, levels);
    for (int i = 0; pixels->of_quads && i < pixels->count; i++)
        totals->levels[levels[i]] += covered_count(covered[i]);
    /* Neighbours mostly share a level: counting runs spares a chain of increments in memory. */
    for (int start = 0, end = 0; !pixels->of_quads && start < pixels->count; start = end) {
        while (end < pixels->count && levels[end] == levels[start])
            end++;
        totals->levels[levels[start]] += (uint64_t)(end - start);
    }
}

graze_status graze_count_levels(const graze_texture_desc *desc, const graze_sampler *sampler,
                                const graze_frame *frame, const graze_execution *execution,
                                graze_level_counts *counts) {
    if (!counts)
        return GRAZE_ERROR_NULL;
    frame_walk walk = {.count = count_span_levels};
    RETURN_IF_ERROR(prepare_level_walk(desc, sampler, execution, &walk));
    RETURN_IF_ERROR(graze_walk_frame(&walk, frame, 0));
    *counts = (graze_level_counts){.level_count = (uint32_t)walk.settings.levels_u};
    for (uint32_t level = 0; level < counts->level_count; level++) {
        uint64_t magnified = walk.totals.levels[level + MAGNIFIED_FLAG];
        counts->magnified += magnified;
        counts->reference += walk.totals.levels[level] + magnified;
        counts->fragments[level] = counts->reference;
    }
    return GRAZE_OK;
}

static void map_span_levels(const frame_walk *walk, const span *pixels, uint8_t *out) {
    int32_t levels[SPAN_PIXELS];
    find_levels(walk, pixels, levels);
    for (ptrdiff_t i = 0; pixels->of_quads && i < pixels->count; i++)
        memset(out + QUAD_PIXELS * i, levels[i] % MAGNIFIED_FLAG, QUAD_PIXELS);
    for (int i = 0; !pixels->of_quads && i < pixels->count; i++)
        out[i] = (uint8_t)(levels[i] % MAGNIFIED_FLAG);
}

graze_status graze_map_levels(const graze_texture_desc *desc, const graze_sampler *sampler,
                              const graze_frame *frame, const graze_execution *execution,
                              graze_pixels levels) {
    frame_walk walk = {.target = levels, .write = map_span_levels};
    RETURN_IF_ERROR(prepare_level_walk(desc, sampler, execution, &walk));
    return graze_walk_frame(&walk, frame, 1);
}

uint32_t graze_first_level_to_keep(const graze_level_counts *counts, double threshold) {
    if (!counts)
        return 0;
    uint32_t level = 0;
    for (; level + 1 < counts->level_count && level + 1 < GRAZE_MAX_MIP_LEVELS; level++)
        if (counts->reference > 0 && counts->fragments[level] > 0 &&
            (double)counts->fragments[level] / (double)counts->reference >= threshold)
            break;
    return level;
}
