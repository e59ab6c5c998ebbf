/* Any separable mip kernel. The linear row is kept a channel at a time, with wrapped margins. */
#include "finish.h"

typedef struct source_rows {
    int taps;
    const uint8_t *starts[ROW_MARGIN];
    float weights[ROW_MARGIN];
} source_rows;

ALWAYS_INLINE void convolve_vector(convolution how, const source_rows *rows, int x, int count,
                                   float *linear, ptrdiff_t pitch) {
    texel_kind kind = how.kind;
    vfloat sums[CHANNELS] = {{0}};
    for (int tap = 0; tap < rows->taps; tap++) {
        vfloat texel[CHANNELS];
        fetch(kind, read_texels(kind, rows->starts[tap] + x * texel_bytes(kind), 0, count), texel);
        if (how.restores_z)
            restore_z(kind, texel);
        vfloat weight = floats(rows->weights[tap]);
        vfloat alpha =
            weight * (how.weighted ? at_least(texel[ALPHA], TRANSPARENT_WEIGHT) : texel[ALPHA]);
        UNROLL
        for (int c = 0; c < ALPHA; c++)
            sums[c] += (how.weighted ? alpha : weight) * texel[c];
        sums[ALPHA] += alpha;
    }
    UNROLL
    for (int c = 0; c < summed_channels(how); c++)
        store_lanes(linear + c * pitch + x, (vint)sums[c], LANES);
}

/* Only the row's own end needs a partial load. */
ALWAYS_INLINE void convolve_down(convolution how, const source_rows *rows, int count, int width,
                                 float *linear, ptrdiff_t pitch) {
    int x = 0;
    for (; x < min_int(count, width - LANES + 1); x += LANES)
        convolve_vector(how, rows, x, LANES, linear, pitch);
    if (x < count)
        convolve_vector(how, rows, x, width - x, linear, pitch);
}

ALWAYS_INLINE void convolve_kind_down(texel_kind kind, const reduction *step,
                                      const source_rows *rows, int count, int width, float *linear,
                                      ptrdiff_t pitch) {
    SPECIALISE_CONVOLUTION(kind, step, convolve_down, rows, count, width, linear, pitch);
}

/* Not inlined, as its loop has no registers to spare for its caller's. */
__attribute__((noinline)) static void convolve_columns(const reduction *step, bool drops_signs,
                                                       int y, int first, int count, float *linear,
                                                       ptrdiff_t pitch) {
    source_rows rows;
    rows.taps = step->down.taps;
    for (int tap = 0; tap < rows.taps; tap++) {
        int source_y =
            wrap_index(tap_source(&step->down, y, tap), step->source.height, step->wrap_v);
        rows.starts[tap] = row_of(&step->source, source_y) + first * texel_bytes(step->kind);
        float weight = tap_weight(&step->down, y, tap);
        rows.weights[tap] = drops_signs ? __builtin_fabsf(weight) : weight;
    }
    SPECIALISE(step->kind, convolve_kind_down, step, &rows, count, step->source.width - first,
               linear, pitch);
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

static void fill_linear_row(const reduction *step, bool drops_signs, int y, source_columns read,
                            float *linear, ptrdiff_t pitch) {
    int width = step->source.width;
    /* In part of a repeating row, a margin stands for columns that have not been convolved. */
    bool convolves_margins =
        step->wrap_u == GRAZE_WRAP_REPEAT && read.end_inside - read.first_inside < width;
    int end = convolves_margins ? read.end : read.end_inside;
    for (int x = convolves_margins ? read.first : read.first_inside, count; x < end; x += count) {
        int source_x = wrap_index(x, width, step->wrap_u);
        count = min_int(end - x, width - source_x);
        convolve_columns(step, drops_signs, y, source_x, count, linear + (x - read.first_inside),
                         pitch);
    }
    if (!convolves_margins)
        fill_margins(step, read, linear, pitch);
}

/* In the unsorted order of lanes. */
ALWAYS_INLINE vfloat weights_at(const axis_weights *axis, bool drops_signs, int x, int tap) {
    vfloat weights =
        axis->varies ? (vfloat)unsorted(load_lanes(axis->weights + tap * axis->pitch + x, LANES))
                     : floats(axis->weights[tap]);
    return drops_signs ? absolute(weights) : weights;
}

ALWAYS_INLINE void convolve_across(int channels, bool drops_signs, const axis_weights *axis,
                                   const float *linear, ptrdiff_t pitch, int x,
                                   vfloat sums[CHANNELS]) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        sums[c] = floats(0);
    for (int tap = 0; !axis->halves && tap < axis->taps; tap++) {
        vfloat weight = weights_at(axis, drops_signs, x, tap);
        UNROLL
        for (int c = 0; c < channels; c++)
            sums[c] +=
                weight *
                (vfloat)unsorted(load_lanes(linear + c * pitch + tap_source(axis, x, tap), LANES));
    }
    /* Two taps share their loads. */
    for (int tap = 0; axis->halves && tap < axis->taps; tap += 2) {
        vfloat even_weight = weights_at(axis, drops_signs, x, tap);
        bool has_odd = tap + 1 < axis->taps;
        vfloat odd_weight = weights_at(axis, drops_signs, x, tap + has_odd);
        UNROLL
        for (int c = 0; c < channels; c++) {
            const float *source = linear + c * pitch + tap_source(axis, x, tap);
            vint front = load_lanes(source, LANES);
            vint back = load_lanes(source + LANES, LANES);
            sums[c] += even_weight * (vfloat)unsorted_evens(front, back);
            if (has_odd)
                sums[c] += odd_weight * (vfloat)unsorted_odds(front, back);
        }
    }
}

