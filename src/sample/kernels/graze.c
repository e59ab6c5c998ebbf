/* The stages of the `graze` filters that work on footprints, before any pixel is placed. */
#include "grid_cells.h"
#include "grid_plan.h"

void KERNEL(plan_graze)(const sampling *settings, const footprint *pixels, int vectors,
                        pattern *probes) {
    plan_grids(settings, pixels, vectors, probes);
}

void KERNEL(cut_span)(const sampling *restrict settings, const pattern *restrict probes, int count,
                      cut_grids cuts[restrict MAX_CUTS]) {
    cut_grids *end = cuts;
    for (; count > 0; count -= LANES, probes++) {
        UNROLL
        for (int parity = 0; parity < 2; parity++) {
            end->probes = probes;
            end += choose_levels(probes, parity, lane_numbers() < count, end);
        }
    }
    end->probes = NULL;
    const grid_tuning tuning = *settings->grid.tuning;
    for (cut_grids *grids = cuts; grids < end; grids++) {
        count_cells(&tuning, grids->probes, grids);
        shrink_unused_grids(grids);
    }
    for (cut_grids *grids = cuts; grids < end; grids++) {
        measure_cells(settings, &tuning, grids->probes, grids);
        grids->summaries.vector = summary_of(grids);
    }
}

ALWAYS_INLINE void list_walk(bool tapers, grid_walk walk, int count, vint *restrict table) {
    _Pragma("GCC unroll 1") for (vint *row = table; row < table + count; row++)
        list_cell(take_cell(&walk, tapers), row);
}

void KERNEL(list_cells)(const sampling *settings, const cut_grids *grids, int count,
                        vint table[CELL_ROWS]) {
    if (settings->grid.twice_taper)
        list_walk(true, start_walk(settings, shape_of(grids)), count, table);
    else
        list_walk(false, start_walk(settings, shape_of(grids)), count, table);
}
