/* Gives cut grids' cells, down each column in turn: their offsets from the pixel's centre, with 16
 * bits below the texel, and their weights. A cell past a grid's last has no weight. */
#ifndef GRAZE_SAMPLE_KERNELS_GRID_CELLS_H
#define GRAZE_SAMPLE_KERNELS_GRID_CELLS_H

#include "grid_cuts.h"

typedef struct grid_cell {
    vint u, v, weight;
} grid_cell;

/* A cell's edge, and the weight from there to the grid's end. */
typedef struct cell_edge {
    vu16 place, weight;
} cell_edge;

ALWAYS_INLINE cell_edge edge_at(vu16 place, bool tapers, vu16 twice_taper) {
    vu16 rest = GRID_END - place;
    return (cell_edge){
        place, tapers ? place + multiply_q15(multiply_q15(multiply_q15(place, rest), place - rest),
                                             twice_taper)
                      : place};
}

/* All that a grid's cells depend on, but for their count. */
typedef struct grid_shape {
    vu16 cell, sides_u, sides_v;
    vint weight;
} grid_shape;

ALWAYS_INLINE grid_shape shape_of(const cut_grids *grids) {
    return (grid_shape){grids->cell, grids->sides_u, grids->sides_v, grids->weight};
}

/* Its `weight` is what the grid has left after it. */
ALWAYS_INLINE grid_cell cell_between(const grid_shape *grids, cell_edge start, cell_edge end) {
    vu16 centre = start.place - GRID_END + end.place;
    vu16 share_left = end.weight + multiply_q15(start.weight - end.weight,
                                                (vu16)shift_down((vint)end.weight, 16));
    return (grid_cell){multiply_pairs(centre, grids->sides_u) >> GRID_OFFSET_SHIFT,
                       multiply_pairs(centre, grids->sides_v) >> GRID_OFFSET_SHIFT,
                       (vint)multiply_q15(share_left, (vu16)grids->weight)};
}

/* ---- A grid in each lane, a cell at a time ---- */

typedef struct grid_walk {
    grid_shape grids;
    vu16 twice_taper;
    cell_edge start;
    vint left;
} grid_walk;

ALWAYS_INLINE grid_walk start_walk(const sampling *settings, grid_shape grids) {
    return (grid_walk){
        grids, u16s(settings->grid.twice_taper), {u16s(GRID_END), u16s(GRID_END)}, grids.weight};
}

/* By whether the next cell is the last of its column. That is known before the cell's end is. */
ALWAYS_INLINE vu16 select_at_foot(const grid_walk *walk, vint yes, vint no) {
    return (vu16)select_greater((vint)walk->start.place, (vint)walk->grids.cell | 0xffff, no, yes);
}

ALWAYS_INLINE grid_cell take_cell(grid_walk *walk, bool tapers) {
    cell_edge start = {walk->start.place, tapers ? walk->start.weight : walk->start.place};
    cell_edge end =
        edge_at(subtract_to_zero(start.place, walk->grids.cell), tapers, walk->twice_taper);
    grid_cell cell = cell_between(&walk->grids, start, end);
    vint left_before = walk->left;
    walk->left = cell.weight;
    walk->start = (cell_edge){select_at_foot(walk, (vint)end.place | GRID_END << 16,
                                             join_halves((vint)start.place, (vint)end.place)),
                              select_at_foot(walk, (vint)end.weight, (vint)start.weight)};
    return (grid_cell){cell.u, cell.v, left_before - cell.weight};
}

/* ---- Tables of cells ---- */

/* Each field has a row for each cell, and then room for a load that runs past the last. */
enum {
    CELL_U = 0,
    CELL_V = GRAZE_MAX_N,
    CELL_WEIGHT = 2 * GRAZE_MAX_N,
    CELL_ROWS = 3 * GRAZE_MAX_N + 1
};

ALWAYS_INLINE void list_cell(grid_cell cell, vint *row) {
    row[CELL_U] = cell.u;
    row[CELL_V] = cell.v;
    row[CELL_WEIGHT] = cell.weight;
}

/* A row holds the same cell of LANES grids. */
void KERNEL(list_cells)(const sampling *settings, const cut_grids *grids, int count,
                        vint table[CELL_ROWS]);

ALWAYS_INLINE vu16 in_both_halves(vint x) {
    return (vu16)(x | shift_up(x, 16));
}

#define LANE_BEFORE(g) IN_ORDER(LANES + g - 1)

/* One grid, or four that every group of lanes holds. A vector then has several cells of each, which
 * are found from their numbers, with no walk. */
typedef struct numbered_cells {
    grid_shape grids;
    vu16 twice_taper;
    vu16 per_rows;      /* in 1 / 256, rounded up */
    vu16 one_less_rows; /* 1, and the rows negated */
    vint next, last, left;
} numbered_cells;

ALWAYS_INLINE numbered_cells start_numbering(bool has_one_grid, const sampling *settings,
                                             const cut_grids *grids, const grid_counts *counts) {
    const vfloat rows = round_up(counts->y.count);
    return (numbered_cells){shape_of(grids),
                            u16s(settings->grid.twice_taper),
                            in_both_halves(truncated(255.5f / rows + 1)),
                            (vu16)(shift_up(truncated(-rows), 16) | 1),
                            (vint)in_both_halves(lane_numbers() >> (has_one_grid ? 0 : 2)),
                            (vint)in_both_halves(cell_count(counts)),
                            grids->weight};
}

ALWAYS_INLINE grid_cell take_numbered_cells(bool has_one_grid, numbered_cells *cells, bool tapers) {
    vint number = min_ints(cells->next, cells->last);
    vu16 column = (vu16)number * cells->per_rows >> 8;
    vu16 column_and_row = column * cells->one_less_rows + (vu16)(number & -0x10000);
    vu16 start = subtract_to_zero(u16s(GRID_END), column_and_row * cells->grids.cell);
    grid_cell cell = cell_between(
        &cells->grids, edge_at(start, tapers, cells->twice_taper),
        edge_at(subtract_to_zero(start, cells->grids.cell), tapers, cells->twice_taper));
    vint left_before = has_one_grid ? PICK(cells->left, cell.weight, FOR_GROUPS(LANE_BEFORE))
                                    : PICK(cells->left, cell.weight, FOR_GROUPS(GROUP_BEFORE));
    cells->left = cell.weight;
    cells->next += (has_one_grid ? LANES : GROUPS) * 0x10001;
    return (grid_cell){cell.u, cell.v, left_before - cell.weight};
}

#endif
