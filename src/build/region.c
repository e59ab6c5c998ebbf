#include "region.h"

#include "core/parallel.h"

/* The shifts round down, where a division would round towards 0. */
static int first_target_reading(const axis_weights *axis, int source) {
    return (source - axis->first - axis->taps + 1 + axis->halves) >> axis->halves;
}

static int last_target_reading(const axis_weights *axis, int source) {
    return (source - axis->first) >> axis->halves;
}

/* What a kernel reads past a clamped or mirrored edge, it also reads inside it. */
texel_range graze_range_above(const graze_texture_desc *desc, graze_wrap wrap, int source_side,
                              int target_side, texel_range source) {
    axis_weights axis;
    graze_plan_weights(desc, source_side, target_side, &axis);
    int last_source = source.first + source.count - 1;
    int first = first_target_reading(&axis, source.first);
    int last = last_target_reading(&axis, last_source);
    bool repeats = wrap == GRAZE_WRAP_REPEAT;
    /* An odd side's repeat is not twice its target's, so the far end is worked out afresh. */
    if (first < 0)
        first =
            repeats
                ? min_int(0, first_target_reading(&axis, source.first + source_side) - target_side)
                : 0;
    if (last >= target_side)
        last = target_side +
               (repeats ? max_int(-1, last_target_reading(&axis, last_source - source_side)) : -1);
    if (last - first + 1 >= target_side)
        return (texel_range){0, target_side};
    return (texel_range){first < 0 ? first + target_side : first, last - first + 1};
}

typedef struct box_reduction {
    const graze_texture_desc *desc;
    reduction step; /* narrowed to the box's columns */
    int top;
    reduce_rows *reduce;
} box_reduction;

static int row_at(const box_reduction *job, int index) {
    int y = job->top + index;
    return y < job->step.target.height ? y : y - job->step.target.height;
}

/* How many rows from `index` on, up to `end`, come before the box runs round. */
static int unbroken_rows(const box_reduction *job, int index, int end) {
    return min_int(end - index, job->step.target.height - row_at(job, index));
}

static void reduce_plain_rows(void *context, int top, int end, int thread) {
    (void)thread;
    const box_reduction *job = context;
    for (int index = top, count; index < end; index += count) {
        count = unbroken_rows(job, index, end);
        job->reduce(&job->step, row_at(job, index), row_at(job, index) + count, NULL);
    }
}

enum {
    CHUNK_COLUMNS = 512,
    CHUNK_WEIGHTS = 4096,
    /* No less than the scratch_pitch of a chunk's sources. */
    CHUNK_PITCH = 2 * CHUNK_COLUMNS + 3 * ROW_MARGIN + 4 * MAX_LANES
};

static int chunk_columns(const reduction *step) {
    int most = step->across.varies ? CHUNK_WEIGHTS / step->across.taps : CHUNK_COLUMNS;
    /* Twice the rows must fit, with their margins. */
    int widest = needs_unsigned_sums(step) ? CHUNK_COLUMNS / 4 + 2 * MAX_LANES : CHUNK_COLUMNS;
    return min_int(widest, most / MAX_LANES * MAX_LANES);
}

/* Goes down one chunk of columns at a time, so that each column's weights are worked out once. */
static void convolve_rows(void *context, int top, int end, int thread) {
    (void)thread;
    const box_reduction *job = context;
    _Alignas(CACHE_LINE) float linear[CHANNELS * CHUNK_PITCH];
    float across[CHUNK_WEIGHTS], down[ROW_MARGIN];
    reduction step = job->step;
    step.across.weights = across;
    step.down.weights = down;
    step.down.pitch = 1;
    int chunk = min_int(chunk_columns(&step), step.end_column - step.first_column);
    /* The kernels' spare lanes read past what they wrote. */
    memset(linear, 0,
           (size_t)(scratch_pitch(2 * chunk + step.across.taps) * scratch_rows(&step)) *
               sizeof *linear);
    if (step.across.varies)
        step.across.pitch = divide_up(chunk, MAX_LANES) * MAX_LANES;
    for (; step.first_column < job->step.end_column; step.first_column += chunk) {
        bool is_first_chunk = step.first_column == job->step.first_column;
        step.end_column = min_int(step.first_column + chunk, job->step.end_column);
        if (is_first_chunk || step.across.varies)
            graze_fill_weights(job->desc, step.source.width, step.target.width, step.first_column,
                               step.end_column, &step.across);
        for (int index = top; index < end; index++) {
            int y = row_at(job, index);
            /* The reducer is given this row's weights as if they served every row. */
            step.down.varies = job->step.down.varies;
            if (step.down.varies || (is_first_chunk && index == top))
                graze_fill_weights(job->desc, step.source.height, step.target.height, y, y + 1,
                                   &step.down);
            step.down.varies = false;
            job->reduce(&step, y, y + 1, linear);
        }
    }
}

static void narrow_to_columns(reduction *step, int first, int count) {
    if (step->reducer == REDUCE_HALVES || step->reducer == REDUCE_COLOR_HALVES) {
        int ratio = halves_width(step) ? 2 : 1;
        step->source.data += ratio * first * texel_bytes(step->kind);
        step->source.width = ratio * count;
        step->target.data += first * texel_bytes(step->kind);
        step->target.width = count;
        first = 0;
    }
    step->first_column = first;
    step->end_column = first + count;
}

void graze_reduce_box(const graze_texture_desc *desc, const reduction *step, texel_box box,
                      const executor *run) {
    box_reduction job = {desc, *step, box.y,
                         graze_row_functions[run->backend]->reduce[step->reducer]};
    narrow_to_columns(&job.step, box.x, box.width);
    int64_t source_bytes = 4 * box_bytes(box, step->kind);
    executor shared = narrowed_to_bytes(run, cost_of_a_byte(step) * source_bytes);
    parallel_for_even_shares(&shared, box.height,
                             step->reducer == REDUCE_SEPARABLE ? convolve_rows : reduce_plain_rows,
                             &job);
}
