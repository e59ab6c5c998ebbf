/* The readers of a line of probes, and of Catmull-Rom's nine. */
#include "queue.h"

/* Writes one vector's runs. Lanes that are done read on with no weight. */
typedef void queue_function(tap_writer *writer, const pattern *probes);

/* `queue_vector` must be a constant, so that it is inlined. */
ALWAYS_INLINE void read_probes(queue_function *queue_vector, addressing address,
                               const sampling *settings, const pattern *probes, const span *pixels,
                               uint8_t *out) {
    tap_queue queue;
    for (int x = 0; x < pixels->count;) {
        int first = x;
        vint border_weight;
        tap_writer writer = start_queue(settings, address, &queue, &border_weight);
        vint layers;
        writer.layers = pixels->w ? &layers : NULL;
        do {
            if (pixels->w)
                layers = load_layers(settings, pixels->w, x, pixels->count - x);
            writer.snaps = &probes->snaps;
            queue_vector(&writer, probes++);
            end_vector(&writer, &queue);
            x += LANES;
        } while (x < pixels->count && !is_time_to_sum(&writer, &queue));
        sums_for(settings)->sum_taps(settings, &queue, pixels, first, x, out);
    }
}

ALWAYS_INLINE void read_by_address(queue_function *queue_vector, const sampling *settings,
                                   const pattern *probes, const span *pixels, uint8_t *out) {
    if (has_plain_taps(settings) && repeats(settings))
        read_probes(queue_vector, REPEATING, settings, probes, pixels, out);
#ifndef GRAZE_SMALL
    else if (clamps_plainly(settings))
        read_probes(queue_vector, CLAMPING, settings, probes, pixels, out);
#endif
    else
        read_probes(queue_vector, any_addressing(settings), settings, probes, pixels, out);
}

ALWAYS_INLINE void queue_level(tap_writer *writer, const pattern *probes, vint level,
                               vint level_weight) {
    lane_levels levels = begin_run(writer, level, level_weight);
    if (!any(probes->count > 1)) {
        write_probe(writer, &levels, probes->first, level_weight);
    } else {
        vint each = truncated(to_float(level_weight) / to_float(probes->count));
        vint weight = level_weight - each * (probes->count - 1);
        vec2 at = probes->first;
        for (vint left = probes->count;;) {
            write_probe(writer, &levels, at, weight);
            left -= 1;
            if (!any(left > 0))
                break;
            weight = each & (left > 0);
            at = added(at, probes->step);
        }
    }
    end_run(writer);
}

ALWAYS_INLINE void queue_line(tap_writer *writer, const pattern *probes) {
    queue_level(writer, probes, probes->level, WEIGHT_ONE - probes->blend);
    if (any_bit(probes->blend))
        queue_level(writer, probes, probes->level - (probes->blend > 0), probes->blend);
}

void KERNEL(read_line)(const sampling *settings, const pattern *probes, const span *pixels,
                       uint8_t *out) {
    read_by_address(queue_line, settings, probes, pixels, out);
}

ALWAYS_INLINE void queue_bell(tap_writer *writer, const pattern *probes) {
    vfloat sums[GRAZE_MAX_N];
    vfloat total = floats(0);
    int count = 0;
    for (; any(count < probes->count); count++) {
        vfloat r = to_float(2 * count + 1 - probes->count) * 0.5f * probes->radii_a_step;
        sums[count] = total += masked(
            count < probes->count, POLYNOMIAL(EWA_FALLOFF, 1 - r * r) * (1 - r * r) + EXP_MINUS_2);
    }
    vint blends = probes->blend > 0;
    for (int next = 0; next <= (int)any(blends); next++) {
        vint before = next ? probes->blend : WEIGHT_ONE - probes->blend;
        lane_levels levels = begin_run(writer, probes->level + (blends & next), before);
        vfloat scale = to_float(before) / total;
        vec2 at = probes->first;
        for (int i = 0; i < count; i++) {
            vint after = truncated((total - sums[i]) * scale);
            write_probe(writer, &levels, at, before - after);
            before = after;
            at = added(at, probes->step);
        }
        end_run(writer);
    }
}

void KERNEL(read_bell)(const sampling *settings, const pattern *probes, const span *pixels,
                       uint8_t *out) {
    read_by_address(queue_bell, settings, probes, pixels, out);
}

ALWAYS_INLINE void cubic_probes(vfloat t, vfloat side, vfloat places[3], vfloat weights[3]) {
    vfloat x = t * side - 0.5f;
    vfloat base = round_down(x);
    vfloat f = x - base;
    weights[0] = -0.5f * f * (1 - f) * (1 - f);
    weights[2] = -0.5f * f * f * (1 - f);
    weights[1] = 1 - weights[0] - weights[2];
    places[0] = (base - 0.5f) / side;
    places[1] = (base + 0.5f + ((2 - 1.5f * f) * f + 0.5f) * f / weights[1]) / side;
    places[2] = (base + 2.5f) / side;
}

ALWAYS_INLINE void queue_cubic(tap_writer *writer, const pattern *probes) {
    lane_levels levels = begin_run(writer, probes->level, ints(WEIGHT_ONE));
    vfloat us[3], vs[3], across[3], down[3];
    cubic_probes(probes->first.u, to_float(levels.width), us, across);
    cubic_probes(probes->first.v, to_float(levels.height), vs, down);
    vint remaining = ints(WEIGHT_ONE);
    for (int k = 0; k < CUBIC_PROBES; k++) {
        if (k == 4)
            continue;
        vint weight = rounded(across[k % 3] * down[k / 3] * (float)WEIGHT_ONE);
        write_probe(writer, &levels, (vec2){us[k % 3], vs[k / 3]}, weight & 0xffff);
        remaining -= weight;
    }
    write_probe(writer, &levels, (vec2){us[1], vs[1]}, remaining);
    end_run(writer);
}

void KERNEL(read_cubic)(const sampling *settings, const pattern *probes, const span *pixels,
                        uint8_t *out) {
    read_by_address(queue_cubic, settings, probes, pixels, out);
}
