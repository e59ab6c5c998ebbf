/* Any separable mip kernel: convolve down the columns into one linear row, then along that row. */
#include "reduce.h"

ALWAYS_INLINE void convolve_down(texel_kind kind, bool weighted, const reduction *step, int y,
                                 int first, int count, float *linear) {
    memset(linear, 0, (size_t)count * CHANNELS * sizeof *linear);
    for (int tap = 0; tap < step->down.taps; tap++) {
        int source_y =
            wrap_index(tap_source(&step->down, y, tap), step->source.height, step->wrap_v);
        const uint8_t *row = row_of(&step->source, source_y) + first * texel_bytes(kind);
        float weight = tap_weight(&step->down, y, tap);
        for (ptrdiff_t x = 0; x < count; x++) {
            float texel[CHANNELS];
            fetch(kind, row, x, texel);
            float alpha = texel[ALPHA];
            float colour_weight = weight;
            if (weighted) {
                alpha = max_float(alpha, TRANSPARENT_WEIGHT);
                colour_weight = weight * alpha;
            }
            UNROLL
            for (int c = 0; c < ALPHA; c++)
                linear[CHANNELS * x + c] += colour_weight * texel[c];
            linear[CHANNELS * x + ALPHA] += weight * alpha;
        }
    }
}

ALWAYS_INLINE void reduce_separable(texel_kind kind, const reduction *step, int y, float *linear) {
    /* The linear row runs from the first column's first tap to the last column's last. */
    int origin = tap_source(&step->across, step->first_column, 0);
    int end = tap_source(&step->across, step->end_column - 1, step->across.taps);
    for (int x = origin, count; x < end; x += count) {
        int source_x = wrap_index(x, step->source.width, step->wrap_u);
        count = source_x == x ? min_int(end, step->source.width) - x : 1;
        float *out = linear + CHANNELS * (x - origin);
        if (step->weighted)
            convolve_down(kind, true, step, y, source_x, count, out);
        else
            convolve_down(kind, false, step, y, source_x, count, out);
    }
    for (int x = step->first_column; x < step->end_column; x++) {
        float sums[CHANNELS] = {0};
        for (int tap = 0; tap < step->across.taps; tap++) {
            float weight = tap_weight(&step->across, x - step->first_column, tap);
            ptrdiff_t source_x = tap_source(&step->across, x, tap) - origin;
            UNROLL
            for (int c = 0; c < CHANNELS; c++)
                sums[c] += weight * linear[CHANNELS * source_x + c];
        }
        UNROLL
        for (int c = 0; c < ALPHA; c++)
            sums[c] = step->weighted ? sums[c] / sums[ALPHA] : sums[c];
        store(kind, row_of(&step->target, y), x, sums, step->floor);
    }
}

void graze_golden_reduce_separable(const reduction *step, int y, float *scratch) {
    SPECIALISE(step->kind, reduce_separable, step, y, scratch);
}
