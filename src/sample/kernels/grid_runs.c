/* Setting up a grid is a long chain of dependent steps, so each step is taken for the whole span
 * before the next. */
#include "grid_runs.h"
#include "queue.h"

/* Returns their end. A lane that has no weight in a run names the level that it does read. */
ALWAYS_INLINE grid_run *list_runs(const graze_texture *texture, const pattern *probes, int vectors,
                                  grid_run *run) {
    for (const pattern *end = probes + vectors; probes < end; probes++) {
        UNROLL
        for (int parity = 0; parity < 2; parity++) {
            vint is_next = (probes->level ^ parity) & 1;
            vint weight =
                select_greater(is_next, ints(0), probes->blend, WEIGHT_ONE - probes->blend);
            if (!any_bit(weight))
                continue;
            run->grids.weight = weight;
            run->level = probes->level + min_ints(is_next, probes->blend);
            run->probes = probes;
            int likely = likely_level(run->level, weight);
            run->place = &texture->levels[likely];
            run->has_one_level = !any_bit(on_other_levels(run->level, weight, likely));
            run++;
        }
    }
    return run;
}

/* Returns a cell's width, less 1. */
ALWAYS_INLINE vint cut_side(const grid_tuning *tuning, const grid_side *along, vfloat density,
                            vfloat most_density, vfloat blur, vec2 *side) {
    vfloat kept = larger(1 - blur * along->per_squared, floats(0));
    vfloat cells = larger(
        smaller(along->length * density * kept + tuning->extra_cells, along->length * most_density),
        floats(1));
    vfloat whole = round_down(cells);
    vfloat ramp = larger(tuning->ramp - tuning->ramp_loss * whole, floats(1));
    vfloat share = 1 / (whole + smaller((cells - whole) * ramp, floats(1)));
    *side = scaled(along->side, kept * (tuning->reach + tuning->few_cells_stretch * share * share));
    return truncated((GRID_END - 0.5f) * share);
}

ALWAYS_INLINE void cut_for_level(const grid_tuning *tuning, grid_run *run) {
    const pattern *probes = run->probes;
    vfloat density = tuning->cells_per_texel * power_of_two(-run->level);
    vfloat blur = tuning->level_blur * (power_of_two(2 * run->level) - 1);
    vint x = cut_side(tuning, &probes->along_x, density, probes->most_density, blur, &run->side_x);
    vint y = cut_side(tuning, &probes->along_y, density, probes->most_density, blur, &run->side_y);
    run->grids.cell = (vu16)(x | shift_up(y, 16)) + 1;
}

/* Also finds how far from its centre the grid can reach, in sub-texel steps. */
ALWAYS_INLINE grid_axis place_axis(vfloat t, vfloat side_x, vfloat side_y, vfloat scale,
                                   graze_address address, vint *reach) {
    vfloat to_side = scale * (1.0f / (1 << (SUBTEXEL_BITS - GRID_SIDE_BITS)));
    if (address == GRAZE_ADDRESS_MIRROR || address == GRAZE_ADDRESS_MIRROR_ONCE) {
        t = address == GRAZE_ADDRESS_MIRROR ? within_mirrors(t) : t;
        to_side = select_floats(t < 0, -to_side, to_side);
        t = absolute(t);
    }
    const float beyond = 2 * MAX_GRID_SIDE * SUBTEXEL_ONE,
                longest = MAX_GRID_SIDE << GRID_SIDE_BITS;
    vfloat centre = address == GRAZE_ADDRESS_REPEAT
                        ? t * scale
                        : min_floats(at_least(t * scale, -beyond), scale + beyond);
    vfloat x = clamp_floats(side_x * to_side, -longest, longest);
    vfloat y = clamp_floats(side_y * to_side, -longest, longest);
    *reach = truncated((absolute(x) + absolute(y)) * (SUBTEXEL_ONE / 2 >> GRID_SIDE_BITS));
    return (grid_axis){truncated(centre) + SUBTEXEL_ONE / 2,
                       (vu16)join_halves(truncated(x), shift_up(truncated(y), 16))};
}

/* Negative where the grid could touch the apron. */
ALWAYS_INLINE vint room_inside(vint centre, vint reach, vint size) {
    return (centre - SUBTEXEL_ONE - reach) | (size - 1 - centre - reach);
}

/* The cheaper ways keep a texel's place in 16 bits, and twice a level's width must fit. */
enum { WIDEST_LEVEL = 16384 };

ALWAYS_INLINE void place_run(addressing address, const sampling *settings, grid_run *run) {
    const pattern *probes = run->probes;
    placed_grids *grids = &run->grids;
    const level_place *place = run->place;
    lane_levels levels = __builtin_expect(run->has_one_level, 1)
                             ? levels_from(ints(place->width), ints(place->height), ints(0), 0)
                             : look_up_levels(settings->texture, run->level, run->grids.weight);
    vint reach_u, reach_v;
    grids->u = place_axis(probes->first.u, run->side_x.u, run->side_y.u, levels.scale.u, address.u,
                          &reach_u);
    grids->v = place_axis(probes->first.v, run->side_x.v, run->side_y.v, levels.scale.v, address.v,
                          &reach_v);
    vint size_u = levels.width << SUBTEXEL_BITS, size_v = levels.height << SUBTEXEL_BITS;
    run->wraps = ANY_WRAPPING;
    if (!run->has_one_level || max_int(place->width, place->height) > WIDEST_LEVEL ||
        (!address.is_plain && settings->has_filter_modes && any(probes->snaps)))
        return;
    if (!any((room_inside(grids->u.centre, reach_u, size_u) |
              room_inside(grids->v.centre, reach_v, size_v)) < 0)) {
        run->wraps = STAYS_INSIDE;
    } else if (repeats(settings) && !settings->has_foreign_apron &&
               !any((2 * reach_u >= size_u) | (2 * reach_v >= size_v))) {
        run->wraps = REPEATS_ONCE;
        /* A grid that could reach below 0 lies a period further on. */
        grids->u.centre += size_u & (grids->u.centre < reach_u);
        grids->v.centre += size_v & (grids->v.centre < reach_v);
    }
}

void KERNEL(place_grids)(const sampling *restrict settings, const pattern *restrict probes,
                         int vectors, grid_run runs[restrict MAX_GRID_RUNS]) {
    grid_run *end = list_runs(settings->texture, probes, vectors, runs);
    end->probes = NULL;
    const grid_tuning tuning = *settings->grid.tuning;
    for (grid_run *run = runs; run < end; run++)
        cut_for_level(&tuning, run);
    if (has_plain_taps(settings) && repeats(settings))
        for (grid_run *run = runs; run < end; run++)
            place_run(REPEATING, settings, run);
    else
        for (grid_run *run = runs; run < end; run++)
            place_run(any_addressing(settings), settings, run);
}
