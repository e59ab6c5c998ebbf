/* One pixel a call, for the isotropic filters. There is no span and no queue: lanes hold u and v on
 * two levels, and then the pixel's channels. Whatever is rare goes the general way. */
#include "pixel_output.h"
#include "queue.h"

#if LANES == 4

#define LANES_OF(x, ...) PICK((vint)(x), (vint)(x), __VA_ARGS__)

ALWAYS_INLINE vint empty_sums(texel_kind kind) {
    return ints(is_linear8(kind) ? 0 : SIGN_OFFSET * WEIGHT_ONE);
}

ALWAYS_INLINE vu16 probed_pair(source from, const uint8_t *texels_at) {
    vint stored = load_groups(texels_at, (const uint32_t[]){0}, bytes_of(from));
    if (from.kind == LINEAR_R8)
        return pair_from_u8((vint)SHUFFLE_BYTES(stored, 0, 255, 255, 255, 1, 255, 255, 255, 0, 0, 0,
                                                0, 0, 0, 0, 0));
    if (from.kind == LINEAR_RG8)
        return pair_from_u8(
            (vint)SHUFFLE_BYTES(stored, 0, 1, 255, 255, 2, 3, 255, 255, 0, 0, 0, 0, 0, 0, 0, 0));
    if (from.kind != SRGB8 || from.is_decoded)
        return pair_of(from, stored);
    return decode_colours_for_probes(pair_from_u8(stored) << 8, PAIR_ALPHAS) ^ SIGN_OFFSET;
}

ALWAYS_INLINE vfloat float_texel(texel_kind kind, const uint8_t *texel) {
    return kind == RGBA32F ? (vfloat)load_lanes(texel, LANES)
           : kind == R32F  ? (vfloat)load_front(texel, sizeof(float))
                           : widen_halves(load_front(texel, VECTOR_BYTES / 2), false);
}

ALWAYS_INLINE vfloat weigh_column(texel_kind kind, const uint8_t *top, vint top_weights,
                                  const uint8_t *bottom, vint bottom_weights, int lane) {
    return (vfloat)spread_lane(top_weights, lane) * float_texel(kind, top) +
           (vfloat)spread_lane(bottom_weights, lane) * float_texel(kind, bottom);
}

ALWAYS_INLINE void write_float_channels(texel_kind kind, const sampling *settings, vfloat sum,
                                        uint8_t *out) {
    if (settings->output != GRAZE_OUTPUT_TEXELS) {
        vint channels = (vint)within_range(RGBA32F, sum);
        store_lanes(out, kind == R32F ? channels | (vint)(vfloat){0, 0, 0, 1} : channels, LANES);
        return;
    }
    sum = within_range(kind, sum);
    vint texel = is_16bit(kind) ? narrow_to_halves(sum, sum) : (vint)sum;
    memcpy(out, &texel, (size_t)texel_bytes(kind));
}

/* As isotropic_squared, of dx and dy side by side. */
ALWAYS_INLINE vfloat longer_squared(const sampling *settings, vfloat sides) {
    vfloat squares = sides * sides;
    if (settings->level_rule != GRAZE_LEVEL_AXIS)
        squares += (vfloat)LANES_OF(squares, 1, 0, 3, 2);
    return larger((vfloat)LANES_OF(squares, 0, 0, 0, 0), (vfloat)LANES_OF(squares, 3, 3, 3, 3));
}

/* Of u, v, u and v. */
ALWAYS_INLINE vint positions_of(vfloat at, vint sides, addressing address) {
    vfloat scale = to_float(sides << SUBTEXEL_BITS);
    vint positions = position_of(at, sides, scale, address.u);
    return address.u == address.v
               ? positions
               : select_ints((lane_numbers() & 1) > 0, position_of(at, sides, scale, address.v),
                             positions);
}

ALWAYS_INLINE void write_nearest(texel_kind kind, const sampling *settings, size_t layer_start,
                                 const level_place *place, vint positions, vint sides,
                                 addressing address, uint8_t *out) {
    vint may_pass = {address.u != GRAZE_ADDRESS_REPEAT, address.v != GRAZE_ADDRESS_REPEAT};
    vint at = min_ints((positions + SUBTEXEL_ONE / 2) >> SUBTEXEL_BITS, sides + may_pass);
    const uint8_t *texel =
        settings->texture->texels +
        (layer_start + (uint32_t)(place->start + at[1] * pitch_of(place) + at[0])) *
            (size_t)texel_bytes(kind);
    if (settings->output == GRAZE_OUTPUT_TEXELS) {
        memcpy(out, texel, (size_t)texel_bytes(kind));
        return;
    }
    if (is_float(kind)) {
        write_float_channels(kind, settings, float_texel(kind, texel) + 0, out);
        return;
    }
    const source from = {kind, false};
    write_channels(from, settings,
                   weigh_pair(empty_sums(kind), probed_pair(from, texel), (vu16){WEIGHT_ONE}, 0),
                   out);
}

