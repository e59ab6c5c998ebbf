/* Any separable mip kernel: convolve down the columns into one linear row, then along that row. */
#include "finish.h"

ALWAYS_INLINE void convolve_down(convolution how, bool drops_signs, const reduction *step, int y,
                                 int first, int count, float *linear) {
    memset(linear, 0, (size_t)count * CHANNELS * sizeof *linear);
    for (int tap = 0; tap < step->down.taps; tap++) {
        int source_y =
            wrap_index(tap_source(&step->down, y, tap), step->source.height, step->wrap_v);
        const uint8_t *row = row_of(&step->source, source_y) + first * texel_bytes(how.kind);
        float weight = tap_weight(&step->down, y, tap);
        weight = drops_signs ? fabsf(weight) : weight;
        for (ptrdiff_t x = 0; x < count; x++) {
            float texel[CHANNELS];
            fetch(how.kind, row, x, texel);
            if (how.restores_z)
                restore_z(how.kind, texel);
            if (how.weighted)
                texel[ALPHA] = max_float(texel[ALPHA], TRANSPARENT_WEIGHT);
            UNROLL
            for (int c = 0; c < summed_channels(how); c++)
                linear[CHANNELS * x + c] +=
                    (how.weighted && c != ALPHA ? weight * texel[ALPHA] : weight) * texel[c];
        }
    }
}

/* The linear row runs from the first column's first tap to the last column's last. Returns its end.
 */
ALWAYS_INLINE float *fill_linear_row(convolution how, bool drops_signs, const reduction *step,
                                     int y, float *linear) {
    int end = tap_source(&step->across, step->end_column - 1, step->across.taps);
    for (int x = tap_source(&step->across, step->first_column, 0), count; x < end; x += count) {
        int source_x = wrap_index(x, step->source.width, step->wrap_u);
        count = source_x == x ? min_int(end, step->source.width) - x : 1;
        convolve_down(how, drops_signs, step, y, source_x, count, linear);
        linear += (ptrdiff_t)CHANNELS * count;
    }
    return linear;
}

/* `x` counts from the first column that is made. */
ALWAYS_INLINE void convolve_across(convolution how, bool drops_signs, const axis_weights *axis,
                                   int x, const float *linear, float sums[CHANNELS]) {
    for (int tap = 0; tap < axis->taps; tap++) {
        float weight = tap_weight(axis, x, tap);
        ptrdiff_t source_x = tap_source(axis, x, tap) - axis->first;
        UNROLL
        for (int c = 0; c < summed_channels(how); c++)
            sums[c] += (drops_signs ? fabsf(weight) : weight) * linear[CHANNELS * source_x + c];
    }
}

static float unsigned_gain(const axis_weights *axis, int target) {
    float gain = 0;
    for (int tap = 0; tap < axis->taps; tap++)
        gain += fabsf(tap_weight(axis, target, tap));
    return gain;
}

ALWAYS_INLINE void reduce_row_as(convolution how, bool may_cancel, const reduction *step, int y,
                                 float *linear) {
    float *unsigned_row = fill_linear_row(how, false, step, y, linear);
    bool needs_unsigned = how.weighted && may_cancel;
    if (needs_unsigned)
        fill_linear_row(how, true, step, y, unsigned_row);
    float gain_down = needs_unsigned ? unsigned_gain(&step->down, y) : 0;
    for (int x = 0; x < step->end_column - step->first_column; x++) {
        float sums[CHANNELS] = {0}, unsigned_sums[CHANNELS] = {0}, gain = 0;
        convolve_across(how, false, &step->across, x, linear, sums);
        if (needs_unsigned) {
            convolve_across(how, true, &step->across, x, unsigned_row, unsigned_sums);
            gain = gain_down * unsigned_gain(&step->across, x);
        }
        if (how.weighted)
            divide_by_alpha(needs_unsigned ? unsigned_sums : NULL, gain, sums);
        finish_texel(how.kind, step, sums);
        store(how.kind, row_of(&step->target, y), step->first_column + x, sums, step->floor);
    }
}

ALWAYS_INLINE void reduce_separable(texel_kind kind, const reduction *step, int y, float *linear) {
    if (channel_count(kind) == CHANNELS && needs_unsigned_sums(step))
        reduce_row_as((convolution){kind, true, false}, true, step, y, linear);
    else
        SPECIALISE_CONVOLUTION(kind, step, reduce_row_as, false, step, y, linear);
}

void graze_golden_reduce_separable(const reduction *step, int top, int end, float *scratch) {
    for (int y = top; y < end; y++) {
        SPECIALISE(step->kind, reduce_separable, step, y, scratch);
        if (is_float(step->kind) && step->has_lobes)
            graze_clear_undershoot(step, y);
    }
}
