#include "address.h"
#include "output.h"

void KERNEL(plan_ewa)(const sampling *settings, const footprint *pixels, int vectors,
                      pattern *probes) {
    for (int i = 0; i < vectors; i++) {
        ellipse shape = ellipse_of(&pixels[i]);
        vfloat minor_squared = max_floats(
            shape.minor_squared, shape.major_squared * (1 / (EWA_MAX_RATIO * EWA_MAX_RATIO)));
        one_trilinear_read(settings, &pixels[i], minor_squared, &probes[i]);
        vfloat reach = masked(probes[i].level + 1 < settings->levels_u,
                              EWA_MAX_MINOR * power_of_two(probes[i].level));
        probes[i].major_axis = scaled(
            shape.direction, min_floats(square_root(shape.major_squared), reach * EWA_MAX_RATIO));
        probes[i].minor_axis = scaled((vec2){-shape.direction.v, shape.direction.u},
                                      min_floats(square_root(minor_squared), reach));
    }
}

/* Each lane walks its own rows and spans; those that are done add nothing. */
ALWAYS_INLINE void add_ellipse(texel_kind kind, const sampling *settings, const pattern *probes,
                               vint level, vfloat share, vfloat linear[CHANNELS]) {
    lane_levels levels = look_up_levels(settings->texture, level, ints(1));
    vec2 size = {to_float(levels.width), to_float(levels.height)};
    vec2 along_u = scaled((vec2){probes->major_axis.u, probes->minor_axis.u},
                          min_floats(size.u * settings->per_width, power_of_two(-level)));
    vec2 along_v = scaled((vec2){probes->major_axis.v, probes->minor_axis.v},
                          min_floats(size.v * settings->per_height, power_of_two(-level)));
    vfloat vv = dot(along_v, along_v) + 1;
    vfloat slope = dot(along_u, along_v) / vv;
    vfloat row_squared = dot(along_u, along_u) + 1 - slope * slope * vv;
    vfloat per_vv = 1 / vv;
    vfloat per_row_squared = 1 / row_squared;

    vec2 centre = {probes->first.u * size.u - 0.5f, probes->first.v * size.v - 0.5f};
    vec2 base = {round_down(centre.u), round_down(centre.v)};
    vec2 offset = {centre.u - base.u, centre.v - base.v};
    vfloat sums[CHANNELS] = {{0}};
    vfloat total = floats(0);
    vfloat last_j = offset.v + square_root(vv);
    for (vfloat j = round_up(offset.v - square_root(vv)); any(j <= last_j); j += 1) {
        vfloat dv = j - offset.v;
        vfloat room = at_least(1 - dv * dv * per_vv, 0);
        vfloat middle = offset.u + slope * dv;
        vfloat half = square_root(room * row_squared);
        vint row = nearest_of((base.v + j + 0.5f) / size.v, levels.height, levels.scale.v,
                              settings->address_v);
        vfloat last_i = select_floats(j <= last_j, middle + half, floats(-MAX_DERIVATIVE));
        for (vfloat i = round_up(middle - half); any(i <= last_i); i += 1) {
            vfloat inside = at_least(room - (i - middle) * (i - middle) * per_row_squared, 0);
            vfloat weight = masked(i <= last_i, POLYNOMIAL(EWA_FALLOFF, inside) * inside);
            vint column = nearest_of((base.u + i + 0.5f) / size.u, levels.width, levels.scale.u,
                                     settings->address_u);
            vfloat texel[CHANNELS];
            fetch(kind, read_nearest(kind, false, settings, &levels, column, row), texel);
            UNROLL
            for (int c = 0; c < CHANNELS; c++)
                sums[c] += weight * texel[c];
            total += weight;
        }
    }
    for (int c = 0; c < CHANNELS; c++) {
        vfloat part = sums[c] * (share / total);
        /* Floats' sums can overflow, and no share of an infinity would be a NaN. */
        linear[c] += is_float(kind) ? masked(share > 0, part) : part;
    }
}

ALWAYS_INLINE void read_ellipses(texel_kind kind, const sampling *settings, const pattern *probes,
                                 const span *pixels, uint8_t *out) {
    for (int x = 0; x < pixels->count; x += LANES, probes++) {
        vfloat linear[CHANNELS] = {{0}};
        vfloat blend = to_float(probes->blend) * (1.0f / WEIGHT_ONE);
        vint blends = probes->blend > 0;
        for (int next = 0; next <= (int)any(blends); next++)
            add_ellipse(kind, settings, probes, probes->level + (blends & next),
                        next ? blend : 1 - blend, linear);
        write_linear(kind, settings, pixels, x, linear, out);
    }
}

/* Apart, as registers are allotted less well in one function that holds every kind. */
#define DEFINE(kind, ...)                                                                          \
    static void read_##kind(const sampling *settings, const pattern *probes, const span *pixels,   \
                            uint8_t *out) {                                                        \
        if (is_built(kind)) read_ellipses(kind, settings, probes, pixels, out);                                        \
    }
FOR_EACH_TEXEL_KIND(DEFINE, )

void KERNEL(read_ellipse)(const sampling *settings, const pattern *probes, const span *pixels,
                          uint8_t *out) {
#define LIST(kind, ...) read_##kind,
    static read_function *const READERS[] = {FOR_EACH_TEXEL_KIND(LIST, )};
    READERS[settings->texture->kind](settings, probes, pixels, out);
}
