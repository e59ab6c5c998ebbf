/* The box at any size, exactly. Sums reach 2^46, yet 32-bit lanes do: a float estimates each
 * mean to within 1, and the remainder, which is small, is right even though the sum wraps. */
#include "reduce.h"

/* Source texels are summed down the columns in chunks of this many, which stay in cache. */
enum { CHUNK = 256 };

typedef struct column_sums {
    int32_t channels[CHANNELS][CHUNK + 4 * MAX_LANES];
} column_sums;

typedef struct area_axis {
    int taps, total;
} area_axis;

static area_axis area_axis_of(int source_side, int target_side) {
    if (source_side == target_side)
        return (area_axis){1, 1};
    return source_side % 2 ? (area_axis){3, source_side} : (area_axis){2, 2};
}

ALWAYS_INLINE void weigh_codes(texel_kind kind, int taps, const texels stored[3],
                               const int weights[3], vint totals[CHANNELS]) {
    UNROLL
    for (int tap = 0; tap < taps; tap++) {
        UNROLL
        for (int c = 0; c < channel_count(kind); c++)
            totals[c] += code_of(kind, stored[tap], c) * (taps == 3 ? weights[tap] : 1);
    }
}

/* Multiplying 16-bit pairs takes the first two rows at once, and is quicker than 32 bits. */
ALWAYS_INLINE void weigh_three_bytes(texel_kind kind, const texels stored[3], const int weights[3],
                                     vint totals[CHANNELS]) {
    const vint top = stored[0].words[0], middle = stored[1].words[0];
    const vu16 both[] = {(vu16)join_halves(top, shift_up(middle, 16)),
                         (vu16)join_halves(shift_down(top, 16), middle)};
    const vu16 bottom = (vu16)stored[2].words[0];
    UNROLL
    for (int c = 0; c < channel_count(kind); c++)
        totals[c] = multiply_pairs(c % 2 ? both[c / 2] >> 8 : both[c / 2] & 0xff,
                                   (vu16)ints(weights[1] << 16 | weights[0])) +
                    multiply_pairs(c % 2 ? bottom >> 8 : bottom & 0xff,
                                   (vu16)ints(weights[2] << c / 2 * 16));
}

/* At most 65535 times 32767, so these fit. */
ALWAYS_INLINE void sum_columns(texel_kind kind, int taps, const reduction *step, int y, int first,
                               int count, column_sums *sums) {
    int half = step->target.height;
    const int weights[] = {half - y, half, y + 1};
    const uint8_t *top = row_of(&step->source, taps == 1 ? y : 2 * y);
    ptrdiff_t stride = step->source.stride;
    int width = step->source.width;
    for (int x = 0; x < count; x += LANES) {
        texels stored[3];
        vint totals[CHANNELS] = {{0}};
        UNROLL
        for (int tap = 0; tap < taps; tap++)
            stored[tap] = read_texels(kind, top + tap * stride, first + x, width);
        if (taps == 3 && !is_16bit(kind))
            weigh_three_bytes(kind, stored, weights, totals);
        else
            weigh_codes(kind, taps, stored, weights, totals);
        UNROLL
        for (int c = 0; c < channel_count(kind); c++)
            store_lanes(&sums->channels[c][x], totals[c], LANES);
    }
}

/* With an area of 5 and a sum of 513, the estimate rounds to 103 and the remainder is -2. Flooring
 * takes 1 off for a negative remainder, which gives 102; rounding keeps 103, as twice the remainder
 * is within the area. `odd` sends a tie to the even side. A true comparison is -1. */
ALWAYS_INLINE vint exact_mean(vfloat estimate, vuint wrapped_sum, int area, bool floor) {
    vint mean = rounded(estimate * (1 / (float)area));
    vint remainder = (vint)(wrapped_sum - (vuint)mean * (uint32_t)area);
    if (floor)
        return mean + (remainder < 0);
    vint twice = remainder + remainder;
    vint odd = mean & 1;
    return mean - (twice + odd > area) + (twice - odd < -area);
}

/* Along an odd side of 2 half + 1, target x covers sources 2x to 2x + 2 with weights half - x, half
 * and x + 1. From 5 to 2, those are 2 2 1 and 1 2 2, so 0 0 0 0 255 gives 0 and 510 / 5 = 102.
 * The integer sum is the same one regrouped: (left + middle) half + (right - left) x + right. */
