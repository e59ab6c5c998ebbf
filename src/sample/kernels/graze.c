/* In stages over the span: each ends in a slow square root or division, which the next vector's
 * work hides. */
#include "pattern.h"

typedef struct pixel_sides {
    vec2 longer, shorter;
    vfloat longer_squared, shorter_squared, product, area;
} pixel_sides;

/* One level of a vector, on its way to a grid. */
typedef struct level_plan {
    const pixel_sides *sides;
    cell_grid *grid;
    vint level;
    vfloat as_finer, as_coarser;
    vec2 longer, shorter;
    vfloat columns, rows;
} level_plan;

ALWAYS_INLINE vec2 biased(const sampling *settings, vec2 side) {
    side = scaled(side, floats(settings->footprint_scale));
    return (vec2){clamp_floats(side.u, -MAX_DERIVATIVE, MAX_DERIVATIVE),
                  clamp_floats(side.v, -MAX_DERIVATIVE, MAX_DERIVATIVE)};
}

ALWAYS_INLINE pixel_sides sides_of(const sampling *settings, const footprint *pixel) {
    vec2 dx = pixel->dx;
    vec2 dy = pixel->dy;
    if (settings->footprint_scale != 1) {
        dx = biased(settings, dx);
        dy = biased(settings, dy);
    }
    vfloat x_squared = dot(dx, dx);
    vfloat y_squared = dot(dy, dy);
    return (pixel_sides){.longer = select_vec2(x_squared > y_squared, dx, dy),
                         .shorter = select_vec2(x_squared > y_squared, dy, dx),
                         .longer_squared = max_floats(x_squared, y_squared),
                         .shorter_squared = min_floats(x_squared, y_squared),
                         .product = dot(dx, dy),
                         .area = absolute(dx.u * dy.v - dx.v * dy.u)};
}

ALWAYS_INLINE vfloat texel_squared(const sampling *settings, const pixel_sides *sides) {
    const grid_tuning *tuning = settings->tuning;
    float per_n = 1 / settings->n;
    return tuning->area * per_n * sides->area + tuning->shear * per_n * absolute(sides->product) +
           tuning->length * per_n * per_n * sides->longer_squared;
}

ALWAYS_INLINE void choose_levels(const sampling *settings, const footprint *pixel,
                                 level_plan *finer, pattern *probes) {
    const grid_tuning *tuning = settings->tuning;
    vint own = biased_lod(settings, pixel, texel_squared(settings, finer->sides), false);
    vint lod = own;
    if (settings->level_rule != GRAZE_LEVEL_EXPLICIT) {
        vint to_next = WEIGHT_ONE - (own & (WEIGHT_ONE - 1));
        lod =
            own + to_next - min_ints(truncated(to_float(to_next) * tuning->fade), ints(WEIGHT_ONE));
    }
    lod = clamp_ints(lod, settings->min_lod, settings->max_lod);
    vint whole = lod & -WEIGHT_ONE;
    probes->first = pixel->centre;
    probes->level = finer->level = lod >> WEIGHT_BITS;
    probes->blend = settings->n > 1 ? lod - whole : ints(0);

    vfloat phase = to_float(own - whole) * (1.0f / WEIGHT_ONE);
    vfloat yielded = clamp_floats(1 + (phase - (1 - 1 / tuning->fade)) * tuning->yield, 0, 1);
    vfloat unrecovered = clamp_floats(1 - phase * tuning->recover, 0, 1);
    finer->as_finer =
        select_floats(probes->blend > 0, floats(1), masked(whole < settings->max_lod, yielded));
    finer->as_coarser = masked(whole > settings->min_lod, unrecovered);
}

ALWAYS_INLINE void take_off_blur(const grid_tuning *tuning, level_plan *plan) {
    const pixel_sides *sides = plan->sides;
    vfloat blur = tuning->blur * (power_of_two(plan->level + plan->level) - 1) + TINY;
    vfloat area_squared = sides->area * sides->area;
    vfloat scale =
        1 / (area_squared + blur * (sides->longer_squared + sides->shorter_squared + blur));
    vfloat mixed = blur * sides->product * scale;
    plan->longer =
        added(scaled(sides->longer, (area_squared + blur * sides->longer_squared) * scale),
              scaled(sides->shorter, mixed));
    plan->shorter =
        added(scaled(sides->shorter, (area_squared + blur * sides->shorter_squared) * scale),
              scaled(sides->longer, mixed));
}

