/* Any separable mip kernel. A linear row is kept a channel at a time, with wrapped margins. */
#include "batches.h"
#include "finish.h"

/* More rows are read at once than the hardware will follow. */
enum { BYTES_AHEAD = 256 };

/* The source rows of some target rows, which share the fetching of their texels. */
typedef struct source_rows {
    int count, targets, taps;
    int channels;
    bool halves, weighted, has_unsigned;
    const uint8_t *starts[ROW_MARGIN];
    float weights[CONVOLVED_ROWS][ROW_MARGIN];
} source_rows;

typedef struct fetched_texels {
    vfloat channels[CHANNELS];
} fetched_texels;

/* Decoding takes 16-bit lanes, which one row's greens would only half fill. */
ALWAYS_INLINE void fetch_two_srgb8(const uint8_t *const starts[2], ptrdiff_t offset, int count,
                                   fetched_texels two[2]) {
    const vint stored[] = {load_lanes(starts[0] + offset, count),
                           load_lanes(starts[1] + offset, count)};
    prefetch_past(starts[0], offset + BYTES_AHEAD);
    prefetch_past(starts[1], offset + BYTES_AHEAD);
    vint greens = (vint)decode_srgb8((vu16)join_halves(stored[0], shift_up(stored[1], 16)), true);
    UNROLL
    for (int i = 0; i < 2; i++) {
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            two[i].channels[c] = c != 1 ? fetch_channel(SRGB8, (texels){{stored[i]}}, c)
                                        : to_float(i ? shift_down(greens, 16) : greens & 0xffff);
    }
}

ALWAYS_INLINE void fetch_column(convolution how, const source_rows *rows, int x, int count,
                                fetched_texels *fetched) {
    const ptrdiff_t offset = x * texel_bytes(how.kind);
    const int channels = summed_channels(how) > 2 ? CHANNELS : summed_channels(how);
    int j = 0;
    for (; how.kind == SRGB8 && j + 1 < rows->count; j += 2)
        fetch_two_srgb8(rows->starts + j, offset, count, fetched + j);
    for (; j < rows->count; j++) {
        prefetch_past(rows->starts[j], offset + BYTES_AHEAD);
        vfloat texel[CHANNELS];
        fetch(how.kind, read_texels(how.kind, rows->starts[j] + offset, 0, count), texel);
        if (how.restores_z)
            restore_z(how.kind, texel);
        UNROLL
        for (int c = 0; c < channels; c++)
            fetched[j].channels[c] = texel[c];
    }
}

/* Constants, for which the sums down a column are compiled; but for `taps`, where that is rare. */
typedef struct column_sum {
    int channels, taps;
    bool weighted, drops_signs;
} column_sum;

ALWAYS_INLINE vfloat product_of_tap(column_sum how, const fetched_texels *texel, float tap, int c) {
    vfloat weight = how.drops_signs ? absolute(floats(tap)) : floats(tap);
    if (how.weighted)
        weight *= at_least(texel->channels[ALPHA], TRANSPARENT_WEIGHT);
    return how.weighted && c == ALPHA ? weight : weight * texel->channels[c];
}

ALWAYS_INLINE void sum_column_as(column_sum how, const source_rows *rows,
                                 const fetched_texels *fetched, float *linear, ptrdiff_t pitch) {
    const ptrdiff_t to_next = (CHANNELS << rows->has_unsigned) * pitch;
    for (int i = 0; i < rows->targets; i++, fetched += 1 + rows->halves, linear += to_next) {
        vfloat sums[CHANNELS];
        UNROLL
        for (int c = 0; c < how.channels; c++)
            sums[c] = product_of_tap(how, fetched, rows->weights[i][0], c);
        for (int tap = 1; tap < how.taps; tap++) {
            UNROLL
            for (int c = 0; c < how.channels; c++)
                sums[c] += product_of_tap(how, fetched + tap, rows->weights[i][tap], c);
        }
        UNROLL
        for (int c = 0; c < how.channels; c++)
            store_lanes(linear + c * pitch, (vint)sums[c], LANES);
    }
}

/* The box has two or three taps, and a dense pyramid's kernels three or four. */
ALWAYS_INLINE void sum_rgba_column(bool weighted, const source_rows *rows,
                                   const fetched_texels *fetched, float *linear, ptrdiff_t pitch) {
    if (rows->taps == 2 && !weighted)
        sum_column_as((column_sum){CHANNELS, 2, weighted, false}, rows, fetched, linear, pitch);
    else if (rows->taps == 3)
        sum_column_as((column_sum){CHANNELS, 3, weighted, false}, rows, fetched, linear, pitch);
    else if (rows->taps == 4)
        sum_column_as((column_sum){CHANNELS, 4, weighted, false}, rows, fetched, linear, pitch);
    else
        sum_column_as((column_sum){CHANNELS, rows->taps, weighted, false}, rows, fetched, linear,
                      pitch);
}

