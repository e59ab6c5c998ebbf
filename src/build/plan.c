#include "plan.h"

#include "core/parallel.h"

enum { MIN_BAND_ROWS = 8, BANDS_PER_THREAD = 8 };
/* Output of this many times a core's cache will not be found in any cache afterwards. */
enum { STREAMED_CACHES = 40, SHORTEST_STREAMED_ROW = 512 };

static bool is_exact_ratio(int source_side, int target_side) {
    return source_side == 2 * target_side || source_side == target_side;
}

static reducer choose_reducer(const graze_texture_desc *desc, const reduction *step) {
    const level_view *source = &step->source;
    const level_view *target = &step->target;
    if (desc->kernel != GRAZE_KERNEL_BOX || step->weighted)
        return REDUCE_SEPARABLE;
    if (has_shortcut(step->kind, EXACT_HALVES) && is_exact_ratio(source->width, target->width) &&
        is_exact_ratio(source->height, target->height))
        return REDUCE_HALVES;
    if (has_shortcut(step->kind, SRGB_HALVES) && source->width == 2 * target->width &&
        source->height == 2 * target->height)
        return REDUCE_SRGB_HALVES;
    return has_shortcut(step->kind, EXACT_AREA) ? REDUCE_AREA : REDUCE_SEPARABLE;
}

size_t graze_plan_reduction(const graze_texture_desc *desc, const level_view *source,
                            const level_view *target, reduction *step) {
    *step = (reduction){.source = *source,
                        .target = *target,
                        .kind = kind_of(desc),
                        .floor = desc->rounding == GRAZE_ROUNDING_FLOOR,
                        .weighted = desc->alpha == GRAZE_ALPHA_WEIGHTED,
                        .wrap_u = desc->wrap_u,
                        .wrap_v = desc->wrap_v,
                        .end_column = target->width};
    step->reducer = choose_reducer(desc, step);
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
    plan->row_floats = (size_t)(CHANNELS * scratch_pitch(plan->shape.width));
}

static void plan_bands(const executor *run, const reduction *first, build_pass *pass) {
    int64_t bytes = (int64_t)first->source.width * first->source.height * texel_bytes(first->kind);
    pass->run = narrowed_to_bytes(run, first->reducer == REDUCE_HALVES ? bytes : 8 * bytes);
    pass->band_rows = pass->run.threads == 1 ? GRAZE_MAX_SIDE : MIN_BAND_ROWS;
    while (2 * pass->band_rows * BANDS_PER_THREAD * pass->run.threads <= first->target.height)
        pass->band_rows *= 2;
}

/* Whether a target row needs only its own one or two source rows, and no weight table. */
static bool is_local(const reduction *step) {
    return step->reducer != REDUCE_SEPARABLE &&
           is_exact_ratio(step->source.height, step->target.height);
}

/* A level joins its parent's pass if each of its rows lies wholly within one band of that. */
static void join_a_pass(const executor *run, build_plan *plan, int level) {
    build_step *step = &plan->steps[level];
    int parent = graze_parent_level(&plan->shape, level);
    step->next = NULL;
    if (parent > 0 && is_local(&step->reduction)) {
        step->pass = plan->steps[parent].pass;
        step->row_shift = plan->steps[parent].row_shift +
                          (step->reduction.target.height < step->reduction.source.height);
        if (step->pass->band_rows >> step->row_shift) {
            step->pass->last->next = step;
            step->pass->last = step;
            return;
        }
    }
    step->row_shift = 0;
    step->pass = &plan->passes[plan->pass_count++];
    step->pass->first = step->pass->last = step;
    plan_bands(run, &step->reduction, step->pass);
}

static ptrdiff_t row_bytes(const reduction *step) {
    return step->target.width * texel_bytes(step->kind);
}

static bool is_worth_streaming(const executor *run, const build_plan *plan) {
    int64_t output_bytes = 0;
    for (int level = 1; level < plan->shape.level_count; level++) {
        const reduction *step = &plan->steps[level].reduction;
        if (step->reducer != REDUCE_HALVES)
            return false;
        output_bytes += row_bytes(step) * step->target.height;
    }
    return graze_row_functions[run->backend]->end_streams &&
           output_bytes > STREAMED_CACHES * run->cache_bytes;
}

static void plan_stages(build_plan *plan, int level) {
    build_step *step = &plan->steps[level];
    const level_view *target = &step->reduction.target;
    ptrdiff_t bytes = row_bytes(&step->reduction);
    bool is_aligned = ((uintptr_t)target->data | (uintptr_t)target->stride) %
                          (uintptr_t)texel_bytes(step->reduction.kind) ==
                      0;
    step->stage = step->source_stage = NOT_STAGED;
    if (plan->streams && is_aligned && bytes >= SHORTEST_STREAMED_ROW) {
        step->stage = (int32_t)plan->row_floats;
        plan->row_floats += 2 * (size_t)bytes / sizeof(float);
    }
    if (step != step->pass->first)
        step->source_stage = plan->steps[graze_parent_level(&plan->shape, level)].stage;
}

void graze_plan_build(const graze_texture_desc *desc, const executor *run, build_plan *plan) {
    plan->pass_count = 0;
    plan->weight_floats = plan->row_floats = 0;
    for (int level = 1; level < plan->shape.level_count; level++) {
        plan_reduction(desc, plan, level, &plan->steps[level].reduction);
        join_a_pass(run, plan, level);
    }
    plan->streams = is_worth_streaming(run, plan);
    for (int level = 1; level < plan->shape.level_count; level++)
        plan_stages(plan, level);
}
