/* The stages of the `graze` filters that work on footprints, before any pixel is placed. */
#include "grid_cells.h"
#include "grid_plan.h"

void KERNEL(plan_graze)(const sampling *settings, const footprint *pixels, int vectors,
                        pattern *probes) {
    plan_grids(settings, pixels, vectors, probes);
}

void KERNEL(cut_span)(const sampling *restrict settings, const pattern *restrict probes, int count,
                      level_grids *restrict cuts) {
    for (; count > 0; count -= LANES, probes++, cuts++) {
        cuts->count = 0;
        _Pragma("GCC unroll 1") for (int parity = 0; parity < 2; parity++) {
            cut_grids *grids = &cuts->on[cuts->count];
            if (!choose_levels(probes, parity, lane_numbers() < count, grids))
                continue;
            cut_for_level(settings, probes, grids);
            cuts->summaries[cuts->count++].vector = summary_of(grids);
        }
    }
}

ALWAYS_INLINE void list_walk(bool tapers, grid_walk walk, int count, vint *restrict table) {
    _Pragma("GCC unroll 1") for (vint *row = table; row < table + count; row++)
        list_cell(take_cell(&walk, tapers), row);
}

void KERNEL(list_cells)(const sampling *settings, const cut_grids *grids, int count, vint table[CELL_ROWS]) {
    if (settings->grid.twice_taper)
        list_walk(true, start_walk(settings, grids), count, table);
    else
        list_walk(false, start_walk(settings, grids), count, table);
}
