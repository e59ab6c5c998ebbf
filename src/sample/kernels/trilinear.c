#include "pattern.h"

void KERNEL(plan_finest_level)(const sampling *settings, const footprint *pixels, int vectors,
                               pattern *probes) {
    for (int i = 0; i < vectors; i++)
        one_probe(&pixels[i], ints(settings->min_lod >> WEIGHT_BITS), &probes[i]);
}

void KERNEL(plan_trilinear)(const sampling *settings, const footprint *pixels, int vectors,
                            pattern *probes) {
    for (int i = 0; i < vectors; i++)
        one_trilinear_read(settings, &pixels[i], isotropic_squared(settings, &pixels[i]),
                           &probes[i]);
}
