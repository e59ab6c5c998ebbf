/* Lays a grid's cells round a vector of pixels' centres, on one level, and makes their taps. */
#ifndef GRAZE_SAMPLE_KERNELS_GRID_RUNS_H
#define GRAZE_SAMPLE_KERNELS_GRID_RUNS_H

#include "grid_cells.h"
#include "queue.h"

/* Where a run's cells come from. */
typedef enum cell_supply {
    WALKED,
    WALKED_TAPERED,
    LISTED,          /* a table has one for each lane */
    LISTED_BY_GROUP, /* or for each group of lanes, which is a quad */
    /* Or for each quad again, where lanes go corner by corner: all the top left pixels first. A
     * load then spreads the values by itself. */
    LISTED_BY_CORNER
} cell_supply;

ALWAYS_INLINE vint load_listed(cell_supply supply, const void *at) {
    return supply == LISTED_BY_CORNER  ? load_repeated(at)
           : supply == LISTED_BY_GROUP ? load_for_each_group(at)
                                       : load_lanes(at, LANES);
}

/* The part of a table that a run takes. */
typedef struct cell_range {
    const int32_t *first; /* among the offsets in u */
    int step, taps;
} cell_range;

ALWAYS_INLINE grid_cell take_listed_cell(cell_supply supply, cell_range *cells) {
    const int32_t *at = cells->first;
    cells->first += cells->step;
    return (grid_cell){load_listed(supply, at + (ptrdiff_t)CELL_U * LANES),
                       load_listed(supply, at + (ptrdiff_t)CELL_V * LANES),
                       load_listed(supply, at + (ptrdiff_t)CELL_WEIGHT * LANES)};
}

/* A grid's centre along one of a level's axes, as position_of would give it but for wrapping. */
typedef struct grid_centre {
    vint position, is_mirrored;
} grid_centre;

ALWAYS_INLINE grid_centre place_centre(vfloat t, vfloat scale, graze_address address) {
    const float beyond = 2 * MAX_GRID_SIDE * SUBTEXEL_ONE;
    if (address == GRAZE_ADDRESS_REPEAT)
        return (grid_centre){truncated(t * scale) + SUBTEXEL_ONE / 2, ints(0)};
    vint is_mirrored = ints(0);
    if (address == GRAZE_ADDRESS_MIRROR || address == GRAZE_ADDRESS_MIRROR_ONCE) {
        t = address == GRAZE_ADDRESS_MIRROR ? within_mirrors(t) : t;
        is_mirrored = t < 0;
        t = absolute(t);
    }
    vfloat centre = min_floats(at_least(t * scale, -beyond), scale + beyond);
    return (grid_centre){truncated(centre) + SUBTEXEL_ONE / 2, is_mirrored};
}

/* For a position that is less than a period out. Periods reach 2^31, so this is unsigned. */
ALWAYS_INLINE vint less_one_period(vint position, vuint period) {
    return min_unsigned(position, (vint)((vuint)position - period));
}

/* A vector of pixels whose grids are on one level, and keep off its edges or cross them as the
 * apron repeats. That is nearly every vector of a picture. */
typedef struct grid_run {
    grid_centre u, v;
    const level_place *place;
    const void *layer_starts; /* of each lane, which only a run that `wraps` adds */
    uint32_t start;           /* of the level, in the lanes' layer if they share one */
    bool wraps;               /* the grids mirror or repeat, or lie in several layers */
    bool ends_vector;
    cell_range cells;       /* for a walk, only `taps` is set */
    const cut_grids *grids; /* for a walk */
} grid_run;

/* Negative where the grid could touch the apron. */
ALWAYS_INLINE vint room_inside(vint centre, vint reach, vint size) {
    return (centre - SUBTEXEL_ONE - reach) | (size - 1 - centre - reach);
}

/* A run keeps a texel's place in 16 bits, and twice a level's width must fit. */
enum { WIDEST_LEVEL = 16384 };

ALWAYS_INLINE bool repeats_plainly(const sampling *settings) {
    return repeats(settings) && !settings->has_foreign_apron;
}

/* Sets the run's centres and level. Returns false where the grids make no such run, which for a
 * texture that `repeats_plainly` is known before any centre is: no branch then waits for them. */
ALWAYS_INLINE bool place_run_as(bool only_repeats, const sampling *settings, int level, vec2 centre,
                                vint reach_u, vint reach_v, grid_run *run) {
    if (level == NO_SIMPLE_LEVEL)
        return false;
    run->place = &settings->texture->levels[level];
    if (max_int(run->place->width, run->place->height) > WIDEST_LEVEL)
        return false;
    run->start = (uint32_t)run->place->start;
    run->layer_starts = graze_zeros;
    lane_levels levels = one_level(settings->texture, level);
    vint size_u = levels.width << SUBTEXEL_BITS, size_v = levels.height << SUBTEXEL_BITS;
    grid_centre u = place_centre(centre.u, levels.scale.u,
                                 only_repeats ? GRAZE_ADDRESS_REPEAT : settings->address_u);
    grid_centre v = place_centre(centre.v, levels.scale.v,
                                 only_repeats ? GRAZE_ADDRESS_REPEAT : settings->address_v);
    vint room = room_inside(u.position, reach_u, size_u) | room_inside(v.position, reach_v, size_v);
    run->wraps = any_negative(room | u.is_mirrored | v.is_mirrored);
    run->u.position = u.position;
    run->v.position = v.position;
    run->u.is_mirrored = u.is_mirrored;
    run->v.is_mirrored = v.is_mirrored;
    return only_repeats || !any_negative(room);
}

