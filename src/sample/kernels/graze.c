/* In stages over the span: each ends in a slow square root or division, which the next vector's
 * work hides. */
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
    if (settings->footprint_scale == 1)
        return side;
    side = scaled(side, floats(settings->footprint_scale));
    return (vec2){clamp_floats(side.u, -MAX_DERIVATIVE, MAX_DERIVATIVE),
                  clamp_floats(side.v, -MAX_DERIVATIVE, MAX_DERIVATIVE)};
}

ALWAYS_INLINE vfloat area_of(const pixel_sides *sides) {
    return absolute(sides->dx.u * sides->dy.v - sides->dx.v * sides->dy.u);
}

ALWAYS_INLINE vfloat texel_squared(const sampling *settings, const pixel_sides *sides) {
    const grid_tuning *tuning = settings->tuning;
    float per_n = 1 / settings->n;
    return tuning->area * per_n * area_of(sides) +
           tuning->shear * per_n * absolute(sides->product) +
           tuning->length * per_n * per_n * max_floats(sides->x_squared, sides->y_squared);
}

ALWAYS_INLINE vfloat choose_levels(const sampling *settings, const footprint *pixel,
                                   const pixel_sides *sides, pattern *probes) {
    const grid_tuning *tuning = settings->tuning;
    bool is_explicit = settings->level_rule == GRAZE_LEVEL_EXPLICIT;
    vint own = biased_lod(settings, pixel, texel_squared(settings, sides), false);
    vint to_next = WEIGHT_ONE - (own & (WEIGHT_ONE - 1));
    vint faded =
        own + to_next - min_ints(truncated(to_float(to_next) * tuning->fade), ints(WEIGHT_ONE));
    vint lod = clamp_ints(is_explicit ? own : faded, settings->min_lod, settings->max_lod);
    vint whole = lod & -WEIGHT_ONE;
    probes->first = pixel->centre;
    probes->level = lod >> WEIGHT_BITS;
    probes->blend = settings->n > 1 ? lod - whole : ints(0);
    if (is_explicit)
        return floats(1);
    vfloat phase = to_float(own - whole) * (1.0f / WEIGHT_ONE);
    vfloat before_fade = 1 + (phase - (1 - 1 / tuning->fade)) * tuning->yield;
    vfloat after_fade = 1 - phase * tuning->recover;
    return select_floats(
        lod > whole, floats(1),
        clamp_floats(max_floats(before_fade, masked(whole > 0, after_fade)), 0, 1));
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
    return at_least(square_root(squared) * per_texel - tuning->lone, 0) * tuning->density + 1;
}

ALWAYS_INLINE grid_size wanted_size(const grid_tuning *tuning, const pixel_sides *sides,
                                    vfloat per_texel) {
    vfloat longer = max_floats(sides->x_squared, sides->y_squared) + TINY;
    vfloat shorter = min_floats(sides->x_squared, sides->y_squared);
    vfloat per_longer = 1 / longer;
    vfloat covered =
        tuning->overlap * sides->product * sides->product * per_longer * (1 - shorter * per_longer);
    return (grid_size){cells_for(tuning, longer, per_texel),
                       cells_for(tuning, at_least(shorter - covered, 0), per_texel)};
}

ALWAYS_INLINE grid_size within_budget(int n, vfloat yielded, grid_size wanted) {
    vfloat crowding = floats(__builtin_inff());
    UNROLL
    for (int rows = 1; rows <= MAX_GRID_ROWS; rows++) {
        vfloat spacing =
            per_columns(n, rows) + (per_columns(n - 1, rows) - per_columns(n, rows)) * yielded;
        crowding = min_floats(
            crowding, max_floats(wanted.rows * (1 / (float)rows), wanted.columns * spacing));
    }
    vfloat scale = 1 / at_least(crowding, 1);
    return (grid_size){at_least(wanted.columns * scale - RATIO_SLACK, 1),
                       at_least(wanted.rows * scale - RATIO_SLACK, 1)};
}

ALWAYS_INLINE cell_line cut_side(const sampling *settings, vec2 side, vfloat cells) {
    const grid_tuning *tuning = settings->tuning;
    vfloat whole = round_down(cells);
    vfloat ramp = at_least(tuning->ramp - tuning->ramp_loss * whole, 1);
    cells = whole + at_most((cells - whole) * ramp, 1);
    vfloat share = 1 / cells;
    vfloat half = share * (0.5f * tuning->reach + 0.5f * tuning->stretch * share * share);
    return (cell_line){scaled(in_uv(settings, side), half), cells, share};
}

void KERNEL(plan_graze)(const sampling *restrict settings, const footprint *restrict pixels,
                        int vectors, pattern *restrict probes) {
    const grid_tuning *tuning = settings->tuning;
    pixel_sides sides[SPAN_VECTORS];
    grid_size sizes[SPAN_VECTORS];
    vfloat yielded[SPAN_VECTORS], per_texel[SPAN_VECTORS];
    for (int i = 0; i < vectors; i++) {
        sides[i] = sides_from(biased(settings, pixels[i].dx), biased(settings, pixels[i].dy));
        yielded[i] = choose_levels(settings, &pixels[i], &sides[i], &probes[i]);
    }
    for (int i = 0; i < vectors; i++) {
        vint level = probes[i].level;
        vfloat blend = to_float(probes[i].blend) * (1.0f / WEIGHT_ONE);
        per_texel[i] = power_of_two(-level) * (1 - 0.5f * blend);
        sides[i] = less_blur(
            &sides[i], tuning->blur * (power_of_two(level + level) * (1 + 3 * blend) - 1) + TINY);
    }
    for (int i = 0; i < vectors; i++)
        sizes[i] = wanted_size(tuning, &sides[i], per_texel[i]);
    for (int i = 0; i < vectors; i++)
        sizes[i] = within_budget((int)settings->n, yielded[i], sizes[i]);
    for (int i = 0; i < vectors; i++) {
        vint x_is_longer = sides[i].x_squared > sides[i].y_squared;
        probes[i].along_x = cut_side(settings, sides[i].dx,
                                     select_floats(x_is_longer, sizes[i].columns, sizes[i].rows));
        probes[i].along_y = cut_side(settings, sides[i].dy,
                                     select_floats(x_is_longer, sizes[i].rows, sizes[i].columns));
    }
}
