/* Walks the cells of a vector's grids, column by column. Each lane walks its own, so a run takes as
 * many taps as its fullest lane has cells, whatever their shapes. */
#ifndef GRAZE_SAMPLE_KERNELS_GRID_H
#define GRAZE_SAMPLE_KERNELS_GRID_H

#include "pattern.h"

/* A place in a grid is a pair of 16-bit values, along x and then along y. */
typedef struct grid_walk {
    vu16 cell, twice_taper;
    vu16 start, weight_at_start;
    vint weight, left;
} grid_walk;

typedef struct grid_cell {
    vu16 centre;
    vint weight;
} grid_cell;

ALWAYS_INLINE grid_walk start_walk(const sampling *settings, vu16 cell, vint weight) {
    return (grid_walk){
        cell, u16s(settings->grid.twice_taper), u16s(GRID_END), u16s(GRID_END), weight, weight};
}

ALWAYS_INLINE vu16 weight_up_to(vu16 place, vu16 twice_taper) {
    vu16 rest = GRID_END - place;
    return place + multiply_q15(multiply_q15(multiply_q15(place, rest), place - rest), twice_taper);
}

/* By whether a cell that ends there is the last of its column. */
ALWAYS_INLINE vu16 select_at_foot(vu16 end, vint yes, vint no) {
    return (vu16)select_greater(ints(1 << 16), (vint)end, yes, no);
}

/* A lane that has run out of cells gives one at the grid's edge, with no weight. */
ALWAYS_INLINE grid_cell take_cell(grid_walk *walk, bool tapers) {
    vu16 start = walk->start, end = subtract_to_zero(start, walk->cell);
    vu16 weight_at_start = tapers ? walk->weight_at_start : start;
    vu16 weight_at_end = tapers ? weight_up_to(end, walk->twice_taper) : end;
    vu16 share_left = weight_at_end + multiply_q15(weight_at_start - weight_at_end,
                                                   (vu16)shift_down((vint)weight_at_end, 16));
    vint left_before = walk->left;
    walk->left = (vint)multiply_q15(share_left, (vu16)walk->weight);
    walk->start =
        select_at_foot(end, (vint)end | GRID_END << 16, join_halves((vint)start, (vint)end));
    walk->weight_at_start = select_at_foot(end, (vint)weight_at_end, (vint)weight_at_start);
    return (grid_cell){start - GRID_END + end, left_before - walk->left};
}

#endif
