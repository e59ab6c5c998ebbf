/* A span's grids, cut and placed on their levels. */
#ifndef GRAZE_SAMPLE_KERNELS_GRID_RUNS_H
#define GRAZE_SAMPLE_KERNELS_GRID_RUNS_H

#include "grid.h"

/* How a run's positions are brought into its level, from the cheapest way to the most general. */
typedef enum wrapping { STAYS_INSIDE, REPEATS_ONCE, ANY_WRAPPING } wrapping;

/* A grid along one of a level's axes. */
typedef struct grid_axis {
    vint centre; /* as position_of would give it, but for wrapping */
    vu16 sides;  /* x's, then y's */
} grid_axis;

/* All that a walk needs of a vector's grids on one level each. */
typedef struct placed_grids {
    grid_axis u, v;
    vu16 cell;
    vint weight;
} placed_grids;

/* A vector's grids on its even levels, or on its odd ones. Neighbours on both sides of a whole
 * level then read it in the same run, and a run nearly always has one level. */
typedef struct grid_run {
    placed_grids grids;
    vint level;
    vec2 side_x, side_y; /* in u and v */
    const pattern *probes;
    bool has_one_level;
    const level_place *place; /* of that */
    wrapping wraps;
} grid_run;

/* One or two for each vector, in order, and then one with no pattern. */
enum { MAX_GRID_RUNS = 2 * SPAN_VECTORS + 1 };
void KERNEL(place_grids)(const sampling *settings, const pattern *probes, int vectors,
                         grid_run runs[MAX_GRID_RUNS]);

ALWAYS_INLINE const grid_run *next_vector(const grid_run *first) {
    return first + (first[1].probes == first->probes ? 2 : 1);
}

ALWAYS_INLINE bool needs_queue(const grid_run *first, const grid_run *end) {
    return first->wraps == ANY_WRAPPING || end[-1].wraps == ANY_WRAPPING;
}

/* A run of four lanes, in a form that kernels of any width can read. */
typedef struct quad_run {
    _Alignas(16) int32_t lanes[sizeof(placed_grids) / VECTOR_BYTES][4];
    const level_place *place;
    wrapping wraps;
} quad_run;

/* For up to four pixels. Returns how many runs they take; or 0 if it has read them itself, as it
 * does where they need the queue, or `placed` is NULL. */
int FOUR_LANES(place_quad)(const sampling *settings, const span *pixels, quad_run placed[2],
                           uint8_t *out);

/* For a position that is less than a period out. Periods reach 2^31, so this is unsigned. */
ALWAYS_INLINE vint less_one_period(vint position, vuint period) {
    return min_unsigned(position, (vint)((vuint)position - period));
}

/* Reads the vector that starts at pixel `x`, whatever its levels, addresses and texel kind. */
void KERNEL(queue_cells)(const sampling *settings, const grid_run *runs, const span *pixels, int x,
                         uint8_t *out);

#endif
