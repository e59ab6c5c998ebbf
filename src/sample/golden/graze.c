/* `graze` and `graze-smooth`: a grid of at most N probes on the pixel's own sides, on the finest
 * level that so many can cover. The two differ only in their constants, which aim one at the box
 * and the other at a Gaussian.
 *
 * Every step is continuous in the footprint, or a seam would show where it is not. That is why the
 * grid does not lie on the ellipse's axes: those swing through any angle as it passes a circle. */
#include "pattern.h"

/* The pixel's sides in level-0 texels, and their products. */
typedef struct pixel_sides {
    vec2 longer, shorter;
    float longer_squared, shorter_squared, product;
    float area;
} pixel_sides;

/* How far a level has gone from the whole budget to its part of a shared one, from 0 to 1. */
typedef struct sharing {
    float as_finer, as_coarser;
} sharing;

typedef struct grid_size {
    float columns, rows;
} grid_size;

static vec2 biased(const sampling *settings, vec2 side) {
    side = scaled(side, settings->footprint_scale);
    return (vec2){clamp_float(side.u, -MAX_DERIVATIVE, MAX_DERIVATIVE),
                  clamp_float(side.v, -MAX_DERIVATIVE, MAX_DERIVATIVE)};
}

/* All that follows treats sides of one length alike, so nothing jumps where they swap. */
static pixel_sides sides_of(const sampling *settings, const footprint *pixel) {
    vec2 dx = pixel->dx;
    vec2 dy = pixel->dy;
    if (settings->footprint_scale != 1) {
        dx = biased(settings, dx);
        dy = biased(settings, dy);
    }
    float x_squared = dot(dx, dx);
    float y_squared = dot(dy, dy);
    return (pixel_sides){.longer = x_squared > y_squared ? dx : dy,
                         .shorter = x_squared > y_squared ? dy : dx,
                         .longer_squared = max_float(x_squared, y_squared),
                         .shorter_squared = min_float(x_squared, y_squared),
                         .product = dot(dx, dy),
                         .area = fabsf(dx.u * dy.v - dx.v * dy.u)};
}

/* N probes cover so much area, or so much length. Sides that lean together waste some. */
static float texel_squared(const sampling *settings, const pixel_sides *sides) {
    const grid_tuning *tuning = settings->tuning;
    float per_n = 1 / settings->n;
    return tuning->area * per_n * sides->area + tuning->shear * per_n * fabsf(sides->product) +
           tuning->length * per_n * per_n * sides->longer_squared;
}

/* A blend splits the probes between two levels, so it is kept to the end of the octave. Before it
 * the level yields the probes that the next will need, and after it the next recovers the rest:
 *
 *   level l      ....-----=======------.....        the probes that each may take
 *   level l + 1                        .....-----=======
 *                    | recover | yield | fade |
 *   lod              l                      l + 1 */
static sharing choose_levels(const sampling *settings, const footprint *pixel,
                             const pixel_sides *sides, pattern *probes) {
    const grid_tuning *tuning = settings->tuning;
    int own = biased_lod(settings, pixel, texel_squared(settings, sides));
    int lod = own;
    if (settings->level_rule != GRAZE_LEVEL_EXPLICIT) {
        int to_next = WEIGHT_ONE - (own & (WEIGHT_ONE - 1));
        lod = own + to_next - min_int((int)((float)to_next * tuning->fade), WEIGHT_ONE);
    }
    lod = clamp_int(lod, settings->min_lod, settings->max_lod);
    int whole = lod & -WEIGHT_ONE;
    one_trilinear_read(pixel, settings->n > 1 ? lod : whole, probes);

    float phase = (float)(own - whole) * (1.0f / WEIGHT_ONE);
    float yielded = clamp_float(1 + (phase - (1 - 1 / tuning->fade)) * tuning->yield, 0, 1);
    float unrecovered = clamp_float(1 - phase * tuning->recover, 0, 1);
    /* The first and last levels share with nobody. */
    return (sharing){.as_finer = probes->blend > 0           ? 1
                                 : whole < settings->max_lod ? yielded
                                                             : 0,
                     .as_coarser = whole > settings->min_lod ? unrecovered : 0};
}

/* A level has blurred the texture already, and variances add, so the probes cover only the rest.
 * This scales each axis s of the footprint by s^2 / (s^2 + blur), with no need to find the axes. */
