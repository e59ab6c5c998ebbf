/* Feline (McCormack, Perry, Farkas and Jouppi, 1999): up to N trilinear reads along the ellipse's
 * major axis, weighted by a Gaussian. Each stands for a disc of the minor radius. */
#ifndef GRAZE_SAMPLE_GOLDEN_FELINE_H
#define GRAZE_SAMPLE_GOLDEN_FELINE_H

#include "pattern.h"

ALWAYS_INLINE void plan_feline(const sampling *settings, const footprint *pixel, pattern *probes) {
    ellipse shape = ellipse_of(pixel);
    float major = sqrtf(max_float(shape.major_squared, 1));
    float minor = sqrtf(max_float(shape.minor_squared, 1));
    /* Neighbours stand a radius apart: 2 major / minor - 1 of them, to the nearest. */
    float count = clamp_float(floorf(2 * major / minor - 0.5f), 1, settings->n);
    /* Where that is too few, the discs grow, to blur and not alias. */
    minor = max_float(minor, 2 * major / (count + 1));
    /* Under a texel, the level goes on falling, or a bias would blur what is magnified. */
    float level_squared = min_float(minor * minor, shape.major_squared);
    one_trilinear_read(pixel, lod_of(settings, pixel, level_squared), probes);
    float step = 2 * (major - minor) / max_float(count - 1, 1);
    spread(settings, probes, count, scaled(shape.direction, step));
    probes->radii_a_step = step / major;
}

#endif
