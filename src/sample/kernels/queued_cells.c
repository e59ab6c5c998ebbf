/* The general way to read grids, for the vectors that cells.c leaves. */
#include "grid_runs.h"
#include "queue.h"

ALWAYS_INLINE vint within_period(vint position, vuint period, vfloat per_period) {
    vuint periods = (vuint)truncated(round_down(to_float(position) * per_period));
    vuint rest = (vuint)position - periods * period;
    return less_one_period(min_unsigned((vint)rest, (vint)(rest + period)), period);
}

ALWAYS_INLINE vint wrapped_position(const grid_axis *axis, vu16 place, vint side, vfloat per_size,
                                    graze_address address) {
    const int half = SUBTEXEL_ONE / 2;
    vint position = axis->centre + (multiply_pairs(place, axis->sides) >> GRID_OFFSET_SHIFT);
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

ALWAYS_INLINE void queue_any_cells(tap_writer *writer, const grid_run *run) {
    addressing address = writer->address;
    lane_levels levels = begin_run(writer, run->level, run->grids.weight);
    vec2 per_size = {1 / levels.scale.u, 1 / levels.scale.v};
    grid_walk walk = start_walk(writer->settings, run->grids.cell, run->grids.weight);
    do {
        grid_cell cell = take_cell(&walk, writer->settings->grid.twice_taper);
        write_tap(
            writer, &levels,
            wrapped_position(&run->grids.u, cell.centre, levels.width, per_size.u, address.u),
            wrapped_position(&run->grids.v, cell.centre, levels.height, per_size.v, address.v),
            cell.weight);
    } while (any_bit(walk.left));
    end_run(writer);
}

ALWAYS_INLINE void queue_runs(tap_writer *writer, const pattern *probes) {
    for (const grid_run *run = writer->context; run->probes == probes; run++)
        queue_any_cells(writer, run);
}

void KERNEL(queue_cells)(const sampling *settings, const grid_run *runs, const span *pixels, int x,
                         uint8_t *out) {
    span part = {.count = min_int(pixels->count - x, LANES), .plane_bytes = pixels->plane_bytes};
    read_by_address(queue_runs, settings, runs->probes, runs, &part,
                    out + x * output_step(settings));
}
