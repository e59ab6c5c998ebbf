/* A dense pyramid's levels, where they are linear, 8-bit and of even sides. Several rows are made
 * at once, and carry their last vector along, so that little is loaded or summed twice. */
#include "pairs.h"

enum { ROWS = DENSE_ROWS, MOST_SOURCE_ROWS = 2 * ROWS + 2 };
/* Streaming follows this far behind, as a load that spans two recent stores has to wait for them.
 */
enum { STREAM_LAG = 4 * CACHE_LINE };

ALWAYS_INLINE int source_rows(bool halves) {
    return (ROWS << halves) + 2;
}

#define ONE_LANE_BACK(g) IN_ORDER(LANES + g - 1)
#define TWO_LANES_BACK(g) IN_ORDER(LANES + g - 2)

/* The vector that starts 1, 2, 4 or 8 bytes before `now`, where `last` comes just before that. */
ALWAYS_INLINE vint moved_back(vint last, vint now, int bytes) {
    if (bytes == 8)
        return PICK(last, now, FOR_GROUPS(TWO_LANES_BACK));
    vint moved = PICK(last, now, FOR_GROUPS(ONE_LANE_BACK));
    return bytes == 4 ? moved : shift_down(moved, 32 - 8 * bytes) | shift_up(now, 8 * bytes);
}

/* The complement of (before + 2 middle + after + 1) >> 2. Given complements in turn, it is
 * (before + 2 middle + after + 2) >> 2 of the true values. */
ALWAYS_INLINE vint inverted_blur(vint before, vint middle, vint after) {
    return average_bytes(~average_bytes(before, after), ~middle);
}

/* Each of these takes the vector at `x` of every source row, and gives one for every target row. */
ALWAYS_INLINE void blur_vectors(texel_kind kind, const uint8_t *const sources[], ptrdiff_t x,
                                vint last[ROWS], vint codes[ROWS]) {
    const int size = (int)texel_bytes(kind);
    vint loaded[ROWS + 2];
    UNROLL
    for (int j = 0; j < ROWS + 2; j++)
        loaded[j] = load_lanes(sources[j] + x, LANES);
    UNROLL
    for (int j = 0; j < ROWS; j++) {
        vint column = inverted_blur(loaded[j], loaded[j + 1], loaded[j + 2]);
        codes[j] = inverted_blur(moved_back(last[j], column, 2 * size),
                                 moved_back(last[j], column, size), column);
        last[j] = column;
    }
}

/* Its codes have 16 bits each. A square of 4x4 is the sum of four of 2x2, which it shares. */
ALWAYS_INLINE void halve_vectors(texel_kind kind, const uint8_t *const sources[], ptrdiff_t x,
                                 vint last[ROWS], vint codes[ROWS]) {
    vu16 squares[ROWS + 1];
    UNROLL
    for (ptrdiff_t j = 0; j <= ROWS; j++)
        squares[j] = add_texel_pairs(kind, load_lanes(sources[2 * j] + x, LANES)) +
                     add_texel_pairs(kind, load_lanes(sources[2 * j + 1] + x, LANES));
    UNROLL
    for (int j = 0; j < ROWS; j++) {
        vu16 right = squares[j] + squares[j + 1];
        vu16 sum = right + (vu16)moved_back(last[j], (vint)right, 2 * (int)texel_bytes(kind));
        codes[j] = (vint)((sum + 7 + (sum >> 4 & 1)) >> 4);
        last[j] = (vint)right;
    }
}

/* A row that is made in its stage, from the first whole cache line of its place in the level. */
typedef struct staged_row {
    uint8_t *level;
    const uint8_t *stage;
} staged_row;

ALWAYS_INLINE void stream_line(staged_row row, ptrdiff_t x) {
#ifdef HAS_STREAMS
    UNROLL
    for (ptrdiff_t i = 0; i < CACHE_LINE; i += VECTOR_BYTES)
        stream_lanes(row.level + x + i, load_lanes(row.stage + x + i, LANES));
#else
    memcpy(row.level + x, row.stage + x, CACHE_LINE);
#endif
}

