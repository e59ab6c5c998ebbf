/* The linear box for pyramids that outgrow the caches, where only the traffic counts.
 *
 * An ordinary store first reads the line that it will overwrite, and a streamed one does not. But
 * streamed stores hold the few buffers through which everything enters the nearest cache, so four
 * source rows become two levels in registers, and little is read twice. */
#include "means.h"

#ifdef HAS_STREAMS
enum {
    LINE_VECTORS = CACHE_LINE / VECTOR_BYTES,
    /* In each of a mip level's source rows. */
    BYTES_AHEAD = 1024,
    /* Of a source row, between copies from the stages. */
    CHUNK_BYTES = 512
};

/* Streamed stores must fill one line before they start the next. */
typedef struct line {
    vint parts[LINE_VECTORS];
} line;

typedef struct rows {
    uint8_t *first;
    ptrdiff_t stride;
} rows;

/* Where one level's new rows go. */
typedef struct destination {
    rows level, stage;
} destination;

/* Everything that belongs to one target row. */
typedef struct block {
    rows source, upcoming;
    destination middle, target, beside;
    ptrdiff_t bytes; /* of a source row */
} block;

ALWAYS_INLINE uint8_t *place_in(rows within, int row, ptrdiff_t x) {
    return within.first + row * within.stride + x;
}

ALWAYS_INLINE line load_line(const uint8_t *at) {
    line loaded;
    UNROLL
    for (ptrdiff_t i = 0; i < LINE_VECTORS; i++)
        loaded.parts[i] = load_lanes(at + i * VECTOR_BYTES, LANES);
    return loaded;
}

ALWAYS_INLINE void stream_line(uint8_t *at, line codes) {
    UNROLL
    for (ptrdiff_t i = 0; i < LINE_VECTORS; i++)
        stream_lanes(at + i * VECTOR_BYTES, codes.parts[i]);
}

ALWAYS_INLINE void stage_line(uint8_t *at, line codes) {
    UNROLL
    for (ptrdiff_t i = 0; i < LINE_VECTORS; i++)
        store_lanes(at + i * VECTOR_BYTES, codes.parts[i], LANES);
}

/* Only an aligned row can be streamed directly from registers. Others go by way of their stage. */
ALWAYS_INLINE void put_line(bool is_direct, bool is_read_again, destination to, int row,
                            ptrdiff_t x, line codes) {
    if (is_direct)
        stream_line(place_in(to.level, row, x), codes);
    else
        prefetch_past(place_in(to.stage, row, x), CHUNK_BYTES);
    if (is_read_again || !is_direct)
        stage_line(place_in(to.stage, row, x), codes);
}

ALWAYS_INLINE line halve_v(halving how, line top, line bottom) {
    line means;
    UNROLL
    for (int i = 0; i < LINE_VECTORS; i++)
        means.parts[i] = mean_of_two(how.kind, top.parts[i], bottom.parts[i], how.floor);
    return means;
}

/* The sources of vector `i` of the line that two neighbouring lines are halved to. */
ALWAYS_INLINE void sources_of(const line both[2], int i, vint two[2]) {
    const vint *parts = both[2 * i / LINE_VECTORS].parts;
    two[0] = parts[2 * i % LINE_VECTORS];
    two[1] = LINE_VECTORS == 1 ? both[1].parts[0] : parts[(2 * i + 1) % LINE_VECTORS];
}

ALWAYS_INLINE line halve_u(halving how, const line row[2]) {
    line means;
    UNROLL
    for (int i = 0; i < LINE_VECTORS; i++) {
        vint two[2];
        sources_of(row, i, two);
        means.parts[i] = halve_pairs(how.kind, two, how.floor);
    }
    return means;
}

