/* The readers of a line of probes, and of Catmull-Rom's nine. */
#include "probes.h"

static int probes_on_both_levels(const pattern *probes) {
    return probes->count * (probes->blend > 0 ? 2 : 1);
}

/* The first probe also takes what the division leaves. */
ALWAYS_INLINE void add_line(texel_kind kind, const sampling *settings, const pattern *probes,
                            int level, int total, probe_sum *sum) {
    const level_place *place = &settings->texture->levels[level];
    int each = probes->count > 1 ? total / probes->count : total;
    int weight = total - each * (probes->count - 1);
    vec2 at = probes->first;
    for (int i = 0; i < probes->count; i++) {
        add_probe(kind, settings, place, at, weight, sum);
        weight = each;
        at = added(at, probes->step);
    }
}

ALWAYS_INLINE void read_line(texel_kind kind, const sampling *settings, const pattern *probes,
                             uint8_t *out) {
    probe_sum sum = empty_sum(probes);
    add_line(kind, settings, probes, probes->level, WEIGHT_ONE - probes->blend, &sum);
    if (probes->blend > 0)
        add_line(kind, settings, probes, probes->level + 1, probes->blend, &sum);
    write_pixel(kind, settings, &sum, out);
}

int graze_golden_read_line(const sampling *settings, const pattern *probes, uint8_t *out) {
    if (out)
        SPECIALISE_READER(read_line, settings, probes, out);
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
        int before = next ? probes->blend : WEIGHT_ONE - probes->blend;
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
        SPECIALISE_READER(read_bell, settings, probes, out);
    return probes_on_both_levels(probes);
}

/* Catmull-Rom's two middle weights are positive, so one probe between them takes both. */
static void cubic_probes(const sampling *settings, float t, int side, graze_address address,
                         int positions[3], float weights[3]) {
    float x = t * (float)side - 0.5f;
    float base = floorf(x);
    float f = x - base;
    float third = ((2 - 1.5f * f) * f + 0.5f) * f;
    weights[0] = -0.5f * f * (1 - f) * (1 - f);
    weights[2] = -0.5f * f * f * (1 - f);
    weights[1] = 1 - weights[0] - weights[2];
    positions[0] = probe_position(ANY_KIND, settings, (base - 0.5f) / (float)side, side, address);
    positions[1] = probe_position(ANY_KIND, settings,
                                  (base + 0.5f + third / weights[1]) / (float)side, side, address);
    positions[2] = probe_position(ANY_KIND, settings, (base + 2.5f) / (float)side, side, address);
}

ALWAYS_INLINE void read_cubic(texel_kind kind, const sampling *settings, const pattern *probes,
                              uint8_t *out) {
    const level_place *place = &settings->texture->levels[probes->level];
    int xs[3], ys[3];
    float across[3], down[3];
    cubic_probes(settings, probes->first.u, place->width, settings->address_u, xs, across);
    cubic_probes(settings, probes->first.v, place->height, settings->address_v, ys, down);
    probe_sum sum = empty_sum(probes);
    int remaining = WEIGHT_ONE;
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++) {
            if (i == 1 && j == 1)
                continue;
            int weight = round_to_int(across[i] * down[j] * WEIGHT_ONE);
            add_probe_at(kind, settings, place, xs[i], ys[j], weight, &sum);
            remaining -= weight;
        }
    add_probe_at(kind, settings, place, xs[1], ys[1], remaining, &sum);
    /* Negative weights overshoot, and these kinds are written with no clamp. */
    for (int c = 0; is_linear8(settings->texture->kind) && c < CHANNELS; c++)
        sum.fixed[c] = clamp_int(sum.fixed[c], 0, 255 * WEIGHT_ONE);
    write_pixel(kind, settings, &sum, out);
}

int graze_golden_read_cubic(const sampling *settings, const pattern *probes, uint8_t *out) {
    if (out)
        SPECIALISE_READER(read_cubic, settings, probes, out);
    return CUBIC_PROBES;
}
