/* Drives a build: chooses each level's reducer, and runs the rows in bands across threads. */
#include "alpha_coverage.h"

#include "core/parallel.h"

#include <stdlib.h>

enum { NO_LEVEL = -1, MIN_BAND_ROWS = 8, BANDS_PER_THREAD = 8 };
/* Output of this many times a core's cache will not be found in any cache afterwards. */
enum { STREAMED_CACHES = 40, SHORTEST_STREAMED_ROW = 512, NOT_STAGED = -1 };
enum { LINE_FLOATS = CACHE_LINE / sizeof(float) };

static const row_functions *const ROW_FUNCTIONS[] = {
#define ROW(constant, id, ...) [GRAZE_BACKEND_##constant] = &graze_##id##_row_functions,
    FOR_EACH_BACKEND(ROW)
#undef ROW
};

typedef struct build {
    const graze_texture_desc *desc;
    pyramid_shape shape;
    executor run;
    level_view levels[GRAZE_MAX_LEVELS];
    reduction steps[GRAZE_MAX_LEVELS]; /* step k makes level k */
    /* The levels that are made from a level's rows as soon as those are, while still in cache. */
    int followers[GRAZE_MAX_LEVELS][2];
    bool scheduled[GRAZE_MAX_LEVELS];
    /* Where a level's last two rows wait in scratch, for its followers and to be streamed out. */
    int32_t stages[GRAZE_MAX_LEVELS];
    bool streams;
    float *weights, *rows;
    size_t weight_count, row_floats;
} build;

static graze_status view_levels(build *job, graze_const_pixels level0, const graze_pixels *levels) {
    if (!levels && job->shape.level_count > 1)
        return GRAZE_ERROR_NULL;
    for (int level = 0; level < job->shape.level_count; level++) {
        level_place extent = graze_level_extent(&job->shape, level);
        /* Level 0 is only ever a source. */
        graze_pixels pixels =
            level ? levels[level] : (graze_pixels){(void *)level0.data, level0.stride};
        if (!pixels.data)
            return GRAZE_ERROR_NULL;
        RETURN_IF_ERROR(
            resolve_stride(&pixels.stride, extent.width * texel_bytes(kind_of(job->desc))));
        job->levels[level] = (level_view){pixels.data, pixels.stride, extent.width, extent.height};
    }
    return GRAZE_OK;
}

static bool is_exact_ratio(int source_side, int target_side) {
    return source_side == 2 * target_side || source_side == target_side;
}

static reducer choose_reducer(const graze_texture_desc *desc, const reduction *step) {
    const level_view *source = &step->source;
    const level_view *target = &step->target;
    if (desc->kernel != GRAZE_KERNEL_BOX || step->weighted)
        return REDUCE_SEPARABLE;
    if (has_shortcut(step->kind, BYTE_HALVES) && is_exact_ratio(source->width, target->width) &&
        is_exact_ratio(source->height, target->height))
        return REDUCE_HALVES;
    if (has_shortcut(step->kind, SRGB_HALVES) && source->width == 2 * target->width &&
        source->height == 2 * target->height)
        return REDUCE_SRGB_HALVES;
    return has_shortcut(step->kind, EXACT_AREA) ? REDUCE_AREA : REDUCE_SEPARABLE;
}

static void plan_step(build *job, int level) {
    const graze_texture_desc *desc = job->desc;
    reduction *step = &job->steps[level];
    *step = (reduction){.source = job->levels[graze_parent_level(&job->shape, level)],
                        .target = job->levels[level],
                        .kind = kind_of(desc),
                        .floor = desc->rounding == GRAZE_ROUNDING_FLOOR,
                        .weighted = desc->alpha == GRAZE_ALPHA_WEIGHTED,
                        .wrap_u = desc->wrap_u,
                        .wrap_v = desc->wrap_v};
    step->reducer = choose_reducer(desc, step);
    job->followers[level][0] = job->followers[level][1] = NO_LEVEL;
    job->scheduled[level] = false;
    if (step->reducer != REDUCE_SEPARABLE)
        return;
    size_t count = graze_plan_filter(desc, step->source.width, step->target.width, &step->across) +
                   graze_plan_filter(desc, step->source.height, step->target.height, &step->down);
    if (count > job->weight_count)
        job->weight_count = count;
    job->row_floats = (size_t)(CHANNELS * scratch_pitch(job->shape.width));
}

