/* The box: each texel is the mean of the source area that it covers. */
#include "reduce.h"

/* Quarters cannot overflow, but they round tiny values, so they are kept for when they are needed.
 */
static float careful_mean(float a, float b, float c, float d) {
    float mean = ((a + b) + (c + d)) * 0.25f;
    return fabsf(mean) <= FLT_MAX ? mean : (a * 0.25f + b * 0.25f) + (c * 0.25f + d * 0.25f);
}

static inline float mean_of_floats(float a, float b, float c, float d) {
    float mean = ((a + b) + (c + d)) * 0.25f;
    return fabsf(mean) <= FLT_MAX ? mean
                                  : careful_mean(finite_or_zero(a), finite_or_zero(b),
                                                 finite_or_zero(c), finite_or_zero(d));
}

ALWAYS_INLINE void reduce_halves(texel_kind kind, const reduction *step, int y) {
    /* A side that is kept counts its texel twice, which leaves the mean as it is. */
    int halves_v = step->source.height > step->target.height;
    int right = step->source.width > step->target.width;
    const uint8_t *top = row_of(&step->source, y << halves_v);
    const uint8_t *bottom = top + halves_v * step->source.stride;
    uint8_t *out = row_of(&step->target, y);
    bool floor = step->floor;
    for (int x = step->target.width; x > 0; x--) {
        UNROLL
        for (int c = 0; c < channel_count(kind); c++) {
            if (is_float(kind)) {
                write_float(kind, out, 0, c,
                            mean_of_floats(read_float(kind, top, 0, c),
                                           read_float(kind, bottom, 0, c),
                                           read_float(kind, top, right, c),
                                           read_float(kind, bottom, right, c)));
                continue;
            }
            int sum = read_code(kind, top, 0, c) + read_code(kind, top, right, c) +
                      read_code(kind, bottom, 0, c) + read_code(kind, bottom, right, c);
            write_code(kind, out, 0, c, floor ? sum >> 2 : (sum + 1 + (sum >> 2 & 1)) >> 2);
        }
        top += (1 + right) * texel_bytes(kind);
        bottom += (1 + right) * texel_bytes(kind);
        out += texel_bytes(kind);
    }
}

void graze_golden_reduce_halves(const reduction *step, int top, int end, float *scratch) {
    (void)scratch;
    for (int y = top; y < end; y++)
        SPECIALISE_SHORTCUT(LINEAR_BOX, step->kind, reduce_halves, step, y);
}

/* Columns are summed first, as in the separable reducer, whose bits this has. */
ALWAYS_INLINE void reduce_color_halves(texel_kind kind, bool weighted, const reduction *step,
                                       int y) {
    const uint8_t *top = row_of(&step->source, 2 * y);
    const uint8_t *bottom = top + step->source.stride;
    uint8_t *out = row_of(&step->target, y);
    for (ptrdiff_t x = 0; x < step->target.width; x++) {
        float corners[4][CHANNELS], sums[CHANNELS], mean[CHANNELS];
        UNROLL
        for (int i = 0; i < 4; i++) {
            fetch(kind, i % 2 ? bottom : top, 2 * x + i / 2, corners[i]);
            if (!weighted)
                continue;
            corners[i][ALPHA] = max_float(corners[i][ALPHA], TRANSPARENT_WEIGHT);
            UNROLL
            for (int c = 0; c < ALPHA; c++)
                corners[i][c] *= corners[i][ALPHA];
        }
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            sums[c] = (corners[0][c] + corners[1][c]) + (corners[2][c] + corners[3][c]);
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            mean[c] = weighted && c != ALPHA ? sums[c] / sums[ALPHA] : sums[c] * 0.25f;
        store(kind, out, x, mean, step->floor);
    }
}

void graze_golden_reduce_color_halves(const reduction *step, int top, int end, float *scratch) {
    (void)scratch;
    for (int y = top; y < end; y++)
        if (!step->weighted)
            reduce_color_halves(SRGB8, false, step, y);
        else if (step->kind == SRGB8)
            reduce_color_halves(SRGB8, true, step, y);
        else
            reduce_color_halves(LINEAR8, true, step, y);
}

typedef struct overlap {
    int first, count;
    int64_t weights[3], total;
} overlap;

static inline overlap overlap_of(int target, int source_side, int target_side) {
    if (source_side == target_side)
        return (overlap){target, 1, {1}, 1};
    if (source_side % 2 == 0)
        return (overlap){2 * target, 2, {1, 1}, 2};
    return (overlap){2 * target, 3, {target_side - target, target_side, target + 1}, source_side};
}

/* Written as steps from the middle value, so that a constant stays exact. */
static inline float mean_of_overlap(const overlap *along, const float values[3]) {
    if (along->count == 1)
        return values[0];
    float per_total = 1 / (float)along->total;
    float mean = values[1] + (float)along->weights[0] * per_total * (values[0] - values[1]);
    return along->count == 2
               ? mean
               : mean + (float)along->weights[2] * per_total * (values[2] - values[1]);
}

ALWAYS_INLINE void reduce_float_area(texel_kind kind, const reduction *step, int y) {
    overlap down = overlap_of(y, step->source.height, step->target.height);
    for (int x = step->first_column; x < step->end_column; x++) {
        overlap across = overlap_of(x, step->source.width, step->target.width);
        for (int c = 0; c < channel_count(kind); c++) {
            float columns[3] = {0}, values[3] = {0};
            for (int i = 0; i < across.count; i++) {
                for (int j = 0; j < down.count; j++)
                    values[j] = fetch_channel(kind, row_of(&step->source, down.first + j),
                                              across.first + i, c);
                columns[i] = mean_of_overlap(&down, values);
            }
            /* Adding 0 takes the sign from a zero, which the kernels need not track. */
            store_channel(kind, row_of(&step->target, y), x, c,
                          mean_of_overlap(&across, columns) + 0, false);
        }
    }
}

ALWAYS_INLINE void reduce_area(texel_kind kind, const reduction *step, int y) {
    if (is_float(kind)) {
        reduce_float_area(kind, step, y);
        return;
    }
    overlap down = overlap_of(y, step->source.height, step->target.height);
    for (int x = step->first_column; x < step->end_column; x++) {
        overlap across = overlap_of(x, step->source.width, step->target.width);
        int64_t sums[CHANNELS] = {0};
        for (int j = 0; j < down.count; j++)
            for (int i = 0; i < across.count; i++) {
                UNROLL
                for (int c = 0; c < channel_count(kind); c++)
                    sums[c] +=
                        down.weights[j] * across.weights[i] *
                        read_code(kind, row_of(&step->source, down.first + j), across.first + i, c);
            }
        int64_t area = down.total * across.total;
        for (int c = 0; c < channel_count(kind); c++) {
            int64_t mean = sums[c] / area;
            mean += !step->floor && 2 * (sums[c] % area) + mean % 2 > area;
            write_code(kind, row_of(&step->target, y), x, c, (int)mean);
        }
    }
}

void graze_golden_reduce_area(const reduction *step, int top, int end, float *scratch) {
    (void)scratch;
    for (int y = top; y < end; y++)
        SPECIALISE_SHORTCUT(LINEAR_BOX, step->kind, reduce_area, step, y);
}
