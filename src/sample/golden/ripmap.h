/* One probe of the level that fits the footprint along each of the texture's axes. */
#ifndef GRAZE_SAMPLE_GOLDEN_RIPMAP_H
#define GRAZE_SAMPLE_GOLDEN_RIPMAP_H

#include "pattern.h"

ALWAYS_INLINE void plan_ripmap(const sampling *settings, const footprint *pixel, pattern *probes) {
    vec2 along_u = {pixel->dx.u, pixel->dy.u};
    vec2 along_v = {pixel->dx.v, pixel->dy.v};
    int i = lod_of(settings, pixel, dot(along_u, along_u)) >> WEIGHT_BITS;
    int j = clamp_int(biased_lod(settings, pixel, dot(along_v, along_v)), settings->min_lod_v,
                      settings->max_lod_v) >>
            WEIGHT_BITS;
    one_probe(pixel, j * settings->levels_u + i, probes);
}

#endif