ALWAYS_INLINE void sample_pixel(source from, short_route filter, addressing address,
                                const sampling *settings, float u, float v, float dudx, float dvdx,
                                float dudy, float dvdy, float lod, uint8_t *out,
                                size_t layer_start) {
    const graze_texture *texture = settings->texture;
    vfloat at = {u, v, u, v};
    vint lods = ints(settings->min_lod);
    vint snaps = ints(0);
    vint is_ordinary = absolute(at) < MAX_COORDINATE;
    if (filter == TWO_LEVELS) {
        vfloat sides =
            (vfloat){dudx, dvdx, dudy, dvdy} *
            (vfloat){settings->width, settings->height, settings->width, settings->height};
        is_ordinary &= absolute(sides) < MAX_COORDINATE;
        if (settings->level_rule == GRAZE_LEVEL_EXPLICIT)
            is_ordinary &= absolute(floats(lod)) < MAX_LOD;
        if (any(~is_ordinary))
            goto rare;
        lods = biased_lod(settings, &(footprint){.lod = floats(lod)},
                          longer_squared(settings, sides), false);
        if (!address.is_plain)
            snaps = snapping_of(settings, is_magnified(settings, lods));
        lods = clamp_ints(lods, settings->min_lod, settings->max_lod);
        if (!address.is_plain && settings->rounds_level)
            lods = (lods + (WEIGHT_ONE / 2 - 1)) & -WEIGHT_ONE;
    } else if (any(~is_ordinary)) {
        goto rare;
    }

    int blend = filter == TWO_LEVELS ? lods[0] & (WEIGHT_ONE - 1) : 0;
    const level_place *places[2] = {&texture->levels[lods[0] >> WEIGHT_BITS]};
    places[1] = places[0] + (blend > 0);
    vint sides = {places[0]->width, places[0]->height, places[1]->width, places[1]->height};
    vint positions = positions_of(at, sides, address);
    /* A grid that is a point may snap to the other side of an edge that repeats. */
    if (!address.is_plain &&
        (settings->has_foreign_apron || (may_snap(settings) && settings->reader == READ_CELLS)) &&
        meets_apron(positions, sides))
        goto rare;
    if (filter == ONE_TEXEL) {
        write_nearest(from.kind, settings, layer_start, places[0], positions, sides, address, out);
        return;
    }
    vint x = LANES_OF(positions, 0, 2, 0, 2), y = LANES_OF(positions, 1, 3, 1, 3);
    vint widths = LANES_OF(sides, 0, 2, 0, 2);
    if (!address.is_plain && may_snap(settings)) {
        x = snapped(x, snaps, widths, address.u);
        y = snapped(y, snaps, LANES_OF(sides, 1, 3, 1, 3), address.v);
    }
    tap both;
    make_tap(&(lane_levels){.pitch = widths + 2 * APRON}, x, y, (vint){WEIGHT_ONE - blend, blend},
             &both);

    const uint8_t *base = texels_of(from, texture) + layer_start * bytes_of(from);
    vint sums = empty_sums(from.kind);
    vfloat left = floats(0), right = floats(0);
    const int level_count = filter == TWO_LEVELS ? 2 : 1;
    UNROLL
    for (int k = 0; k < level_count; k++) {
        const uint8_t *top =
            base + (size_t)(uint32_t)(both.index[0].vector[k] + places[k]->start) * bytes_of(from);
        const uint8_t *bottom = top + (size_t)pitch_of(places[k]) * bytes_of(from);
        if (is_float(from.kind)) {
            side_weights upper = float_weights(both.weights[0]),
                         lower = float_weights(both.weights[1]);
            left += weigh_column(from.kind, top, upper.left, bottom, lower.left, k);
            right += weigh_column(from.kind, top + bytes_of(from), upper.right,
                                  bottom + bytes_of(from), lower.right, k);
        } else {
            sums = weigh_pair(sums, probed_pair(from, top), both.weights[0], k);
            sums = weigh_pair(sums, probed_pair(from, bottom), both.weights[1], k);
        }
    }
    if (is_float(from.kind))
        write_float_channels(from.kind, settings, left + right, out);
    else
        write_channels(from, settings, sums, out);
    return;
rare:
    graze_sample_span_of_one(settings, u, v, dudx, dvdx, dudy, dvdy, lod, out, layer_start);
}

#define FOR_EACH_FILTER(ROW)                                                                       \
    FOR_EACH_ADDRESSING(ROW, ONE_TEXEL)                                                            \
    FOR_EACH_ADDRESSING(ROW, ONE_LEVEL) FOR_EACH_ADDRESSING(ROW, TWO_LEVELS)

#define DEFINE(id, kind, is_decoded, filter, number, address)                                      \
    static void id##_##filter##_##number(const sampling *settings, float u, float v, float dudx,   \
                                         float dvdx, float dudy, float dvdy, float lod,            \
                                         uint8_t *out, size_t layer_start) {                       \
        sample_pixel((source){kind, is_decoded}, filter, address, settings, u, v, dudx, dvdx,      \
                     dudy, dvdy, lod, out, layer_start);                                           \
    }
#define DEFINE_ALL(...) FOR_EACH_DIRECT_SOURCE(DEFINE, __VA_ARGS__)
FOR_EACH_FILTER(DEFINE_ALL)

pixel_function *KERNEL(choose_pixel)(const sampling *settings, short_route route) {
    static pixel_function *const FUNCTIONS[SOURCE_COUNT][TWO_LEVELS + 1][ADDRESSING_COUNT] = {
#define LIST(id, kind, is_decoded, route, number, address)                                         \
    [id][route][number] = IF_BUILT(kind, id##_##route##_##number),
#define LIST_ALL(...) FOR_EACH_DIRECT_SOURCE(LIST, __VA_ARGS__)
        FOR_EACH_FILTER(LIST_ALL)};
    if (route > TWO_LEVELS)
        return NULL;
    return FUNCTIONS[source_number(settings->texture)][route][addressing_number(settings)];
}

#endif
