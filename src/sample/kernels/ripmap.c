#include "pattern.h"

void KERNEL(plan_ripmap)(const sampling *settings, const footprint *pixels, int vectors,
                         pattern *probes) {
    for (int i = 0; i < vectors; i++) {
        const footprint *pixel = &pixels[i];
        vec2 along_u = {pixel->dx.u, pixel->dy.u};
        vec2 along_v = {pixel->dx.v, pixel->dy.v};
        vint level_u = level_of(settings, pixel, dot(along_u, along_u));
        vint level_v = clamp_ints(biased_lod(settings, pixel, dot(along_v, along_v), true),
                                  settings->min_lod_v, settings->max_lod_v) >>
                       WEIGHT_BITS;
        one_probe(pixel, level_v * settings->levels_u + level_u, &probes[i]);
    }
}
