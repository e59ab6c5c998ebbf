/* Cuts a `graze` filter's grid into cells, and reads a probe at the centre of each, weighted by the
 * cell's area. In a fade, each level has cells of its own: one count for both would have to halve
 * within the fade, which pops. With 3.5 by 2 cells, in the order of reading:
 *
 *   dy |   0   |   2   |   4   | 6 |
 *      |   1   |   3   |   5   | 7 |
 *        dx
 *
 * A new cell starts with no width, at the end of its side, so nothing jumps when it appears. */
#include "sum.h"

#include <stdlib.h>

/* A side on one level: a line through the pixel's centre. */
typedef struct cell_line {
    vec2 side;    /* in u and v */
    float factor; /* on that */
    int cell;     /* of GRID_END; the last one is as narrow as what is left */
} cell_line;

static cell_line cut_side(const grid_tuning *tuning, const grid_side *along, float most_density,
                          int level) {
    /* The level has blurred the texture already, so the probes cover only the rest. */
    float blur = tuning->level_blur * (power_of_two(2 * level) - 1);
    float kept = max_float(1 - blur * along->per_squared, 0);
    float wanted = along->length * (tuning->cells_per_texel * power_of_two(-level)) * kept +
                   tuning->extra_cells;
    float cells = max_float(min_float(wanted, along->length * most_density), 1);
    /* Part of a cell costs a whole probe, so a new one grows to full size early. */
    float whole = (float)(int)cells;
    float ramp = max_float(tuning->ramp - tuning->ramp_loss * whole, 1);
    float share = 1 / (whole + min_float((cells - whole) * ramp, 1));
    /* A few points at the centres of cells have less variance than the cells do. */
    float reach = tuning->reach + tuning->few_cells_stretch * share * share;
    /* Rounded up, so that no sliver is left over. */
    return (cell_line){along->side, kept * reach, (int)((GRID_END - 0.5f) * share) + 1};
}

/* The grid along one of a level's axes, in fixed point. */
typedef struct grid_axis {
    int centre;         /* as position_of would give it, but for wrapping */
    int side_x, side_y; /* with GRID_SIDE_BITS below the texel */
    bool is_mirrored;
    int texels;
    graze_address address;
} grid_axis;

static int fixed_side(float side, float scale, float factor) {
    const float longest = MAX_GRID_SIDE << GRID_SIDE_BITS;
    return (int)clamp_float(side * scale * factor, -longest, longest);
}

/* A mirror turns the grid with the texture. Further out than a grid reaches, all is edge. */
ALWAYS_INLINE grid_axis place_axis(float centre, float side_x, float side_y, const float factors[2],
                                   int texels, graze_address address) {
    float side_scale = (float)(texels * (1 << GRID_SIDE_BITS));
    if (address == GRAZE_ADDRESS_MIRROR)
        centre -= 2 * whole_part(centre * 0.5f + 0.5f);
    bool is_mirrored =
        centre < 0 && (address == GRAZE_ADDRESS_MIRROR || address == GRAZE_ADDRESS_MIRROR_ONCE);
    centre = is_mirrored ? -centre : centre;
    const float beyond = 2 * MAX_GRID_SIDE * SUBTEXEL_ONE;
    float scale = (float)(texels * SUBTEXEL_ONE);
    return (grid_axis){(int)clamp_float(centre * scale, -beyond, scale + beyond) + SUBTEXEL_ONE / 2,
                       fixed_side(side_x, side_scale, factors[0]),
                       fixed_side(side_y, side_scale, factors[1]),
                       is_mirrored,
                       texels,
                       address};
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

/* On a cube map, a probe is folded onto its face when it is read. */
ALWAYS_INLINE int position_in_grid(bool is_cube, const grid_axis *axis, int x, int y) {
    int offset = (x * axis->side_x + y * axis->side_y) >> GRID_OFFSET_SHIFT;
    int position = axis->centre + ((axis->is_mirrored ? -offset : offset) >> 1);
    bool is_inside = position >= SUBTEXEL_ONE / 2 && position < axis->texels * SUBTEXEL_ONE;
    return is_inside || is_cube ? position : wrapped(position, axis->texels, axis->address);
}

/* The weight of a side up to x, with both from 0 to 1: x + 2 taper x (1 - x) (2x - 1). */
static int weight_up_to(int x, int twice_taper) {
    int rest = GRID_END - x;
    return twice_taper
               ? x + multiply_q15(multiply_q15(multiply_q15(x, rest), x - rest), twice_taper)
               : x;
}

/* Along one side, where places count down from GRID_END. */
typedef struct cell {
    int end;
    int centre; /* from the middle of the side, in half steps */
    int weight, weight_left;
} cell;

ALWAYS_INLINE cell cell_after(cell last, const cell_line *line, int twice_taper) {
    int end = max_int(last.end - line->cell, 0);
    int weight_left = weight_up_to(end, twice_taper);
    return (cell){end, last.end + end - GRID_END, last.weight_left - weight_left, weight_left};
}

/* Each probe's weight is the drop in what is left, so that rounding loses none. Returns the probes
 * taken; `sum` may be NULL. */
ALWAYS_INLINE int walk_level(texel_kind kind, const sampling *settings, const pattern *probes,
                             int level, int weight, probe_sum *sum) {
    const level_place *place = &settings->texture->levels[level];
    const grid_tuning *tuning = settings->grid.tuning;
    cell_line along_x = cut_side(tuning, &probes->along_x, probes->most_density, level);
    cell_line along_y = cut_side(tuning, &probes->along_y, probes->most_density, level);
    const float factors[] = {along_x.factor, along_y.factor};
    grid_axis u = place_axis(probes->first.u, along_x.side.u, along_y.side.u, factors, place->width,
                             settings->address_u);
    grid_axis v = place_axis(probes->first.v, along_x.side.v, along_y.side.v, factors,
                             place->height, settings->address_v);
    const bool is_cube = kind == ANY_KIND && settings->is_cube;
    int twice_taper = settings->grid.twice_taper;
    const cell before_all = {.end = GRID_END, .weight_left = GRID_END};
    const cell top = cell_after(before_all, &along_y, twice_taper);
    cell x = cell_after(before_all, &along_x, twice_taper), y = top;
    for (int count = 1, left = weight;; count++) {
        int left_after =
            multiply_q15(x.weight_left + multiply_q15(x.weight, y.weight_left), weight);
        if (sum)
            add_probe_at(kind, settings, place, position_in_grid(is_cube, &u, x.centre, y.centre),
                         position_in_grid(is_cube, &v, x.centre, y.centre), left - left_after, sum);
        left = left_after;
        if (left == 0)
            return count;
        if (y.end > 0) {
            y = cell_after(y, &along_y, twice_taper);
        } else {
            x = cell_after(x, &along_x, twice_taper);
            y = top;
        }
    }
}

/* The even level comes first, which matters to sums of floats. */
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
    probe_sum sum = empty_sum(probes);
    *count = walk_levels(kind, settings, probes, &sum);
    write_pixel(kind, settings, &sum, out);
}

int graze_golden_read_cells(const sampling *settings, const pattern *probes, uint8_t *out) {
    if (!out)
        return walk_levels(settings->texture->kind, settings, probes, NULL);
    int count = 0;
    SPECIALISE_READER(read_cells, settings, probes, out, &count);
    return count;
}
