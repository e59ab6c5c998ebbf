#include "address.h"
#include "output.h"

void KERNEL(plan_ewa)(const sampling *settings, const footprint *pixels, int vectors,
                      pattern *probes) {
    for (int i = 0; i < vectors; i++) {
        ellipse shape = ellipse_of(&pixels[i]);
        vfloat minor_squared = max_floats(
            shape.minor_squared, shape.major_squared * (1 / (EWA_MAX_RATIO * EWA_MAX_RATIO)));
        one_trilinear_read(settings, &pixels[i], minor_squared, &probes[i]);
        vfloat reach = masked(probes[i].level < settings->one_texel_level,
                              EWA_MAX_MINOR * power_of_two(probes[i].level));
        probes[i].major_axis = scaled(
            shape.direction, min_floats(square_root(shape.major_squared), reach * EWA_MAX_RATIO));
        probes[i].minor_axis = scaled((vec2){-shape.direction.v, shape.direction.u},
                                      min_floats(square_root(minor_squared), reach));
    }
}

/* An ellipse on one level, in its texels. */
typedef struct level_ellipse {
    lane_levels levels;
    vint layers;
    bool has_rare_edges; /* a foreign apron, or a cube map's */
    vec2 size, base, offset;
    vfloat height, slope, row_squared, per_vv, per_row_squared;
} level_ellipse;

ALWAYS_INLINE level_ellipse ellipse_on_level(const sampling *settings, const pattern *probes,
                                             vint level, vint layers) {
    level_ellipse on = {.levels = in_layers(look_up_levels(settings->texture, level, ints(1)),
                                            layer_starts(settings->texture, layers)),
                        .layers = layers,
                        .has_rare_edges = settings->has_foreign_apron || settings->is_cube};
    on.size = (vec2){to_float(on.levels.width), to_float(on.levels.height)};
    vec2 along_u = scaled((vec2){probes->major_axis.u, probes->minor_axis.u},
                          min_floats(on.size.u * settings->per_width, power_of_two(-level)));
    vec2 along_v = scaled((vec2){probes->major_axis.v, probes->minor_axis.v},
                          min_floats(on.size.v * settings->per_height, power_of_two(-level)));
    vfloat vv = dot(along_v, along_v) + 1;
    on.height = square_root(vv);
    on.slope = dot(along_u, along_v) / vv;
    on.row_squared = dot(along_u, along_u) + 1 - on.slope * on.slope * vv;
    on.per_vv = 1 / vv;
    on.per_row_squared = 1 / on.row_squared;
    vec2 centre = {probes->first.u * on.size.u - 0.5f, probes->first.v * on.size.v - 0.5f};
    on.base = (vec2){round_down(centre.u), round_down(centre.v)};
    on.offset = (vec2){centre.u - on.base.u, centre.v - on.base.v};
    return on;
}

/* Where a whole number of texels from the level's corner is stored. */
ALWAYS_INLINE vint stored_at(vfloat index, vint side, vfloat size, vfloat scale,
                             graze_address address) {
    return __builtin_expect(any_negative((vint)index | (vint)(size - 1 - index)), 0)
               ? nearest_of((index + 0.5f) / size, side, scale, address)
               : truncated(index) + APRON;
}

typedef struct ellipse_row {
    vfloat room, middle, first_i, last_i, j;
    vint row, start;
} ellipse_row;

/* A row past the ellipse's last has no texels. */
ALWAYS_INLINE ellipse_row row_at(const sampling *settings, const level_ellipse *on, vfloat j) {
    vfloat dv = j - on->offset.v;
    vfloat room = at_least(1 - dv * dv * on->per_vv, 0);
    vfloat middle = on->offset.u + on->slope * dv;
    vfloat half = square_root(room * on->row_squared);
    vint row = stored_at(on->base.v + j, on->levels.height, on->size.v, on->levels.scale.v,
                         settings->address_v);
    return (ellipse_row){
        room,
        middle,
        round_up(middle - half),
        select_floats(j <= on->offset.v + on->height, middle + half, floats(-MAX_DERIVATIVE)),
        j,
        row,
        texel_index(&on->levels, ints(0), row)};
}

/* Texels and their weights, which are listed without knowing the kind and summed without knowing
 * the ellipse. */
enum { LISTED_TEXELS = 32 * LANES };

