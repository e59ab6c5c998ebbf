/* The readers of a line of probes, of Catmull-Rom's nine, and of a single texel. */
#include "queue.h"

ALWAYS_INLINE tap *queue_level(const graze_texture *texture, graze_wrap wrap_u, graze_wrap wrap_v,
                               const pattern *probes, vint level, vint level_weight, tap *out) {
    lane_levels levels = look_up_levels(texture, level);
    if (!any(probes->count > 1)) {
        write_tap(&levels, wrap_u, wrap_v, probes->first, level_weight, out);
        return out + 1;
    }
    vint each = truncated(to_float(level_weight) / to_float(probes->count));
    vint weight = level_weight - each * (probes->count - 1);
    vec2 at = probes->first;
    for (vint left = probes->count;;) {
        write_tap(&levels, wrap_u, wrap_v, at, weight, out++);
        left -= 1;
        if (!any(left > 0))
            return out;
        weight = each & (left > 0);
        at = added(at, probes->step);
    }
}

ALWAYS_INLINE tap *queue_line(const sampling *settings, graze_wrap wrap_u, graze_wrap wrap_v,
                              const pattern *probes, tap *out) {
    const graze_texture *texture = settings->texture;
    out = queue_level(texture, wrap_u, wrap_v, probes, probes->level, WEIGHT_ONE - probes->blend,
                      out);
    vint blends = probes->blend > 0;
    if (any(blends))
        out = queue_level(texture, wrap_u, wrap_v, probes, probes->level - blends, probes->blend,
                          out);
    return out;
}

void KERNEL(read_line)(const sampling *settings, const pattern *probes, int count, uint8_t *out) {
    read_by_wrap(queue_line, settings, probes, count, out);
}

ALWAYS_INLINE tap *queue_bell(const sampling *settings, graze_wrap wrap_u, graze_wrap wrap_v,
                              const pattern *probes, tap *out) {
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
        lane_levels levels = look_up_levels(settings->texture, probes->level + (blends & next));
        vint before = next ? probes->blend : WEIGHT_ONE - probes->blend;
        vfloat scale = to_float(before) / total;
        vec2 at = probes->first;
        for (int i = 0; i < count; i++) {
            vint after = truncated((total - sums[i]) * scale);
            write_tap(&levels, wrap_u, wrap_v, at, before - after, out++);
            before = after;
            at = added(at, probes->step);
        }
    }
    return out;
}

void KERNEL(read_bell)(const sampling *settings, const pattern *probes, int count, uint8_t *out) {
    read_by_wrap(queue_bell, settings, probes, count, out);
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

ALWAYS_INLINE tap *queue_cubic(const sampling *settings, graze_wrap wrap_u, graze_wrap wrap_v,
                               const pattern *probes, tap *out) {
    lane_levels levels = look_up_levels(settings->texture, probes->level);
    vfloat us[3], vs[3], across[3], down[3];
    cubic_probes(probes->first.u, to_float(levels.width), us, across);
    cubic_probes(probes->first.v, to_float(levels.height), vs, down);
    vint remaining = ints(WEIGHT_ONE);
    for (int k = 0; k < CUBIC_PROBES; k++) {
        if (k == 4)
            continue;
        vint weight = rounded(across[k % 3] * down[k / 3] * (float)WEIGHT_ONE);
        write_tap(&levels, wrap_u, wrap_v, (vec2){us[k % 3], vs[k / 3]}, weight & 0xffff, out++);
        remaining -= weight;
    }
    write_tap(&levels, wrap_u, wrap_v, (vec2){us[1], vs[1]}, remaining, out);
    return out + 1;
}

void KERNEL(read_cubic)(const sampling *settings, const pattern *probes, int count, uint8_t *out) {
    const graze_texture *texture = settings->texture;
    read_probes(queue_cubic, texture->wrap_u, texture->wrap_v, settings, probes, count, out);
}

ALWAYS_INLINE void read_nearest(texel_kind kind, const graze_texture *texture,
                                const pattern *probes, int count, uint8_t *out) {
    for (int x = 0; x < count; x += LANES, probes++) {
        lane_levels levels = look_up_levels(texture, probes->level);
        vint index = texel_index(
            &levels, nearest_of(probes->first.u, levels.width, levels.scale.u, texture->wrap_u),
            nearest_of(probes->first.v, levels.height, levels.scale.v, texture->wrap_v));
        write_texels(kind, out, x, count, gather_texels(kind, texture->texels, index));
    }
}

void KERNEL(read_texel)(const sampling *settings, const pattern *probes, int count, uint8_t *out) {
    SPECIALISE(settings->texture->kind, read_nearest, settings->texture, probes, count, out);
}
