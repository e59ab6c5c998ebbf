/* The isotropic filters differ only in their level, and in how that is read. */
#include "pattern.h"

void graze_golden_plan_finest_level(const sampling *settings, const footprint *pixel,
                                    pattern *probes) {
    one_probe(pixel, settings->min_lod >> WEIGHT_BITS, probes);
}

void graze_golden_plan_trilinear(const sampling *settings, const footprint *pixel,
                                 pattern *probes) {
    one_trilinear_read(pixel, lod_of(settings, pixel, isotropic_squared(settings, pixel)), probes);
}
