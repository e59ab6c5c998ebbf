/* Cuts planned grids into cells for a level. None of this
 * depends on where a pixel is, so a quad's pixels share it. golden/cells.c gives the reasons. */
#ifndef GRAZE_SAMPLE_KERNELS_GRID_CUTS_H
#define GRAZE_SAMPLE_KERNELS_GRID_CUTS_H

#include "pattern.h"

/* A side on one level, before its cells are measured. */
typedef struct side_cells {
    vfloat kept;  /* the share of its length that the level has not blurred */
    vfloat count; /* which need not be whole */
} side_cells;

typedef struct grid_counts {
    side_cells x, y;
} grid_counts;

/* A vector of grids, on one level each. A place in a grid is a pair of 16-bit values, along x and
 * then along y, and so is each vu16 here. */
typedef struct cut_grids {
    vint level, weight;
    vu16 cell; /* its size */
    vu16 sides_u, sides_v;
    vint reach_u, reach_v; /* from the centre, in sub-texel steps */
    lane_indices summaries;
    const pattern *probes;
    bool is_oversized; /* some grid is as large as its level, which only the general way can read */
} cut_grids;

ALWAYS_INLINE side_cells count_along(const grid_tuning *tuning, const grid_side *along,
                                     vfloat density, vfloat most_density, vfloat blur) {
    vfloat kept = larger(1 - blur * along->per_squared, floats(0));
    vfloat cells = larger(
        smaller(along->length * density * kept + tuning->extra_cells, along->length * most_density),
        floats(1));
    vfloat whole = round_down(cells);
    vfloat ramp = larger(tuning->ramp - tuning->ramp_loss * whole, floats(1));
    return (side_cells){kept, whole + smaller((cells - whole) * ramp, floats(1))};
}

/* The first stage. */
ALWAYS_INLINE grid_counts count_cells(const grid_tuning *tuning, const pattern *probes,
                                      vint level) {
    vfloat density = tuning->cells_per_texel * power_of_two(-level);
    vfloat blur = tuning->level_blur * (power_of_two(2 * level) - 1);
    return (grid_counts){
        count_along(tuning, &probes->along_x, density, probes->most_density, blur),
        count_along(tuning, &probes->along_y, density, probes->most_density, blur)};
}

/* A lane with no weight is still read, on its neighbours' level, where its sides might not fit. */
ALWAYS_INLINE void shrink_unused_grids(vint weight, grid_counts *counts) {
    counts->x.kept = masked(weight > 0, counts->x.kept);
    counts->y.kept = masked(weight > 0, counts->y.kept);
}

ALWAYS_INLINE vint cell_count(const grid_counts *counts) {
    return truncated(round_up(counts->x.count) * round_up(counts->y.count));
}

ALWAYS_INLINE vfloat side_factor(const grid_tuning *tuning, vfloat kept, vfloat share) {
    return kept * (tuning->reach + tuning->few_cells_stretch * share * share);
}

ALWAYS_INLINE vu16 in_halves(vfloat x, vfloat y) {
    return (vu16)join_halves(truncated(x), shift_up(truncated(y), 16));
}

/* The second stage. */
ALWAYS_INLINE void measure_cells(const sampling *settings, const grid_tuning *tuning,
                                 const pattern *probes, const grid_counts *counts,
                                 cut_grids *grids) {
    const float longest = MAX_GRID_SIDE << GRID_SIDE_BITS;
    vfloat share_x = 1 / counts->x.count, share_y = 1 / counts->y.count;
    grids->cell = in_halves((GRID_END - 0.5f) * share_x, (GRID_END - 0.5f) * share_y) + 1;
    vfloat shrink = power_of_two(min_ints(settings->grid.unhalved_levels - grids->level, ints(0)));
    vec2 scale = scaled((vec2){larger(round_down(settings->width * shrink), floats(1)),
                               larger(round_down(settings->height * shrink), floats(1))},
                        floats(1 << GRID_SIDE_BITS));
    vec2 x =
        scaled(times(probes->along_x.side, scale), side_factor(tuning, counts->x.kept, share_x));
    vec2 y =
        scaled(times(probes->along_y.side, scale), side_factor(tuning, counts->y.kept, share_y));
    vec2 extent = {absolute(x.u) + absolute(y.u), absolute(x.v) + absolute(y.v)};
    grids->is_oversized = any((extent.u >= smaller(scale.u, floats(longest))) |
                              (extent.v >= smaller(scale.v, floats(longest))));
    if (__builtin_expect(grids->is_oversized, 0)) {
        x = (vec2){clamp_floats(x.u, -longest, longest), clamp_floats(x.v, -longest, longest)};
        y = (vec2){clamp_floats(y.u, -longest, longest), clamp_floats(y.v, -longest, longest)};
        extent = (vec2){at_most(extent.u, 2 * longest), at_most(extent.v, 2 * longest)};
    }
    grids->sides_u = in_halves(x.u, y.u);
    grids->sides_v = in_halves(x.v, y.v);
    grids->reach_u = truncated(extent.u * (SUBTEXEL_ONE / 2 >> GRID_SIDE_BITS));
    grids->reach_v = truncated(extent.v * (SUBTEXEL_ONE / 2 >> GRID_SIDE_BITS));
}

/* Of the grids' even levels, or their odd ones: neighbours on both sides of a whole level then read
 * it together. A lane with no weight there names the level that it does read. Returns whether any
 * lane has weight. */
ALWAYS_INLINE bool choose_levels(const pattern *probes, int parity, vint is_used,
                                 cut_grids *grids) {
    vint is_next = (probes->level ^ parity) & 1;
    grids->weight =
        is_used & select_greater(is_next, ints(0), probes->blend, WEIGHT_ONE - probes->blend);
    grids->level = probes->level + min_ints(is_next, probes->blend);
    return any_bit(grids->weight);
}

/* A bit for a grid's level, in the high half, and one for its count of cells; or 0 if it has no
 * weight. Several grids' are joined with OR. */
ALWAYS_INLINE vint summary_of(const cut_grids *grids, const grid_counts *counts) {
    return (shift_up(truncated(power_of_two(grids->level)), 16) |
            truncated(power_of_two(cell_count(counts) - 1))) &
           (grids->weight > 0);
}

/* One or two for each vector of footprints, in order, and then one with no pattern. */
#define MOST_CUTS(vectors) (2 * (vectors) + 1)
void KERNEL(cut_span)(const sampling *settings, const pattern *probes, int count, cut_grids *cuts);

/* Of the vector whose first this is. */
ALWAYS_INLINE int cut_count(const cut_grids *first) {
    return first[1].probes == first->probes ? 2 : 1;
}

ALWAYS_INLINE uint32_t joined_summary(const uint32_t *summaries, int count) {
    uint32_t joined = 0;
    HIDE_TARGET(summaries);
    _Pragma("GCC unroll 16") for (int i = 0; i < count; i++) joined |= summaries[i];
    return joined;
}

/* Unlike most_cells, this takes the summary of a grid that is not read, which is 0. */
ALWAYS_INLINE bool has_fewer_cells(uint32_t summary, int cells) {
    return (summary & 0xffff) < 1U << (cells - 1);
}

ALWAYS_INLINE int most_cells(uint32_t summary) {
    return 32 - __builtin_clz(summary & 0xffff);
}

enum { NO_SIMPLE_LEVEL = -1 };

ALWAYS_INLINE int simple_level(const cut_grids *grids, uint32_t summary) {
    uint32_t levels = summary >> 16;
    return grids->is_oversized || (levels & (levels - 1)) ? NO_SIMPLE_LEVEL : __builtin_ctz(levels);
}

#endif