ALWAYS_INLINE line halve_both(halving how, const line top[2], const line bottom[2]) {
    line means;
    UNROLL
    for (int i = 0; i < LINE_VECTORS; i++) {
        vint upper[2], lower[2];
        sources_of(top, i, upper);
        sources_of(bottom, i, lower);
        means.parts[i] = halve_quads(how.kind, upper, lower, how.floor);
    }
    return means;
}

ALWAYS_INLINE void read_two_lines(const block *at, int row, ptrdiff_t x, line two[2]) {
    two[0] = load_line(place_in(at->source, row, x));
    two[1] = load_line(place_in(at->source, row, x + CACHE_LINE));
}

/* The hardware's own prefetch starts afresh at every page, and cannot know where the next rows are.
 */
ALWAYS_INLINE void prefetch_two_lines(const block *at, int row, ptrdiff_t x) {
    x += BYTES_AHEAD;
    if (x >= at->bytes)
        x += STREAMED_ROWS * at->source.stride - at->bytes;
    prefetch_past(place_in(at->source, row, 0), x);
    prefetch_past(place_in(at->source, row, 0), x + CACHE_LINE);
}

/* Four lines of each source row. */
ALWAYS_INLINE void reduce_mip_lines(halving how, bool is_direct, const block *at, ptrdiff_t x) {
    line middle[2][2];
    UNROLL
    for (int row = 0; row < 2; row++) {
        UNROLL
        for (ptrdiff_t i = 0; i < 2; i++) {
            line top[2], bottom[2];
            ptrdiff_t from = x + 2 * i * CACHE_LINE;
            prefetch_two_lines(at, 2 * row, from);
            prefetch_two_lines(at, 2 * row + 1, from);
            read_two_lines(at, 2 * row, from, top);
            read_two_lines(at, 2 * row + 1, from, bottom);
            middle[row][i] = halve_both(how, top, bottom);
            put_line(is_direct, false, at->middle, row, x / 2 + i * CACHE_LINE, middle[row][i]);
        }
    }
    put_line(is_direct, true, at->target, 0, x / 4, halve_both(how, middle[0], middle[1]));
}

/* Two lines of each source row. HALVE_U means that the level beside it is made too. */
ALWAYS_INLINE void reduce_rip_lines(halving how, bool is_direct, const block *at, ptrdiff_t x) {
    line middle[2][2];
    UNROLL
    for (int row = 0; row < 2; row++) {
        line source[2][2];
        UNROLL
        for (int i = 0; i < 2; i++) {
            read_two_lines(at, 2 * row + i, x, source[i]);
            if (how.sides != HALVE_U)
                continue;
            ptrdiff_t half = x >> 1;
            prefetch_to_outer_cache(at->upcoming.first,
                                    (STREAMED_ROWS + 2 * row + i) * at->upcoming.stride + half);
            put_line(is_direct, true, at->beside, 2 * row + i, half, halve_u(how, source[i]));
        }
        UNROLL
        for (ptrdiff_t i = 0; i < 2; i++) {
            middle[row][i] = halve_v(how, source[0][i], source[1][i]);
            put_line(is_direct, false, at->middle, row, x + i * CACHE_LINE, middle[row][i]);
        }
    }
    UNROLL
    for (ptrdiff_t i = 0; i < 2; i++)
        put_line(is_direct, true, at->target, 0, x + i * CACHE_LINE,
                 halve_v(how, middle[0][i], middle[1][i]));
}

/* A ripmap has seven rows open at once. Where a line takes several stores, it is quicker to stream
 * a chunk of one row at a time. */
ALWAYS_INLINE bool prefers_stages(halved_sides sides) {
    return LINE_VECTORS > 1 && sides != HALVE_BOTH;
}

