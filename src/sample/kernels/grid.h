/* Walks the grids of the `graze` filters. Each lane walks its own, so a run takes as many taps as
 * its fullest lane has cells, whatever their shapes.
 *
 * Even levels make one run and odd levels the other. Neighbours on both sides of a whole level then
 * read it in the same run, and a run nearly always has one level. */
#ifndef GRAZE_SAMPLE_KERNELS_GRID_H
#define GRAZE_SAMPLE_KERNELS_GRID_H

#include "pattern.h"

typedef struct level_share {
    vint level, weight;
} level_share;

/* A lane that has no weight on it names the level that it does read. */
ALWAYS_INLINE level_share share_of_parity(const pattern *probes, int parity) {
    vint is_next = (probes->level ^ parity) & 1;
    return (level_share){
        probes->level + min_ints(is_next, probes->blend),
        select_greater(is_next, ints(0), probes->blend, WEIGHT_ONE - probes->blend)};
}

/* Along one of a level's axes. */
typedef struct grid_axis {
    vint corner;
    vu16 sides; /* x's, then y's */
} grid_axis;

/* From a level's size in sub-texel steps to a side's, which an odd level walks backwards. */
ALWAYS_INLINE float side_scale(int parity) {
    static const float SCALES[] = {1.0f / (1 << (SUBTEXEL_BITS - GRID_SIDE_BITS)),
                                   -1.0f / (1 << (SUBTEXEL_BITS - GRID_SIDE_BITS))};
    return SCALES[parity];
}

ALWAYS_INLINE grid_axis axis_from(vfloat centre, vfloat side_x, vfloat side_y) {
    vint x = truncated(side_x), y = truncated(side_y);
    const int half_side_shift = SUBTEXEL_BITS - 1 - GRID_SIDE_BITS;
    const int half_texel = 1 << GRID_SIDE_BITS;
    return (grid_axis){truncated(centre) + shift_up(half_texel - x - y, half_side_shift),
                       (vu16)join_halves(x, shift_up(y, 16))};
}

/* For a position that is less than a period out. Periods reach 2^31, so this is unsigned. */
ALWAYS_INLINE vint less_one_period(vint position, vuint period) {
    return min_unsigned(position, (vint)((vuint)position - period));
}

ALWAYS_INLINE vu16 weight_before(vu16 place, vu16 twice_taper) {
    vu16 rest = GRID_END - place;
    return place + multiply_q15(multiply_q15(multiply_q15(place, rest), place - rest), twice_taper);
}

/* A place in the grid is a pair of 16-bit values: along x, then along y. */
typedef struct grid_walk {
    vu16 cell, twice_taper;
    vu16 down_column, to_next_column;
    vu16 start, weight_at_start;
    vint left;
} grid_walk;

typedef struct grid_cell {
    vu16 centre;
    vint weight;
} grid_cell;

ALWAYS_INLINE grid_walk start_walk(const sampling *settings, const pattern *probes, int parity,
                                   vint weight) {
    vint cell = (vint)probes->cell;
    return (grid_walk){
        .cell = probes->cell,
        .twice_taper = u16s(settings->grid.twice_taper),
        .down_column = (vu16)join_halves(ints(0), cell),
        .to_next_column =
            (vu16)join_halves(cell, (vint)(probes->cell - GRID_END - probes->overhang)),
        /* Backwards, the narrow cell comes first, as a whole one that starts below 0. */
        .start = parity ? -probes->overhang : u16s(0),
        .left = weight};
}

/* By whether a cell that ends there is the last of its column. */
ALWAYS_INLINE vu16 select_at_foot(vu16 end, vint yes, vint no) {
    return (vu16)select_greater((vint)end, ints((GRID_END << 16) - 1), yes, no);
}

/* Moves on by a cell, and returns that with its whole weight. */
ALWAYS_INLINE grid_cell pass_cell(grid_walk *walk, bool tapers) {
    vu16 start = max_i16(walk->start, u16s(0)), end = add_saturating(walk->start, walk->cell);
    vu16 weight_at_end = tapers ? weight_before(end, walk->twice_taper) : end;
    vu16 shares = tapers ? subtract_to_zero(weight_at_end, walk->weight_at_start) : end - start;
    walk->weight_at_start =
        select_at_foot(end, (vint)weight_at_end & 0xffff,
                       join_halves((vint)walk->weight_at_start, (vint)weight_at_end));
    walk->start = add_saturating(
        walk->start, select_at_foot(end, (vint)walk->to_next_column, (vint)walk->down_column));
    return (grid_cell){(vu16)average_u16s((vint)start, (vint)end),
                       (vint)multiply_high(shares, (vu16)shift_down((vint)shares, 16)) +
                           (tapers ? 2 : 1)};
}

ALWAYS_INLINE grid_cell take_cell(grid_walk *walk, bool tapers) {
    grid_cell next = pass_cell(walk, tapers);
    next.weight = min_ints(next.weight, walk->left);
    walk->left -= next.weight;
    return next;
}

/* Reads the vector that starts at pixel `x`, whatever its levels, addresses and texel kind. */
void KERNEL(queue_cells)(const sampling *settings, const pattern *probes, const span *pixels, int x,
                         uint8_t *out);

#endif
