/* A vector of pixels that each take one probe, on one level or two. */
#ifndef GRAZE_SAMPLE_KERNELS_LONE_PROBES_H
#define GRAZE_SAMPLE_KERNELS_LONE_PROBES_H

#include "queue.h"
#include "sums.h"

ALWAYS_INLINE void place_tap(addressing address, lane_levels levels, vec2 at, vint weight,
                             tap *out) {
    make_tap(&levels, position_of(at.u, levels.width, levels.scale.u, address.u),
             position_of(at.v, levels.height, levels.scale.v, address.v), weight, out);
}

ALWAYS_INLINE void place_lone_probes(addressing address, const graze_texture *texture,
                                     const pattern *probes, vint starts, lone_probes *out) {
    vint weight = WEIGHT_ONE - probes->blend, next = probes->level - (probes->blend > 0);
    place_tap(address, in_layers(look_up_levels(texture, probes->level, weight), starts),
              probes->first, weight, &out->levels[0]);
    out->blends = any_bit(probes->blend);
    if (out->blends)
        place_tap(address, in_layers(look_up_levels(texture, next, probes->blend), starts),
                  probes->first, probes->blend, &out->levels[1]);
}

ALWAYS_INLINE void write_lone_probes(source from, const sampling *settings,
                                     const lone_probes *placed, const span *pixels, int x,
                                     uint8_t *out) {
    const uint8_t *base = texels_of(from, settings->texture);
    const tap *fine = &placed->levels[0], *coarse = &placed->levels[1];
    vint sums[MAX_SUMS];
    start_sums(from, sums);
    add_tap(from, base, fine->index[0].lanes, base, fine->index[1].lanes, fine->weights, sums);
    if (placed->blends)
        add_tap(from, base, coarse->index[0].lanes, base, coarse->index[1].lanes, coarse->weights,
                sums);
    write_sums(from, settings, pixels, x, sums, out);
}

#endif
