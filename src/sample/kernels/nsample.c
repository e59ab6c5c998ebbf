#include "pattern.h"

void KERNEL(plan_nsample)(const sampling *settings, const footprint *pixels, int vectors,
                          pattern *probes) {
    ellipse shapes[SPAN_VECTORS];
    for (int i = 0; i < vectors; i++)
        shapes[i] = ellipse_of(&pixels[i]);
    for (int i = 0; i < vectors; i++) {
        const ellipse *shape = &shapes[i];
        vfloat ratio = shape->major_squared / at_least(shape->area, TINY);
        vfloat count = clamp_floats(round_up(ratio - RATIO_SLACK), 1, settings->n);
        one_probe(&pixels[i], level_of(settings, &pixels[i], shape->minor_squared), &probes[i]);
        spread(settings, &probes[i], count,
               scaled(shape->direction, square_root(shape->major_squared) / count));
    }
}
