/* The stages of the `graze` filters that work on footprints, before any pixel is placed. */
#include "grid_cells.h"
#include "grid_plan.h"

void KERNEL(plan_graze)(const sampling *settings, const footprint *pixels, int vectors,
                        pattern *probes) {
    plan_grids(settings, pixels, vectors, probes);
}

void KERNEL(cut_span)(const sampling *restrict settings, const pattern *restrict probes, int count,
                      cut_grids *restrict cuts) {
    cut_grids *end = cuts;
    for (; count > 0; count -= LANES, probes++) {
        UNROLL
        for (int parity = 0; parity < 2; parity++) {
            end->probes = probes;
            end += choose_levels(probes, parity, lane_numbers() < count, end);
        }
    }
    const ptrdiff_t total = end - cuts;
    cuts[total].probes = NULL;
    const grid_tuning tuning = *settings->grid.tuning;
    grid_counts counts[MOST_CUTS(SPAN_VECTORS)];
    for (ptrdiff_t i = 0; i < total; i++) {
        counts[i] = count_cells(&tuning, cuts[i].probes, cuts[i].level);
        shrink_unused_grids(cuts[i].weight, &counts[i]);
    }
    for (ptrdiff_t i = 0; i < total; i++) {
        measure_cells(settings, &tuning, cuts[i].probes, &counts[i], &cuts[i]);
        cuts[i].summaries.vector = summary_of(&cuts[i], &counts[i]);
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
