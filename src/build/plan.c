#include "plan.h"

#include "core/parallel.h"

enum { MIN_BAND_ROWS = 8, BANDS_PER_THREAD = 8, FEWEST_ROWS_WITH_SEAMS = 4 };
/* Of a pass's first level. With its sources, that stays in the nearest cache. */
enum { TURN_BYTES = 4096 };
/* A pyramid of this many times a core's cache, or of these sizes, outgrows the shared cache too. */
enum {
    STREAMED_CACHES = 48,
    ALWAYS_STREAMED_BYTES = 80 << 20,
    ALWAYS_STREAMED_FLOAT_BYTES = 20 << 20
};
/* Keeps a stage's rows out of each other's cache sets. */
enum { STAGE_PADDING = 5 * CACHE_LINE };

static bool is_exact_ratio(int source_side, int target_side) {
    return source_side == 2 * target_side || source_side == target_side;
}

static reducer choose_reducer(const graze_texture_desc *desc, const reduction *step) {
    const level_view *source = &step->source;
    const level_view *target = &step->target;
    if (desc->kernel != GRAZE_KERNEL_BOX || step->holds_normals)
        return REDUCE_SEPARABLE;
    bool halves_both = source->width == 2 * target->width && source->height == 2 * target->height;
    bool keeps_both = source->width == target->width && source->height == target->height;
    bool is_plain = has_shortcut(step->kind, LINEAR_BOX) && !step->weighted;
    if (PYRAMIDS[desc->pyramid].is_oversampled)
        return is_plain && is_linear8(step->kind) && !step->floor && (halves_both || keeps_both)
                   ? REDUCE_DENSE
                   : REDUCE_SEPARABLE;
    if (!is_plain)
        return is_rgba8(step->kind) && halves_both ? REDUCE_COLOR_HALVES : REDUCE_SEPARABLE;
    return is_exact_ratio(source->width, target->width) &&
                   is_exact_ratio(source->height, target->height)
               ? REDUCE_HALVES
               : REDUCE_AREA;
}

static bool has_negative_lobes(const graze_texture_desc *desc) {
    bool found = desc->kernel == GRAZE_KERNEL_LANCZOS || desc->kernel == GRAZE_KERNEL_KAISER ||
                 desc->kernel == GRAZE_KERNEL_MITCHELL;
    for (uint32_t i = 0; desc->kernel == GRAZE_KERNEL_CUSTOM && i < desc->weight_count; i++)
        found |= desc->weights[i] < 0;
    return found;
}

size_t graze_plan_reduction(const graze_texture_desc *desc, const level_view *source,
                            const level_view *target, reduction *step) {
    *step = (reduction){.source = *source,
                        .target = *target,
                        .kind = kind_of(desc),
                        .floor = desc->rounding == GRAZE_ROUNDING_FLOOR,
                        .weighted = weighs_by_alpha(desc),
                        .premultiplied = is_premultiplied(desc),
                        .holds_normals = desc->color == GRAZE_COLOR_NORMAL,
                        .is_bgra = is_bgra(desc),
                        .has_lobes = has_negative_lobes(desc),
                        .has_opacity = desc->alpha != GRAZE_ALPHA_INDEPENDENT,
                        .wrap_u = wrap_in_builds(desc, desc->wrap_u),
                        .wrap_v = wrap_in_builds(desc, desc->wrap_v),
                        .end_column = target->width};
    step->reducer = choose_reducer(desc, step);
    if (step->reducer == REDUCE_DENSE)
        step->streamed = (streamed_levels){0};
    if (step->reducer != REDUCE_SEPARABLE)
        return 0;
    return graze_plan_weights(desc, source->width, target->width, &step->across) +
           graze_plan_weights(desc, source->height, target->height, &step->down);
}

static void plan_reduction(const graze_texture_desc *desc, build_plan *plan, int level,
                           reduction *step) {
    const level_view *source = &plan->levels[graze_parent_level(&plan->shape, level)];
    size_t floats = graze_plan_reduction(desc, source, &plan->levels[level], step);
    if (step->reducer != REDUCE_SEPARABLE)
        return;
    if (floats > plan->weight_floats)
        plan->weight_floats = floats;
    plan->row_floats =
        (size_t)(CONVOLVED_ROWS * scratch_rows(step) * scratch_pitch(plan->shape.width));
}