/* The linear rows, in which columns count from the first that is made. */
typedef struct linear_rows {
    axis_weights across;
    const float *start;
    ptrdiff_t pitch;
    float gain_down;
} linear_rows;

/* Not inlined, so that one copy serves every kind. */
__attribute__((noinline)) static void sum_with_unsigned(const linear_rows *rows, int x,
                                                        vfloat sums[CHANNELS]) {
    vfloat signed_sums[CHANNELS], unsigned_sums[CHANNELS], gain = floats(0);
    convolve_across(CHANNELS, false, &rows->across, rows->start, rows->pitch, x, signed_sums);
    convolve_across(CHANNELS, true, &rows->across, rows->start + CHANNELS * rows->pitch,
                    rows->pitch, x, unsigned_sums);
    for (int tap = 0; tap < rows->across.taps; tap++)
        gain += weights_at(&rows->across, true, x, tap);
    divide_by_alpha(unsigned_sums, rows->gain_down * gain, signed_sums);
    memcpy(sums, signed_sums, sizeof signed_sums);
}

ALWAYS_INLINE void finish_row_as(convolution how, const reduction *step, const linear_rows *shared,
                                 int y) {
    const texel_kind kind = how.kind;
    const linear_rows rows = *shared;
    uint8_t *out = row_of(&step->target, y) + step->first_column * texel_bytes(kind);
    int count = step->end_column - step->first_column;
    bool floor = step->floor, cancels = needs_unsigned_sums(step);
    bool is_plain = !step->holds_normals && !step->premultiplied && !is_float(kind);
    for (int x = 0; x < count; x += LANES) {
        vfloat sums[CHANNELS];
        if (how.weighted && __builtin_expect(cancels, 0)) {
            vfloat divided[CHANNELS];
            sum_with_unsigned(shared, x, divided);
            UNROLL
            for (int c = 0; c < CHANNELS; c++)
                sums[c] = divided[c];
        } else {
            convolve_across(summed_channels(how), false, &rows.across, rows.start, rows.pitch, x,
                            sums);
            if (how.weighted)
                divide_by_alpha(NULL, floats(0), sums);
        }
        if (!is_plain)
            finish_texels(kind, step, sums);
        write_texels(kind, out, x, count, sorted_texels(kind, store(kind, sums, floor)));
    }
}

ALWAYS_INLINE void finish_row(texel_kind kind, const reduction *step, const linear_rows *rows,
                              int y) {
    SPECIALISE_CONVOLUTION(kind, step, finish_row_as, step, rows, y);
}

static void reduce_row(const reduction *step, int y, float *scratch) {
    source_columns read = source_columns_of(step);
    float *linear = scratch + ROW_MARGIN;
    linear_rows rows = {step->across, linear, scratch_pitch(read.end_inside - read.first_inside),
                        0};
    rows.across.first = read.first - read.first_inside;
    fill_linear_row(step, false, y, read, linear, rows.pitch);
    if (needs_unsigned_sums(step)) {
        fill_linear_row(step, true, y, read, linear + CHANNELS * rows.pitch, rows.pitch);
        for (int tap = 0; tap < step->down.taps; tap++)
            rows.gain_down += __builtin_fabsf(tap_weight(&step->down, y, tap));
    }
    SPECIALISE(step->kind, finish_row, step, &rows, y);
    if (is_float(step->kind) && step->has_lobes)
        graze_clear_undershoot(step, y);
}

void KERNEL(reduce_separable)(const reduction *step, int top, int end, float *scratch) {
    for (int y = top; y < end; y++)
        reduce_row(step, y, scratch);
}
