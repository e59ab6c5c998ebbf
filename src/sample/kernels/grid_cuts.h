/* Cuts planned grids into cells for a level. None of this
 * depends on where a pixel is, so a quad's pixels share it. golden/cells.c gives the reasons. */
#ifndef GRAZE_SAMPLE_KERNELS_GRID_CUTS_H
#define GRAZE_SAMPLE_KERNELS_GRID_CUTS_H

#include "pattern.h"

/* A vector of grids, on one level each. A place in a grid is a pair of 16-bit values, along x and
 * then along y, and so is each vu16 here. */
typedef struct cut_grids {
    vint level, weight;
    vint reach_u, reach_v; /* from the centre, in sub-texel steps */
    vu16 sides_u, sides_v;
    vu16 cell; /* its size */
    vfloat rows;
    vint count;
} cut_grids;

typedef struct cut_side {
    vec2 side;
    vint cell; /* its width, less 1 */
    vfloat count;
} cut_side;

ALWAYS_INLINE cut_side cut_along(const grid_tuning *tuning, const grid_side *along, vfloat density,
                                 vfloat most_density, vfloat blur) {
    vfloat kept = larger(1 - blur * along->per_squared, floats(0));
    vfloat cells = larger(
        smaller(along->length * density * kept + tuning->extra_cells, along->length * most_density),
        floats(1));
    vfloat whole = round_down(cells);
    vfloat ramp = larger(tuning->ramp - tuning->ramp_loss * whole, floats(1));
    vfloat grown = whole + smaller((cells - whole) * ramp, floats(1)), share = 1 / grown;
    return (cut_side){
        scaled(along->side, kept * (tuning->reach + tuning->few_cells_stretch * share * share)),
        truncated((GRID_END - 0.5f) * share), round_up(cells)};
}

/* Both sides, along one of the level's axes. */
ALWAYS_INLINE vu16 fixed_sides(vfloat side_x, vfloat side_y, vfloat size, vint *reach) {
    const float longest = MAX_GRID_SIDE << GRID_SIDE_BITS;
    vfloat scale = larger(round_down(size), floats(1)) * (1 << GRID_SIDE_BITS);
    vfloat x = clamp_floats(side_x * scale, -longest, longest);
    vfloat y = clamp_floats(side_y * scale, -longest, longest);
    *reach = truncated((absolute(x) + absolute(y)) * (SUBTEXEL_ONE / 2 >> GRID_SIDE_BITS));
    return (vu16)join_halves(truncated(x), shift_up(truncated(y), 16));
}

/* For the grids' own level and weight. */
ALWAYS_INLINE void cut_for_level(const sampling *settings, const pattern *probes, cut_grids *grids) {
    const grid_tuning *tuning = settings->grid.tuning;
    vfloat shrink = power_of_two(-grids->level), density = tuning->cells_per_texel * shrink;
    vfloat blur = tuning->level_blur * (power_of_two(2 * grids->level) - 1);
    cut_side x = cut_along(tuning, &probes->along_x, density, probes->most_density, blur);
    cut_side y = cut_along(tuning, &probes->along_y, density, probes->most_density, blur);
    grids->sides_u = fixed_sides(x.side.u, y.side.u, settings->width * shrink, &grids->reach_u);
    grids->sides_v = fixed_sides(x.side.v, y.side.v, settings->height * shrink, &grids->reach_v);
    grids->cell = (vu16)(x.cell | shift_up(y.cell, 16)) + 1;
    grids->rows = y.count;
    grids->count = truncated(x.count * y.count);
}

/* Of the grids' even levels, or their odd ones: neighbours on both sides of a whole level then read
 * it together. A lane with no weight there names the level that it does read. Returns whether any
 * lane has weight. */
ALWAYS_INLINE bool choose_levels(const pattern *probes, int parity, vint is_used, cut_grids *grids) {
    vint is_next = (probes->level ^ parity) & 1;
    grids->weight = is_used & select_greater(is_next, ints(0), probes->blend, WEIGHT_ONE - probes->blend);
    grids->level = probes->level + min_ints(is_next, probes->blend);
    return any_bit(grids->weight);
}

/* A bit for a grid's level, in the high half, and one for its count of cells; or 0 if it has no
 * weight. Several grids' are joined with OR. */
ALWAYS_INLINE vint summary_of(const cut_grids *grids) {
    return (shift_up(truncated(power_of_two(grids->level)), 16) |
            truncated(power_of_two(grids->count - 1))) &
           (grids->weight > 0);
}

/* A vector of footprints' grids, on their even levels and their odd ones; or on just one of those.
 */
typedef struct level_grids {
    cut_grids on[2];
    lane_indices summaries[2];
    int count;
} level_grids;

/* For `count` footprints. */
void KERNEL(cut_span)(const sampling *settings, const pattern *probes, int count, level_grids *cuts);

ALWAYS_INLINE uint32_t joined_summary(const uint32_t *summaries, int count) {
    uint32_t joined = 0;
    HIDE_TARGET(summaries);
    _Pragma("GCC unroll 16") for (int i = 0; i < count; i++) joined |= summaries[i];
    return joined;
}

ALWAYS_INLINE int most_cells(uint32_t summary) {
    return 32 - __builtin_clz(summary & 0xffff);
}

enum { SEVERAL_LEVELS = -1 };

ALWAYS_INLINE int only_level(uint32_t summary) {
    uint32_t levels = summary >> 16;
    return levels & (levels - 1) ? SEVERAL_LEVELS : __builtin_ctz(levels);
}

#endif
