/* The box where sides halve exactly: the common case, kept in bytes or 16 bits. */
#include "reduce.h"

enum { BYTES_AHEAD = 2048 };

ALWAYS_INLINE vint average_codes(texel_kind kind, vint a, vint b) {
    return is_16bit(kind) ? average_u16s(a, b) : average_bytes(a, b);
}

/* Takes 1 from each code whose lowest bit is set in `too_high`. None is 0, so nothing borrows. */
ALWAYS_INLINE vint take_back(texel_kind kind, vint codes, vint too_high) {
    return (vint)((vuint)codes - (vuint)(too_high & (is_16bit(kind) ? 0x00010001 : 0x01010101)));
}

/* An average rounds up; the bits that it lost say when to take 1 back. */
ALWAYS_INLINE vint mean_of_two(texel_kind kind, vint a, vint b, bool floor) {
    vint up = average_codes(kind, a, b);
    return take_back(kind, up, floor ? a ^ b : (a ^ b) & up);
}

/* The sum is 4 up - 2 lost_last - lost_first - lost_second. For 2, 3, 2, 2: first is 3, second 2
 * and up 3; lost_first and lost_last are set, so the sum is 12 - 2 - 1 = 9, and 1 comes off. */
ALWAYS_INLINE vint mean_of_four(texel_kind kind, vint a, vint b, vint c, vint d, bool floor) {
    vint first = average_codes(kind, a, b);
    vint second = average_codes(kind, c, d);
    vint up = average_codes(kind, first, second);
    vint lost_first = a ^ b;
    vint lost_second = c ^ d;
    vint lost_last = first ^ second;
    vint too_high =
        floor ? lost_first | lost_second | lost_last
              : (lost_last & (lost_first | lost_second | up)) | (lost_first & lost_second & up);
    return take_back(kind, up, too_high);
}

/* A source row's texels, split into the left and right of each pair, and unsorted. */
typedef struct pairs {
    vint left, right;
} pairs;

/* A 16-bit texel takes two lanes, so a group is one pair. */
#define GROUP_FRONTS(g) g, g + 1, LANES + g, LANES + g + 1
#define GROUP_BACKS(g) g + 2, g + 3, LANES + g + 2, LANES + g + 3

/* Here and below, `x` and `count` are in lanes of the target row. */
ALWAYS_INLINE pairs load_pairs(texel_kind kind, const uint8_t *row, ptrdiff_t x, int count) {
    vint front = load_lanes(row + 8 * x, 2 * count);
    vint back = load_lanes(row + 8 * x + VECTOR_BYTES, 2 * count - LANES);
    if (is_16bit(kind))
        return (pairs){PICK(front, back, FOR_GROUPS(GROUP_FRONTS)),
                       PICK(front, back, FOR_GROUPS(GROUP_BACKS))};
    return (pairs){unsorted_evens(front, back), unsorted_odds(front, back)};
}

ALWAYS_INLINE vint srgb_mean(pairs top, pairs bottom, bool floor) {
    /* Red and blue of all four texels, then green two texels at a time: alpha needs no decoding. */
    const vint corners[] = {top.left, top.right, bottom.left, bottom.right};
    vuint red_blue = {0};
    vint blue = {0};
    vint green = ints(4 * 0x8000);
    vu16 alpha = {0};
    UNROLL
    for (int i = 0; i < 4; i++) {
        vint linear = (vint)decode_srgb8((vu16)corners[i] & 0xff);
        red_blue += (vuint)linear;
        blue += shift_down(linear, 16);
        alpha += (vu16)corners[i] >> 8;
    }
    UNROLL
    for (int i = 0; i < 4; i += 2) {
        vint codes = (shift_down(corners[i], 8) & 0xff) | (shift_up(corners[i + 1], 8) & 0xff0000);
        green += add_pairs_i16(decode_srgb8((vu16)codes) ^ 0x8000);
    }
    vint red = (vint)(red_blue - (vuint)shift_up(blue, 16));
    const vfloat means[] = {to_float(red) * 0.25f, to_float(green) * 0.25f, to_float(blue) * 0.25f,
                            to_float(shift_down((vint)alpha, 16)) * 0.25f};
    return store(SRGB8, means, floor).words[0];
}

typedef enum halved_sides { HALVE_BOTH, HALVE_U, HALVE_V } halved_sides;

/* Constants, for which the loops are compiled. */
typedef struct halving {
    texel_kind kind;
    halved_sides sides;
    bool floor;
} halving;

typedef struct source_rows {
    const uint8_t *top, *bottom;
} source_rows;