static void plan_bands(const executor *run, const reduction *first, build_pass *pass) {
    int64_t bytes = (int64_t)first->source.width * first->source.height * texel_bytes(first->kind);
    pass->rows_a_turn =
        first->reducer == REDUCE_STREAMED
            ? 1
            : max_int(1, TURN_BYTES / (first->target.width * (int)texel_bytes(first->kind)));
    if (first->reducer == REDUCE_DENSE)
        pass->rows_a_turn = 2 * DENSE_ROWS;
    if (first->reducer == REDUCE_SEPARABLE)
        pass->rows_a_turn = divide_up(pass->rows_a_turn, CONVOLVED_ROWS) * CONVOLVED_ROWS;
    pass->run = narrowed_to_bytes(run, cost_of_a_byte(first) * bytes);
    pass->band_rows = pass->run.threads == 1 ? GRAZE_MAX_SIDE : MIN_BAND_ROWS;
    while (2 * pass->band_rows * BANDS_PER_THREAD * pass->run.threads <= first->target.height)
        pass->band_rows *= 2;
}

/* Whether it needs no weight table, and its rows keep in step with its source's. */
static bool can_be_fused(const reduction *step) {
    return step->reducer != REDUCE_SEPARABLE &&
           is_exact_ratio(step->source.height, step->target.height);
}

/* A level joins its parent's pass if each of its rows lies wholly within one band of that. */
static void join_a_pass(const executor *run, build_plan *plan, int level) {
    build_step *step = &plan->steps[level];
    int parent = graze_parent_level(&plan->shape, level);
    bool follows_parent =
        parent > 0 && !(plan->streams && plan->steps[parent].pass == plan->passes);
    if (follows_parent && can_be_fused(&step->reduction)) {
        step->pass = plan->steps[parent].pass;
        step->row_shift = plan->steps[parent].row_shift +
                          (step->reduction.target.height < step->reduction.source.height);
        step->has_seams = reads_neighbours(&step->reduction);
        if (step->pass->band_rows >> step->row_shift >=
            (step->has_seams ? FEWEST_ROWS_WITH_SEAMS : 1)) {
            step->pass->last->next = step;
            step->pass->last = step;
            return;
        }
    }
    step->row_shift = 0;
    step->has_seams = false;
    step->pass = &plan->passes[plan->pass_count++];
    step->pass->first = step->pass->last = step;
    plan_bands(run, &step->reduction, step->pass);
}

static bool is_worth_streaming(const executor *run, const build_plan *plan) {
    int64_t bytes = (int64_t)plan->shape.width * plan->shape.height *
                    texel_bytes(plan->steps[1].reduction.kind);
    bytes += is_ripmap(&plan->shape) ? 3 * bytes : (bytes << 2 * is_oversampled(&plan->shape)) / 3;
    int64_t always = is_float(plan->steps[1].reduction.kind) ? ALWAYS_STREAMED_FLOAT_BYTES
                                                             : ALWAYS_STREAMED_BYTES;
    return (bytes > STREAMED_CACHES * run->cache_bytes || bytes > always) &&
           graze_row_functions[run->backend]->reduce[REDUCE_STREAMED];
}

/* How far on in the numbering the level of half the height is. */
static int levels_down(const build_plan *plan) {
    return is_ripmap(&plan->shape) ? plan->shape.levels_u : 1;
}

static bool can_stream_from(const build_plan *plan, int source) {
    const level_view *view = &plan->levels[source];
    int middle = source + levels_down(plan);
    int unit = is_ripmap(&plan->shape) ? STREAMED_RIP_BYTES : STREAMED_MIP_BYTES;
    return view->height % STREAMED_ROWS == 0 &&
           middle + levels_down(plan) < plan->shape.level_count &&
           plan->steps[middle].reduction.reducer == REDUCE_HALVES &&
           view->width * texel_bytes(plan->steps[middle].reduction.kind) % unit == 0;
}