/* Not inlined, so that one copy serves every kind. */
__attribute__((noinline)) static void sum_column(const source_rows *restrict rows,
                                                 const fetched_texels *restrict fetched,
                                                 float *restrict linear, ptrdiff_t pitch) {
    const int taps = rows->taps;
    if (rows->weighted)
        sum_rgba_column(true, rows, fetched, linear, pitch);
    else if (rows->channels > 2)
        sum_rgba_column(false, rows, fetched, linear, pitch);
    else if (rows->channels == 2)
        sum_column_as((column_sum){2, taps, false, false}, rows, fetched, linear, pitch);
    else
        sum_column_as((column_sum){1, taps, false, false}, rows, fetched, linear, pitch);
    if (rows->has_unsigned)
        sum_column_as((column_sum){CHANNELS, taps, true, true}, rows, fetched,
                      linear + CHANNELS * pitch, pitch);
}

ALWAYS_INLINE void convolve_down(convolution how, const source_rows *rows, int count, int width,
                                 fetched_texels *fetched, float *linear, ptrdiff_t pitch) {
    for (int x = 0; x < count; x += LANES) {
        /* Only the row's own end needs a partial load. */
        if (__builtin_expect(width - x >= LANES, 1))
            fetch_column(how, rows, x, LANES, fetched);
        else
            fetch_column(how, rows, x, width - x, fetched);
        sum_column(rows, fetched, linear + x, pitch);
    }
}

ALWAYS_INLINE void convolve_kind_down(texel_kind kind, const reduction *step,
                                      const source_rows *rows, int count, int width,
                                      fetched_texels *fetched, float *linear, ptrdiff_t pitch) {
    if (kind == LINEAR_RG8 && step->holds_normals)
        convolve_down((convolution){kind, false, true}, rows, count, width, fetched, linear, pitch);
    else
        convolve_down((convolution){kind, false, false}, rows, count, width, fetched, linear,
                      pitch);
}