/* Whole vectors of ROWS rows. */
typedef struct row_group {
    /* The first two source texels that each row needs, at the end of a vector; and the rest. */
    const uint8_t *leads[MOST_SOURCE_ROWS], *sources[MOST_SOURCE_ROWS];
    uint8_t *targets[ROWS];
    ptrdiff_t source_stride;
    ptrdiff_t bytes;          /* of a target row */
    const staged_row *staged; /* ROWS of them, or NULL */
} row_group;

ALWAYS_INLINE void reduce_vectors_as(texel_kind kind, bool halves, const row_group *shared) {
    const row_group rows = *shared; /* or every store might change it */
    vint last[ROWS] = {{0}}, front[ROWS], back[ROWS];
    if (halves)
        halve_vectors(kind, rows.leads, 0, last, front);
    else
        blur_vectors(kind, rows.leads, 0, last, front);
    for (ptrdiff_t x = 0; x < rows.bytes; x += VECTOR_BYTES) {
        if (halves) {
            halve_vectors(kind, rows.sources, 2 * x, last, front);
            halve_vectors(kind, rows.sources, 2 * x + VECTOR_BYTES, last, back);
        } else {
            blur_vectors(kind, rows.sources, x, last, front);
        }
        /* Past the end of these rows, it goes on in the next ones. */
        ptrdiff_t ahead = x + ROW_BYTES_AHEAD;
        ahead += ahead < rows.bytes ? 0 : ROWS * rows.source_stride - rows.bytes;
        /* From the last, which may stand in for a row that is not wanted. */
        UNROLL
        for (int j = ROWS - 1; j >= 0; j--) {
            if (!halves)
                prefetch_past(rows.sources[j + 2], ahead);
            if (halves || !rows.staged)
                prefetch_past(rows.targets[j], x + ROW_BYTES_AHEAD / 2);
            else if (x >= STREAM_LAG && (x & (CACHE_LINE - 1)) == 0)
                stream_line(rows.staged[j], x - STREAM_LAG);
            store_lanes(rows.targets[j] + x,
                        halves ? sorted(pack_words((vu16)front[j], (vu16)back[j])) : front[j],
                        LANES);
        }
    }
}

ALWAYS_INLINE void reduce_vectors_of(texel_kind kind, const reduction *step,
                                     const row_group *rows) {
    if (is_linear8(kind) && halves_width(step))
        reduce_vectors_as(kind, true, rows);
    else if (is_linear8(kind))
        reduce_vectors_as(kind, false, rows);
}

__attribute__((noinline)) static void reduce_vectors(const reduction *step, const row_group *rows) {
    SPECIALISE(step->kind, reduce_vectors_of, step, rows);
}

/* Whole rows, from their first texels. */
typedef struct level_rows {
    const uint8_t *sources[MOST_SOURCE_ROWS];
    uint8_t *targets[ROWS];
    const staged_row *staged;
} level_rows;

ALWAYS_INLINE void copy_texel(uint8_t *to, const uint8_t *from, ptrdiff_t size) {
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 2)
        memcpy(to, from, 2);
    else
        *to = *from;
}

/* `count` texels from column `x`. A tail is up to one vector, and goes by way of a copy of its
 * sources, the last of which may be wrapped. */
