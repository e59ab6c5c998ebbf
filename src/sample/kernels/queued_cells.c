/* The general way to read grids, for the vectors that cells.c leaves. */
#include "grid.h"
#include "queue.h"

ALWAYS_INLINE grid_axis place_axis(vfloat t, vfloat side_x, vfloat side_y, int parity, vfloat scale,
                                   graze_address address) {
    vfloat to_side = scale * side_scale(parity);
    if (address == GRAZE_ADDRESS_MIRROR || address == GRAZE_ADDRESS_MIRROR_ONCE) {
        t = address == GRAZE_ADDRESS_MIRROR ? within_mirrors(t) : t;
        to_side = select_floats(t < 0, -to_side, to_side);
        t = absolute(t);
    }
    const float beyond = 2 * MAX_GRID_SIDE * SUBTEXEL_ONE,
                longest = MAX_GRID_SIDE << GRID_SIDE_BITS;
    return axis_from(min_floats(at_least(t * scale, -beyond), scale + beyond),
                     clamp_floats(side_x * to_side, -longest, longest),
                     clamp_floats(side_y * to_side, -longest, longest));
}

ALWAYS_INLINE vint position_in_grid(const grid_axis *axis, vu16 place) {
    return (vint)((vuint)axis->corner +
                  (vuint)(multiply_pairs(place, axis->sides) >> GRID_SIDE_BITS));
}

ALWAYS_INLINE vint within_period(vint position, vuint period, vfloat per_period) {
    vuint periods = (vuint)truncated(round_down(to_float(position) * per_period));
    vuint rest = (vuint)position - periods * period;
    return less_one_period(min_unsigned((vint)rest, (vint)(rest + period)), period);
}

ALWAYS_INLINE vint wrapped(vint position, vint side, vfloat per_size, graze_address address) {
    const int half = SUBTEXEL_ONE / 2;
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

ALWAYS_INLINE void queue_grids(tap_writer *writer, const pattern *probes, bool tapers) {
    addressing address = writer->address;
    _Pragma("GCC unroll 1") for (int parity = 0; parity < 2; parity++) {
        level_share share = share_of_parity(probes, parity);
        if (!any_bit(share.weight))
            continue;
        lane_levels levels = begin_run(writer, share.level, share.weight);
        vec2 per_size = {1 / levels.scale.u, 1 / levels.scale.v};
        grid_axis u = place_axis(probes->first.u, probes->side_x.u, probes->side_y.u, parity,
                                 levels.scale.u, address.u);
        grid_axis v = place_axis(probes->first.v, probes->side_x.v, probes->side_y.v, parity,
                                 levels.scale.v, address.v);
        grid_walk walk = start_walk(writer->settings, probes, parity, share.weight);
        do {
            grid_cell next = take_cell(&walk, tapers);
            write_tap(
                writer, &levels,
                wrapped(position_in_grid(&u, next.centre), levels.width, per_size.u, address.u),
                wrapped(position_in_grid(&v, next.centre), levels.height, per_size.v, address.v),
                next.weight);
        } while (any_bit(walk.left));
        end_run(writer);
    }
}

ALWAYS_INLINE void queue_even_grids(tap_writer *writer, const pattern *probes) {
    queue_grids(writer, probes, false);
}

ALWAYS_INLINE void queue_tapered_grids(tap_writer *writer, const pattern *probes) {
    queue_grids(writer, probes, true);
}

void KERNEL(queue_cells)(const sampling *settings, const pattern *probes, const span *pixels, int x,
                         uint8_t *out) {
    span part = {.count = min_int(pixels->count - x, LANES), .plane_bytes = pixels->plane_bytes};
    out += x * output_step(settings);
    if (settings->grid.twice_taper)
        read_by_address(queue_tapered_grids, settings, probes, &part, out);
    else
        read_by_address(queue_even_grids, settings, probes, &part, out);
}

#if LANES == 4
void KERNEL(queue_quad)(const sampling *settings, const void *planned, const span *pixels,
                        uint8_t *out) {
    KERNEL(queue_cells)(settings, planned, pixels, 0, out);
}
#endif