static void take_off_blur(const pixel_sides *sides, float blur, vec2 *longer, vec2 *shorter) {
    float area_squared = sides->area * sides->area;
    float scale =
        1 / (area_squared + blur * (sides->longer_squared + sides->shorter_squared + blur));
    float mixed = blur * sides->product * scale;
    *longer = added(scaled(sides->longer, (area_squared + blur * sides->longer_squared) * scale),
                    scaled(sides->shorter, mixed));
    *shorter = added(scaled(sides->shorter, (area_squared + blur * sides->shorter_squared) * scale),
                     scaled(sides->longer, mixed));
}

static float cells_for(const grid_tuning *tuning, float squared, float per_texel) {
    return max_float(sqrtf(squared) * per_texel - LONE_CELL, 0) * tuning->density + 1;
}

/* Where the shorter side runs along the longer, the columns sample that part of it already. */
static grid_size wanted_size(const grid_tuning *tuning, vec2 longer, vec2 shorter, int level) {
    float per_texel = power_of_two(-level);
    float longer_squared = dot(longer, longer) + TINY;
    float shorter_squared = dot(shorter, shorter);
    float product = dot(longer, shorter);
    float per_longer_squared = 1 / longer_squared;
    float covered = tuning->overlap * product * product * per_longer_squared *
                    (1 - shorter_squared * per_longer_squared);
    return (grid_size){
        cells_for(tuning, longer_squared, per_texel),
        cells_for(tuning, clamp_float(shorter_squared - covered, 0, longer_squared), per_texel)};
}

/* The largest grid of that shape that fits in 1 to 4 whole rows: for 16 probes, in 16x1, 8x2, 5x3
 * or 4x4. A budget shifts by spacing and not by count, so slowest where the probes are fewest. */
static grid_size within_budget(const sampling *settings, grid_size wanted, sharing shared) {
    float crowding = INFINITY;
    UNROLL
    for (int rows = 1; rows <= MAX_GRID_ROWS; rows++) {
        float alone = per_columns(settings->budgets[ALONE], rows);
        float finer = per_columns(settings->budgets[AS_FINER], rows);
        float coarser = per_columns(settings->budgets[AS_COARSER], rows);
        float spacing = alone + max_float((finer - alone) * shared.as_finer,
                                          (coarser - alone) * shared.as_coarser);
        crowding = min_float(crowding,
                             max_float(wanted.rows * (1 / (float)rows), wanted.columns * spacing));
    }
    float scale = 1 / max_float(crowding, 1);
    return (grid_size){wanted.columns * scale, wanted.rows * scale};
}

/* Part of a cell costs a whole probe, so a new cell grows to full size early. The grid is then
 * stretched, as a few points at the centres of cells have less variance than the cells. */
static cell_line cut_side(const sampling *settings, vec2 side, float cells) {
    const grid_tuning *tuning = settings->tuning;
    cells = max_float(cells - RATIO_SLACK, 1);
    float whole = (float)(int)cells;
    float ramp = max_float(tuning->ramp - tuning->ramp_loss * whole, 1);
    cells = whole + min_float((cells - whole) * ramp, 1);
    float share = 1 / cells;
    float half = share * (0.5f * tuning->reach + 0.5f * tuning->stretch * share * share);
    return (cell_line){scaled(in_uv(settings, side), half), cells, share};
}

static cell_grid plan_level(const sampling *settings, const pixel_sides *sides, int level,
                            sharing shared) {
    vec2 longer, shorter;
    take_off_blur(sides, settings->tuning->blur * (power_of_two(2 * level) - 1) + TINY, &longer,
                  &shorter);
    grid_size size =
        within_budget(settings, wanted_size(settings->tuning, longer, shorter, level), shared);
    return (cell_grid){cut_side(settings, longer, size.columns),
                       cut_side(settings, shorter, size.rows)};
}

void graze_golden_plan_graze(const sampling *settings, const footprint *pixel, pattern *probes) {
    pixel_sides sides = sides_of(settings, pixel);
    sharing shared = choose_levels(settings, pixel, &sides, probes);
    probes->grids[0] = plan_level(settings, &sides, probes->level, shared);
    if (probes->blend > 0)
        probes->grids[1] =
            plan_level(settings, &sides, probes->level + 1, (sharing){.as_coarser = 1});
}
