/* Runs a build's plan, for each layer. */
#include "alpha_coverage.h"
#include "copy.h"
#include "level_set.h"
#include "plan.h"
#include "region.h"

#include "core/parallel.h"

enum { LINE_FLOATS = CACHE_LINE / sizeof(float) };

const row_functions *const graze_row_functions[] = {
#define ROW(constant, id, ...) [GRAZE_BACKEND_##constant] = &graze_##id##_row_functions,
    FOR_EACH_BACKEND(ROW)
#undef ROW
};

typedef struct running_pass {
    const build_plan *plan;
    const build_pass *pass;
    float *rows;
} running_pass;

/* Of a step with seams, once the pass's first level has `rows` of a band that ends at `end`. It
 * waits until it can make DENSE_ROWS at once. */
static int lagging_rows(const build_step *step, int rows, int end) {
    return (rows >> step->row_shift & (rows < end ? -DENSE_ROWS : -1)) - 1;
}

static void run_band(void *context, int top, int end, int thread) {
    const running_pass *job = context;
    const row_functions *functions = graze_row_functions[job->pass->run.backend];
    float *scratch = job->rows ? job->rows + job->plan->row_floats * (size_t)thread : NULL;
    for (int y = top, next; y < end; y = next) {
        next = min_int(y + job->pass->rows_a_turn, end);
        for (const build_step *step = job->pass->first; step; step = step->next) {
            int from = y >> step->row_shift, to = next >> step->row_shift;
            if (step->has_seams) {
                from = max_int(lagging_rows(step, y, end), (top >> step->row_shift) + 1);
                to = lagging_rows(step, next, end);
            }
            if (from >= to)
                break;
            functions->reduce[step->reduction.reducer](&step->reduction, from, to, scratch);
        }
    }
    if (job->plan->streams)
        functions->end_streams();
}

typedef struct running_seams {
    const build_step *step;
    int band_rows;
} running_seams;

static void run_seams(void *context, int first_band, int end_band, int thread) {
    (void)thread;
    const running_seams *job = context;
    const reduction *step = &job->step->reduction;
    reduce_rows *reduce = graze_row_functions[job->step->pass->run.backend]->reduce[step->reducer];
    for (int band = first_band; band < end_band; band++) {
        int top = band * job->band_rows, end = min_int(top + job->band_rows, step->target.height);
        reduce(step, top, top + 1, NULL);
        reduce(step, end - 1, end, NULL);
    }
}

static void finish_seams(const build_pass *pass) {
    for (const build_step *step = pass->first->next; step && step->has_seams; step = step->next) {
        running_seams job = {step, pass->band_rows >> step->row_shift};
        parallel_for_even_shares(
            &pass->run, divide_up(step->reduction.target.height, job.band_rows), run_seams, &job);
    }
}

static void fill_weights(const graze_texture_desc *desc, float *weights, reduction *step) {
    step->across.weights = weights;
    step->down.weights = weights + step->across.taps * step->across.pitch;
    graze_fill_weights(desc, step->source.width, step->target.width, 0, step->target.width,
                       &step->across);
    graze_fill_weights(desc, step->source.height, step->target.height, 0, step->target.height,
                       &step->down);
}

static void run_plan(const graze_texture_desc *desc, const build_plan *plan, float *scratch) {
    float *rows = scratch ? scratch + plan->weight_floats : NULL;
    if (rows)
        rows += -(uintptr_t)rows % CACHE_LINE / sizeof(float);
    for (const build_pass *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++) {
        reduction *first = &pass->first->reduction;
        if (first->reducer == REDUCE_SEPARABLE)
            fill_weights(desc, scratch, first);
        graze_parallel_for(&pass->run, first->target.height, pass->band_rows, run_band,
                           &(running_pass){plan, pass, rows});
        finish_seams(pass);
    }
}

static void view_layer(const level_set *levels, int layer, level_view *views) {
    for (int level = 0; level < levels->shape->level_count; level++)
        views[level] = view_in(levels, layer, level);
}