static row_stage new_stage(build_plan *plan, int level, int rows) {
    const reduction *step = &plan->steps[level].reduction;
    row_stage added = {(int32_t)(plan->row_floats * sizeof(float)),
                       (int32_t)(step->target.width * texel_bytes(step->kind) + STAGE_PADDING)};
    plan->row_floats += (size_t)(rows * added.pitch) / sizeof(float);
    return added;
}

/* The step of the second level below `source` takes over the first's work. */
static build_step *add_streamed_step(build_plan *plan, int source, row_stage source_stage,
                                     int row_shift) {
    build_pass *pass = &plan->passes[0];
    int middle = source + levels_down(plan);
    int target = middle + levels_down(plan);
    build_step *step = &plan->steps[target];
    step->reduction.reducer = REDUCE_STREAMED;
    step->reduction.source = plan->levels[source];
    step->reduction.streamed =
        (streamed_levels){.middle = &plan->levels[middle],
                          .level0 = &plan->levels[0],
                          .source_stage = source_stage,
                          .middle_stage = pass->first ? pass->first->reduction.streamed.middle_stage
                                                      : new_stage(plan, middle, STREAMED_ROWS),
                          .target_stage = new_stage(plan, target, STREAMED_ROWS)};
    step->row_shift = row_shift;
    plan->steps[middle].pass = step->pass = pass;
    if (pass->first)
        pass->last->next = step;
    else
        pass->first = step;
    return pass->last = step;
}

/* One pass for all levels whose rows are long, as far down as a band reaches. */
static void plan_streams(const executor *run, build_plan *plan) {
    build_pass *pass = &plan->passes[plan->pass_count++];
    pass->first = NULL;
    build_step *step = add_streamed_step(plan, 0, (row_stage){0}, 0);
    plan_bands(run, &step->reduction, pass);
    /* Each halving in u overwrites its source, which is then still in the nearest cache. */
    row_stage shared = is_ripmap(&plan->shape) ? new_stage(plan, 1, STREAMED_ROWS) : (row_stage){0};
    for (int u = 1; shared.pitch; u++) {
        step->reduction.streamed.beside = &plan->levels[u];
        step->reduction.streamed.beside_stage = shared;
        plan->steps[u].pass = pass;
        if (!can_stream_from(plan, u))
            break;
        step = add_streamed_step(plan, u, shared, 0);
    }
    for (const build_step *above = pass->first; above; above = above->next) {
        int source = (int)(above - plan->steps);
        if (can_stream_from(plan, source) && pass->band_rows >> (above->row_shift + 2))
            add_streamed_step(plan, source, above->reduction.streamed.target_stage,
                              above->row_shift + 2);
    }
}

/* Level 1 is three quarters of what is written, and level 2 reads it from the stage. */
static void stream_dense_level(const executor *run, build_plan *plan) {
    build_step *first = &plan->steps[1], *second = first + 1;
    if (plan->shape.level_count < 3 || first->reduction.reducer != REDUCE_DENSE ||
        second->pass != first->pass ||
        plan->shape.width * texel_bytes(first->reduction.kind) < CACHE_LINE ||
        !is_worth_streaming(run, plan))
        return;
    first->reduction.streamed.target_stage = second->reduction.streamed.source_stage =
        new_stage(plan, 1, DENSE_STAGED_ROWS);
    plan->streams = true;
}

void graze_plan_build(const graze_texture_desc *desc, const executor *run, build_plan *plan) {
    plan->pass_count = 0;
    plan->weight_floats = plan->row_floats = 0;
    for (int level = 1; level < plan->shape.level_count; level++) {
        build_step *step = &plan->steps[level];
        plan_reduction(desc, plan, level, &step->reduction);
        step->pass = NULL;
        step->next = NULL;
        step->has_seams = false;
    }
    /* A streamed ripmap goes on halving in u until its rows are short. */
    const bool stops_early =
        is_ripmap(&plan->shape) && plan->levels[plan->shape.levels_u - 1].width > 1;
    plan->streams = !stops_early && can_stream_from(plan, 0) && is_worth_streaming(run, plan);
    if (plan->streams)
        plan_streams(run, plan);
    for (int level = 1; level < plan->shape.level_count; level++)
        if (!plan->steps[level].pass)
            join_a_pass(run, plan, level);
    stream_dense_level(run, plan);
}
