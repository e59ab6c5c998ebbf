/* Reads a `graze` filter's grid: a probe at the centre of each cell, weighted by the cell's area.
 *
 * To blend two levels in the usual way would halve the probes on each. Here the next level sweeps
 * across the one grid, taking the last `blend` of its weight, so that only the cell at its front is
 * read twice. With 3.5 by 2 cells, taken down each column in turn:
 *
 *   dy |  fine  |  fine  |  both  | co |
 *      |  fine  |  fine  | coarse | co |
 *        dx
 *
 * A new cell starts with no width, at the end of its side, and the order is the screen's, whichever
 * side is longer. So neither moves the front by a jump. */
#include "sum.h"

static float weight_within(const side_weights *taper, float share) {
    return POLYNOMIAL(taper->terms, share) * share;
}

/* Of the cell that ends with `left_after` cells to go, from the pixel's centre. */
static vec2 cell_offset(const cell_line *line, float left_before, float left_after) {
    return scaled(line->half_cell, line->cells - left_before - left_after);
}

static int probes_along(const cell_line *line) {
    return -(int)whole_part(-line->cells);
}

/* A probe's weight is the drop in what is left, so that rounding loses none. */
ALWAYS_INLINE void read_cells(texel_kind kind, const sampling *settings, const pattern *probes,
                              uint8_t *out) {
    const graze_texture *texture = settings->texture;
    const level_place *finer = &texture->levels[probes->level];
    const cell_line *along_x = &probes->along_x, *along_y = &probes->along_y;
    const side_weights taper = side_weights_of(settings->tuning);
    probe_sum sum = empty_sum(probes);
    vec2 front = probes->first;
    int behind_front = 0;
    int before = WEIGHT_ONE;
    float strip_before = WEIGHT_ONE;
    for (int i = 0; i < probes_along(along_x); i++) {
        float x_left = along_x->cells - (float)i;
        float x_next = max_float(x_left - 1, 0);
        vec2 strip = added(probes->first, cell_offset(along_x, x_left, x_next));
        float strip_after = WEIGHT_ONE * weight_within(&taper, x_next * along_x->share);
        for (int j = 0; j < probes_along(along_y); j++) {
            float y_left = along_y->cells - (float)j;
            float y_next = max_float(y_left - 1, 0);
            vec2 at = added(strip, cell_offset(along_y, y_left, y_next));
            int after = (int)(strip_after + (strip_before - strip_after) *
                                                weight_within(&taper, y_next * along_y->share));
            if (before > probes->blend) {
                add_probe(kind, settings, finer, at, before - max_int(after, probes->blend), &sum);
                front = at;
                behind_front = after;
            } else if (before > 0) {
                add_probe(kind, settings, finer + 1, at, before - after, &sum);
            }
            before = after;
        }
        strip_before = strip_after;
    }
    if (probes->blend > 0)
        add_probe(kind, settings, finer + 1, front, probes->blend - behind_front, &sum);
    write_pixel(kind, settings, &sum, out);
}

int graze_golden_read_cells(const sampling *settings, const pattern *probes, uint8_t *out) {
    if (out)
        SPECIALISE(settings->texture->kind, read_cells, settings, probes, out);
    return probes_along(&probes->along_x) * probes_along(&probes->along_y) + (probes->blend > 0);
}
