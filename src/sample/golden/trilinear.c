/* The isotropic filters differ only in their level, and in how that is read. */
#include "pattern.h"

void graze_golden_plan_finest_level(const sampling *settings, const footprint *pixel,
                                    pattern *probes) {
    one_probe(pixel, settings->min_lod >> WEIGHT_BITS, probes);
}

void graze_golden_plan_trilinear(const sampling *settings, const footprint *pixel,
                                 pattern *probes) {
    vec2 dx = pixel->dx;
    vec2 dy = pixel->dy;
    float squared = settings->level_rule == GRAZE_LEVEL_AXIS ? max_float(dx.u * dx.u, dy.v * dy.v)
                                                             : max_float(dot(dx, dx), dot(dy, dy));
    one_trilinear_read(pixel, lod_of(settings, pixel, squared), probes);
}
