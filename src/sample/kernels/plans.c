/* The plans of the filters that take one probe, or a line of them. */
#include "pattern.h"

void KERNEL(plan_finest_level)(const sampling *settings, const footprint *pixels, int vectors,
                               pattern *probes) {
    for (int i = 0; i < vectors; i++)
        one_probe(&pixels[i], ints(settings->min_lod >> WEIGHT_BITS), &probes[i]);
}

void KERNEL(plan_trilinear)(const sampling *settings, const footprint *pixels, int vectors,
                            pattern *probes) {
    for (int i = 0; i < vectors; i++)
        one_trilinear_read(settings, &pixels[i], isotropic_squared(settings, &pixels[i]),
                           &probes[i]);
}

void KERNEL(plan_ripmap)(const sampling *settings, const footprint *pixels, int vectors,
                         pattern *probes) {
    for (int i = 0; i < vectors; i++) {
        const footprint *pixel = &pixels[i];
        vec2 along_u = {pixel->dx.u, pixel->dy.u};
        vec2 along_v = {pixel->dx.v, pixel->dy.v};
        vint level_u = level_of(settings, pixel, dot(along_u, along_u));
        vint level_v = clamp_ints(biased_lod(settings, pixel, dot(along_v, along_v), true),
                                  settings->min_lod_v, settings->max_lod_v) >>
                       WEIGHT_BITS;
        one_probe(pixel, level_v * settings->levels_u + level_u, &probes[i]);
    }
}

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