static void fill_filters(const build *job, reduction *step) {
    step->across.weights = job->weights;
    step->down.weights = job->weights + step->across.taps * step->across.pitch;
    graze_fill_filter(job->desc, step->source.width, step->target.width, &step->across);
    graze_fill_filter(job->desc, step->source.height, step->target.height, &step->down);
}

/* Whether a target row needs only its own one or two source rows, and no weight table. */
static bool is_local(const reduction *step) {
    return step->reducer != REDUCE_SEPARABLE &&
           is_exact_ratio(step->source.height, step->target.height);
}

/* Attaches the levels whose rows lie wholly within one band of `level`. */
static void attach_followers(build *job, int level, int band_rows) {
    job->scheduled[level] = true;
    const int candidates[] = {level + 1, level + job->shape.levels_u};
    int found = 0;
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        int child = candidates[i];
        if (child >= job->shape.level_count || job->scheduled[child] ||
            graze_parent_level(&job->shape, child) != level || !is_local(&job->steps[child]))
            continue;
        int shrink = job->levels[level].height / job->levels[child].height;
        if (band_rows >= shrink) {
            job->followers[level][found++] = child;
            attach_followers(job, child, band_rows / shrink);
        }
    }
}

static ptrdiff_t row_bytes(const reduction *step) {
    return step->target.width * texel_bytes(step->kind);
}

static void plan_streams(build *job) {
    int64_t output_bytes = 0;
    job->streams = ROW_FUNCTIONS[job->run.backend]->end_streams;
    for (int level = 1; level < job->shape.level_count; level++) {
        job->streams &= job->steps[level].reducer == REDUCE_HALVES;
        output_bytes += row_bytes(&job->steps[level]) * job->levels[level].height;
    }
    job->streams &= output_bytes > STREAMED_CACHES * job->run.cache_bytes;
    for (int level = 1; job->streams && level < job->shape.level_count; level++) {
        const level_view *view = &job->levels[level];
        bool is_aligned = ((uintptr_t)view->data | (uintptr_t)view->stride) % sizeof(uint32_t) == 0;
        bool is_staged = is_aligned && row_bytes(&job->steps[level]) >= SHORTEST_STREAMED_ROW;
        job->stages[level] = is_staged ? (int32_t)job->row_floats : NOT_STAGED;
        job->row_floats +=
            is_staged ? 2 * (size_t)row_bytes(&job->steps[level]) / sizeof(float) : 0;
    }
}

/* `waiting` holds the source rows if they were staged, and is then updated to hold these. */
static void stream_row(const build *job, int level, int y, float *scratch, uint8_t **waiting) {
    const reduction *step = &job->steps[level];
    int source_y = step->source.height > step->target.height ? 2 * y : y;
    reduction one_row = *step;
    if (*waiting)
        one_row.source.stride = step->source.width * texel_bytes(step->kind);
    one_row.source.data = *waiting ? *waiting + source_y % 2 * one_row.source.stride
                                   : row_of(&step->source, source_y);
    *waiting = job->stages[level] == NOT_STAGED ? NULL : (uint8_t *)(scratch + job->stages[level]);
    one_row.target.data = *waiting ? *waiting + y % 2 * row_bytes(step) : row_of(&step->target, y);
    one_row.streamed_copy = *waiting ? row_of(&step->target, y) : NULL;
    ROW_FUNCTIONS[job->run.backend]->reduce[REDUCE_HALVES](&one_row, 0, NULL);
}