ALWAYS_INLINE void reduce_lines(halving how, bool is_direct, const block *shared, ptrdiff_t from,
                                ptrdiff_t to) {
    const block own = *shared, *at = &own; /* or every store might change it */
    is_direct = is_direct && !prefers_stages(how.sides);
    size_t unit = how.sides == HALVE_BOTH ? STREAMED_MIP_BYTES : STREAMED_RIP_BYTES;
    for (size_t x = (size_t)from; x < (size_t)to; x += unit)
        if (how.sides == HALVE_BOTH)
            reduce_mip_lines(how, is_direct, at, (ptrdiff_t)x);
        else
            reduce_rip_lines(how, is_direct, at, (ptrdiff_t)x);
}

/* Only these loops know the kind. Each makes the bytes from `from` up to `to` of a block's rows. */
typedef void lines_function(halved_sides sides, bool is_direct, const block *at, ptrdiff_t from,
                            ptrdiff_t to);

ALWAYS_INLINE void reduce_lines_by_sides(texel_kind kind, bool floor, halved_sides sides,
                                         bool is_direct, const block *at, ptrdiff_t from,
                                         ptrdiff_t to) {
    if (sides == HALVE_BOTH && kind == LINEAR8 && is_direct) /* the commonest, with no tests */
        reduce_lines((halving){kind, HALVE_BOTH, floor}, true, at, from, to);
    else if (sides == HALVE_BOTH)
        reduce_lines((halving){kind, HALVE_BOTH, floor}, is_direct, at, from, to);
    else if (sides == HALVE_U)
        reduce_lines((halving){kind, HALVE_U, floor}, is_direct, at, from, to);
    else
        reduce_lines((halving){kind, HALVE_V, floor}, is_direct, at, from, to);
}

#define DEFINE_ROUNDING(kind, floor)                                                               \
    static void lines_##kind##floor(halved_sides sides, bool is_direct, const block *at,           \
                                    ptrdiff_t from, ptrdiff_t to) {                                \
        if (has_shortcut(kind, LINEAR_BOX) && !((floor) && is_float(kind)))                        \
            reduce_lines_by_sides(kind, floor, sides, is_direct, at, from, to);                    \
    }
#define DEFINE(kind, ...) DEFINE_ROUNDING(kind, 0) DEFINE_ROUNDING(kind, 1)
FOR_EACH_TEXEL_KIND(DEFINE, )

static lines_function *lines_function_for(const reduction *step) {
#define LIST(kind, ...) {IF_BUILT(kind, lines_##kind##0), IF_BUILT(kind, lines_##kind##1)},
    static lines_function *const FUNCTIONS[][2] = {FOR_EACH_TEXEL_KIND(LIST, )};
    return FUNCTIONS[step->kind][step->floor && !is_float(step->kind)];
}

/* Streams the whole lines that start in `from` to `to` of each row, and stores its ragged ends. */
ALWAYS_INLINE void copy_from_stage(destination out, int count, ptrdiff_t from, ptrdiff_t to,
                                   ptrdiff_t bytes) {
    for (int row = 0; row < count; row++) {
        uint8_t *level = place_in(out.level, row, 0);
        const uint8_t *staged = place_in(out.stage, row, 0);
        ptrdiff_t head = (ptrdiff_t)(-(uintptr_t)level % CACHE_LINE);
        ptrdiff_t end = to == bytes && head > 0 ? to - CACHE_LINE : to;
        for (ptrdiff_t x = from; x < end; x += CACHE_LINE)
            stream_line(level + head + x, load_line(staged + head + x));
        if (end < to) {
            memcpy(level, staged, (size_t)head);
            memcpy(level + head + end, staged + head + end, (size_t)(CACHE_LINE - head));
        }
    }
}

/* An ordinary store that missed the cache would hold up every streamed one behind it. */
ALWAYS_INLINE void prefetch_ragged_ends(destination out, int count, ptrdiff_t bytes) {
    for (int row = 0; row < count; row++) {
        const uint8_t *level = place_in(out.level, row, 0);
        if ((uintptr_t)level % CACHE_LINE) {
            prefetch_past(level, 0);
            prefetch_past(level, bytes - 1);
        }
    }
}

