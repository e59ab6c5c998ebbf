/* In short stages over the span. Each is one chain of dependent steps, and the CPU sees far enough
 * ahead to overlap a vector's with the next's only if the chain is short. */
#include "pattern.h"

typedef struct pixel_sides {
    vec2 dx, dy;
    vfloat x_squared, y_squared, product;
} pixel_sides;

typedef struct grid_size {
    vfloat columns, rows;
} grid_size;

ALWAYS_INLINE pixel_sides sides_from(vec2 dx, vec2 dy) {
    return (pixel_sides){dx, dy, dot(dx, dx), dot(dy, dy), dot(dx, dy)};
}

ALWAYS_INLINE vec2 biased(const sampling *settings, vec2 side) {
    if (settings->grid.footprint_scale == 1)
        return side;
    side = scaled(side, floats(settings->grid.footprint_scale));
    return (vec2){clamp_floats(side.u, -MAX_DERIVATIVE, MAX_DERIVATIVE),
                  clamp_floats(side.v, -MAX_DERIVATIVE, MAX_DERIVATIVE)};
}

ALWAYS_INLINE vfloat area_of(const pixel_sides *sides) {
    return absolute(sides->dx.u * sides->dy.v - sides->dx.v * sides->dy.u);
}

ALWAYS_INLINE vfloat texel_squared(const grid_settings *grid, const pixel_sides *sides) {
    return grid->area * area_of(sides) + grid->shear * absolute(sides->product) +
           grid->length * larger(sides->x_squared, sides->y_squared);
}

ALWAYS_INLINE vint rough_lod(vfloat squared) {
    vint octaves = ((vint)squared - (127 << 23)) >> 8;
    vint mantissa = octaves & INT16_MAX;
    vu16 bow =
        multiply_q15(multiply_q15((vu16)mantissa, u16s(LOG2_BOW)), (vu16)(mantissa ^ INT16_MAX));
    return (octaves + (vint)bow) >> 2;
}

/* Times 2^exponent. */
ALWAYS_INLINE vfloat shifted(vint whole, vint exponent) {
    return (vfloat)((vint)to_float(whole) + shift_up(exponent, 23));
}

typedef struct level_choice {
    vint lod;
    vfloat yielded;
} level_choice;

ALWAYS_INLINE level_choice choose_levels(const sampling *settings, const footprint *pixel,
                                         vint own) {
    const grid_settings *grid = &settings->grid;
    if (settings->level_rule == GRAZE_LEVEL_EXPLICIT)
        return (level_choice){clamp_ints(biased_lod(settings, pixel, floats(0), false),
                                         settings->min_lod, settings->max_lod),
                              floats(1)};
    vu16 to_next = (vu16)(WEIGHT_ONE - (own & (WEIGHT_ONE - 1)));
    vint faded = max_ints(own - (vint)multiply_q15(to_next, (vu16)ints(grid->fade_less_one)),
                          own & -WEIGHT_ONE);
    vint lod = clamp_ints(faded, settings->min_lod, settings->max_lod);
    vint whole = lod & -WEIGHT_ONE;
    vfloat phase = to_float(own - whole) * (1.0f / WEIGHT_ONE);
    vfloat before_fade = 1 + (phase - grid->fade_start) * grid->tuning->yield;
    vfloat after_fade = masked(whole > 0, 1 - phase * grid->tuning->recover);
    vfloat yielded = clamp_floats(max_floats(before_fade, after_fade), 0, 1);
    return (level_choice){lod, (vfloat)select_greater(lod, whole, (vint)floats(1), (vint)yielded)};
}

ALWAYS_INLINE pixel_sides less_blur(const pixel_sides *sides, vfloat blur) {
    vfloat area_squared = area_of(sides) * area_of(sides);
    vfloat scale = 1 / (area_squared + blur * (sides->x_squared + sides->y_squared + blur));
    vfloat mixed = blur * sides->product * scale;
    return sides_from(added(scaled(sides->dx, (area_squared + blur * sides->x_squared) * scale),
                            scaled(sides->dy, mixed)),
                      added(scaled(sides->dy, (area_squared + blur * sides->y_squared) * scale),
                            scaled(sides->dx, mixed)));
}

ALWAYS_INLINE vfloat cells_for(const grid_tuning *tuning, vfloat squared, vfloat per_texel) {
    float density = tuning->density;
    return larger(square_root(squared) * (per_texel * density) + (1 - tuning->lone * density),
                  floats(1));
}

ALWAYS_INLINE grid_size wanted_size(const grid_tuning *tuning, const pixel_sides *sides,
                                    vfloat per_texel) {
    vfloat longer = larger(sides->x_squared, sides->y_squared) + TINY;
    vfloat shorter = smaller(sides->x_squared, sides->y_squared);
    vfloat per_longer = 1 / longer;
    vfloat covered = tuning->overlap * sides->product * sides->product * per_longer *
                     ((longer - shorter) * per_longer);
    return (grid_size){cells_for(tuning, longer, per_texel),
                       cells_for(tuning, larger(shorter - covered, floats(0)), per_texel)};
}

