/* The linear box where sides halve exactly: the common case, kept as it is stored. */
#include "means.h"

ALWAYS_INLINE vint load_part(texel_kind kind, const uint8_t *at, int bytes) {
    return texel_bytes(kind) < 4 ? load_bytes(at, bytes) : load_lanes(at, bytes >> 2);
}

/* Here and below, `x` and `count` are in bytes of the target row. */
ALWAYS_INLINE void load_sources(texel_kind kind, const uint8_t *row, ptrdiff_t x, int count,
                                vint two[2]) {
    two[0] = load_part(kind, row + 2 * x, 2 * count);
    two[1] = load_part(kind, row + 2 * x + VECTOR_BYTES, 2 * count - VECTOR_BYTES);
}

typedef struct source_rows {
    const uint8_t *top, *bottom;
} source_rows;

ALWAYS_INLINE vint halve_vector(halving how, source_rows rows, ptrdiff_t x, int count) {
    texel_kind kind = how.kind;
    if (how.sides == HALVE_V)
        return mean_of_two(kind, load_part(kind, rows.top + x, count),
                           load_part(kind, rows.bottom + x, count), how.floor);
    /* The hardware's own prefetch starts afresh at every page. */
    for (int at = 0; count == VECTOR_BYTES && at < 2 * VECTOR_BYTES; at += CACHE_LINE) {
        prefetch_past(rows.top, 2 * x + at + ROW_BYTES_AHEAD);
        if (how.sides != HALVE_U)
            prefetch_past(rows.bottom, 2 * x + at + ROW_BYTES_AHEAD);
    }
    if (is_float(kind) && how.sides == HALVE_BOTH && count == VECTOR_BYTES)
        return halve_float_quads(kind, rows.top + 2 * x, rows.bottom + 2 * x);
    vint top[2], bottom[2];
    load_sources(kind, rows.top, x, count, top);
    if (how.sides == HALVE_U)
        return halve_pairs(kind, top, how.floor);
    load_sources(kind, rows.bottom, x, count, bottom);
    return halve_quads(kind, top, bottom, how.floor);
}

ALWAYS_INLINE void halve_row(halving how, source_rows rows, uint8_t *out, ptrdiff_t end) {
    ptrdiff_t x = 0;
    /* The commonest case has so few instructions that the loop's own would be a sixth of them. */
    const ptrdiff_t unrolled = (ptrdiff_t)4 * VECTOR_BYTES;
    for (; how.kind == LINEAR8 && how.sides == HALVE_BOTH && x + unrolled <= end; x += unrolled) {
        UNROLL
        for (ptrdiff_t at = 0; at < unrolled; at += VECTOR_BYTES)
            store_lanes(out + x + at, halve_vector(how, rows, x + at, VECTOR_BYTES), LANES);
    }
    for (; x + VECTOR_BYTES <= end; x += VECTOR_BYTES) {
        if (is_float(how.kind))
            prefetch_past(out, x + ROW_BYTES_AHEAD / 2);
        store_lanes(out + x, halve_vector(how, rows, x, VECTOR_BYTES), LANES);
    }
    if (x == end)
        return;
    int count = (int)(end - x) & (VECTOR_BYTES - 1);
    vint last = halve_vector(how, rows, x, count);
    if (texel_bytes(how.kind) < 4)
        store_bytes(out + x, last, count);
    else
        store_lanes(out + x, last, count >> 2);
}

ALWAYS_INLINE void halve_rows(halving how, const reduction *step, int top, int end) {
    const level_view source = step->source, target = step->target;
    for (int y = top; y < end; y++) {
        const uint8_t *first = row_of(&source, how.sides == HALVE_U ? y : 2 * y);
        halve_row(how, (source_rows){first, how.sides == HALVE_U ? first : first + source.stride},
                  row_of(&target, y), target.width * texel_bytes(how.kind));
    }
}

ALWAYS_INLINE void halve_linear_rows(texel_kind kind, bool floor, const reduction *step, int top,
                                     int end) {
    if (step->source.height == step->target.height)
        halve_rows((halving){kind, HALVE_U, floor}, step, top, end);
    else if (step->source.width == step->target.width)
        halve_rows((halving){kind, HALVE_V, floor}, step, top, end);
    else
        halve_rows((halving){kind, HALVE_BOTH, floor}, step, top, end);
}

void KERNEL(reduce_halves)(const reduction *step, int top, int end, float *scratch) {
    (void)scratch;
    SPECIALISE_MEANS(step, halve_linear_rows, step, top, end);
}
