/* The box at any size, for floats. Channels stay side by side, as they are stored. */
#include "reduce.h"

/* Target floats in a chunk, whose columns' means stay in the nearest cache. */
enum { CHUNK = 256 };

/* A mean of two or three values is the middle one, and a share of each step away from it. With
 * fewer than three, the middle one stands in for the rest. */
ALWAYS_INLINE vfloat mean_about(vfloat middle, vfloat first, vfloat first_share, vfloat last,
                                vfloat last_share) {
    return middle + first_share * (first - middle) + last_share * (last - middle);
}

typedef struct source_rows {
    const uint8_t *first, *middle, *last;
    float first_share, last_share;
} source_rows;

static source_rows rows_under(const reduction *step, int y) {
    int side = step->source.height, half = step->target.height;
    const uint8_t *first = row_of(&step->source, side == half ? y : 2 * y);
    const uint8_t *middle = side == half ? first : first + step->source.stride;
    if (side == half || side % 2 == 0)
        return (source_rows){first, middle, middle, 0.5f, 0};
    float per_side = 1 / (float)side;
    return (source_rows){first, middle, middle + step->source.stride, (float)(half - y) * per_side,
                         (float)(y + 1) * per_side};
}

/* Here and below, `x` and `count` are in floats. */
ALWAYS_INLINE vfloat load_floats(texel_kind kind, const uint8_t *row, ptrdiff_t x, int count) {
    if (!is_16bit(kind))
        return (vfloat)load_lanes(row + 4 * x, count);
    return widen_halves(count >= LANES ? load_front(row + 2 * x, VECTOR_BYTES / 2)
                                       : load_lanes(row + 2 * x, count / 2),
                        false);
}

ALWAYS_INLINE vfloat mean_down(texel_kind kind, source_rows rows, ptrdiff_t x, int count) {
    vfloat first = load_floats(kind, rows.first, x, count),
           middle = load_floats(kind, rows.middle, x, count),
           last = load_floats(kind, rows.last, x, count);
    vfloat shares[] = {floats(rows.first_share), floats(rows.last_share)};
    vfloat mean = mean_about(middle, first, shares[0], last, shares[1]);
    if (__builtin_expect(any_not_finite(mean), 0))
        mean = mean_about(finite_or_zero(middle), finite_or_zero(first), shares[0],
                          finite_or_zero(last), shares[1]);
    return mean;
}

ALWAYS_INLINE void fill_columns(texel_kind kind, source_rows rows, ptrdiff_t start, int count,
                                float *columns) {
    const ptrdiff_t size = TEXEL_KINDS[kind].channel_bytes;
    int x = 0;
    for (; x + LANES <= count; x += LANES) {
        prefetch_past(rows.middle, (start + x) * size + ROW_BYTES_AHEAD);
        prefetch_past(rows.last, (start + x) * size + ROW_BYTES_AHEAD);
        store_lanes(columns + x, (vint)mean_down(kind, rows, start + x, LANES), LANES);
    }
    store_lanes(columns + x, (vint)mean_down(kind, rows, start + x, count - x), LANES);
    /* Spare lanes read on, and must not meet a slow subnormal. */
    store_lanes(columns + x + LANES, ints(0), LANES);
    store_lanes(columns + x + (ptrdiff_t)2 * LANES, ints(0), LANES);
}

/* Every other texel, from the first or the second. */
ALWAYS_INLINE vfloat alternate_texels(texel_kind kind, const float *columns, bool takes_odd) {
    vint front = load_lanes(columns, LANES), back = load_lanes(columns + LANES, LANES);
    if (channel_count(kind) == 1)
        return (vfloat)(takes_odd ? odds(front, back) : evens(front, back));
    return (vfloat)(takes_odd ? odd_groups(front, back) : even_groups(front, back));
}

ALWAYS_INLINE void store_floats(texel_kind kind, uint8_t *row, ptrdiff_t x, vfloat means,
                                int count) {
    means = within_range(kind, means + 0);
    if (!is_16bit(kind)) {
        store_lanes(row + 4 * x, (vint)means, count);
        return;
    }
    vint halves = narrow_to_halves(means, means);
    if (count >= LANES)
        memcpy(row + 2 * x, &halves, VECTOR_BYTES / 2);
    else
        store_lanes(row + 2 * x, halves, count / 2);
}

ALWAYS_INLINE void finish_chunk(texel_kind kind, int taps, const reduction *step, uint8_t *out,
                                int start, int count, const float *columns) {
    const int channels = channel_count(kind);
    const float half = (float)step->target.width, per_side = 1 / (float)step->source.width;
    vfloat column = to_float((lane_numbers() + start) / channels);
    for (ptrdiff_t x = 0; x < count; x += LANES, column += (float)LANES / (float)channels) {
        vfloat mean = (vfloat)load_lanes(columns + x, LANES);
        if (taps > 1) {
            vfloat first = alternate_texels(kind, columns + 2 * x, false),
                   middle = alternate_texels(kind, columns + 2 * x, true);
            mean = taps == 2 ? middle + 0.5f * (first - middle)
                             : mean_about(middle, first, (half - column) * per_side,
                                          alternate_texels(kind, columns + 2 * x + channels, true),
                                          (column + 1) * per_side);
        }
        prefetch_past(out, (start + x) * TEXEL_KINDS[kind].channel_bytes + ROW_BYTES_AHEAD);
        store_floats(kind, out, start + x, mean, count - (int)x);
    }
}

ALWAYS_INLINE void reduce_row(texel_kind kind, const reduction *step, int y) {
    const int channels = channel_count(kind);
    int taps = step->source.width == step->target.width ? 1 : 2 + step->source.width % 2;
    int ratio = min_int(taps, 2), end = step->end_column * channels;
    source_rows rows = rows_under(step, y);
    uint8_t *out = row_of(&step->target, y);
    _Alignas(CACHE_LINE) float columns[2 * CHUNK + 4 * MAX_LANES];
    for (int start = step->first_column * channels; start < end; start += CHUNK) {
        int count = min_int(CHUNK, end - start);
        fill_columns(kind, rows, ratio * start, ratio * count + (taps == 3) * channels, columns);
        if (taps == 3)
            finish_chunk(kind, 3, step, out, start, count, columns);
        else
            finish_chunk(kind, ratio, step, out, start, count, columns);
    }
}

void KERNEL(reduce_float_area)(const reduction *step, int top, int end, float *scratch) {
    (void)scratch;
    for (int y = top; y < end; y++)
        if (is_built(RGBA16F) && step->kind == RGBA16F)
            reduce_row(RGBA16F, step, y);
        else if (is_built(RGBA32F) && step->kind == RGBA32F)
            reduce_row(RGBA32F, step, y);
        else if (is_built(R32F))
            reduce_row(R32F, step, y);
}
