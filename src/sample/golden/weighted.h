/* The probes along a line, where their weights differ. */
#ifndef GRAZE_SAMPLE_GOLDEN_WEIGHTED_H
#define GRAZE_SAMPLE_GOLDEN_WEIGHTED_H

#include "pattern.h"

/* A probe's weight is the drop in what is left, so however each is rounded, none is lost. */
typedef struct weighted_line {
    int count;
    vec2 offsets[MAX_GRID_COLUMNS];
    int shares_left[MAX_GRID_COLUMNS]; /* after each probe, in 1 / SHARE_ONE; the last is 0 */
} weighted_line;

static inline int probes_in(const cell_line *line) {
    int whole = (int)line->cells;
    return whole + (line->cells > (float)whole);
}

/* Whole cells are laid in pairs from the ends inwards, since the ends decide how sharp the pixel
 * is. What remains is a middle probe that fades in, and then splits into two that move apart:
 *
 *   2 cells     |   o   |   o   |
 *   2.5         |  o  | . |  o  |
 *   3.5         |  o  | oo|  o  |      so the result is continuous in the count
 *
 * With a taper, the middle part x of the line holds x + taper x (1 - x^2) of the weight. */
static inline void weigh_cells(const cell_line *line, float taper, weighted_line *probes) {
    probes->count = probes_in(line);
    int outer = SHARE_ONE;
    float half_cells = line->cells - 1;
    for (int i = 0; i < probes->count; i += 2) {
        float middle = max_float(half_cells - 1, 0) * line->share;
        int inner = (int)(middle * ((1 + taper) * SHARE_ONE - taper * SHARE_ONE * middle * middle));
        probes->offsets[i] = scaled(line->half_cell, max_float(half_cells, 0));
        probes->offsets[i + 1] = (vec2){-probes->offsets[i].u, -probes->offsets[i].v};
        probes->shares_left[i] = half_cells > 0 ? (outer + inner) >> 1 : 0;
        probes->shares_left[i + 1] = outer = inner;
        half_cells -= 2;
    }
}

/* Evenly spaced probes, weighted by exp(-2 r^2), where r is 1 at the line's ends. */
static inline void weigh_by_bell(const cell_line *line, weighted_line *probes) {
    probes->count = probes_in(line);
    float sums[MAX_GRID_COLUMNS];
    float total = 0;
    for (int i = 0; i < probes->count; i++) {
        float half_cells = (float)(2 * i + 1) - line->cells;
        float inside = 1 - (half_cells * line->share) * (half_cells * line->share);
        probes->offsets[i] = scaled(line->half_cell, half_cells);
        sums[i] = total += POLYNOMIAL(EWA_FALLOFF, inside) * inside + EXP_MINUS_2;
    }
    float scale = SHARE_ONE / total;
    for (int i = 0; i < probes->count; i++)
        probes->shares_left[i] = (int)((total - sums[i]) * scale);
}

#endif
