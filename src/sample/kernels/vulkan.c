#include "pattern.h"

void KERNEL(plan_vulkan)(const sampling *settings, const footprint *pixels, int vectors,
                         pattern *probes) {
    for (int i = 0; i < vectors; i++) {
        const footprint *pixel = &pixels[i];
        vfloat x_squared = dot(pixel->dx, pixel->dx);
        vfloat y_squared = dot(pixel->dy, pixel->dy);
        vfloat longer = max_floats(x_squared, y_squared);
        vfloat shorter = at_least(min_floats(x_squared, y_squared), TINY);
        vfloat count =
            clamp_floats(round_up(square_root(longer / shorter) - RATIO_SLACK), 1, settings->n);
        one_trilinear_read(settings, pixel, vulkan_squared(settings, pixel), &probes[i]);
        vec2 side = select_vec2(x_squared > y_squared, pixel->dx, pixel->dy);
        spread(settings, &probes[i], count, scaled(side, 1 / (count + 1)));
    }
}
