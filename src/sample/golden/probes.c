/* The readers of a line of probes, of Catmull-Rom's nine, and of a single texel. */
#include "sum.h"

static int level_weight(const pattern *probes, bool next) {
    return next ? probes->blend : WEIGHT_ONE - probes->blend;
}

static int probes_on_both_levels(const pattern *probes) {
    return probes->count * (probes->blend > 0 ? 2 : 1);
}

ALWAYS_INLINE void read_line(texel_kind kind, const sampling *settings, const pattern *probes,
                             uint8_t *out) {
    probe_sum sum = empty_sum(probes);
    for (int next = 0; next <= (probes->blend > 0); next++) {
        const level_place *place = &settings->texture->levels[probes->level + next];
        int each = level_weight(probes, next) / probes->count;
        int weight = level_weight(probes, next) - each * (probes->count - 1);
        vec2 at = probes->first;
        for (int i = 0; i < probes->count; i++) {
            add_probe(kind, settings, place, at, weight, &sum);
            weight = each;
            at = added(at, probes->step);
        }
    }
    write_pixel(kind, settings, &sum, out);
}

int graze_golden_read_line(const sampling *settings, const pattern *probes, uint8_t *out) {
    if (out)
        SPECIALISE(settings->texture->kind, read_line, settings, probes, out);
    return probes_on_both_levels(probes);
}

/* Weights are exp(-2 r^2). Each is the drop in what is left, so that rounding loses none. */
ALWAYS_INLINE void read_bell(texel_kind kind, const sampling *settings, const pattern *probes,
                             uint8_t *out) {
    float sums[GRAZE_MAX_N];
    float total = 0;
    for (int i = 0; i < probes->count; i++) {
        float r = (float)(2 * i + 1 - probes->count) * 0.5f * probes->radii_a_step;
        sums[i] = total += POLYNOMIAL(EWA_FALLOFF, 1 - r * r) * (1 - r * r) + EXP_MINUS_2;
    }
    probe_sum sum = empty_sum(probes);
    for (int next = 0; next <= (probes->blend > 0); next++) {
        int before = level_weight(probes, next);
        float scale = (float)before / total;
        vec2 at = probes->first;
        for (int i = 0; i < probes->count; i++) {
            int after = (int)((total - sums[i]) * scale);
            add_probe(kind, settings, &settings->texture->levels[probes->level + next], at,
                      before - after, &sum);
            before = after;
            at = added(at, probes->step);
        }
    }
    write_pixel(kind, settings, &sum, out);
}

int graze_golden_read_bell(const sampling *settings, const pattern *probes, uint8_t *out) {
    if (out)
        SPECIALISE(settings->texture->kind, read_bell, settings, probes, out);
    return probes_on_both_levels(probes);
}

/* Catmull-Rom's two middle weights are positive, so one probe between them takes both. */
static void cubic_probes(float t, int side, float places[3], float weights[3]) {
    float x = t * (float)side - 0.5f;
    float base = floorf(x);
    float f = x - base;
    float third = ((2 - 1.5f * f) * f + 0.5f) * f;
    weights[0] = -0.5f * f * (1 - f) * (1 - f);
    weights[2] = -0.5f * f * f * (1 - f);
    weights[1] = 1 - weights[0] - weights[2];
    places[0] = (base - 0.5f) / (float)side;
    places[1] = (base + 0.5f + third / weights[1]) / (float)side;
    places[2] = (base + 2.5f) / (float)side;
}

ALWAYS_INLINE void read_cubic(texel_kind kind, const sampling *settings, const pattern *probes,
                              uint8_t *out) {
    const level_place *place = &settings->texture->levels[probes->level];
    float us[3], vs[3], across[3], down[3];
    cubic_probes(probes->first.u, place->width, us, across);
    cubic_probes(probes->first.v, place->height, vs, down);
    probe_sum sum = empty_sum(probes);
    int remaining = WEIGHT_ONE;
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++) {
            if (i == 1 && j == 1)
                continue;
            int weight = round_to_int(across[i] * down[j] * WEIGHT_ONE);
            add_probe(kind, settings, place, (vec2){us[i], vs[j]}, weight, &sum);
            remaining -= weight;
        }
    add_probe(kind, settings, place, (vec2){us[1], vs[1]}, remaining, &sum);
    write_pixel(kind, settings, &sum, out);
}

int graze_golden_read_cubic(const sampling *settings, const pattern *probes, uint8_t *out) {
    if (out)
        SPECIALISE(settings->texture->kind, read_cubic, settings, probes, out);
    return CUBIC_PROBES;
}

ALWAYS_INLINE void read_texel(texel_kind kind, const sampling *settings, const pattern *probes,
                              uint8_t *out) {
    const level_place *place = &settings->texture->levels[probes->level];
    const uint8_t *texel = addressed_texel(
        kind, settings, place, nearest_of(probes->first.u, place->width, settings->address_u),
        nearest_of(probes->first.v, place->height, settings->address_v));
    if (settings->output == GRAZE_OUTPUT_TEXELS) {
        memcpy(out, texel, (size_t)texel_bytes(kind));
        return;
    }
    probe_sum sum = empty_sum(probes);
    add_texel(kind, texel, WEIGHT_ONE, &sum);
    write_pixel(kind, settings, &sum, out);
}

int graze_golden_read_texel(const sampling *settings, const pattern *probes, uint8_t *out) {
    if (out)
        SPECIALISE(settings->texture->kind, read_texel, settings, probes, out);
    return 1;
}
