/* What the routes for spans share: loading footprints, and planning under the filter modes. */
#ifndef GRAZE_SAMPLE_KERNELS_SPANS_H
#define GRAZE_SAMPLE_KERNELS_SPANS_H

#include "footprints.h"

/* Of pixels or of quads. Returns how many vectors they take. */
int KERNEL(load_footprints)(const sampling *settings, const span *pixels, footprint *footprints);

/* For the `graze` filters, where every footprint is_surely_points. Only their centres and explicit
 * levels need be set. */
void KERNEL(sample_points)(const sampling *settings, footprint *points, const span *pixels,
                           uint8_t *out);

ALWAYS_INLINE bool is_surely_points(const sampling *settings, const footprint *pixel) {
    return !any(larger(dot(pixel->dx, pixel->dx), dot(pixel->dy, pixel->dy)) >
                settings->grid.sure_point_squared);
}

/* Before the plan. Returns which pixels' probes snap. */
ALWAYS_INLINE vint choose_filters(const sampling *settings, footprint *pixel) {
    vint magnified = is_magnified(
        settings, biased_lod(settings, pixel, isotropic_squared(settings, pixel), false));
    if (settings->magnifies_one_probe) {
        pixel->dx = select_vec2(magnified, (vec2){0}, pixel->dx);
        pixel->dy = select_vec2(magnified, (vec2){0}, pixel->dy);
    }
    if (settings->has_own_magnification)
        magnified |= is_magnified(
            settings, biased_lod(settings, pixel, vulkan_squared(settings, pixel), false));
    return snapping_of(settings, magnified);
}

ALWAYS_INLINE void round_level(pattern *probes) {
    probes->level -= probes->blend > WEIGHT_ONE / 2;
    probes->blend = ints(0);
}

void KERNEL(plan_with_filter_modes)(const sampling *settings, plan_function *plan,
                                    footprint *footprints, int vectors, pattern *probes);

ALWAYS_INLINE void plan_span(const sampling *settings, plan_function *plan, footprint *footprints,
                             int vectors, pattern *probes) {
    if (settings->has_filter_modes)
        KERNEL(plan_with_filter_modes)(settings, plan, footprints, vectors, probes);
    else
        plan(settings, footprints, vectors, probes);
}

#endif
