/* Reads grids with no queue between the walk and the sums, where that is simple: each run has one
 * level, and its grids keep off the edges or cross them as the apron repeats. That is nearly every
 * vector of a picture. queued_cells.c takes the rest. */
#include "grid_runs.h"
#include "queue.h"
#include "sums.h"

/* What the loops are compiled for. */
typedef struct grid_reader {
    source from;
    bool tapers;
} grid_reader;

/* Group g gets the cell that is g further on. */
ALWAYS_INLINE void stagger_groups(grid_walk *walk, bool tapers) {
    UNROLL
    for (int g = 1; g < GROUPS; g++) {
        grid_walk ahead = *walk;
        take_cell(&ahead, tapers);
        walk->start = (vu16)from_group(g, (vint)walk->start, (vint)ahead.start);
        walk->weight_at_start =
            (vu16)from_group(g, (vint)walk->weight_at_start, (vint)ahead.weight_at_start);
    }
}

ALWAYS_INLINE grid_cell take_cells_in_turn(grid_walk *walk, bool tapers) {
    vint left_before = walk->left;
    grid_cell next = take_cell(walk, tapers);
    vint left = walk->left;
    UNROLL
    for (int g = 1; g < GROUPS; g++)
        take_cell(walk, tapers);
    next.weight = PICK(left_before, left, FOR_GROUPS(GROUP_BEFORE)) - left;
    walk->left = last_group(left);
    return next;
}

/* Positions here have 16 bits below the texel, so that each half of a lane is of use as it is. */
typedef struct level_grids {
    grid_axis u, v;
    vuint period_u, period_v;
    vu16 one_and_pitch;
    const uint8_t *top, *bottom;
} level_grids;

typedef struct level_tap {
    lane_indices index;
    vu16 weights[2];
} level_tap;

ALWAYS_INLINE vint fine_position(const grid_axis *axis, vu16 place, bool wraps, vuint period) {
    vint offset = multiply_pairs(place, axis->sides) >> (GRID_OFFSET_SHIFT - 1);
    vint position = (vint)((vuint)axis->centre + (vuint)offset);
    return wraps ? less_one_period(position, period) : position;
}

ALWAYS_INLINE void walk_to_tap(grid_reader config, bool wraps, const level_grids *grids,
                               grid_walk *walk, level_tap *out) {
    grid_cell cell = config.from.is_folded ? take_cells_in_turn(walk, config.tapers)
                                           : take_cell(walk, config.tapers);
    vint x = fine_position(&grids->u, cell.centre, wraps, grids->period_u);
    vint y = fine_position(&grids->v, cell.centre, wraps, grids->period_v);
    out->index.vector =
        multiply_pairs((vu16)join_halves(shift_down(x, 16), y), grids->one_and_pitch);
    split_weight(cell.weight, (vu16)x >> 1, (vu16)y >> 1, out->weights);
}

/* The walk keeps this far ahead of the sums. A load then finds its address ready, and the walk has
 * work for the time that texels take to come. */
enum { TAPS_AHEAD = 3 };

/* Wide texels miss the nearest cache at almost every probe. With few lanes, too few loads are under
 * way to hide that, so the whole walk goes first, and asks for them. */
ALWAYS_INLINE bool prefetches_taps(source from) {
    return LANES <= 8 && !from.is_folded && (from.kind == RGBA16F || from.kind == RGBA32F);
}

ALWAYS_INLINE void prefetch_tap(source from, const level_grids *grids, const level_tap *ahead) {
    const uint32_t *lanes = ahead->index.lanes;
    HIDE_TARGET(lanes);
    UNROLL
    for (int lane = 0; lane < LANES; lane++) {
        __builtin_prefetch(grids->top + lanes[lane] * bytes_of(from));
        __builtin_prefetch(grids->bottom + lanes[lane] * bytes_of(from));
    }
}

ALWAYS_INLINE void add_cells(grid_reader config, bool wraps, const level_grids *grids,
                             grid_walk walk, vint sums[MAX_SUMS]) {
    if (config.from.is_folded)
        stagger_groups(&walk, config.tapers);
    level_tap taps[GRAZE_MAX_N];
    level_tap *end = taps, *next = taps;
    HIDE_TARGET(next);
    bool walks_first = prefetches_taps(config.from);
    do {
        walk_to_tap(config, wraps, grids, &walk, end);
        if (walks_first)
            prefetch_tap(config.from, grids, end);
        end++;
    } while (any_bit(walk.left) && (walks_first || end < taps + TAPS_AHEAD));
    for (; !walks_first && any_bit(walk.left); next++) {
        walk_to_tap(config, wraps, grids, &walk, end++);
        add_tap(config.from, grids->top, next->index.lanes, grids->bottom, next->index.lanes,
                next->weights, sums);
    }
    do
        add_tap(config.from, grids->top, next->index.lanes, grids->bottom, next->index.lanes,
                next->weights, sums);
    while (++next < end);
}

