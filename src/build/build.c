/* Checks a build's arguments, and runs its plan. */
#include "alpha_coverage.h"
#include "plan.h"

#include "core/parallel.h"

#include <stdlib.h>

enum { LINE_FLOATS = CACHE_LINE / sizeof(float) };

const row_functions *const graze_row_functions[] = {
#define ROW(constant, id, ...) [GRAZE_BACKEND_##constant] = &graze_##id##_row_functions,
    FOR_EACH_BACKEND(ROW)
#undef ROW
};

static graze_status view_levels(const graze_texture_desc *desc, const pyramid_shape *shape,
                                graze_const_pixels level0, const graze_pixels *levels,
                                level_view *views) {
    if (!levels && shape->level_count > 1)
        return GRAZE_ERROR_NULL;
    ptrdiff_t size = texel_bytes(kind_of(desc));
    for (int level = 0; level < shape->level_count; level++) {
        level_place extent = graze_level_extent(shape, level);
        /* Level 0 is only ever a source. */
        graze_pixels pixels =
            level ? levels[level] : (graze_pixels){(void *)level0.data, level0.stride};
        if (!pixels.data)
            return GRAZE_ERROR_NULL;
        RETURN_IF_ERROR(resolve_stride(&pixels.stride, extent.width * size));
        views[level] = (level_view){pixels.data, pixels.stride, extent.width, extent.height};
    }
    return GRAZE_OK;
}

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

/* Not inlined, as its plan and coverage's tiles would not fit WebAssembly's default stack together.
 */
__attribute__((noinline)) static graze_status reduce_levels(const graze_texture_desc *desc,
                                                            const pyramid_shape *shape,
                                                            const level_view *levels,
                                                            const executor *run) {
    /* Not zeroed: a small build would spend longer on that than on its texels. */
    build_plan plan;
    plan.shape = *shape;
    plan.levels = levels;
    graze_plan_build(desc, run, &plan);

    /* All scratch is had up front, so that running out leaves the levels untouched. */
    size_t floats = plan.weight_floats + plan.row_floats * (size_t)run->threads;
    float *scratch = floats ? calloc(floats + LINE_FLOATS, sizeof(float)) : NULL;
    if (floats && !scratch)
        return GRAZE_ERROR_MEMORY;
    run_plan(desc, &plan, scratch);
    free(scratch);
    return GRAZE_OK;
}

graze_status graze_build(const graze_texture_desc *desc, graze_const_pixels level0,
                         const graze_pixels *levels, const graze_execution *execution) {
    pyramid_shape shape;
    executor run;
    level_view views[GRAZE_MAX_LEVELS];
    RETURN_IF_ERROR(graze_shape_of(desc, &shape));
    RETURN_IF_ERROR(graze_resolve_execution(execution, &run));
    RETURN_IF_ERROR(view_levels(desc, &shape, level0, levels, views));
    RETURN_IF_ERROR(reduce_levels(desc, &shape, views, &run));
    if (keeps_coverage(desc) && shape.level_count > 1)
        graze_preserve_coverage(desc, views, shape.level_count, &run);
    return GRAZE_OK;
}
