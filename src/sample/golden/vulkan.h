/* The Vulkan specification's example: trilinear reads along the pixel's longer side. */
#ifndef GRAZE_SAMPLE_GOLDEN_VULKAN_H
#define GRAZE_SAMPLE_GOLDEN_VULKAN_H

#include "pattern.h"

/* The square of P / eta: the shorter side, or P / N where N caps the ratio. */
static inline float vulkan_squared(const sampling *settings, const footprint *pixel) {
    float x_squared = dot(pixel->dx, pixel->dx);
    float y_squared = dot(pixel->dy, pixel->dy);
    return max_float(max_float(min_float(x_squared, y_squared), TINY),
                     max_float(x_squared, y_squared) / (settings->n * settings->n));
}

ALWAYS_INLINE void plan_vulkan(const sampling *settings, const footprint *pixel, pattern *probes) {
    float x_squared = dot(pixel->dx, pixel->dx);
    float y_squared = dot(pixel->dy, pixel->dy);
    float longer = max_float(x_squared, y_squared);
    float shorter = max_float(min_float(x_squared, y_squared), TINY);
    float count = clamp_float(ceiling(sqrtf(longer / shorter) - RATIO_SLACK), 1, settings->n);
    one_trilinear_read(pixel, lod_of(settings, pixel, vulkan_squared(settings, pixel)), probes);
    vec2 side = x_squared > y_squared ? pixel->dx : pixel->dy;
    spread(settings, probes, count, scaled(side, 1 / (count + 1)));
}

#endif
