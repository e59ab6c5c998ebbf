/* The general way to queue a grid's taps, for the vectors that grid_runs.h leaves. */
#include "grid_runs.h"

ALWAYS_INLINE vint within_period(vint position, vuint period, vfloat per_period) {
    vuint periods = (vuint)truncated(round_down(to_float(position) * per_period));
    vuint rest = (vuint)position - periods * period;
    return less_one_period(min_unsigned((vint)rest, (vint)(rest + period)), period);
}

ALWAYS_INLINE vint wrapped_position(const tap_writer *writer, grid_centre centre, vint offset,
                                    vint side, vfloat per_size, graze_address address) {
    const int half = SUBTEXEL_ONE / 2;
    vint position = centre.position + (((offset ^ centre.is_mirrored) - centre.is_mirrored) >> 1);
    if (crosses_faces(writer))
        return position;
    vuint size = (vuint)side << SUBTEXEL_BITS;
    if (address == GRAZE_ADDRESS_REPEAT)
        return within_period(position, size, per_size);
    if (address == GRAZE_ADDRESS_MIRROR) {
        vint phase = within_period(position - half, 2 * size, per_size * 0.5f);
        return min_unsigned(phase, (vint)(2 * size - (vuint)phase)) + half;
    }
    if (address == GRAZE_ADDRESS_MIRROR_ONCE)
        position = max_ints(position, 2 * half - position);
    return min_ints(max_ints(position, ints(0)), last_position(side));
}

ALWAYS_INLINE void queue_wrapped(addressing address, tap_writer *shared, const any_cells *grids) {
    tap_writer writer = *shared;
    writer.address = address;
    writer.snaps = &grids->snaps;
    lane_levels levels = begin_run(&writer, grids->level, grids->weight);
    vec2 per_size = {1 / levels.scale.u, 1 / levels.scale.v};
    grid_centre u = place_centre(grids->centre.u, levels.scale.u, address.u);
    grid_centre v = place_centre(grids->centre.v, levels.scale.v, address.v);
    for (cell_range cells = grids->cells; cells.taps > 0; cells.taps--) {
        grid_cell cell = grids->supply == LISTED ? take_listed_cell(LISTED, &cells)
                                                 : take_listed_cell(LISTED_BY_GROUP, &cells);
        write_tap(&writer, &levels,
                  wrapped_position(&writer, u, cell.u, levels.width, per_size.u, address.u),
                  wrapped_position(&writer, v, cell.v, levels.height, per_size.v, address.v),
                  cell.weight);
    }
    end_run(&writer);
    shared->next = writer.next;
    shared->run = writer.run;
}

void KERNEL(queue_any_cells)(tap_writer *writer, const any_cells *grids) {
    if (clamps_plainly(writer->settings))
        queue_wrapped(CLAMPING, writer, grids);
    else
        queue_wrapped(any_addressing(writer->settings), writer, grids);
}