typedef struct texel_list {
    _Alignas(vint) uint32_t indices[LISTED_TEXELS + LANES];
    _Alignas(vint) int32_t outside[LISTED_TEXELS + LANES]; /* set only for rare edges */
    _Alignas(vint) float weights[LISTED_TEXELS + LANES];
} texel_list;

/* With one pixel, the first vector has all its channels. */
typedef struct ellipse_sums {
    vfloat channels[CHANNELS], total;
} ellipse_sums;

ALWAYS_INLINE void list_texels(const sampling *settings, const level_ellipse *on,
                               const ellipse_row *row, vfloat i, texel_list *list, int at) {
    vfloat inside =
        at_least(row->room - (i - row->middle) * (i - row->middle) * on->per_row_squared, 0);
    vfloat weight = masked(i <= row->last_i, POLYNOMIAL(EWA_FALLOFF, inside) * inside);
    vint column = stored_at(on->base.u + i, on->levels.width, on->size.u, on->levels.scale.u,
                            settings->address_u);
    vint index = row->start + column, outside;
    if (__builtin_expect(on->has_rare_edges, 0)) {
        index = addressed_index(settings, &on->levels, column, row->row, &outside);
        if (settings->is_cube) {
            index = truncated(on->base.u + i);
            outside = truncated(on->base.v + row->j);
        }
        store_lanes(list->outside + at, outside, LANES);
    }
    store_lanes(list->indices + at, index, LANES);
    store_lanes(list->weights + at, (vint)weight, LANES);
}

/* One pixel's texels are added one after another, which gives golden's bits. */
ALWAYS_INLINE void add_listed(texel_kind kind, bool is_one_pixel, const sampling *settings,
                              const texel_list *list, int count, ellipse_sums *shared) {
    ellipse_sums sums = *shared;
    for (int at = 0; at < count; at += LANES) {
        texels found = gather_listed(kind, settings->texture->texels, list->indices + at);
        if (settings->has_foreign_apron)
            found = with_border(kind, settings, found, load_lanes(list->outside + at, LANES));
        vfloat texel[CHANNELS], weight = (vfloat)load_lanes(list->weights + at, LANES);
        fetch(kind, found, texel);
        vint parts[CHANNELS];
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            parts[c] = (vint)(weight * texel[c]);
        if (is_one_pixel)
            transpose_groups(parts);
        UNROLL
        for (int k = 0; k < CHANNELS; k++) {
            sums.channels[is_one_pixel ? 0 : k] += (vfloat)parts[k];
            if (is_one_pixel || k == 0)
                sums.total += is_one_pixel ? (vfloat)spread_lane((vint)weight, k) : weight;
        }
    }
    *shared = sums;
}

typedef void add_function(bool is_one_pixel, const sampling *settings, const texel_list *list,
                          int count, ellipse_sums *sums);

#define DEFINE(kind, ...)                                                                          \
    static void add_##kind(bool is_one_pixel, const sampling *settings, const texel_list *list,    \
                           int count, ellipse_sums *sums) {                                        \
        if (LANES == 4 && is_one_pixel)                                                            \
            add_listed(kind, true, settings, list, count, sums);                                   \
        else                                                                                       \
            add_listed(kind, false, settings, list, count, sums);                                  \
    }
FOR_EACH_TEXEL_KIND(DEFINE, )
#define LIST(kind, ...) IF_BUILT(kind, add_##kind),
static add_function *const ADDERS[] = {FOR_EACH_TEXEL_KIND(LIST, )};

/* A cube map's texels are listed by column and row, as they may lie on other faces. */
__attribute__((noinline)) static void fold_list(const graze_texture *texture, vint side, vint start,
                                                vint faces, texel_list *list, int count) {
    const lane_levels levels = levels_from(side, side, start, 0);
    const vint twice = 2 * side;
    for (int at = 0; at < count; at += LANES) {
        cube_points centres = {faces, 2 * load_lanes(list->indices + at, LANES) + 1,
                               2 * load_lanes(list->outside + at, LANES) + 1};
        KERNEL(fold_points)(&twice, &centres);
        const vint index = texel_index(&levels, min_ints(centres.x >> 1, side - 1) + APRON,
                                       min_ints(centres.y >> 1, side - 1) + APRON);
        store_lanes(list->indices + at, index + layer_starts(texture, centres.faces - faces),
                    LANES);
    }
}

ALWAYS_INLINE void add_list(bool is_one_pixel, const sampling *settings, const level_ellipse *on,
                            texel_list *list, int count, ellipse_sums *sums) {
    if (__builtin_expect(settings->is_cube, 0))
        fold_list(settings->texture, on->levels.width, on->levels.start, on->layers, list, count);
    ADDERS[settings->texture->kind](is_one_pixel, settings, list, count, sums);
}