ALWAYS_INLINE void add_run(grid_reader config, const sampling *settings, const placed_grids *placed,
                           const level_place *place, wrapping wraps, vint sums[MAX_SUMS]) {
    level_grids grids = {.u = {shift_up(placed->u.centre, 1), placed->u.sides},
                         .v = {shift_up(placed->v.centre, 1), placed->v.sides},
                         .period_u = (vuint)ints(place->width) << 16,
                         .period_v = (vuint)ints(place->height) << 16};
    grids.one_and_pitch = (vu16)(grids.period_u + (2 * APRON << 16 | 1));
    grids.top =
        texels_of(config.from, settings->texture) + (size_t)place->start * bytes_of(config.from);
    grids.bottom = grids.top + (size_t)pitch_of(place) * bytes_of(config.from);
    grid_walk walk = start_walk(settings, placed->cell, placed->weight);
    if (wraps == STAYS_INSIDE)
        add_cells(config, false, &grids, walk, sums);
    else
        add_cells(config, true, &grids, walk, sums);
}

ALWAYS_INLINE void read_span(grid_reader config, const sampling *settings, const pattern *probes,
                             const span *pixels, uint8_t *out) {
    grid_run runs[MAX_GRID_RUNS];
    KERNEL(place_grids)(settings, probes, divide_up(pixels->count, LANES), runs);
    const grid_run *run = runs;
    for (int x = 0; x < pixels->count; x += LANES) {
        const grid_run *end = next_vector(run);
        if (config.from.kind == NO_TEXEL_KIND || needs_queue(run, end)) {
            KERNEL(queue_cells)(settings, run, pixels, x, out);
            run = end;
            continue;
        }
        vint sums[MAX_SUMS];
        start_sums(config.from, sums);
        _Pragma("GCC unroll 1") for (; run < end; run++)
            add_run(config, settings, &run->grids, run->place, run->wraps, sums);
        write_sums(config.from, settings, pixels, x, sums, out);
    }
}

/* Four lanes plan soonest. Every group of lanes then takes another cell of their grids. */
ALWAYS_INLINE void read_quad(grid_reader config, const sampling *settings, const span *pixels,
                             uint8_t *out) {
    quad_run runs[2];
    int count = FOUR_LANES(place_quad)(settings, pixels, runs, out);
    if (count == 0)
        return;
    vint sums[MAX_SUMS];
    start_sums(config.from, sums);
    _Pragma("GCC unroll 1") for (const quad_run *run = runs; run < runs + count; run++) {
        union {
            placed_grids grids;
            vint fields[COUNT_OF(run->lanes)];
        } wide;
        UNROLL
        for (size_t i = 0; i < COUNT_OF(run->lanes); i++)
            wide.fields[i] = load_in_every_group(run->lanes[i]);
        add_run(config, settings, &wide.grids, run->place, run->wraps, sums);
    }
    write_sums(config.from, settings, pixels, 0, sums, out);
}

#define FOR_EACH_READER(ROW) FOR_EACH_DIRECT_SOURCE(ROW, 0) FOR_EACH_DIRECT_SOURCE(ROW, 1)

#define DEFINE(id, kind, is_decoded, tapers)                                                       \
    static void read_##id##_##tapers(const sampling *settings, const pattern *probes,              \
                                     const span *pixels, uint8_t *out) {                           \
        read_span((grid_reader){{kind, is_decoded, false}, tapers}, settings, probes, pixels,      \
                  out);                                                                            \
    }                                                                                              \
    static void fold_##id##_##tapers(const sampling *settings, const span *pixels, uint8_t *out) { \
        if (FOLDS_QUADS)                                                                           \
            read_quad((grid_reader){{kind, is_decoded, true}, tapers}, settings, pixels, out);     \
    }
FOR_EACH_READER(DEFINE)

typedef struct direct_readers {
    read_function *read;
    span_function *fold;
} direct_readers;

/* Both are NULL for a kind that only the queue reads. */
static const direct_readers *readers_for(const sampling *settings) {
    static const direct_readers READERS[NO_TEXEL_KIND][2][2] = {
#define LIST(id, kind, is_decoded, tapers)                                                         \
    [kind][is_decoded][tapers] = {read_##id##_##tapers, fold_##id##_##tapers},
        FOR_EACH_READER(LIST)};
    source from = source_of(settings->texture);
    return &READERS[from.kind][from.is_decoded][settings->grid.twice_taper != 0];
}

static void queue_span(const sampling *settings, const pattern *probes, const span *pixels,
                       uint8_t *out) {
    read_span((grid_reader){.from.kind = NO_TEXEL_KIND}, settings, probes, pixels, out);
}

void KERNEL(read_cells)(const sampling *settings, const pattern *probes, const span *pixels,
                        uint8_t *out) {
    read_function *read = readers_for(settings)->read;
    (read ? read : queue_span)(settings, probes, pixels, out);
}

#if LANES > 4
void KERNEL(sample_folded)(const sampling *settings, const span *pixels, uint8_t *out) {
    span_function *fold = readers_for(settings)->fold;
    if (fold)
        fold(settings, pixels, out);
    else
        FOUR_LANES(place_quad)(settings, pixels, NULL, out);
}
#endif