static void make_row(const build *job, int level, int y, float *scratch, uint8_t *waiting) {
    const reduction *step = &job->steps[level];
    if (waiting || (job->streams && job->stages[level] != NOT_STAGED))
        stream_row(job, level, y, scratch, &waiting);
    else
        ROW_FUNCTIONS[job->run.backend]->reduce[step->reducer](step, y, scratch);
    for (int i = 0; i < 2 && job->followers[level][i] != NO_LEVEL; i++) {
        int child = job->followers[level][i];
        if (job->levels[child].height == step->target.height)
            make_row(job, child, y, scratch, waiting);
        else if (y % 2)
            make_row(job, child, y / 2, scratch, waiting);
    }
}

typedef struct banded_level {
    const build *job;
    int level;
} banded_level;

static void make_band(void *context, int top, int end, int thread) {
    const build *job = ((const banded_level *)context)->job;
    float *scratch = job->rows ? job->rows + job->row_floats * (size_t)thread : NULL;
    for (int y = top; y < end; y++)
        make_row(job, ((const banded_level *)context)->level, y, scratch, NULL);
    if (job->streams)
        ROW_FUNCTIONS[job->run.backend]->end_streams();
}

static void make_level(build *job, int level) {
    reduction *step = &job->steps[level];
    if (step->reducer == REDUCE_SEPARABLE)
        fill_filters(job, step);
    int height = step->target.height;
    int64_t bytes = (int64_t)step->source.width * step->source.height * texel_bytes(step->kind);
    executor run = narrowed_to_bytes(&job->run, step->reducer == REDUCE_HALVES ? bytes : 8 * bytes);
    int band_rows = run.threads == 1 ? GRAZE_MAX_SIDE : MIN_BAND_ROWS;
    while (2 * band_rows * BANDS_PER_THREAD * run.threads <= height)
        band_rows *= 2;
    attach_followers(job, level, band_rows);
    graze_parallel_for(&run, height, band_rows, make_band, &(banded_level){job, level});
}

graze_status graze_build(const graze_texture_desc *desc, graze_const_pixels level0,
                         const graze_pixels *levels, const graze_execution *execution) {
    /* Not zeroed: a small build would spend longer on that than on its texels. */
    build job;
    job.desc = desc;
    job.weight_count = job.row_floats = 0;
    RETURN_IF_ERROR(graze_shape_of(desc, &job.shape));
    RETURN_IF_ERROR(graze_resolve_execution(execution, &job.run));
    RETURN_IF_ERROR(view_levels(&job, level0, levels));
    for (int level = 1; level < job.shape.level_count; level++)
        plan_step(&job, level);
    plan_streams(&job);

    /* All scratch is had up front, so that running out leaves the levels untouched. */
    size_t floats = job.weight_count + job.row_floats * (size_t)job.run.threads;
    bool keeps_coverage = desc->alpha == GRAZE_ALPHA_COVERAGE;
    job.weights = floats ? calloc(floats + LINE_FLOATS, sizeof(float)) : NULL;
    job.rows = job.weights ? job.weights + job.weight_count : NULL;
    if (job.rows)
        job.rows += -(uintptr_t)job.rows % CACHE_LINE / sizeof(float);
    void *ranks =
        keeps_coverage ? malloc(graze_coverage_scratch_bytes(&job.shape, job.levels)) : NULL;
    bool has_memory = (job.weights || !floats) && (ranks || !keeps_coverage);

    for (int level = 1; has_memory && level < job.shape.level_count; level++)
        if (!job.scheduled[level])
            make_level(&job, level);
    if (has_memory && keeps_coverage)
        graze_preserve_coverage(desc, &job.shape, job.levels, &job.run, ranks);
    free(job.weights);
    free(ranks);
    return has_memory ? GRAZE_OK : GRAZE_ERROR_MEMORY;
}
