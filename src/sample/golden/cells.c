/* Reads a `graze` filter's grid: a probe at the centre of each cell, weighted by the cell's area.
 *
 * To blend two levels in the usual way would halve the probes on each. Here they share out one
 * grid. An even level takes cells from its start until it has its weight, and an odd level from its
 * end, so that only the cell where they meet is read twice. With 3.5 by 2 cells, down each column:
 *
 *   dy |  even  |  even  |  both  | odd |
 *      |  even  |  even  |  odd   | odd |
 *        dx
 *
 * A new cell starts with no width, at the end of its side, and the order is the screen's, whichever
 * side is longer. So neither moves the front by a jump. */
#include "sum.h"

#include <stdlib.h>

/* The grid along one of a level's axes, in fixed point. */
typedef struct grid_axis {
    int corner;         /* where the walk starts, as position_of would give it but for wrapping */
    int side_x, side_y; /* with GRID_SIDE_BITS below the texel */
    int texels;
    graze_address address;
} grid_axis;

static int fixed_side(float side, float scale) {
    const float longest = MAX_GRID_SIDE << GRID_SIDE_BITS;
    return (int)clamp_float(side * scale, -longest, longest);
}

/* A mirror turns the grid with the texture. Further out than a grid reaches, all is edge. */
ALWAYS_INLINE grid_axis place_axis(float centre, float side_x, float side_y, bool is_reversed,
                                   int texels, graze_address address) {
    if (address == GRAZE_ADDRESS_MIRROR)
        centre -= 2 * whole_part(centre * 0.5f + 0.5f);
    if (centre < 0 && (address == GRAZE_ADDRESS_MIRROR || address == GRAZE_ADDRESS_MIRROR_ONCE)) {
        centre = -centre;
        is_reversed = !is_reversed;
    }
    const float beyond = 2 * MAX_GRID_SIDE * SUBTEXEL_ONE;
    float scale = (float)(texels * SUBTEXEL_ONE);
    float side_scale = (float)((is_reversed ? -texels : texels) * (1 << GRID_SIDE_BITS));
    grid_axis axis = {0, fixed_side(side_x, side_scale), fixed_side(side_y, side_scale), texels,
                      address};
    axis.corner = (int)clamp_float(centre * scale, -beyond, scale + beyond) + SUBTEXEL_ONE / 2 -
                  (axis.side_x + axis.side_y) * (SUBTEXEL_ONE / 2 >> GRID_SIDE_BITS);
    return axis;
}

static int wrapped(int position, int texels, graze_address address) {
    const int half = SUBTEXEL_ONE / 2;
    int64_t size = (int64_t)texels * SUBTEXEL_ONE;
    if (address == GRAZE_ADDRESS_REPEAT)
        return (int)((position % size + size) % size);
    if (address == GRAZE_ADDRESS_MIRROR) {
        int64_t phase = abs(position - half) % (2 * size);
        return (int)(phase < size ? phase : 2 * size - phase) + half;
    }
    if (address == GRAZE_ADDRESS_MIRROR_ONCE)
        position = abs(position - half) + half;
    return clamp_int(position, 0, (texels + 1) * SUBTEXEL_ONE - 1);
}

ALWAYS_INLINE int position_in_grid(const grid_axis *axis, int x, int y) {
    int position = axis->corner + ((x * axis->side_x + y * axis->side_y) >> GRID_SIDE_BITS);
    bool is_inside = position >= SUBTEXEL_ONE / 2 && position < axis->texels * SUBTEXEL_ONE;
    return is_inside ? position : wrapped(position, axis->texels, axis->address);
}

/* The weight of a side up to x, with both from 0 to 1: x + 2 taper x (1 - x) (2x - 1). */
static int weight_before(int x, int twice_taper) {
    int rest = GRID_END - x;
    return x + multiply_q15(multiply_q15(multiply_q15(x, rest), x - rest), twice_taper);
}

typedef struct cell {
    int end, centre, weight;
} cell;

/* Where a walk's first cell ends. Backwards, that is the narrow one. */
static int first_end(const cell_line *line, bool is_reversed) {
    return is_reversed ? (GRID_END - 1) % line->cell + 1 : line->cell;
}

ALWAYS_INLINE cell cell_between(int start, int end, int twice_taper) {
    end = min_int(end, GRID_END);
    int weight =
        twice_taper
            ? max_int(weight_before(end, twice_taper) - weight_before(start, twice_taper), 0)
            : end - start;
    return (cell){end, (start + end + 1) / 2, weight};
}

/* Weights are rounded up, and the last probe takes what is left, so that they add up exactly. A
 * taper's own rounding needs one more. Returns the probes taken; `sum` may be NULL. */
ALWAYS_INLINE int walk_level(texel_kind kind, const sampling *settings, const pattern *probes,
                             int level, int left, probe_sum *sum) {
    const level_place *place = &settings->texture->levels[level];
    vec2 side_x = probes->along_x.side, side_y = probes->along_y.side;
    grid_axis u = place_axis(probes->first.u, side_x.u, side_y.u, level % 2, place->width,
                             settings->address_u);
    grid_axis v = place_axis(probes->first.v, side_x.v, side_y.v, level % 2, place->height,
                             settings->address_v);
    int twice_taper = settings->grid.twice_taper;
    const cell first_y = cell_between(0, first_end(&probes->along_y, level % 2), twice_taper);
    cell x = cell_between(0, first_end(&probes->along_x, level % 2), twice_taper), y = first_y;
    for (int count = 1;; count++) {
        int weight = min_int((x.weight * y.weight >> 16) + (twice_taper ? 2 : 1), left);
        if (sum)
            add_probe_at(kind, settings, place, position_in_grid(&u, x.centre, y.centre),
                         position_in_grid(&v, x.centre, y.centre), weight, sum);
        left -= weight;
        if (left == 0)
            return count;
        if (y.end < GRID_END) {
            y = cell_between(y.end, y.end + probes->along_y.cell, twice_taper);
        } else {
            x = cell_between(x.end, x.end + probes->along_x.cell, twice_taper);
            y = first_y;
        }
    }
}

ALWAYS_INLINE int walk_levels(texel_kind kind, const sampling *settings, const pattern *probes,
                              probe_sum *sum) {
    int count = 0;
    for (int parity = 0; parity < 2; parity++) {
        bool is_next = probes->level % 2 != parity;
        int weight = is_next ? probes->blend : WEIGHT_ONE - probes->blend;
        if (weight > 0)
            count += walk_level(kind, settings, probes, probes->level + is_next, weight, sum);
    }
    return count;
}

ALWAYS_INLINE void read_cells(texel_kind kind, const sampling *settings, const pattern *probes,
                              uint8_t *out, int *count) {
    probe_sum sum = empty_sum(settings, probes);
    *count = walk_levels(kind, settings, probes, &sum);
    write_pixel(kind, settings, &sum, out);
}

int graze_golden_read_cells(const sampling *settings, const pattern *probes, uint8_t *out) {
    if (!out)
        return walk_levels(settings->texture->kind, settings, probes, NULL);
    int count;
    SPECIALISE_READER(read_cells, settings, probes, out, &count);
    return count;
}