/* Not inlined, as its loop has no registers to spare for its caller's. */
__attribute__((noinline)) static void convolve_columns(const reduction *step, int top, int targets,
                                                       int first, int count, float *linear,
                                                       ptrdiff_t pitch) {
    const axis_weights *down = &step->down;
    source_rows rows;
    rows.targets = targets;
    rows.taps = down->taps;
    rows.channels = step->holds_normals ? CHANNELS : channel_count(step->kind);
    rows.halves = down->halves;
    rows.weighted = step->weighted;
    rows.has_unsigned = needs_unsigned_sums(step);
    rows.count = ((targets - 1) << down->halves) + down->taps;
    for (int j = 0; j < rows.count; j++) {
        int source_y = wrap_index(tap_source(down, top, j), step->source.height, step->wrap_v);
        rows.starts[j] = row_of(&step->source, source_y) + first * texel_bytes(step->kind);
    }
    for (int i = 0; i < targets; i++)
        for (int tap = 0; tap < down->taps; tap++)
            rows.weights[i][tap] = tap_weight(down, top + i, tap);
    fetched_texels fetched[ROW_MARGIN];
    SPECIALISE(step->kind, convolve_kind_down, step, &rows, count, step->source.width - first,
               fetched, linear, pitch);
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

static void fill_margins(const reduction *step, source_columns read, int planes, float *linear,
                         ptrdiff_t pitch) {
    int width = step->source.width;
    int origin = read.first_inside;
    for (int i = 0; i < planes; i++, linear += pitch) {
        for (int x = read.first; x < 0; x++)
            linear[x - origin] = linear[wrap_index(x, width, step->wrap_u) - origin];
        for (int x = width; x < read.end; x++)
            linear[x - origin] = linear[wrap_index(x, width, step->wrap_u) - origin];
    }
}

static void fill_linear_rows(const reduction *step, int top, int targets, source_columns read,
                             float *linear, ptrdiff_t pitch) {
    int width = step->source.width;
    /* In part of a repeating row, a margin stands for columns that have not been convolved. */
    bool convolves_margins =
        step->wrap_u == GRAZE_WRAP_REPEAT && read.end_inside - read.first_inside < width;
    int end = convolves_margins ? read.end : read.end_inside;
    for (int x = convolves_margins ? read.first : read.first_inside, count; x < end; x += count) {
        int source_x = wrap_index(x, width, step->wrap_u);
        count = min_int(end - x, width - source_x);
        convolve_columns(step, top, targets, source_x, count, linear + (x - read.first_inside),
                         pitch);
    }
    if (!convolves_margins)
        fill_margins(step, read, targets * scratch_rows(step), linear, pitch);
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
        vfloat weight = floats(axis->weights[tap]); /* which is never negative */
        UNROLL
        for (int c = 0; c < channels; c++)
            sums[c] +=
                weight * (vfloat)load_lanes(linear + c * pitch + tap_source(axis, x, tap), LANES);
    }
    UNROLL
    for (int c = 0; c < channels; c++)
        sums[c] = axis->halves ? sums[c] : (vfloat)unsorted((vint)sums[c]);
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

ALWAYS_INLINE void find_means(convolution how, const reduction *step, const linear_rows *rows,
                              const linear_rows *shared, int x, vfloat sums[CHANNELS]) {
    if (how.weighted && __builtin_expect(needs_unsigned_sums(step), 0)) {
        vfloat divided[CHANNELS];
        sum_with_unsigned(shared, x, divided);
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            sums[c] = divided[c];
    } else {
        convolve_across(summed_channels(how), false, &rows->across, rows->start, rows->pitch, x,
                        sums);
        if (how.weighted)
            divide_by_alpha(NULL, floats(0), sums);
    }
    finish_texels(how.kind, step, sums);
}

__attribute__((noinline)) static void write_srgb8_batch(const texel_means *means, int count,
                                                        bool floor, uint8_t *out) {
    for (int x = 0; x < count; x += LANES, means++)
        write_texels(SRGB8, out, x, count, (texels){{encode_means(SRGB8, means, floor)}});
}

ALWAYS_INLINE void finish_srgb8_row(convolution how, const reduction *step, const linear_rows *rows,
                                    const linear_rows *shared, uint8_t *out) {
    const int count = step->end_column - step->first_column;
    for (int first = 0; first < count; first += BATCH_VECTORS * LANES) {
        const int end = min_int(first + BATCH_VECTORS * LANES, count);
        texel_means batch[BATCH_VECTORS], *means = batch;
        for (int x = first; x < end; x += LANES, means++) {
            vfloat sums[CHANNELS];
            find_means(how, step, rows, shared, x, sums);
            UNROLL
            for (int c = 0; c < ALPHA; c++)
                means->channels[c] = clamp_floats(sums[c] * (1.0f / SRGB8_WHITE), 0, 1);
            means->channels[ALPHA] = clamp_floats(sums[ALPHA], 0, UINT8_MAX);
            find_roots(means);
        }
        write_srgb8_batch(batch, end - first, step->floor, out + first * texel_bytes(SRGB8));
    }
}

ALWAYS_INLINE void finish_row_as(convolution how, const reduction *shared_step,
                                 const linear_rows *shared, int y) {
    const texel_kind kind = how.kind;
    /* Copies, or every store might change them. */
    const reduction own_step = *shared_step, *step = &own_step;
    const linear_rows rows = *shared;
    uint8_t *out = row_of(&step->target, y) + step->first_column * texel_bytes(kind);
    if (kind == SRGB8) {
        finish_srgb8_row(how, step, &rows, shared, out);
        return;
    }
    const int count = step->end_column - step->first_column;
    for (int x = 0; x < count; x += LANES) {
        vfloat sums[CHANNELS];
        find_means(how, step, &rows, shared, x, sums);
        write_texels(kind, out, x, count, sorted_texels(kind, store(kind, sums, step->floor)));
    }
}

ALWAYS_INLINE void finish_row(texel_kind kind, const reduction *step, const linear_rows *rows,
                              int y) {
    SPECIALISE_CONVOLUTION(kind, step, finish_row_as, step, rows, y);
}

static void reduce_together(const reduction *step, int top, int targets, float *scratch) {
    source_columns read = source_columns_of(step);
    float *linear = scratch + ROW_MARGIN;
    linear_rows rows = {step->across, linear, scratch_pitch(read.end_inside - read.first_inside),
                        0};
    rows.across.first = read.first - read.first_inside;
    fill_linear_rows(step, top, targets, read, linear, rows.pitch);
    for (int y = top; y < top + targets; y++, rows.start += scratch_rows(step) * rows.pitch) {
        rows.gain_down = 0;
        for (int tap = 0; needs_unsigned_sums(step) && tap < step->down.taps; tap++)
            rows.gain_down += __builtin_fabsf(tap_weight(&step->down, y, tap));
        SPECIALISE(step->kind, finish_row, step, &rows, y);
        if (is_float(step->kind) && step->has_lobes)
            graze_clear_undershoot(step, y);
    }
}

void KERNEL(reduce_separable)(const reduction *step, int top, int end, float *scratch) {
    for (int y = top; y < end; y += CONVOLVED_ROWS)
        reduce_together(step, y, min_int(CONVOLVED_ROWS, end - y), scratch);
}