ALWAYS_INLINE vint mean_across(int taps, const int32_t *sums, vint x, int half, int area,
                               bool floor) {
    vint front = load_lanes(sums, LANES);
    if (taps == 1)
        return exact_mean(to_float(front), (vuint)front, area, floor);
    vint back = load_lanes(sums + LANES, LANES);
    vint left = unsorted_evens(front, back);
    vint middle = unsorted_odds(front, back);
    if (taps == 2)
        return exact_mean(to_float(left) + to_float(middle), (vuint)left + (vuint)middle, area,
                          floor);
    vint right = unsorted_evens(load_lanes(sums + 2, LANES), load_lanes(sums + 2 + LANES, LANES));
    vfloat estimate = to_float(left) * to_float(half - x) + to_float(middle) * (float)half +
                      to_float(right) * to_float(x + 1);
    vuint sum = ((vuint)left + (vuint)middle) * (uint32_t)half + (vuint)(right - left) * (vuint)x +
                (vuint)right;
    return exact_mean(estimate, sum, area, floor);
}

/* For 8-bit codes along an odd side, the estimate is within 2^-13 of the mean. Returns false if any
 * lies so near a tie that it might be rounded the wrong way. */
ALWAYS_INLINE bool round_estimates(texel_kind kind, const column_sums *sums, int at, vint x,
                                   int half, float per_area, vint codes[CHANNELS]) {
    const vfloat weights[] = {to_float(half - x) * per_area, floats((float)half * per_area),
                              to_float(x + 1) * per_area};
    vfloat furthest = floats(0);
    UNROLL
    for (int c = 0; c < channel_count(kind); c++) {
        const int32_t *from = &sums->channels[c][at];
        vint front = load_lanes(from, LANES), back = load_lanes(from + LANES, LANES);
        vint right =
            unsorted_evens(load_lanes(from + 2, LANES), load_lanes(from + 2 + LANES, LANES));
        vfloat estimate = to_float(unsorted_evens(front, back)) * weights[0] +
                          to_float(unsorted_odds(front, back)) * weights[1] +
                          to_float(right) * weights[2];
        codes[c] = rounded(estimate);
        furthest = larger(furthest, absolute(estimate - to_float(codes[c])));
    }
    return !any(furthest > 0.5f - 0x1p-13f);
}

ALWAYS_INLINE void finish_chunk(texel_kind kind, int taps, const reduction *step, int y, int first,
                                int count, int area, const column_sums *sums) {
    int width = step->target.width;
    bool floor = step->floor;
    const bool has_no_ties = taps == 3 && !is_16bit(kind) && !floor && area % 2;
    const float per_area = 1 / (float)area;
    uint8_t *out = row_of(&step->target, y);
    vint lanes = unsorted_evens(lane_numbers(), lane_numbers() + LANES) >> 1;
    for (int x = 0; x < count; x += LANES) {
        vint codes[CHANNELS];
        const vint columns = min_ints(lanes + (first + x), ints(width - 1));
        if (!has_no_ties || !round_estimates(kind, sums, 2 * x, columns, width, per_area, codes)) {
            UNROLL
            for (int c = 0; c < channel_count(kind); c++)
                codes[c] = mean_across(taps, &sums->channels[c][taps == 1 ? x : 2 * x], columns,
                                       width, area, floor);
        }
        texels means = pack_codes(kind, codes);
        write_texels(kind, out, first + x, first + count,
                     taps == 1 ? means : sorted_texels(kind, means));
    }
}

ALWAYS_INLINE void reduce_area_row(texel_kind kind, const reduction *step, int y) {
    area_axis across = area_axis_of(step->source.width, step->target.width);
    area_axis down = area_axis_of(step->source.height, step->target.height);
    int area = across.total * down.total;
    int ratio = min_int(across.taps, 2);
    column_sums sums;
    for (int first = step->first_column; first < step->end_column; first += CHUNK / 2) {
        int count = min_int(CHUNK / 2, step->end_column - first);
        int sources = ratio * divide_up(count, LANES) * LANES + (across.taps == 3);
        if (down.taps == 3)
            sum_columns(kind, 3, step, y, ratio * first, sources, &sums);
        else if (down.taps == 2)
            sum_columns(kind, 2, step, y, ratio * first, sources, &sums);
        else
            sum_columns(kind, 1, step, y, ratio * first, sources, &sums);
        if (across.taps == 3)
            finish_chunk(kind, 3, step, y, first, count, area, &sums);
        else if (across.taps == 2)
            finish_chunk(kind, 2, step, y, first, count, area, &sums);
        else
            finish_chunk(kind, 1, step, y, first, count, area, &sums);
    }
}

void KERNEL(reduce_area)(const reduction *step, int top, int end, float *scratch) {
    if (is_float(step->kind))
        KERNEL(reduce_float_area)(step, top, end, scratch);
    else
        for (int y = top; y < end; y++)
            SPECIALISE_SHORTCUT(LINEAR_BOX | INTEGER_TAPS, step->kind, reduce_area_row, step, y);
}
