/* The isotropic filters differ only in their level, and in how that is read. */
#ifndef GRAZE_SAMPLE_GOLDEN_TRILINEAR_H
#define GRAZE_SAMPLE_GOLDEN_TRILINEAR_H

#include "pattern.h"

ALWAYS_INLINE void plan_finest_level(const sampling *settings, const footprint *pixel,
                                     pattern *probes) {
    one_probe(pixel, settings->min_lod >> WEIGHT_BITS, probes);
}

ALWAYS_INLINE void plan_trilinear(const sampling *settings, const footprint *pixel,
                                  pattern *probes) {
    one_trilinear_read(pixel, lod_of(settings, pixel, isotropic_squared(settings, pixel)), probes);
}

#endif
