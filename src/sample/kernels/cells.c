/* Each lane walks its own grid, so a run takes as many taps as its fullest lane has cells, whatever
 * their shapes. A place in the grid is a pair of 16-bit values: along x, then along y.
 *
 * Even levels make one run and odd levels the other. Neighbours on both sides of a whole level then
 * read it in the same run, and a run nearly always has one level. */
#include "queue.h"

typedef struct grid_axis {
    vint corner;
    vu16 sides;
    vint reach; /* no probe is further from the centre */
    vint size;  /* the level's, in sub-texel steps */
} grid_axis;

ALWAYS_INLINE vint fixed_side(vfloat side, vfloat scale) {
    const float longest = MAX_GRID_SIDE << GRID_SIDE_BITS;
    return truncated(clamp_floats(side * scale, -longest, longest));
}

ALWAYS_INLINE vint magnitude(vint x) {
    return max_ints(x, -x);
}

enum { HALF_SIDE_SHIFT = SUBTEXEL_BITS - 1 - GRID_SIDE_BITS };

/* Sets `centre` too. */
ALWAYS_INLINE grid_axis place_axis(vfloat t, vfloat side_x, vfloat side_y, int parity, vint count,
                                   vfloat scale, graze_address address, vint *centre) {
    const float per_step = 1.0f / (1 << (SUBTEXEL_BITS - GRID_SIDE_BITS));
    vfloat side_scale = scale * (parity ? -per_step : per_step);
    if (address == GRAZE_ADDRESS_MIRROR || address == GRAZE_ADDRESS_MIRROR_ONCE) {
        t = address == GRAZE_ADDRESS_MIRROR ? within_mirrors(t) : t;
        side_scale = select_floats(t < 0, -side_scale, side_scale);
        t = absolute(t);
    }
    const float beyond = 2 * MAX_GRID_SIDE * SUBTEXEL_ONE;
    t *= scale;
    if (address != GRAZE_ADDRESS_REPEAT)
        t = min_floats(at_least(t, -beyond), scale + beyond);
    *centre = truncated(t) + SUBTEXEL_ONE / 2;
    vint x = fixed_side(side_x, side_scale), y = fixed_side(side_y, side_scale);
    return (grid_axis){*centre - shift_up(x + y, HALF_SIDE_SHIFT),
                       (vu16)((x & 0xffff) | shift_up(y, 16)),
                       (magnitude(x) + magnitude(y)) << HALF_SIDE_SHIFT, count << SUBTEXEL_BITS};
}

/* For a position that is less than a period out. Periods reach 2^31, so this is unsigned. */
ALWAYS_INLINE vint less_one_period(vint position, vuint period) {
    return min_unsigned(position, (vint)((vuint)position - period));
}

ALWAYS_INLINE vint within_period(vint position, vuint period, vfloat per_period) {
    vuint periods = (vuint)truncated(round_down(to_float(position) * per_period));
    vuint rest = (vuint)position - periods * period;
    return less_one_period(min_unsigned((vint)rest, (vint)(rest + period)), period);
}

ALWAYS_INLINE vint wrapped(vint position, vint size, vfloat per_size, graze_address address) {
    const int half = SUBTEXEL_ONE / 2;
    if (address == GRAZE_ADDRESS_REPEAT)
        return within_period(position, (vuint)size, per_size);
    if (address == GRAZE_ADDRESS_MIRROR) {
        vuint period = (vuint)size << 1;
        vint phase = within_period(position - half, period, per_size * 0.5f);
        return min_unsigned(phase, (vint)(period - (vuint)phase)) + half;
    }
    if (address == GRAZE_ADDRESS_MIRROR_ONCE)
        position = magnitude(position - half) + half;
    return min_ints(max_ints(position, ints(0)), size + (SUBTEXEL_ONE - 1));
}

ALWAYS_INLINE vu16 weight_before(vu16 place, vu16 twice_taper) {
    vu16 rest = GRID_END - place;
    return place + multiply_q15(multiply_q15(multiply_q15(place, rest), place - rest), twice_taper);
}

/* Down the column; or, where `end` has reached its foot, to the top of the next. */
ALWAYS_INLINE vu16 next_start(vu16 start, vu16 stop, vu16 end) {
    return (vu16)select_greater((vint)end, ints((GRID_END << 16) - 1), (vint)stop & 0xffff,
                                join_halves((vint)start, (vint)stop));
}

typedef enum grid_wrap { WRAP_NONE, WRAP_ONCE, WRAP_ANY } grid_wrap;

ALWAYS_INLINE vint position_in_grid(const grid_axis *axis, vu16 place, grid_wrap wrap,
                                    vfloat per_size, graze_address address) {
    vint offset = multiply_pairs(place, axis->sides) >> GRID_SIDE_BITS;
    vint position = (vint)((vuint)axis->corner + (vuint)offset);
    return wrap == WRAP_NONE   ? position
           : wrap == WRAP_ONCE ? less_one_period(position, (vuint)axis->size)
                               : wrapped(position, axis->size, per_size, address);
}

