/* The two readers that filters of a single probe use, inline so that those need no call. */
#ifndef GRAZE_SAMPLE_GOLDEN_PROBES_H
#define GRAZE_SAMPLE_GOLDEN_PROBES_H

#include "sum.h"

/* A line of one. */
ALWAYS_INLINE void read_probe(texel_kind kind, const sampling *settings, const pattern *probes,
                              uint8_t *out) {
    const level_place *place = &settings->texture->levels[probes->level];
    probe_sum sum = empty_sum(probes);
    add_probe(kind, settings, place, probes->first, WEIGHT_ONE - probes->blend, &sum);
    if (probes->blend > 0)
        add_probe(kind, settings, place + 1, probes->first, probes->blend, &sum);
    write_pixel(kind, settings, &sum, out);
}

ALWAYS_INLINE void read_texel(texel_kind kind, const sampling *settings, const pattern *probes,
                              uint8_t *out) {
    if (kind == ANY_KIND) {
        graze_golden_read_texel(settings, probes, out);
        return;
    }
    const level_place layer = in_layer(settings->texture, &settings->texture->levels[probes->level],
                                       probes->layer),
                      *place = &layer;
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

#endif