ALWAYS_INLINE bool place_run(const sampling *settings, int level, vec2 centre, vint reach_u,
                             vint reach_v, grid_run *run) {
    return repeats_plainly(settings)
               ? place_run_as(true, settings, level, centre, reach_u, reach_v, run)
               : place_run_as(false, settings, level, centre, reach_u, reach_v, run);
}

ALWAYS_INLINE void spread_over_layers(const vint *starts, grid_run *run) {
    run->wraps = true;
    run->layer_starts = starts;
}

/* One of a run's axes. Positions here have 16 bits below the texel, so that each half of a lane is
 * of use as it is. */
typedef struct run_axis {
    vint centre, flips;
    vuint period;
} run_axis;

/* A grid is smaller than its level, so one that starts from the middle of the first period to the
 * middle of the second stays within the two. Subtracting an offset is adding it between two
 * complements. */
ALWAYS_INLINE run_axis start_axis(bool wraps, const grid_centre *centre, int side) {
    const vint position = shift_up(centre->position, 1), period = shift_up(ints(side), 16);
    if (!wraps)
        return (run_axis){position, ints(0), (vuint)period};
    return (run_axis){(position + (period & (centre->position < period >> 2))) ^
                          centre->is_mirrored,
                      centre->is_mirrored, (vuint)period};
}

ALWAYS_INLINE vint fine_position(bool wraps, run_axis axis, vint offset) {
    vint position = (vint)((vuint)axis.centre + (vuint)offset) ^ axis.flips;
    return wraps ? less_one_period(position, axis.period) : position;
}

typedef struct tap_maker {
    vu16 one_and_pitch;
    vint layer_starts;
    run_axis u, v;
    grid_walk walk;
    cell_range cells;
    /* Constants, for which a loop is compiled. */
    cell_supply supply;
    bool wraps;
} tap_maker;

ALWAYS_INLINE void start_taps(cell_supply supply, bool wraps, const sampling *settings,
                              const grid_run *run, tap_maker *maker) {
    maker->supply = supply;
    maker->wraps = wraps;
    maker->layer_starts = wraps ? load_lanes(run->layer_starts, LANES) : ints(0);
    maker->u = start_axis(wraps, &run->u, run->place->width);
    maker->v = start_axis(wraps, &run->v, run->place->height);
    maker->one_and_pitch = (vu16)(maker->u.period + (2 * APRON << 16 | 1));
    if (supply >= LISTED)
        maker->cells = run->cells;
    else
        maker->walk = start_walk(settings, shape_of(run->grids));
}

/* The index counts from the run's start. */
ALWAYS_INLINE void make_next_tap(tap_maker *maker, lane_indices *index, vu16 weights[2]) {
    grid_cell cell = maker->supply >= LISTED
                         ? take_listed_cell(maker->supply, &maker->cells)
                         : take_cell(&maker->walk, maker->supply == WALKED_TAPERED);
    vint x = fine_position(maker->wraps, maker->u, cell.u),
         y = fine_position(maker->wraps, maker->v, cell.v);
    index->vector = multiply_pairs((vu16)join_halves(shift_down(x, 16), y), maker->one_and_pitch) +
                    maker->layer_starts;
    split_weight(cell.weight, (vu16)x >> 1, (vu16)y >> 1, weights);
}

ALWAYS_INLINE void queue_run_as(cell_supply supply, bool wraps, tap_writer *writer,
                                const grid_run *run) {
    tap_maker maker;
    start_taps(supply, wraps, writer->settings, run, &maker);
    tap *next = writer->next, *end = next + run->cells.taps;
    _Pragma("GCC unroll 1") do make_next_tap(&maker, &next->index[0], next->weights);
    while (++next < end)
        ;
    const graze_texture *texture = writer->settings->texture;
    *writer->run++ = (tap_run){.end = writer->next = end,
                               .texels = probed_texels(texture) +
                                         (size_t)run->start * bytes_of(source_of(texture)),
                               .pitch = pitch_of(run->place)};
}

ALWAYS_INLINE void queue_run(cell_supply supply, tap_writer *writer, const grid_run *run) {
    if (run->wraps)
        queue_run_as(supply, true, writer, run);
    else
        queue_run_as(supply, false, writer, run);
}

/* Listed cells round any centres, whatever the levels, the addresses and the filter modes. */
typedef struct any_cells {
    vint level, weight, snaps;
    vec2 centre;
    cell_supply supply;
    cell_range cells;
} any_cells;

void KERNEL(queue_any_cells)(tap_writer *writer, const any_cells *grids);

#endif
