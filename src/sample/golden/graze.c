/* `graze` and `graze-smooth`: a grid of at most N probes on the pixel's own sides, on the finest
 * level that so many can cover. The two differ only in their constants, which aim one at the box
 * and the other at a Gaussian. cells.c reads the grid.
 *
 * Every step is continuous in the footprint, or a seam would show where it is not. That is why the
 * grid does not lie on the ellipse's axes: those swing through any angle as it passes a circle. */
#include "pattern.h"

/* The pixel's sides in level-0 texels, and their products. */
typedef struct pixel_sides {
    vec2 dx, dy;
    float x_squared, y_squared, product;
} pixel_sides;

/* Cells along the longer side and the shorter. Sides of one length get the same, so nothing jumps
 * where they swap. */
typedef struct grid_size {
    float columns, rows;
} grid_size;

static pixel_sides sides_from(vec2 dx, vec2 dy) {
    return (pixel_sides){dx, dy, dot(dx, dx), dot(dy, dy), dot(dx, dy)};
}

static vec2 biased(const sampling *settings, vec2 side) {
    if (settings->grid.footprint_scale == 1)
        return side;
    side = scaled(side, settings->grid.footprint_scale);
    return (vec2){clamp_float(side.u, -MAX_DERIVATIVE, MAX_DERIVATIVE),
                  clamp_float(side.v, -MAX_DERIVATIVE, MAX_DERIVATIVE)};
}

static float area_of(const pixel_sides *sides) {
    return fabsf(sides->dx.u * sides->dy.v - sides->dx.v * sides->dy.u);
}

/* N probes cover so much area, or so much length. Sides that lean together waste some. */
static float texel_squared(const grid_settings *grid, const pixel_sides *sides) {
    return grid->area * area_of(sides) + grid->shear * fabsf(sides->product) +
           grid->length * max_float(sides->x_squared, sides->y_squared);
}

/* biased_lod's logarithm is finer than this filter needs, and a call of few pixels waits for it. */
static int rough_lod(float squared) {
    int32_t bits;
    memcpy(&bits, &squared, sizeof bits);
    int octaves = (bits - (127 << 23)) >> 8; /* straight between powers of two, in 1 / 32768 */
    int mantissa = octaves & INT16_MAX;
    return (octaves + multiply_q15(multiply_q15(mantissa, LOG2_BOW), INT16_MAX - mantissa)) >> 2;
}

/* The next level fades in over the end of an octave. That takes one spare probe, which the grid
 * yields by degrees before the fade, and recovers after it:
 *
 *   lod     l                              l + 1
 *           | recover |    | yield |  fade  |
 *   grid    N - 1 ... N    N ... N - 1      N - 1
 *
 * Returns how far it is yielded, from 0 to 1. */
static float choose_levels(const sampling *settings, const footprint *pixel,
                           const pixel_sides *sides, pattern *probes) {
    const grid_settings *grid = &settings->grid;
    bool is_explicit = settings->level_rule == GRAZE_LEVEL_EXPLICIT;
    int own = is_explicit ? biased_lod(settings, pixel, 0) : rough_lod(texel_squared(grid, sides));
    int to_next = WEIGHT_ONE - (own & (WEIGHT_ONE - 1));
    int faded = max_int(own - multiply_q15(to_next, grid->fade_less_one), own & -WEIGHT_ONE);
    int lod = clamp_int(is_explicit ? own : faded, settings->min_lod, settings->max_lod);
    int whole = lod & -WEIGHT_ONE;
    one_trilinear_read(pixel, settings->n > 1 ? lod : whole, probes);
    if (is_explicit || lod > whole)
        return 1;
    float phase = (float)(own - whole) * (1.0f / WEIGHT_ONE);
    float before_fade = 1 + (phase - grid->fade_start) * grid->tuning->yield;
    float after_fade = 1 - phase * grid->tuning->recover;
    /* Nothing fades into level 0. Other first levels get no such favour, or dropping levels that
     * are not read would change the picture. */
    return clamp_float(max_float(before_fade, whole > 0 ? after_fade : 0), 0, 1);
}

/* A level has blurred the texture already, and variances add, so the probes cover only the rest.
 * This scales each axis s of the footprint by s^2 / (s^2 + blur), with no need to find the axes. */
