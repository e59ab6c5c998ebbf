/* The probes along a line, where their weights differ. The count is the largest of any lane; lanes
 * that are done read on, with no weight left to give. */
#ifndef GRAZE_SAMPLE_KERNELS_WEIGHTED_H
#define GRAZE_SAMPLE_KERNELS_WEIGHTED_H

#include "pattern.h"

typedef struct weighted_line {
    int count;
    vec2 offsets[MAX_GRID_COLUMNS];
    vint shares_left[MAX_GRID_COLUMNS];
} weighted_line;

/* Lanes that are not `active` count for nothing. */
ALWAYS_INLINE void weigh_cells(const cell_line *line, float taper, vint active,
                               weighted_line *probes) {
    vint outer = ints(SHARE_ONE);
    vfloat half_cells = masked(active, line->cells - 1);
    for (int i = 0;; half_cells -= 2) {
        vec2 offset = scaled(line->half_cell, at_least(half_cells, 0));
        probes->offsets[i] = offset;
        if (!any(half_cells > 0)) {
            probes->shares_left[i] = ints(0);
            probes->count = i + 1;
            return;
        }
        vfloat middle = at_least(half_cells - 1, 0) * line->share;
        vint inner =
            truncated(middle * ((1 + taper) * SHARE_ONE - taper * SHARE_ONE * middle * middle));
        probes->shares_left[i++] = (half_cells > 0) & ((outer + inner) >> 1);
        probes->offsets[i] = (vec2){-offset.u, -offset.v};
        probes->shares_left[i++] = outer = inner;
        if (!any(half_cells > 1)) {
            probes->count = i;
            return;
        }
    }
}

ALWAYS_INLINE void weigh_by_bell(const cell_line *line, weighted_line *probes) {
    vfloat sums[MAX_GRID_COLUMNS];
    vfloat total = floats(0);
    int count = 0;
    for (vfloat half_cells = 1 - line->cells; any(half_cells < line->cells); half_cells += 2) {
        vfloat inside = 1 - (half_cells * line->share) * (half_cells * line->share);
        probes->offsets[count] = scaled(line->half_cell, half_cells);
        total += masked(half_cells < line->cells,
                        POLYNOMIAL(EWA_FALLOFF, inside) * inside + EXP_MINUS_2);
        sums[count++] = total;
    }
    vfloat scale = (float)SHARE_ONE / total;
    for (int i = 0; i < count; i++)
        probes->shares_left[i] = truncated((total - sums[i]) * scale);
    probes->count = count;
}

#endif