ALWAYS_INLINE vint halve_vector(halving how, source_rows rows, ptrdiff_t x, int count) {
    if (how.sides == HALVE_V)
        return mean_of_two(how.kind, load_lanes(rows.top + 4 * x, count),
                           load_lanes(rows.bottom + 4 * x, count), how.floor);
    /* The hardware's own prefetch starts afresh at every page. */
    for (int at = 0; count == LANES && at < 2 * VECTOR_BYTES; at += CACHE_LINE) {
        prefetch_past(rows.top, 8 * x + at + BYTES_AHEAD);
        if (how.sides != HALVE_U)
            prefetch_past(rows.bottom, 8 * x + at + BYTES_AHEAD);
    }
    pairs upper = load_pairs(how.kind, rows.top, x, count);
    if (how.sides == HALVE_U)
        return sorted(mean_of_two(how.kind, upper.left, upper.right, how.floor));
    pairs lower = load_pairs(how.kind, rows.bottom, x, count);
    return sorted(how.kind == SRGB8 ? srgb_mean(upper, lower, how.floor)
                                    : mean_of_four(how.kind, upper.left, upper.right, lower.left,
                                                   lower.right, how.floor));
}

ALWAYS_INLINE void halve_span(halving how, source_rows rows, uint8_t *out, ptrdiff_t x,
                              ptrdiff_t end) {
    for (; x + LANES <= end; x += LANES)
        store_lanes(out + 4 * x, halve_vector(how, rows, x, LANES), LANES);
    if (x < end)
        store_lanes(out + 4 * x, halve_vector(how, rows, x, (int)(end - x)), (int)(end - x));
}

#ifdef HAS_STREAMS
/* An ordinary store first reads the line that it will overwrite; a streamed one does not. */
ALWAYS_INLINE void halve_and_stream(halving how, source_rows rows, uint8_t *out, uint8_t *copy,
                                    ptrdiff_t lanes) {
    const ptrdiff_t line = CACHE_LINE / 4;
    ptrdiff_t head = (ptrdiff_t)(-(uintptr_t)copy % CACHE_LINE / 4);
    ptrdiff_t tail = head + (lanes - head) / line * line;
    if (head > 0) {
        halve_span(how, rows, out, 0, head);
        halve_span(how, rows, out, tail, lanes);
        memcpy(copy, out, (size_t)(4 * head));
        memcpy(copy + 4 * tail, out + 4 * tail, (size_t)(4 * (lanes - tail)));
    }
    for (ptrdiff_t x = head; x < tail; x += LANES) {
        vint means = halve_vector(how, rows, x, LANES);
        store_lanes(out + 4 * x, means, LANES);
        stream_lanes(copy + 4 * x, means);
    }
}

void KERNEL(end_streams)(void) {
    simde_mm_sfence();
}
#endif

ALWAYS_INLINE void halve_row(halving how, const reduction *step, int y) {
    const uint8_t *top = row_of(&step->source, how.sides == HALVE_U ? y : 2 * y);
    source_rows rows = {top, how.sides == HALVE_U ? top : top + step->source.stride};
    ptrdiff_t lanes = step->target.width * (texel_bytes(how.kind) / 4);
#ifdef HAS_STREAMS
    if (how.kind != SRGB8 && step->streamed_copy) {
        halve_and_stream(how, rows, row_of(&step->target, y), step->streamed_copy, lanes);
        return;
    }
#endif
    halve_span(how, rows, row_of(&step->target, y), 0, lanes);
}

ALWAYS_INLINE void halve_linear_row(texel_kind kind, bool floor, const reduction *step, int y) {
    if (step->source.height == step->target.height)
        halve_row((halving){kind, HALVE_U, floor}, step, y);
    else if (step->source.width == step->target.width)
        halve_row((halving){kind, HALVE_V, floor}, step, y);
    else
        halve_row((halving){kind, HALVE_BOTH, floor}, step, y);
}

void KERNEL(reduce_halves)(const reduction *step, int y, float *scratch) {
    (void)scratch;
    if (step->kind == LINEAR8 && step->floor)
        halve_linear_row(LINEAR8, true, step, y);
    else if (step->kind == LINEAR8)
        halve_linear_row(LINEAR8, false, step, y);
    else if (step->floor)
        halve_linear_row(LINEAR16, true, step, y);
    else
        halve_linear_row(LINEAR16, false, step, y);
}

void KERNEL(reduce_srgb_halves)(const reduction *step, int y, float *scratch) {
    (void)scratch;
    halve_row((halving){SRGB8, HALVE_BOTH, step->floor}, step, y);
}