static pixel_sides less_blur(const pixel_sides *sides, float blur) {
    float area_squared = area_of(sides) * area_of(sides);
    float scale = 1 / (area_squared + blur * (sides->x_squared + sides->y_squared + blur));
    float mixed = blur * sides->product * scale;
    return sides_from(added(scaled(sides->dx, (area_squared + blur * sides->x_squared) * scale),
                            scaled(sides->dy, mixed)),
                      added(scaled(sides->dy, (area_squared + blur * sides->y_squared) * scale),
                            scaled(sides->dx, mixed)));
}

static float cells_for(const grid_tuning *tuning, float squared, float per_texel) {
    float density = tuning->density;
    return max_float(sqrtf(squared) * (per_texel * density) + (1 - tuning->lone * density), 1);
}

/* Where the shorter side runs along the longer, the columns sample that part of it already. */
static grid_size wanted_size(const grid_tuning *tuning, const pixel_sides *sides, float per_texel) {
    float longer = max_float(sides->x_squared, sides->y_squared) + TINY;
    float shorter = min_float(sides->x_squared, sides->y_squared);
    float per_longer = 1 / longer;
    float covered = tuning->overlap * sides->product * sides->product * per_longer *
                    ((longer - shorter) * per_longer);
    return (grid_size){cells_for(tuning, longer, per_texel),
                       cells_for(tuning, max_float(shorter - covered, 0), per_texel)};
}

/* The largest grid of that shape that fits in whole rows: for 16 probes, in 16x1, 8x2, 5x3 or 4x4.
 * The slack keeps rounding from buying another row or column. */
static grid_size within_budget(const grid_settings *grid, float yielded, grid_size wanted) {
    float crowding = INFINITY;
    UNROLL
    for (int i = 0; i < MAX_GRID_ROWS; i++) {
        float per_columns = grid->per_columns[i] + grid->per_columns_yielded[i] * yielded;
        crowding = min_float(
            crowding, max_float(wanted.rows * (1 / (float)(i + 1)), wanted.columns * per_columns));
    }
    float scale = 1 / max_float(crowding, 1);
    return (grid_size){max_float(wanted.columns * scale - RATIO_SLACK, 1),
                       max_float(wanted.rows * scale - RATIO_SLACK, 1)};
}

/* Part of a cell costs a whole probe, so a new cell grows to full size early. The line is then
 * stretched, as a few points at the centres of cells have less variance than the cells. */
static cell_line cut_side(const sampling *settings, vec2 side, float cells) {
    const grid_tuning *tuning = settings->grid.tuning;
    float whole = (float)(int)cells;
    float ramp = max_float(tuning->ramp - tuning->ramp_loss * whole, 1);
    cells = whole + min_float((cells - whole) * ramp, 1);
    float share = 1 / cells;
    float reach = tuning->reach + tuning->stretch * share * share;
    /* Rounded up, so that no sliver is left over. */
    return (cell_line){scaled(in_uv(settings, side), reach), (int)((GRID_END - 0.5f) * share) + 1};
}

void graze_golden_plan_graze(const sampling *settings, const footprint *pixel, pattern *probes) {
    const grid_tuning *tuning = settings->grid.tuning;
    pixel_sides sides = sides_from(biased(settings, pixel->dx), biased(settings, pixel->dy));
    float yielded = choose_levels(settings, pixel, &sides, probes);

    /* Through a fade, a texel's size and blur go from one level's to the next's. */
    float blend = (float)probes->blend * (1.0f / WEIGHT_ONE);
    float per_texel = power_of_two(-probes->level) * (1 - 0.5f * blend);
    float texel_area = power_of_two(2 * probes->level) * (1 + 3 * blend);
    sides = less_blur(&sides, tuning->blur * (texel_area - 1) + TINY);

    grid_size size =
        within_budget(&settings->grid, yielded, wanted_size(tuning, &sides, per_texel));
    bool x_is_longer = sides.x_squared > sides.y_squared;
    probes->along_x = cut_side(settings, sides.dx, x_is_longer ? size.columns : size.rows);
    probes->along_y = cut_side(settings, sides.dy, x_is_longer ? size.rows : size.columns);
}
