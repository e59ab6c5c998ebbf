/* Overwrites a rectangle of level 0, and rebuilds the texels above it. */
#include "build/region.h"
#include "contents.h"
#include "core/parallel.h"

typedef struct running_update {
    graze_texture *texture;
    graze_texture_desc desc;
    executor run;
    int layer;
    texel_box box;
    graze_const_pixels source; /* with no data once the box holds them */
    /* What changes of each side, by how often it has been reduced. */
    texel_range columns[GRAZE_MAX_MIP_LEVELS], rows[GRAZE_MAX_MIP_LEVELS];
    /* Level 0 is copied in bands, which these levels reduce while they are still in cache. */
    int band_shift, band_cost;
    bool is_banded[GRAZE_MAX_LEVELS];
} running_update;

/* All of the descriptor that decides the levels' bits. */
static graze_texture_desc recipe_of(graze_texture *texture) {
    return (graze_texture_desc){
        .format = texture->is_bgra ? GRAZE_FORMAT_BGRA8 : TEXEL_KINDS[texture->kind].format,
        .color = texture->holds_normals ? GRAZE_COLOR_NORMAL : TEXEL_KINDS[texture->kind].color,
        .pyramid = texture->shape.pyramid,
        .wrap_u = texture->wrap_u,
        .wrap_v = texture->wrap_v,
        .kernel = texture->kernel,
        .rounding = texture->floors ? GRAZE_ROUNDING_FLOOR : GRAZE_ROUNDING_NEAREST,
        .alpha = texture->alpha,
        .alpha_cutoff = texture->alpha_cutoff,
        .weight_count = texture->weight_count,
        .weights = kept_weights(texture),
        .is_cube = texture->shape.is_cube};
}

static void plan_level(const running_update *job, int level, reduction *step) {
    level_view source =
        graze_view_level(job->texture, job->layer, graze_parent_level(&job->texture->shape, level));
    level_view target = graze_view_level(job->texture, job->layer, level);
    graze_plan_reduction(&job->desc, &source, &target, step);
}

static void trace_side(const running_update *job, graze_wrap wrap, int side, int steps,
                       texel_range changed, texel_range *ranges) {
    const pyramid_shape *shape = &job->texture->shape;
    /* Coverage measures whole levels, by the alphas that they had before it rescaled them. */
    ranges[0] = keeps_coverage(&job->desc) ? (texel_range){0, side} : changed;
    for (int i = 0; i < steps; i++)
        ranges[i + 1] = graze_range_above(&job->desc, wrap, side_after(shape, side, i),
                                          side_after(shape, side, i + 1), ranges[i]);
}

/* A range that runs round the side's end is two. Returns how many. */
static int split_range(texel_range range, int side, texel_range parts[2]) {
    parts[0] = (texel_range){range.first, min_int(range.count, side - range.first)};
    parts[1] = (texel_range){0, range.count - parts[0].count};
    return parts[1].count ? 2 : 1;
}

static texel_box box_of(texel_range columns, texel_range rows) {
    return (texel_box){columns.first, rows.first, columns.count, rows.count};
}

static void rebuild_rows(const running_update *job, int level, texel_range rows,
                         const executor *run) {
    reduction step;
    plan_level(job, level, &step);
    texel_range across[2], down[2];
    int across_count = split_range(job->columns[steps_along_u(&job->texture->shape, level)],
                                   step.target.width, across);
    int down_count = split_range(rows, step.target.height, down);
    for (int i = 0; i < across_count; i++)
        graze_reduce_box(&job->desc, &step, box_of(across[i], rows), run);
    for (int j = 0; j < down_count; j++)
        for (int i = 0; i < across_count; i++)
            graze_publish_texels(
                job->texture, (texture_part){job->layer, level, box_of(across[i], down[j])}, run);
}

/* How often the height has been halved, not counting the steps that kept it at 1. */
static int row_shift_of(const graze_texture *texture, int level) {
    return __builtin_clz((unsigned)texture->levels[level].height) -
           __builtin_clz((unsigned)texture->shape.height);
}

/* A level is banded if each of its rows comes from one band alone, and it needs no weights. */
static void plan_bands(running_update *job) {
    const graze_texture *texture = job->texture;
    int64_t row_bytes = job->box.width * texel_bytes(texture->kind);
    while (job->band_shift < GRAZE_MAX_MIP_LEVELS &&
           (row_bytes << job->band_shift) * 8 <= job->run.cache_bytes)
        job->band_shift++;
    job->band_cost = 1;
    job->is_banded[0] = job->box.height > 1 << job->band_shift && !keeps_coverage(&job->desc);
    for (int level = 1; job->is_banded[0] && level < texture->shape.level_count; level++) {
        int shift = row_shift_of(texture, level);
        if (!job->is_banded[graze_parent_level(&texture->shape, level)] ||
            shift > job->band_shift || texture->shape.height % (1 << shift))
            continue;
        reduction step;
        plan_level(job, level, &step);
        job->is_banded[level] = !reads_neighbours(&step);
        if (level == 1 && job->is_banded[level])
            job->band_cost = cost_of_a_byte(&step);
    }
}

static void overwrite_rows(const running_update *job, int top, int end, const executor *run) {
    const texture_part part = {job->layer, 0, {job->box.x, top, job->box.width, end - top}};
    if (job->source.data) {
        const uint8_t *first_row =
            (const uint8_t *)job->source.data + (top - job->box.y) * job->source.stride;
        graze_copy_texels(job->texture, part, (graze_const_pixels){first_row, job->source.stride},
                          run);
    }
    graze_publish_texels(job->texture, part, run);
}

