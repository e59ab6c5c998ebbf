/* Any separable mip kernel. The linear row is kept a channel at a time, with wrapped margins. */
#include "reduce.h"

ALWAYS_INLINE void convolve_down(texel_kind kind, bool weighted, const reduction *step, int y,
                                 float *linear, ptrdiff_t pitch) {
    const uint8_t *rows[ROW_MARGIN];
    float weights[ROW_MARGIN];
    int taps = step->down.taps;
    int width = step->source.width;
    for (int tap = 0; tap < taps; tap++) {
        rows[tap] = row_of(&step->source, wrap_index(tap_source(&step->down, y, tap),
                                                     step->source.height, step->wrap_v));
        weights[tap] = tap_weight(&step->down, y, tap);
    }
    for (int x = 0; x < width; x += LANES) {
        vfloat sums[CHANNELS] = {{0}};
        for (int tap = 0; tap < taps; tap++) {
            vfloat texel[CHANNELS];
            fetch(kind, read_texels(kind, rows[tap], x, width), texel);
            vfloat weight = floats(weights[tap]);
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
}

static void fill_margins(const reduction *step, float *linear, ptrdiff_t pitch) {
    int width = step->source.width;
    int last = tap_source(&step->across, step->target.width - 1, step->across.taps - 1);
    for (int c = 0; c < CHANNELS; c++, linear += pitch) {
        for (int x = step->across.first; x < 0; x++)
            linear[x] = linear[wrap_index(x, width, step->wrap_u)];
        for (int x = width; x <= last; x++)
            linear[x] = linear[wrap_index(x, width, step->wrap_u)];
    }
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
    ptrdiff_t pitch = scratch_pitch(step->source.width);
    float *linear = scratch + ROW_MARGIN;
    if (step->weighted)
        convolve_down(kind, true, step, y, linear, pitch);
    else
        convolve_down(kind, false, step, y, linear, pitch);
    fill_margins(step, linear, pitch);
    const axis_weights across = step->across;
    for (int x = 0; x < step->target.width; x += LANES) {
        vfloat sums[CHANNELS];
        convolve_across(&across, linear, pitch, x, sums);
        if (step->weighted) {
            UNROLL
            for (int c = 0; c < ALPHA; c++)
                sums[c] /= sums[ALPHA];
        }
        texels means = store(kind, sums, step->floor);
        write_texels(kind, row_of(&step->target, y), x, step->target.width,
                     sorted_texels(kind, means));
    }
}

void KERNEL(reduce_separable)(const reduction *step, int y, float *scratch) {
    SPECIALISE(step->kind, reduce_separable_row, step, y, scratch);
}
