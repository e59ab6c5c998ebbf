/* A dense pyramid's levels, where they are linear, 8-bit and of even sides. Several rows are made
 * at once, and carry their last vector along, so that little is loaded or summed twice. */
#include "pairs.h"

enum { ROWS = 4, MOST_SOURCE_ROWS = 2 * ROWS + 2, BYTES_AHEAD = 2048 };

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

/* Whole vectors of ROWS rows. */
typedef struct row_group {
    /* The first two source texels that each row needs, at the end of a vector; and the rest. */
    const uint8_t *leads[MOST_SOURCE_ROWS], *sources[MOST_SOURCE_ROWS];
    uint8_t *targets[ROWS];
    ptrdiff_t bytes; /* of a target row */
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
        /* From the last, which may stand in for a row that is not wanted. */
        UNROLL
        for (int j = ROWS - 1; j >= 0; j--) {
            if (!halves)
                prefetch_past(rows.sources[j + 2], x + BYTES_AHEAD);
            prefetch_past(rows.targets[j], x + BYTES_AHEAD);
            store_lanes(rows.targets[j] + x,
                        halves ? sorted(pack_words((vu16)front[j], (vu16)back[j])) : front[j],
                        LANES);
        }
    }
}

static bool halves_sides(const reduction *step) {
    return step->target.width < step->source.width;
}

ALWAYS_INLINE void reduce_vectors_of(texel_kind kind, const reduction *step,
                                     const row_group *rows) {
    if (is_linear8(kind) && halves_sides(step))
        reduce_vectors_as(kind, true, rows);
    else if (is_linear8(kind))
        reduce_vectors_as(kind, false, rows);
}

/* Whole rows, from their first texels. */
typedef struct level_rows {
    const uint8_t *sources[MOST_SOURCE_ROWS];
    uint8_t *targets[ROWS];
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
    const bool halves = halves_sides(step);
    const ptrdiff_t size = texel_bytes(step->kind), first = x << halves;
    const ptrdiff_t before = wrap_index((int)first - 1, step->source.width, step->wrap_u);
    const ptrdiff_t after = wrap_index((x + count) << halves, step->source.width, step->wrap_u);
    const int inner_bytes = ((count << halves) - 1) * (int)size;
    vint leads[MOST_SOURCE_ROWS], padded[MOST_SOURCE_ROWS][2], made[ROWS];
    row_group rows;
    rows.bytes = is_tail ? VECTOR_BYTES : count * size;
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
    SPECIALISE(step->kind, reduce_vectors_of, step, &rows);
    for (int j = ROWS - 1; is_tail && j >= 0; j--)
        store_bytes(level->targets[j] + x * size, made[j], count * (int)size);
}

void KERNEL(reduce_dense)(const reduction *step, int top, int end, float *scratch) {
    (void)scratch;
    const bool halves = halves_sides(step);
    const int in_a_vector = VECTOR_BYTES / (int)texel_bytes(step->kind);
    const int columns = step->end_column - step->first_column;
    const int whole = (columns - 1) / in_a_vector * in_a_vector;
    /* Rows past this may still be in another thread's hands. */
    const int last = ((end - 1) << halves) + 1 + halves;
    for (int y = top; y < end; y += ROWS) {
        level_rows level = {0};
        for (int j = 0; j < source_rows(halves); j++)
            level.sources[j] =
                row_of(&step->source, wrap_index(min_int((y << halves) - 1 + j, last),
                                                 step->source.height, step->wrap_v));
        for (int j = 0; j < ROWS; j++)
            level.targets[j] = row_of(&step->target, min_int(y + j, end - 1));
        if (whole)
            reduce_columns(step, &level, step->first_column, whole, false);
        reduce_columns(step, &level, step->first_column + whole, columns - whole, true);
    }
}
