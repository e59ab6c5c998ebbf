/* `graze` and `graze-smooth`: a grid of at most N cells on the pixel's own sides, on the finest
 * level where so many leave no gaps. The two differ only in their constants, which aim one at the
 * box and the other at a Gaussian. This chooses the levels, and cells.c cuts the grid for each.
 *
 * Every step is continuous in the footprint, or a seam would show where it is not. That is why the
 * grid does not lie on the ellipse's axes: those swing through any angle as it passes a circle. */
#include "pattern.h"

/* The pixel's sides in level-0 texels, and their products. */
typedef struct pixel_sides {
    vec2 dx, dy;
    float x_squared, y_squared, product;
} pixel_sides;

static pixel_sides sides_from(vec2 dx, vec2 dy) {
    return (pixel_sides){dx, dy, dot(dx, dx) + TINY, dot(dy, dy) + TINY, dot(dx, dy)};
}

static vec2 biased(const sampling *settings, vec2 side) {
    if (settings->grid.footprint_scale == 1)
        return side;
    side = scaled(side, settings->grid.footprint_scale);
    return (vec2){clamp_float(side.u, -MAX_DERIVATIVE, MAX_DERIVATIVE),
                  clamp_float(side.v, -MAX_DERIVATIVE, MAX_DERIVATIVE)};
}

/* From 0 to 1. The grid is a point until a side is longer than a texel, so that a magnified or a
 * copied texture is exactly `bilinear`'s. */
static float spread_of(const grid_settings *grid, const pixel_sides *sides) {
    float past_texel = max_float(sides->x_squared, sides->y_squared) - grid->point_squared;
    return clamp_float(past_texel * grid->onset, 0, 1);
}

/* A Gaussian is the same on any turn of the screen's axes, and needs the fewest cells on the
 * ellipse's own. They lie about product / gap radians away. The turn falls to 0 where the sides are
 * equally long, as either could then become the major axis. */
static pixel_sides turned(const grid_tuning *tuning, const pixel_sides *sides) {
    float gap = sides->x_squared - sides->y_squared, sum = sides->x_squared + sides->y_squared;
    float sine = tuning->turn * sides->product * gap /
                 (gap * gap + tuning->turn_shear_damping * sides->product * sides->product +
                  tuning->turn_circle_damping * sum * sum);
    float cosine = 1 - 0.5f * sine * sine;
    return sides_from(added(scaled(sides->dx, cosine), scaled(sides->dy, sine)),
                      added(scaled(sides->dy, cosine), scaled(sides->dx, -sine)));
}

/* Where the sides lean together, each one's cells sample part of the other already. `shear` is 0
 * for sides at right angles, and 1 for sides that coincide. */
static float uncovered_squared(const grid_tuning *tuning, float squared, float longer,
                               float shear) {
    float covered = tuning->overlap * (longer - squared) + tuning->interleaving * squared;
    return max_float(squared - shear * covered, 0);
}

static grid_side measure_side(vec2 side, float squared, float uncovered, vec2 to_uv) {
    return (grid_side){{side.u * to_uv.u, side.v * to_uv.v}, sqrtf(uncovered), 1 / squared};
}

/* The square of the least distance between probes that N cells allow in whole rows: for 16, in
 * 16x1, 8x2, 5x3 or 4x4. Sides of one length get the same number, so nothing jumps where the longer
 * one changes. */
static float closest_spacing(const grid_settings *grid, float x_squared, float y_squared) {
    float longer = max_float(x_squared, y_squared), shorter = min_float(x_squared, y_squared);
    float spacing = INFINITY;
    for (int i = 0; i < MAX_GRID_ROWS; i++)
        spacing = min_float(spacing,
                            max_float(shorter * grid->per_rows[i], longer * grid->per_columns[i]));
    return spacing;
}

/* A float's bits serve as its logarithm. The next level fades in only over the end of an octave, as
 * it is blurrier, and costs a second grid. */
static int faded_lod(const grid_settings *grid, float texel_area) {
    int32_t bits;
    memcpy(&bits, &texel_area, sizeof bits);
    int lod = (bits - (127 << 23)) >> (24 - WEIGHT_BITS);
    int into_fade = max_int((lod & (WEIGHT_ONE - 1)) - grid->fade_start, 0);
    return (lod & -WEIGHT_ONE) + (into_fade * grid->fade_rate >> FADE_RATE_BITS);
}

void graze_golden_plan_graze(const sampling *settings, const footprint *pixel, pattern *probes) {
    const grid_settings *grid = &settings->grid;
    const grid_tuning *tuning = grid->tuning;
    pixel_sides sides = sides_from(biased(settings, pixel->dx), biased(settings, pixel->dy));
    float spread = spread_of(grid, &sides);
    if (tuning->turn != 0)
        sides = turned(tuning, &sides);

    float longer = max_float(sides.x_squared, sides.y_squared);
    float lean = sides.product / longer, shear = lean * lean;
    vec2 to_uv = in_uv(settings, (vec2){spread, spread});
    float uncovered_x = uncovered_squared(tuning, sides.x_squared, longer, shear);
    float uncovered_y = uncovered_squared(tuning, sides.y_squared, longer, shear);
    probes->along_x = measure_side(sides.dx, sides.x_squared, uncovered_x, to_uv);
    probes->along_y = measure_side(sides.dy, sides.y_squared, uncovered_y, to_uv);

    /* The level's texels grow with the spacing, so that no line of them falls between two probes.
     */
    float spacing_squared = closest_spacing(grid, uncovered_x, uncovered_y);
    float texel_area = max_float(spacing_squared * (spread * tuning->coarseness),
                                 spacing_squared * tuning->late_coarseness - grid->late_offset);
    int lod = settings->level_rule == GRAZE_LEVEL_EXPLICIT ? biased_lod(settings, pixel, 0)
                                                           : faded_lod(grid, texel_area);
    lod = clamp_int(lod, settings->min_lod, settings->max_lod);
    probes->first = pixel->centre;
    probes->level = lod >> WEIGHT_BITS;
    probes->blend = lod & (WEIGHT_ONE - 1);
    /* The slack keeps rounding from buying another row or column. */
    probes->most_density = spread > 0 ? (1 - RATIO_SLACK) / sqrtf(spacing_squared) : 0;
}