ALWAYS_INLINE void walk_cells(tap_writer *writer, const lane_levels *levels, const grid_axis *u,
                              const grid_axis *v, grid_wrap wrap, bool tapers, vu16 cell,
                              vint left) {
    const sampling *settings = writer->settings;
    writer->address = wrap == WRAP_ANY ? any_addressing(settings) : CLAMPING;
    vec2 per_size = {1 / levels->scale.u, 1 / levels->scale.v};
    vu16 twice_taper = u16s(settings->grid.twice_taper);
    vu16 start = {0}, weight_at_start = {0};
    do {
        vu16 end = add_saturating(start, cell);
        vu16 weight_at_end = tapers ? weight_before(end, twice_taper) : end;
        vu16 shares = tapers ? subtract_to_zero(weight_at_end, weight_at_start) : end - start;
        vint area = (vint)multiply_high(shares, (vu16)shift_down((vint)shares, 16));
        vint weight = min_ints(area + (tapers ? 2 : 1), left);
        vu16 centre = (vu16)average_u16s((vint)start, (vint)end);
        write_tap(writer, levels, position_in_grid(u, centre, wrap, per_size.u, writer->address.u),
                  position_in_grid(v, centre, wrap, per_size.v, writer->address.v), weight);
        left -= weight;
        weight_at_start = next_start(weight_at_start, weight_at_end, end);
        start = next_start(start, end, end);
    } while (any_bit(left));
}

/* Negative where a probe may touch the apron. */
ALWAYS_INLINE vint room_to_edges(const grid_axis *axis, vint centre) {
    return (centre - axis->reach - SUBTEXEL_ONE) | (axis->size - 1 - centre - axis->reach);
}

/* A grid that would start below 0 starts a period further on. Negative where one is not enough. */
ALWAYS_INLINE vint room_to_repeat(const grid_axis *axis) {
    return axis->size - SUBTEXEL_ONE - 2 * axis->reach;
}

ALWAYS_INLINE grid_axis above_zero(grid_axis axis, vint centre) {
    axis.corner = (vint)((vuint)axis.corner + (vuint)(axis.size & (centre - axis.reach) >> 31));
    return axis;
}

ALWAYS_INLINE void queue_level(tap_writer *writer, bool tapers, const pattern *probes, int parity,
                               vint level, vint weight) {
    const sampling *settings = writer->settings;
    lane_levels levels = begin_run(writer, level, weight);
    vint x, y;
    grid_axis u = place_axis(probes->first.u, probes->side_x.u, probes->side_y.u, parity,
                             levels.width, levels.scale.u, settings->address_u, &x);
    grid_axis v = place_axis(probes->first.v, probes->side_x.v, probes->side_y.v, parity,
                             levels.height, levels.scale.v, settings->address_v, &y);
    if (!settings->has_filter_modes && !any((room_to_edges(&u, x) | room_to_edges(&v, y)) < 0)) {
        walk_cells(writer, &levels, &u, &v, WRAP_NONE, tapers, probes->cell, weight);
    } else if (has_plain_taps(settings) && repeats(settings) &&
               !any((room_to_repeat(&u) | room_to_repeat(&v)) < 0)) {
        u = above_zero(u, x);
        v = above_zero(v, y);
        walk_cells(writer, &levels, &u, &v, WRAP_ONCE, tapers, probes->cell, weight);
    } else {
        walk_cells(writer, &levels, &u, &v, WRAP_ANY, tapers, probes->cell, weight);
    }
    end_run(writer);
}

ALWAYS_INLINE void queue_cells(tap_writer *writer, bool tapers, const pattern *probes) {
    vint is_odd = shift_up(probes->level, 31) >> 31;
    vint weight = select_ints(is_odd, probes->blend, WEIGHT_ONE - probes->blend);
    vint next = probes->level + min_ints(probes->blend, ints(1));
    vint level = select_ints(is_odd, next, probes->level);
    _Pragma("GCC unroll 1") for (int parity = 0; parity < 2; parity++) {
        if (any_bit(weight))
            queue_level(writer, tapers, probes, parity, level, weight);
        weight = WEIGHT_ONE - weight;
        level = probes->level + next - level;
    }
}

ALWAYS_INLINE void queue_even_cells(tap_writer *writer, const pattern *probes) {
    queue_cells(writer, false, probes);
}

ALWAYS_INLINE void queue_tapered_cells(tap_writer *writer, const pattern *probes) {
    queue_cells(writer, true, probes);
}

void KERNEL(read_cells)(const sampling *settings, const pattern *probes, const span *pixels,
                        uint8_t *out) {
    if (settings->grid.twice_taper)
        read_probes(queue_tapered_cells, any_addressing(settings), settings, probes, pixels, out);
    else
        read_probes(queue_even_cells, any_addressing(settings), settings, probes, pixels, out);
}
