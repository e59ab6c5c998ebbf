/* Up to N probes along the ellipse's major axis, on the level of its minor axis. */
#ifndef GRAZE_SAMPLE_GOLDEN_NSAMPLE_H
#define GRAZE_SAMPLE_GOLDEN_NSAMPLE_H

#include "pattern.h"

ALWAYS_INLINE void plan_nsample(const sampling *settings, const footprint *pixel, pattern *probes) {
    ellipse shape = ellipse_of(pixel);
    float ratio = shape.major_squared / max_float(shape.area, TINY);
    float count = clamp_float(ceiling(ratio - RATIO_SLACK), 1, settings->n);
    one_probe(pixel, lod_of(settings, pixel, shape.minor_squared) >> WEIGHT_BITS, probes);
    spread(settings, probes, count, scaled(shape.direction, sqrtf(shape.major_squared) / count));
}

#endif
