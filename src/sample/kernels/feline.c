#include "pattern.h"

void KERNEL(plan_feline)(const sampling *settings, const footprint *pixels, int vectors,
                         pattern *probes) {
    ellipse shapes[SPAN_VECTORS];
    for (int i = 0; i < vectors; i++)
        shapes[i] = ellipse_of(&pixels[i]);
    for (int i = 0; i < vectors; i++) {
        vfloat major = square_root(at_least(shapes[i].major_squared, 1));
        vfloat minor = square_root(at_least(shapes[i].minor_squared, 1));
        vfloat count = clamp_floats(round_down(2 * major / minor - 0.5f), 1, settings->n);
        minor = max_floats(minor, 2 * major / (count + 1));
        one_trilinear_read(settings, &pixels[i], min_floats(minor * minor, shapes[i].major_squared),
                           &probes[i]);
        vfloat step = 2 * (major - minor) / at_least(count - 1, 1);
        spread(settings, &probes[i], count, scaled(shapes[i].direction, step));
        probes[i].radii_a_step = step / major;
    }
}
