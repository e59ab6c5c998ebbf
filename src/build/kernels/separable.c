/* Any separable mip kernel. The linear row is kept a channel at a time, with wrapped margins. */
#include "reduce.h"

typedef struct source_rows {
    int taps;
    const uint8_t *starts[ROW_MARGIN];
    float weights[ROW_MARGIN];
} source_rows;

ALWAYS_INLINE void convolve_vector(texel_kind kind, bool weighted, const source_rows *rows, int x,
                                   int count, float *linear, ptrdiff_t pitch) {
    vfloat sums[CHANNELS] = {{0}};
    for (int tap = 0; tap < rows->taps; tap++) {
        vfloat texel[CHANNELS];
        fetch(kind, read_texels(kind, rows->starts[tap] + x * texel_bytes(kind), 0, count), texel);
        vfloat weight = floats(rows->weights[tap]);
        vfloat alpha =
            weight * (weighted ? at_least(texel[ALPHA], TRANSPARENT_WEIGHT) : texel[ALPHA]);
        UNROLL
        for (int c = 0; c < ALPHA; c++)
            sums[c] += (weighted ? alpha : weight) * texel[c];
        sums[ALPHA] += alpha;
    }
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        store_lanes(linear + c * pitch + x, (vint)sums[c], LANES);
}

ALWAYS_INLINE void convolve_down(texel_kind kind, bool weighted, const reduction *step, int y,
                                 int first, int count, float *linear, ptrdiff_t pitch) {
    source_rows rows;
    rows.taps = step->down.taps;
    for (int tap = 0; tap < rows.taps; tap++) {
        int source_y =
            wrap_index(tap_source(&step->down, y, tap), step->source.height, step->wrap_v);
        rows.starts[tap] = row_of(&step->source, source_y) + first * texel_bytes(kind);
        rows.weights[tap] = tap_weight(&step->down, y, tap);
    }
    /* Only the row's own end needs a partial load. */
    int width = step->source.width - first;
    int x = 0;
    for (; x < min_int(count, width - LANES + 1); x += LANES)
        convolve_vector(kind, weighted, &rows, x, LANES, linear, pitch);
    if (x < count)
        convolve_vector(kind, weighted, &rows, x, width - x, linear, pitch);
}

ALWAYS_INLINE void convolve_kind_down(texel_kind kind, const reduction *step, int y, int first,
                                      int count, float *linear, ptrdiff_t pitch) {
    if (step->weighted)
        convolve_down(kind, true, step, y, first, count, linear, pitch);
    else
        convolve_down(kind, false, step, y, first, count, linear, pitch);
}

/* Not inlined, as its loop has no registers to spare for its caller's. */
__attribute__((noinline)) static void convolve_columns(const reduction *step, int y, int first,
                                                       int count, float *linear, ptrdiff_t pitch) {
    SPECIALISE(step->kind, convolve_kind_down, step, y, first, count, linear, pitch);
}

/* The source columns that the step's taps span, and those of them that lie within the level. The
 * linear row starts at `first_inside`. */
typedef struct source_columns {
    int first, end;
    int first_inside, end_inside;
} source_columns;

static source_columns source_columns_of(const reduction *step) {
    int first = tap_source(&step->across, step->first_column, 0);
    int end = tap_source(&step->across, step->end_column - 1, step->across.taps);
    return (source_columns){first, end, max_int(first, 0), min_int(end, step->source.width)};
}

static void fill_margins(const reduction *step, source_columns read, float *linear,
                         ptrdiff_t pitch) {
    int width = step->source.width;
    int origin = read.first_inside;
    for (int c = 0; c < CHANNELS; c++, linear += pitch) {
        for (int x = read.first; x < 0; x++)
            linear[x - origin] = linear[wrap_index(x, width, step->wrap_u) - origin];
        for (int x = width; x < read.end; x++)
            linear[x - origin] = linear[wrap_index(x, width, step->wrap_u) - origin];
    }
}

static void fill_linear_row(const reduction *step, int y, source_columns read, float *linear,
                            ptrdiff_t pitch) {
    int width = step->source.width;
    /* In part of a repeating row, a margin stands for columns that have not been convolved. */
    bool convolves_margins =
        step->wrap_u == GRAZE_WRAP_REPEAT && read.end_inside - read.first_inside < width;
    int end = convolves_margins ? read.end : read.end_inside;
    for (int x = convolves_margins ? read.first : read.first_inside, count; x < end; x += count) {
        int source_x = wrap_index(x, width, step->wrap_u);
        count = min_int(end - x, width - source_x);
        convolve_columns(step, y, source_x, count, linear + (x - read.first_inside), pitch);
    }
    if (!convolves_margins)
        fill_margins(step, read, linear, pitch);
}

/* In the unsorted order of lanes. */
ALWAYS_INLINE vfloat weights_at(const axis_weights *axis, int x, int tap) {
    if (!axis->varies)
        return floats(axis->weights[tap]);
    return (vfloat)unsorted(load_lanes(axis->weights + tap * axis->pitch + x, LANES));
}

ALWAYS_INLINE void convolve_across(const axis_weights *axis, const float *linear, ptrdiff_t pitch,
                                   int x, vfloat sums[CHANNELS]) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        sums[c] =
            axis->halves ? floats(0) : (vfloat)unsorted(load_lanes(linear + c * pitch + x, LANES));
    /* Two taps share their loads. */
    for (int tap = 0; axis->halves && tap < axis->taps; tap += 2) {
        vfloat even_weight = weights_at(axis, x, tap);
        bool has_odd = tap + 1 < axis->taps;
        vfloat odd_weight = weights_at(axis, x, tap + has_odd);
        UNROLL
        for (int c = 0; c < CHANNELS; c++) {
            const float *source = linear + c * pitch + tap_source(axis, x, tap);
            vint front = load_lanes(source, LANES);
            vint back = load_lanes(source + LANES, LANES);
            sums[c] += even_weight * (vfloat)unsorted_evens(front, back);
            if (has_odd)
                sums[c] += odd_weight * (vfloat)unsorted_odds(front, back);
        }
    }
}

ALWAYS_INLINE void reduce_separable_row(texel_kind kind, const reduction *step, int y,
                                        float *scratch) {
    source_columns read = source_columns_of(step);
    ptrdiff_t pitch = scratch_pitch(read.end_inside - read.first_inside);
    float *linear = scratch + ROW_MARGIN;
    fill_linear_row(step, y, read, linear, pitch);
    /* From here on, columns count from the first that is made. */
    axis_weights across = step->across;
    across.first = read.first - read.first_inside;
    uint8_t *out = row_of(&step->target, y) + step->first_column * texel_bytes(kind);
    int count = step->end_column - step->first_column;
    for (int x = 0; x < count; x += LANES) {
        vfloat sums[CHANNELS];
        convolve_across(&across, linear, pitch, x, sums);
        if (step->weighted) {
            UNROLL
            for (int c = 0; c < ALPHA; c++)
                sums[c] /= sums[ALPHA];
        }
        texels means = store(kind, sums, step->floor);
        write_texels(kind, out, x, count, sorted_texels(kind, means));
    }
}

void KERNEL(reduce_separable)(const reduction *step, int y, float *scratch) {
    SPECIALISE(step->kind, reduce_separable_row, step, y, scratch);
}