static void reduce_columns(const reduction *step, const level_rows *level, int x, int count,
                           bool is_tail) {
    const bool halves = halves_width(step);
    const ptrdiff_t size = texel_bytes(step->kind), first = x << halves;
    const ptrdiff_t before = wrap_index((int)first - 1, step->source.width, step->wrap_u);
    const ptrdiff_t after = wrap_index((x + count) << halves, step->source.width, step->wrap_u);
    const int inner_bytes = ((count << halves) - 1) * (int)size;
    vint leads[MOST_SOURCE_ROWS], padded[MOST_SOURCE_ROWS][2], made[ROWS] = {{0}};
    row_group rows;
    rows.bytes = is_tail ? VECTOR_BYTES : count * size;
    rows.source_stride = step->source.stride;
    rows.staged = level->staged;
    for (int j = 0; j < source_rows(halves); j++) {
        const uint8_t *row = level->sources[j], *inner = row + (first + 1) * size;
        uint8_t *lead = (uint8_t *)&leads[j];
        leads[j] = ints(0);
        copy_texel(lead + VECTOR_BYTES - 2 * size, row + before * size, size);
        copy_texel(lead + VECTOR_BYTES - size, row + first * size, size);
        rows.leads[j] = lead;
        rows.sources[j] = is_tail ? (const uint8_t *)padded[j] : inner;
        if (!is_tail)
            continue;
        padded[j][0] = load_bytes(inner, inner_bytes);
        padded[j][1] = inner_bytes > VECTOR_BYTES
                           ? load_bytes(inner + VECTOR_BYTES, inner_bytes - VECTOR_BYTES)
                           : ints(0);
        copy_texel((uint8_t *)padded[j] + inner_bytes, row + after * size, size);
    }
    for (int j = 0; j < ROWS; j++)
        rows.targets[j] = is_tail ? (uint8_t *)&made[j] : level->targets[j] + x * size;
    reduce_vectors(step, &rows);
    for (int j = ROWS - 1; is_tail && j >= 0; j--)
        store_bytes(level->targets[j] + x * size, made[j], count * (int)size);
}

static uint8_t *row_or_stage(const level_view *level, row_stage stage, float *scratch, int y) {
    return scratch && stage.pitch
               ? (uint8_t *)scratch + stage.start + (ptrdiff_t)(y % DENSE_STAGED_ROWS) * stage.pitch
               : row_of(level, y);
}

/* Copies what the loop over `whole` texels has left in the stage, at both ends of the row. */
static void finish_stream(const reduction *step, int y, staged_row row, int whole) {
    const ptrdiff_t size = texel_bytes(step->kind), head = row.level - row_of(&step->target, y);
    const ptrdiff_t end = step->target.width * size - head;
    ptrdiff_t x = max_int(0, divide_up(whole * (int)size, CACHE_LINE) * CACHE_LINE - STREAM_LAG);
    for (; x + CACHE_LINE <= end; x += CACHE_LINE)
        stream_line(row, x);
    memcpy(row.level + x, row.stage + x, (size_t)(end - x));
    memcpy(row.level - head, row.stage - head, (size_t)head);
}

/* With no scratch, the stages are not used. */
void KERNEL(reduce_dense)(const reduction *step, int top, int end, float *scratch) {
    const bool halves = halves_width(step);
    const int in_a_vector = VECTOR_BYTES / (int)texel_bytes(step->kind);
    const int columns = step->end_column - step->first_column;
    const int whole = (columns - 1) / in_a_vector * in_a_vector;
    /* Rows past this may still be in another thread's hands. */
    const int last = ((end - 1) << halves) + 1 + halves;
    for (int y = top; y < end; y += ROWS) {
        level_rows level = {0};
        for (int j = 0; j < source_rows(halves); j++)
            level.sources[j] = row_or_stage(&step->source, step->streamed.source_stage, scratch,
                                            wrap_index(min_int((y << halves) - 1 + j, last),
                                                       step->source.height, step->wrap_v));
        for (int j = 0; j < ROWS; j++)
            level.targets[j] = row_or_stage(&step->target, step->streamed.target_stage, scratch,
                                            min_int(y + j, end - 1));
        staged_row staged[ROWS];
        level.staged = step->streamed.target_stage.pitch ? staged : NULL;
        for (int j = 0; level.staged && j < ROWS; j++) {
            uint8_t *row = row_of(&step->target, min_int(y + j, end - 1));
            size_t head = -(uintptr_t)row % CACHE_LINE;
            staged[j] = (staged_row){row + head, level.targets[j] + head};
        }
        _Pragma("GCC unroll 1") for (int x = 0, count; x < columns; x += count) {
            count = x < whole ? whole : columns - whole;
            reduce_columns(step, &level, step->first_column + x, count, x == whole);
        }
        for (int j = 0; level.staged && j < min_int(ROWS, end - y); j++)
            finish_stream(step, y + j, staged[j], whole);
    }
}