ALWAYS_INLINE grid_size within_budget(const grid_settings *grid, vfloat yielded, grid_size wanted) {
    vfloat crowding[MAX_GRID_ROWS];
    UNROLL
    for (int i = 0; i < MAX_GRID_ROWS; i++) {
        vfloat per_columns = grid->per_columns[i] + grid->per_columns_yielded[i] * yielded;
        crowding[i] = larger(wanted.rows * (1 / (float)(i + 1)), wanted.columns * per_columns);
        crowding[0] = i ? smaller(crowding[0], crowding[i]) : crowding[0];
    }
    vfloat scale = 1 / larger(crowding[0], floats(1));
    return (grid_size){larger(wanted.columns * scale - RATIO_SLACK, floats(1)),
                       larger(wanted.rows * scale - RATIO_SLACK, floats(1))};
}

typedef struct cell_line {
    vec2 side;
    vint cell_less_one, whole_cells;
} cell_line;

typedef struct side_cut {
    vint whole_cells;
    vfloat share;
} side_cut;

ALWAYS_INLINE side_cut cut_into(const grid_tuning *tuning, vfloat cells) {
    vint whole_cells = truncated(cells);
    vfloat whole = to_float(whole_cells);
    vfloat ramp = larger(tuning->ramp - tuning->ramp_loss * whole, floats(1));
    return (side_cut){whole_cells, 1 / (whole + smaller((cells - whole) * ramp, floats(1)))};
}

ALWAYS_INLINE cell_line cut_side(const sampling *settings, vec2 side, side_cut cut) {
    const grid_tuning *tuning = settings->grid.tuning;
    return (cell_line){
        scaled(in_uv(settings, side), tuning->reach + tuning->stretch * cut.share * cut.share),
        truncated((GRID_END - 0.5f) * cut.share), cut.whole_cells};
}

ALWAYS_INLINE void set_grid(cell_line x, cell_line y, pattern *probes) {
    probes->side_x.u = x.side.u;
    probes->side_x.v = x.side.v;
    probes->side_y.u = y.side.u;
    probes->side_y.v = y.side.v;
    vu16 cell = probes->cell = (vu16)(x.cell_less_one | shift_up(y.cell_less_one, 16)) + 1;
    vu16 overhang = (vu16)(x.whole_cells | shift_up(y.whole_cells, 16)) * cell + (cell - GRID_END);
    probes->overhang = overhang - (cell & (vu16)(overhang >= cell));
}

ALWAYS_INLINE void plan_grids(const sampling *restrict settings, const footprint *restrict pixels,
                              int vectors, pattern *restrict probes) {
    const grid_tuning *tuning = settings->grid.tuning;
    pixel_sides sides[SPAN_VECTORS];
    grid_size sizes[SPAN_VECTORS];
    level_choice levels[SPAN_VECTORS];
    vint own_lods[SPAN_VECTORS];
    vfloat blurs[SPAN_VECTORS];
    side_cut cuts[SPAN_VECTORS][2];
    for (int i = 0; i < vectors; i++) {
        sides[i] = sides_from(biased(settings, pixels[i].dx), biased(settings, pixels[i].dy));
        own_lods[i] = rough_lod(texel_squared(&settings->grid, &sides[i]));
    }
    for (int i = 0; i < vectors; i++) {
        levels[i] = choose_levels(settings, &pixels[i], own_lods[i]);
        vint lod = levels[i].lod & (settings->n > 1 ? -1 : -WEIGHT_ONE);
        probes[i].first.u = pixels[i].centre.u;
        probes[i].first.v = pixels[i].centre.v;
        probes[i].level = lod >> WEIGHT_BITS;
        probes[i].blend = lod & (WEIGHT_ONE - 1);
        vfloat texel_area =
            shifted(WEIGHT_ONE + 3 * probes[i].blend, 2 * probes[i].level - WEIGHT_BITS);
        blurs[i] = tuning->blur * (texel_area - 1) + TINY;
    }
    for (int i = 0; i < vectors; i++)
        sides[i] = less_blur(&sides[i], blurs[i]);
    for (int i = 0; i < vectors; i++)
        sizes[i] = wanted_size(
            tuning, &sides[i],
            shifted(2 * WEIGHT_ONE - probes[i].blend, -WEIGHT_BITS - 1 - probes[i].level));
    for (int i = 0; i < vectors; i++)
        sizes[i] = within_budget(&settings->grid, levels[i].yielded, sizes[i]);
    for (int i = 0; i < vectors; i++) {
        vint x = (vint)sides[i].x_squared, y = (vint)sides[i].y_squared;
        vint columns = (vint)sizes[i].columns, rows = (vint)sizes[i].rows;
        cuts[i][0] = cut_into(tuning, (vfloat)select_greater(x, y, columns, rows));
        cuts[i][1] = cut_into(tuning, (vfloat)select_greater(x, y, rows, columns));
    }
    for (int i = 0; i < vectors; i++)
        set_grid(cut_side(settings, sides[i].dx, cuts[i][0]),
                 cut_side(settings, sides[i].dy, cuts[i][1]), &probes[i]);
}

void KERNEL(plan_graze)(const sampling *settings, const footprint *pixels, int vectors,
                        pattern *probes) {
    /* A lone vector stays in registers. */
    if (LANES == 4 && vectors == 1)
        plan_grids(settings, pixels, 1, probes);
    else
        plan_grids(settings, pixels, vectors, probes);
}
