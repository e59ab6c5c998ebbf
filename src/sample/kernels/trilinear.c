#include "pattern.h"

void KERNEL(plan_finest_level)(const sampling *settings, const footprint *pixels, int vectors,
                               pattern *probes) {
    for (int i = 0; i < vectors; i++)
        one_probe(&pixels[i], ints(settings->min_lod >> WEIGHT_BITS), &probes[i]);
}

void KERNEL(plan_trilinear)(const sampling *settings, const footprint *pixels, int vectors,
                            pattern *probes) {
    for (int i = 0; i < vectors; i++) {
        vec2 dx = pixels[i].dx;
        vec2 dy = pixels[i].dy;
        vfloat squared = settings->level_rule == GRAZE_LEVEL_AXIS
                             ? max_floats(dx.u * dx.u, dy.v * dy.v)
                             : max_floats(dot(dx, dx), dot(dy, dy));
        one_trilinear_read(settings, &pixels[i], squared, &probes[i]);
    }
}