/* The copies lag by a chunk, as a load that spans two recent stores has to wait for them. */
ALWAYS_INLINE void reduce_through_stages(lines_function *reduce, halved_sides sides,
                                         const block *at) {
    int shift = sides == HALVE_BOTH;
    ptrdiff_t bytes = at->bytes, copied = 0;
    prefetch_ragged_ends(at->middle, 2, bytes >> shift);
    prefetch_ragged_ends(at->target, 1, bytes >> 2 * shift);
    if (sides == HALVE_U)
        prefetch_ragged_ends(at->beside, STREAMED_ROWS, bytes / 2);
    for (ptrdiff_t x = 0; x < bytes; x += CHUNK_BYTES) {
        bool is_last = x + CHUNK_BYTES >= bytes;
        reduce(sides, false, at, x, is_last ? bytes : x + CHUNK_BYTES);
        ptrdiff_t ready = is_last ? bytes : x;
        copy_from_stage(at->middle, 2, copied >> shift, ready >> shift, bytes >> shift);
        copy_from_stage(at->target, 1, copied >> 2 * shift, ready >> 2 * shift, bytes >> 2 * shift);
        if (sides == HALVE_U)
            copy_from_stage(at->beside, STREAMED_ROWS, copied / 2, ready / 2, bytes / 2);
        copied = ready;
    }
}

ALWAYS_INLINE uintptr_t misalignment(destination out) {
    return ((uintptr_t)out.level.first | (uintptr_t)out.level.stride) % CACHE_LINE;
}

ALWAYS_INLINE void reduce_block(lines_function *reduce, halved_sides sides, const block *at) {
    if (prefers_stages(sides) ||
        (misalignment(at->middle) | misalignment(at->target) | misalignment(at->beside)))
        reduce_through_stages(reduce, sides, at);
    else
        reduce(sides, true, at, 0, at->bytes);
}

ALWAYS_INLINE rows level_rows(const level_view *level, int y) {
    return (rows){row_of(level, y), level->stride};
}

ALWAYS_INLINE rows staged_rows(float *scratch, row_stage place, int y) {
    return (rows){(uint8_t *)scratch + place.start + (ptrdiff_t)(y % STREAMED_ROWS) * place.pitch,
                  place.pitch};
}

static void stream_row(const reduction *step, int y, float *scratch) {
    const streamed_levels *levels = &step->streamed;
    block at = {
        .source = levels->source_stage.pitch ? staged_rows(scratch, levels->source_stage, 0)
                                             : level_rows(&step->source, STREAMED_ROWS * y),
        .middle = {level_rows(levels->middle, 2 * y),
                   staged_rows(scratch, levels->middle_stage, 0)},
        .target = {level_rows(&step->target, y), staged_rows(scratch, levels->target_stage, y)},
        .bytes = step->source.width * texel_bytes(step->kind)};
    if (levels->beside) {
        at.beside = (destination){level_rows(levels->beside, STREAMED_ROWS * y),
                                  staged_rows(scratch, levels->beside_stage, 0)};
        /* So that reading never pauses, each halving in u fetches a share of level 0's next rows:
         * the first a half, the second a quarter, and so on. */
        at.upcoming = level_rows(levels->level0, STREAMED_ROWS * y);
        at.upcoming.first += levels->level0->width * texel_bytes(step->kind) - at.bytes;
    }
    if (step->target.width < step->source.width)
        reduce_block(lines_function_for(step), HALVE_BOTH, &at);
    else if (levels->beside)
        reduce_block(lines_function_for(step), HALVE_U, &at);
    else
        reduce_block(lines_function_for(step), HALVE_V, &at);
}

void KERNEL(reduce_streamed)(const reduction *step, int top, int end, float *scratch) {
    for (int y = top; y < end; y++)
        stream_row(step, y, scratch);
}

void KERNEL(end_streams)(void) {
    simde_mm_sfence();
}
#endif
