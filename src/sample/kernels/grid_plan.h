/* The `graze` filters' plan, in short stages over the span. Each is one chain of dependent steps,
 * and the CPU sees far enough ahead to overlap a vector's with the next's only if the chain is
 * short. */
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

/* Returns the square of the side's `length`. */
ALWAYS_INLINE vfloat measure_side(const grid_tuning *tuning, vec2 side, vfloat squared,
                                  vfloat longer, vfloat shear, vec2 to_uv, grid_side *along) {
    vfloat covered = tuning->overlap * (longer - squared) + tuning->interleaving * squared;
    vfloat uncovered = larger(squared - shear * covered, floats(0));
    along->side.u = side.u * to_uv.u;
    along->side.v = side.v * to_uv.v;
    along->length = square_root(uncovered);
    along->per_squared = 1 / squared;
    return uncovered;
}

ALWAYS_INLINE vfloat closest_spacing(const grid_settings *grid, vfloat x_squared,
                                     vfloat y_squared) {
    vfloat longer = larger(x_squared, y_squared), shorter = smaller(x_squared, y_squared);
    vfloat by_rows[MAX_GRID_ROWS];
    UNROLL
    for (int i = 0; i < MAX_GRID_ROWS; i++)
        by_rows[i] = larger(shorter * grid->per_rows[i], longer * grid->per_columns[i]);
    return smaller(smaller(by_rows[0], by_rows[1]), smaller(by_rows[2], by_rows[3]));
}

/* Returns the square of the probes' closest spacing. */
ALWAYS_INLINE vfloat measure_sides(const sampling *settings, const pixel_sides *sides,
                                   vfloat spread, pattern *probes) {
    const grid_tuning *tuning = settings->grid.tuning;
    vfloat longer = larger(sides->x_squared, sides->y_squared);
    vfloat lean = sides->product / longer, shear = lean * lean;
    vec2 to_uv = in_uv(settings, (vec2){spread, spread});
    vfloat x =
        measure_side(tuning, sides->dx, sides->x_squared, longer, shear, to_uv, &probes->along_x);
    vfloat y =
        measure_side(tuning, sides->dy, sides->y_squared, longer, shear, to_uv, &probes->along_y);
    return closest_spacing(&settings->grid, x, y);
}

ALWAYS_INLINE vint faded_lod(const grid_settings *grid, vint lod) {
    vu16 into_fade = subtract_to_zero((vu16)(lod & (WEIGHT_ONE - 1)), (vu16)ints(grid->fade_start));
    return (lod & -WEIGHT_ONE) +
           (multiply_pairs(into_fade, (vu16)ints(grid->fade_rate)) >> FADE_RATE_BITS);
}

ALWAYS_INLINE void plan_grids(const sampling *restrict settings, const footprint *restrict pixels,
                              int vectors, pattern *restrict probes) {
    const grid_settings *grid = &settings->grid;
    const grid_tuning *tuning = grid->tuning;
    pixel_sides sides[SPAN_VECTORS];
    vfloat spreads[SPAN_VECTORS], spacings_squared[SPAN_VECTORS];
    for (int i = 0; i < vectors; i++) {
        sides[i] = sides_from(biased(settings, pixels[i].dx), biased(settings, pixels[i].dy));
        spreads[i] = spread_of(grid, &sides[i]);
    }
    for (int i = 0; tuning->turn != 0 && i < vectors; i++)
        sides[i] = turned(tuning, &sides[i]);
    for (int i = 0; i < vectors; i++)
        spacings_squared[i] = measure_sides(settings, &sides[i], spreads[i], &probes[i]);
    for (int i = 0; i < vectors; i++) {
        vfloat texel_area = spacings_squared[i] * (spreads[i] * tuning->coarseness);
        if (tuning->late_coarseness != 0)
            texel_area = larger(texel_area,
                                spacings_squared[i] * tuning->late_coarseness - grid->late_offset);
        vint bits = (vint)texel_area - (127 << 23), level = bits >> 24;
        vint lod = faded_lod(grid, bits >> (24 - WEIGHT_BITS));
        if (settings->level_rule == GRAZE_LEVEL_EXPLICIT) {
            lod = biased_lod(settings, &pixels[i], floats(0), false);
            level = lod >> WEIGHT_BITS;
        }
        probes[i].first.u = pixels[i].centre.u;
        probes[i].first.v = pixels[i].centre.v;
        /* The level does not wait for the fade, which cannot carry into it. */
        probes[i].level =
            clamp_ints(level, settings->min_lod >> WEIGHT_BITS, settings->max_lod >> WEIGHT_BITS);
        probes[i].blend = clamp_ints(lod, settings->min_lod, settings->max_lod) & (WEIGHT_ONE - 1);
        probes[i].most_density =
            masked((vint)spreads[i] > 0, (1 - RATIO_SLACK) / square_root(spacings_squared[i]));
    }
}

#endif
