/* Elliptical weighted average: a Gaussian over the texels inside the pixel's ellipse. */
#include "sum.h"

void graze_golden_plan_ewa(const sampling *settings, const footprint *pixel, pattern *probes) {
    ellipse shape = ellipse_of(pixel);
    float minor_squared =
        max_float(shape.minor_squared, shape.major_squared * (1 / (EWA_MAX_RATIO * EWA_MAX_RATIO)));
    one_trilinear_read(pixel, lod_of(settings, pixel, minor_squared), probes);
    /* On a level of one texel, no reach is needed, and any would be slow. */
    float reach =
        probes->level < settings->one_texel_level ? EWA_MAX_MINOR * power_of_two(probes->level) : 0;
    vec2 across = {-shape.direction.v, shape.direction.u};
    probes->major_axis =
        scaled(shape.direction, min_float(sqrtf(shape.major_squared), reach * EWA_MAX_RATIO));
    probes->minor_axis = scaled(across, min_float(sqrtf(minor_squared), reach));
}

static inline int floor_to_int(float x) {
    int whole = (int)x;
    return whole - ((float)whole > x);
}

/* Where a whole number of texels from the level's corner is stored. */
static inline int wrapped(float index, int side, graze_address address) {
    if (index >= 0 && index < (float)side)
        return (int)index + APRON;
    return nearest_of((index + 0.5f) / (float)side, side, address);
}

ALWAYS_INLINE void fetch_addressed(texel_kind kind, const sampling *settings,
                                   const level_place *place, int column, int row,
                                   float texel[CHANNELS]) {
    fetch(kind, addressed_texel(kind, settings, place, column, row), 0, texel);
}

/* On a cube map, which is ANY_KIND. */
static void fetch_folded(const sampling *settings, const level_place *place, cube_point wanted,
                         float texel[CHANNELS]) {
    const cube_point found = fold_texel(wanted, place->width);
    const level_place face = in_layer(settings->texture, place, found.face);
    SPECIALISE(settings->texture->kind, fetch_addressed, settings, &face, found.x + APRON,
               found.y + APRON, texel);
}

ALWAYS_INLINE int add_level(texel_kind kind, const sampling *settings, const pattern *probes,
                            int level, float share, float linear[CHANNELS]) {
    const level_place *first = &settings->texture->levels[level];
    const level_place layer = in_layer(settings->texture, first, probes->layer), *place = &layer;
    vec2 size = {(float)place->width, (float)place->height};
    vec2 shrink = {min_float(size.u * settings->per_width, power_of_two(-level)),
                   min_float(size.v * settings->per_height, power_of_two(-level))};
    vec2 along_u = scaled((vec2){probes->major_axis.u, probes->minor_axis.u}, shrink.u);
    vec2 along_v = scaled((vec2){probes->major_axis.v, probes->minor_axis.v}, shrink.v);
    /* Adding a texel's own radius keeps some texel inside when magnifying. */
    float vv = dot(along_v, along_v) + 1;
    float slope = dot(along_u, along_v) / vv;
    float row_squared = dot(along_u, along_u) + 1 - slope * slope * vv;
    float per_vv = 1 / vv;
    float per_row_squared = 1 / row_squared;

    vec2 centre = {probes->first.u * size.u - 0.5f, probes->first.v * size.v - 0.5f};
    vec2 base = {floorf(centre.u), floorf(centre.v)};
    vec2 offset = {centre.u - base.u, centre.v - base.v};
    float sums[CHANNELS] = {0};
    float total = 0;
    int texel_count = 0;
    int last_j = floor_to_int(offset.v + sqrtf(vv));
    for (int j = -floor_to_int(sqrtf(vv) - offset.v); j <= last_j; j++) {
        float dv = (float)j - offset.v;
        float room = max_float(1 - dv * dv * per_vv, 0);
        float middle = offset.u + slope * dv;
        float half = sqrtf(room * row_squared);
        int row = wrapped(base.v + (float)j, place->height, settings->address_v);
        int last_i = floor_to_int(middle + half);
        for (int i = -floor_to_int(half - middle); i <= last_i; i++) {
            float du = (float)i - middle;
            float inside = max_float(room - du * du * per_row_squared, 0);
            float weight = POLYNOMIAL(EWA_FALLOFF, inside) * inside;
            int column = wrapped(base.u + (float)i, place->width, settings->address_u);
            float texel[CHANNELS];
            if (kind == ANY_KIND && settings->is_cube)
                fetch_folded(settings, first,
                             (cube_point){probes->layer, (int)base.u + i, (int)base.v + j}, texel);
            else
                SPECIALISE(kind == ANY_KIND ? settings->texture->kind : kind, fetch_addressed,
                           settings, place, column, row, texel);
            UNROLL
            for (int c = 0; c < CHANNELS; c++)
                sums[c] += weight * texel[c];
            total += weight;
            texel_count++;
        }
    }
    for (int c = 0; c < CHANNELS; c++)
        linear[c] += sums[c] * (share / total);
    return texel_count;
}

ALWAYS_INLINE void read_ellipse(texel_kind kind, const sampling *settings, const pattern *probes,
                                uint8_t *out, int *texel_count) {
    float linear[CHANNELS] = {0};
    float blend = (float)probes->blend * (1.0f / WEIGHT_ONE);
    for (int next = 0; next <= (probes->blend > 0); next++)
        *texel_count += add_level(kind, settings, probes, probes->level + next,
                                  next ? blend : 1 - blend, linear);
    if (out)
        write_linear(kind, settings, linear, out);
}

int graze_golden_read_ellipse(const sampling *settings, const pattern *probes, uint8_t *out) {
    int texel_count = 0;
    SPECIALISE_READER(read_ellipse, settings, probes, out, &texel_count);
    return texel_count;
}