ALWAYS_INLINE vfloat cells_for(const grid_tuning *tuning, vfloat squared, vfloat per_texel) {
    return at_least(square_root(squared) * per_texel - LONE_CELL, 0) * tuning->density + 1;
}

ALWAYS_INLINE void find_wanted_size(const grid_tuning *tuning, level_plan *plan) {
    vfloat per_texel = power_of_two(-plan->level);
    vfloat longer_squared = dot(plan->longer, plan->longer) + TINY;
    vfloat shorter_squared = dot(plan->shorter, plan->shorter);
    vfloat product = dot(plan->longer, plan->shorter);
    vfloat per_longer_squared = 1 / longer_squared;
    vfloat covered = tuning->overlap * product * product * per_longer_squared *
                     (1 - shorter_squared * per_longer_squared);
    plan->columns = cells_for(tuning, longer_squared, per_texel);
    plan->rows = cells_for(
        tuning, min_floats(at_least(shorter_squared - covered, 0), longer_squared), per_texel);
}

ALWAYS_INLINE void fit_budget(const sampling *settings, level_plan *plan) {
    vfloat crowding = floats(__builtin_inff());
    UNROLL
    for (int rows = 1; rows <= MAX_GRID_ROWS; rows++) {
        float alone = per_columns(settings->budgets[ALONE], rows);
        float finer = per_columns(settings->budgets[AS_FINER], rows);
        float coarser = per_columns(settings->budgets[AS_COARSER], rows);
        vfloat spacing = alone + max_floats((finer - alone) * plan->as_finer,
                                            (coarser - alone) * plan->as_coarser);
        crowding = min_floats(crowding,
                              max_floats(plan->rows * (1 / (float)rows), plan->columns * spacing));
    }
    vfloat scale = 1 / at_least(crowding, 1);
    plan->columns *= scale;
    plan->rows *= scale;
}

ALWAYS_INLINE cell_line cut_side(const sampling *settings, vec2 side, vfloat cells) {
    const grid_tuning *tuning = settings->tuning;
    cells = at_least(cells - RATIO_SLACK, 1);
    vfloat whole = round_down(cells);
    vfloat ramp = at_least(tuning->ramp - tuning->ramp_loss * whole, 1);
    cells = whole + at_most((cells - whole) * ramp, 1);
    vfloat share = 1 / cells;
    vfloat half = share * (0.5f * tuning->reach + 0.5f * tuning->stretch * share * share);
    return (cell_line){scaled(in_uv(settings, side), half), cells, share};
}

void KERNEL(plan_graze)(const sampling *restrict settings, const footprint *restrict pixels,
                        int vectors, pattern *restrict probes) {
    pixel_sides sides[SPAN_VECTORS];
    level_plan plans[SPAN_VECTORS * MAX_GRID_LEVELS];
    for (int i = 0; i < vectors; i++) {
        sides[i] = sides_of(settings, &pixels[i]);
        plans[i].sides = &sides[i];
        plans[i].grid = &probes[i].grids[0];
        choose_levels(settings, &pixels[i], &plans[i], &probes[i]);
    }
    level_plan *end = plans + vectors;
    for (int i = 0; i < vectors; i++)
        if (any(probes[i].blend > 0)) {
            end->sides = &sides[i];
            end->grid = &probes[i].grids[1];
            end->level = probes[i].level + 1;
            end->as_finer = floats(0);
            end++->as_coarser = floats(1);
        }
    for (level_plan *plan = plans; plan < end; plan++)
        take_off_blur(settings->tuning, plan);
    for (level_plan *plan = plans; plan < end; plan++)
        find_wanted_size(settings->tuning, plan);
    for (level_plan *plan = plans; plan < end; plan++)
        fit_budget(settings, plan);
    for (level_plan *plan = plans; plan < end; plan++) {
        plan->grid->along = cut_side(settings, plan->longer, plan->columns);
        plan->grid->across = cut_side(settings, plan->shorter, plan->rows);
    }
}