/* Each lane walks its own rows and spans; those that are done add nothing. */
ALWAYS_INLINE void sum_ellipses(const sampling *settings, const level_ellipse *on, texel_list *list,
                                ellipse_sums *sums) {
    int count = 0;
    for (vfloat j = round_up(on->offset.v - on->height); any(j <= on->offset.v + on->height);
         j += 1) {
        const ellipse_row row = row_at(settings, on, j);
        for (vfloat i = row.first_i; any(i <= row.last_i); i += 1) {
            list_texels(settings, on, &row, i, list, count);
            count += LANES;
            if (__builtin_expect(count == LISTED_TEXELS, 0)) {
                add_list(false, settings, on, list, count, sums);
                count = 0;
            }
        }
    }
    add_list(false, settings, on, list, count, sums);
}

/* Fills the last vector with texels that have no weight. */
ALWAYS_INLINE void add_one_pixel(const sampling *settings, const level_ellipse *on,
                                 texel_list *list, int count, ellipse_sums *sums) {
    store_lanes(list->indices + count, ints(0), LANES);
    store_lanes(list->outside + count, ints(0), LANES);
    store_lanes(list->weights + count, ints(0), LANES);
    add_list(true, settings, on, list, count, sums);
}

/* Every lane holds the same ellipse, so the lanes take four of its rows, and then four texels of
 * each. */
ALWAYS_INLINE void sum_one_ellipse(const sampling *settings, const level_ellipse *on,
                                   texel_list *list, ellipse_sums *sums) {
    const vfloat lanes = to_float(lane_numbers());
    int count = 0;
    for (vfloat j = round_up(on->offset.v - on->height) + lanes;
         any(j <= on->offset.v + on->height); j += LANES) {
        const ellipse_row rows = row_at(settings, on, j);
        const vint lengths =
            max_ints(truncated(round_down(rows.last_i) - rows.first_i) + 1, ints(0));
        _Pragma("GCC unroll 1") for (int k = 0; k < LANES; k++) {
            const ellipse_row row = {floats(rows.room[k]),    floats(rows.middle[k]),
                                     floats(rows.first_i[k]), floats(rows.last_i[k]),
                                     floats(rows.j[k]),       ints(rows.row[k]),
                                     ints(rows.start[k])};
            vfloat i = row.first_i + lanes;
            for (int left = lengths[k]; left > 0; left -= LANES, i += LANES) {
                list_texels(settings, on, &row, i, list, count);
                count += min_int(left, LANES);
                if (__builtin_expect(count > LISTED_TEXELS - LANES, 0)) {
                    add_one_pixel(settings, on, list, count, sums);
                    count = 0;
                }
            }
        }
    }
    add_one_pixel(settings, on, list, count, sums);
    const vint channels = (vint)sums->channels[0];
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        sums->channels[c] = (vfloat)spread_lane(channels, c);
}

void KERNEL(read_ellipse)(const sampling *restrict settings, const pattern *probes,
                          const span *pixels, uint8_t *out) {
    texel_list list;
    for (int x = 0; x < pixels->count; x += LANES, probes++) {
        vfloat linear[CHANNELS] = {{0}};
        vfloat blend = to_float(probes->blend) * (1.0f / WEIGHT_ONE);
        vint blends = probes->blend > 0;
        vint layers = load_layers(settings, pixels->w, x, pixels->count - x);
        if (LANES == 4 && pixels->count == 1)
            layers = spread_lane(layers, 0);
        _Pragma("GCC unroll 1") for (int next = 0, last = any(blends); next <= last; next++) {
            const level_ellipse on =
                ellipse_on_level(settings, probes, probes->level + (blends & next), layers);
            ellipse_sums sums = {0};
            if (LANES == 4 && pixels->count == 1)
                sum_one_ellipse(settings, &on, &list, &sums);
            else
                sum_ellipses(settings, &on, &list, &sums);
            vfloat share = next ? blend : 1 - blend, factor = share / sums.total;
            /* Floats' sums can overflow, and no share of an infinity would be a NaN. */
            for (int c = 0; c < CHANNELS; c++)
                linear[c] += masked(share > 0, sums.channels[c] * factor);
        }
        KERNEL(write_any_kind)(settings, pixels, x, linear, out);
    }
}
