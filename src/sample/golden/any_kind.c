/* The one copy, for each kind, of the steps that a reader of ANY_KIND calls. */
#include "probes.h"

/* A probe that may snap to its nearest texel, or meet a foreign apron. */
ALWAYS_INLINE void add_probe_with_modes(texel_kind kind, const sampling *settings,
                                        const level_place *place, int x, int y, int weight,
                                        probe_sum *sum) {
    int column = x >> SUBTEXEL_BITS, row = y >> SUBTEXEL_BITS;
    int weights[4] = {0};
    if (sum->snaps)
        weights[nearest_to(x, place->width, settings->address_u) - column +
                2 * (nearest_to(y, place->height, settings->address_v) - row)] = weight;
    else
        corner_weights(x, y, weight, weights);
    const uint8_t *texels[4];
#pragma GCC unroll 1
    for (int i = 0; i < 4; i++) {
        texels[i] = addressed_texel(kind, settings, place, column + i % 2, row + i / 2);
        if (!has_shortcut(kind, INTEGER_TAPS) && texels[i] == settings->border) {
            sum->border_weight += weights[i];
            weights[i] = 0;
        }
    }
    add_corners(kind, texels, weights, sum);
}

void graze_golden_add_probe(const sampling *settings, const level_place *place, int x, int y,
                            int weight, probe_sum *sum) {
    level_place layer;
    if (__builtin_expect(settings->has_layers, 0)) {
        const int half = SUBTEXEL_ONE / 2;
        cube_point at = {sum->layer, x - half, y - half};
        if (settings->is_cube)
            at = graze_fold_point(at, place->width * SUBTEXEL_ONE);
        layer = in_layer(settings->texture, place, at.face);
        place = &layer;
        x = at.x + half;
        y = at.y + half;
    }
    if (settings->has_filter_modes || settings->has_foreign_apron)
        SPECIALISE(settings->texture->kind, add_probe_with_modes, settings, place, x, y, weight,
                   sum);
    else
        SPECIALISE(settings->texture->kind, add_probe_at, settings, place, x, y, weight, sum);
}

void graze_golden_write_pixel(const sampling *settings, probe_sum *sum, uint8_t *out) {
    SPECIALISE(settings->texture->kind, write_pixel, settings, sum, out);
}

void graze_golden_write_linear(const sampling *settings, const float linear[CHANNELS],
                               uint8_t *out) {
    SPECIALISE(settings->texture->kind, write_linear, settings, linear, out);
}

int graze_golden_read_texel(const sampling *settings, const pattern *probes, uint8_t *out) {
    if (out)
        SPECIALISE(settings->texture->kind, read_texel, settings, probes, out);
    return 1;
}