static void copy_layer(const level_set *levels, const given_layers *given, int layer,
                       const executor *run) {
    graze_const_pixels source;
    if (!given || graze_given_layer(levels->desc, *given, layer, &source) != GRAZE_OK)
        return;
    const level_view target = view_in(levels, layer, 0);
    graze_copy_rows(conversion_of(levels->desc), source, &target, run);
}

/* Returns false, having written nothing, where there is no scratch to be had.
 * Not inlined, as its plan and coverage's tiles would not fit WebAssembly's default stack together.
 */
__attribute__((noinline)) static bool reduce_layers(const level_set *levels,
                                                    const given_layers *given,
                                                    const allocator *memory, const executor *run) {
    level_view views[GRAZE_MAX_LEVELS];
    /* Not zeroed: a small build would spend longer on that than on its texels. */
    build_plan plan;
    plan.shape = *levels->shape;
    plan.levels = views;
    float *scratch = NULL;
    for (int layer = 0; layer < plan.shape.layer_count; layer++) {
        view_layer(levels, layer, views);
        graze_const_pixels source;
        /* The caller's rows are more often aligned than a texture's, which start with its apron. */
        if (given && !levels->desc->source_format &&
            graze_given_layer(levels->desc, *given, layer, &source) == GRAZE_OK)
            views[0] = (level_view){(uint8_t *)source.data, source.stride, plan.shape.width,
                                    plan.shape.height};
        graze_plan_build(levels->desc, run, &plan);
        size_t floats = plan.weight_floats + plan.row_floats * (size_t)run->threads;
        if (floats && !scratch) {
            size_t bytes = (floats + LINE_FLOATS) * sizeof(float);
            scratch = memory->release ? allocate(memory, bytes) : NULL;
            if (!scratch)
                return false;
            memset(scratch, 0, bytes);
        }
        copy_layer(levels, given, layer, run);
        run_plan(levels->desc, &plan, scratch);
    }
    release(memory, scratch);
    return true;
}

/* Not inlined, so that its stack and the reducers' are never needed together. */
__attribute__((noinline)) void graze_preserve_layer_coverage(const level_set *levels, int layer,
                                                             const executor *run) {
    if (!keeps_coverage(levels->desc) || levels->shape->level_count == 1)
        return;
    level_view views[GRAZE_MAX_LEVELS];
    view_layer(levels, layer, views);
    graze_preserve_coverage(levels->desc, views, levels->shape->level_count, run);
}

static void preserve_coverage(const level_set *levels, const executor *run) {
    for (int layer = 0; layer < levels->shape->layer_count; layer++)
        graze_preserve_layer_coverage(levels, layer, run);
}

void graze_build_set_on_stack(const level_set *levels, const executor *run) {
    for (int level = 1; level < levels->shape->level_count; level++) {
        for (int layer = 0; layer < levels->shape->layer_count; layer++) {
            const level_view source =
                view_in(levels, layer, graze_parent_level(levels->shape, level));
            const level_view target = view_in(levels, layer, level);
            reduction step;
            graze_plan_reduction(levels->desc, &source, &target, &step);
            graze_reduce_box(levels->desc, &step, (texel_box){0, 0, target.width, target.height},
                             run);
        }
        if (builds_across_seams(levels->desc))
            graze_reduce_cube_edges(levels, level, run->backend);
    }
    preserve_coverage(levels, run);
}

void graze_build_set(const level_set *levels, const given_layers *given, const executor *run) {
    const allocator memory = graze_allocator_of(levels->desc->memory);
    if (!builds_across_seams(levels->desc) && reduce_layers(levels, given, &memory, run)) {
        preserve_coverage(levels, run);
        return;
    }
    for (int layer = 0; layer < levels->shape->layer_count; layer++)
        copy_layer(levels, given, layer, run);
    graze_build_set_on_stack(levels, run);
}