/* Bands are aligned to the level, and counted from the one that holds the box's top. */
static void update_bands(void *context, int begin, int end, int thread) {
    (void)thread;
    const running_update *job = context;
    executor alone = narrowed_to_shares(&job->run, 1);
    int first_band = job->box.y >> job->band_shift;
    for (int band = first_band + begin; band < first_band + end; band++) {
        int top = max_int(band << job->band_shift, job->box.y);
        int bottom = min_int((band + 1) << job->band_shift, job->box.y + job->box.height);
        overwrite_rows(job, top, bottom, &alone);
        for (int level = 1; level < job->texture->shape.level_count; level++) {
            if (!job->is_banded[level])
                continue;
            int shift = row_shift_of(job->texture, level);
            texel_range rows = {top >> shift, ((bottom - 1) >> shift) + 1 - (top >> shift)};
            rebuild_rows(job, level, rows, &alone);
        }
    }
}

static void update_banded_levels(running_update *job) {
    int last_row = job->box.y + job->box.height - 1;
    int bands = (last_row >> job->band_shift) + 1 - (job->box.y >> job->band_shift);
    int64_t bytes = box_bytes(job->box, job->texture->kind);
    executor shared = narrowed_to_bytes(&job->run, job->band_cost * bytes);
    parallel_for_even_shares(&shared, bands, update_bands, job);
}

static level_set levels_of(const running_update *job) {
    return (level_set){&job->desc, &job->texture->shape, graze_view_level, job->texture};
}

static void preserve_coverage(const running_update *job) {
    const level_set levels = levels_of(job);
    graze_preserve_layer_coverage(&levels, job->layer, &job->run);
    for (int level = 1; level < job->texture->shape.level_count; level++)
        graze_publish_texels(job->texture, whole_level(job->texture, job->layer, level), &job->run);
}

static bool touches_edge(texel_range range, int side) {
    return range.first == 0 || range.first + range.count >= side;
}

/* A change spreads to other faces, and further at each level. */
static void rebuild_cube(const running_update *job) {
    const level_set levels = levels_of(job);
    overwrite_rows(job, job->box.y, job->box.y + job->box.height, &job->run);
    graze_build_set_on_stack(&levels, &job->run);
    graze_publish_texture(job->texture, &job->run);
}

static void run_update(running_update *job) {
    const pyramid_shape *shape = &job->texture->shape;
    texel_box box = job->box;
    int last = shape->level_count - 1;
    trace_side(job, job->desc.wrap_u, shape->width, steps_along_u(shape, last),
               (texel_range){box.x, box.width}, job->columns);
    trace_side(job, job->desc.wrap_v, shape->height, steps_along_v(shape, last),
               (texel_range){box.y, box.height}, job->rows);
    plan_bands(job);
    if (job->is_banded[0])
        update_banded_levels(job);
    else
        overwrite_rows(job, box.y, box.y + box.height, &job->run);
    for (int level = 1; level < shape->level_count; level++)
        if (!job->is_banded[level])
            rebuild_rows(job, level, job->rows[steps_along_v(shape, level)], &job->run);
    if (keeps_coverage(&job->desc))
        preserve_coverage(job);
    for (int level = 0; shape->is_cube && level < shape->level_count; level++)
        if (touches_edge(job->columns[level], job->texture->levels[level].width) ||
            touches_edge(job->rows[level], job->texture->levels[level].height))
            graze_join_faces(job->texture, level);
}

static bool fits(uint32_t first, uint32_t count, int side) {
    return (uint64_t)first + count <= (uint64_t)side;
}

graze_status graze_texture_update_layer(graze_texture *texture, uint32_t layer,
                                        const graze_rect *rect, graze_const_pixels pixels,
                                        const graze_execution *execution) {
    if (!texture)
        return GRAZE_ERROR_NULL;
    running_update job = {.texture = texture, .desc = recipe_of(texture), .source = pixels};
    RETURN_IF_ERROR(graze_resolve_execution(execution, &job.run));
    job.run.keeps_team = true;
    if (texture->first_level > 0 || layer >= (uint32_t)texture->shape.layer_count)
        return GRAZE_ERROR_LEVEL;
    job.layer = (int)layer;
    job.box = whole_level(texture, job.layer, 0).box;
    if (rect) {
        if (!fits(rect->x, rect->width, job.box.width) ||
            !fits(rect->y, rect->height, job.box.height))
            return GRAZE_ERROR_RECT;
        if (rect->width == 0 || rect->height == 0)
            return GRAZE_OK;
        job.box = (texel_box){(int)rect->x, (int)rect->y, (int)rect->width, (int)rect->height};
    }
    RETURN_IF_ERROR(check_source(texture, job.box, &job.source));
    if (lies_in_texture(texture, job.source.data)) {
        RETURN_IF_ERROR(graze_move_texels(texture, (texture_part){job.layer, 0, job.box},
                                          job.source, &job.run));
        job.source.data = NULL;
    }
    if (builds_across_seams(&job.desc))
        rebuild_cube(&job);
    else
        run_update(&job);
    return GRAZE_OK;
}

graze_status graze_texture_update(graze_texture *texture, const graze_rect *rect,
                                  graze_const_pixels pixels, const graze_execution *execution) {
    return graze_texture_update_layer(texture, 0, rect, pixels, execution);
}
