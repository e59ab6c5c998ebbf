/* The `graze` filters' plan, in short stages over the span. Each is one chain of dependent steps, and the CPU sees far enough
 * ahead to overlap a vector's with the next's only if the chain is short. */
#ifndef GRAZE_SAMPLE_KERNELS_GRID_PLAN_H
#define GRAZE_SAMPLE_KERNELS_GRID_PLAN_H

#include "pattern.h"

typedef struct pixel_sides {
    vec2 dx, dy;
    vfloat x_squared, y_squared, product;
} pixel_sides;

ALWAYS_INLINE pixel_sides sides_from(vec2 dx, vec2 dy) {
    return (pixel_sides){dx, dy, dot(dx, dx) + TINY, dot(dy, dy) + TINY, dot(dx, dy)};
}

ALWAYS_INLINE vec2 biased(const sampling *settings, vec2 side) {
    if (settings->grid.footprint_scale == 1)
        return side;
    side = scaled(side, floats(settings->grid.footprint_scale));
    return (vec2){clamp_floats(side.u, -MAX_DERIVATIVE, MAX_DERIVATIVE),
                  clamp_floats(side.v, -MAX_DERIVATIVE, MAX_DERIVATIVE)};
}

ALWAYS_INLINE vfloat spread_of(const grid_settings *grid, const pixel_sides *sides) {
    vfloat past_texel = larger(sides->x_squared, sides->y_squared) - grid->point_squared;
    return smaller(larger(past_texel * grid->onset, floats(0)), floats(1));
}

ALWAYS_INLINE pixel_sides turned(const grid_tuning *tuning, const pixel_sides *sides) {
    vfloat gap = sides->x_squared - sides->y_squared, sum = sides->x_squared + sides->y_squared;
    vfloat sine = tuning->turn * sides->product * gap /
                  (gap * gap + tuning->turn_shear_damping * sides->product * sides->product +
                   tuning->turn_circle_damping * sum * sum);
    vfloat cosine = 1 - 0.5f * sine * sine;
    return sides_from(added(scaled(sides->dx, cosine), scaled(sides->dy, sine)),
                      added(scaled(sides->dy, cosine), scaled(sides->dx, -sine)));
}

ALWAYS_INLINE void measure_side(const grid_tuning *tuning, vec2 side, vfloat squared, vfloat longer,
                                vfloat shear, vec2 to_uv, grid_side *along) {
    vfloat covered = tuning->overlap * (longer - squared) + tuning->interleaving * squared;
    along->side.u = side.u * to_uv.u;
    along->side.v = side.v * to_uv.v;
    along->length = square_root(larger(squared - shear * covered, floats(0)));
}

ALWAYS_INLINE void measure_sides(const sampling *settings, const pixel_sides *sides, vfloat spread,
                                 pattern *probes) {
    const grid_tuning *tuning = settings->grid.tuning;
    vfloat per_x = probes->along_x.per_squared = 1 / sides->x_squared;
    vfloat per_y = probes->along_y.per_squared = 1 / sides->y_squared;
    vfloat longer = larger(sides->x_squared, sides->y_squared);
    vfloat lean = sides->product * smaller(per_x, per_y), shear = lean * lean;
    vec2 to_uv = in_uv(settings, (vec2){spread, spread});
    measure_side(tuning, sides->dx, sides->x_squared, longer, shear, to_uv, &probes->along_x);
    measure_side(tuning, sides->dy, sides->y_squared, longer, shear, to_uv, &probes->along_y);
}

ALWAYS_INLINE vfloat closest_spacing(const grid_settings *grid, const pattern *probes) {
    vfloat longer = larger(probes->along_x.length, probes->along_y.length);
    vfloat shorter = smaller(probes->along_x.length, probes->along_y.length);
    vfloat spacing = larger(shorter, longer * grid->per_columns[0]);
    UNROLL
    for (int i = 1; i < MAX_GRID_ROWS; i++)
        if (i < grid->most_rows)
            spacing = smaller(
                spacing, larger(shorter * (1 / (float)(i + 1)), longer * grid->per_columns[i]));
    return spacing;
}

ALWAYS_INLINE vint faded_lod(const grid_settings *grid, vfloat texel_area) {
    vint lod = ((vint)texel_area - (127 << 23)) >> (24 - WEIGHT_BITS);
    vu16 into_fade = subtract_to_zero((vu16)(lod & (WEIGHT_ONE - 1)), (vu16)ints(grid->fade_start));
    return (lod & -WEIGHT_ONE) +
           (multiply_pairs(into_fade, (vu16)ints(grid->fade_rate)) >> FADE_RATE_BITS);
}

ALWAYS_INLINE void plan_grids(const sampling *restrict settings, const footprint *restrict pixels,
                              int vectors, pattern *restrict probes) {
    const grid_settings *grid = &settings->grid;
    const grid_tuning *tuning = grid->tuning;
    pixel_sides sides[SPAN_VECTORS];
    vfloat spreads[SPAN_VECTORS];
    for (int i = 0; i < vectors; i++) {
        sides[i] = sides_from(biased(settings, pixels[i].dx), biased(settings, pixels[i].dy));
        spreads[i] = spread_of(grid, &sides[i]);
    }
    for (int i = 0; tuning->turn != 0 && i < vectors; i++)
        sides[i] = turned(tuning, &sides[i]);
    for (int i = 0; i < vectors; i++)
        measure_sides(settings, &sides[i], spreads[i], &probes[i]);
    for (int i = 0; i < vectors; i++) {
        vfloat spacing = closest_spacing(grid, &probes[i]);
        vint lod = settings->level_rule == GRAZE_LEVEL_EXPLICIT
                       ? biased_lod(settings, &pixels[i], floats(0), false)
                       : faded_lod(grid, spacing * spacing * spreads[i] * tuning->coarseness);
        lod = clamp_ints(lod, settings->min_lod, settings->max_lod);
        probes[i].first.u = pixels[i].centre.u;
        probes[i].first.v = pixels[i].centre.v;
        probes[i].level = lod >> WEIGHT_BITS;
        probes[i].blend = lod & (WEIGHT_ONE - 1);
        probes[i].most_density = masked((vint)spreads[i] > 0, (1 - RATIO_SLACK) / spacing);
    }
}

#endif
