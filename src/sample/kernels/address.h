/* From texture coordinates to places in each lane's level, apron included. */
#ifndef GRAZE_SAMPLE_KERNELS_ADDRESS_H
#define GRAZE_SAMPLE_KERNELS_ADDRESS_H

#include "pattern.h"

typedef struct lane_levels {
    vint width, height, pitch, start;
    vec2 scale;           /* sub-texel steps across the level */
    int32_t shared_pitch; /* 0 unless every lane has the same level */
} lane_levels;

/* A shift in place of the product would be done on scalars, which then take long to spread. */
ALWAYS_INLINE lane_levels levels_from(vint width, vint height, vint start, int32_t shared_pitch) {
    return (lane_levels){width,
                         height,
                         width + 2 * APRON,
                         start,
                         scaled((vec2){to_float(width), to_float(height)}, floats(SUBTEXEL_ONE)),
                         shared_pitch};
}

ALWAYS_INLINE lane_levels one_level(const graze_texture *texture, int level) {
    const level_place *place = &texture->levels[level];
    return levels_from(ints(place->width), ints(place->height), ints(place->start),
                       pitch_of(place));
}

ALWAYS_INLINE int likely_level(vint level, vint weight) {
    return weight[0] ? level[0] : level[LANES - 1];
}

/* Not 0 in lanes that have weight on another level. */
ALWAYS_INLINE vint on_other_levels(vint level, vint weight, int likely) {
    return min_unsigned(level ^ likely, weight);
}

/* A level_place in each lane. */
typedef struct lane_places {
    vint width, height, start;
} lane_places;

ALWAYS_INLINE lane_places place_in_lanes(const level_place *place) {
    return (lane_places){ints(place->width), ints(place->height), ints(place->start)};
}

ALWAYS_INLINE lane_places select_places(vint mask, lane_places yes, lane_places no) {
    return (lane_places){select_ints(mask, yes.width, no.width),
                         select_ints(mask, yes.height, no.height),
                         select_ints(mask, yes.start, no.start)};
}

/* Wide gathers are too long to repeat wherever they are used. Lanes that differ seldom do so by
 * more than a level, which needs none. */
#if LANES == 4
ALWAYS_INLINE
#else
__attribute__((noinline, unused)) static
#endif
lane_places gather_places(const graze_texture *texture, vint level, vint weight, int likely) {
    const level_place *places = texture->levels;
    if (LANES > 4 &&
        !any_bit(min_unsigned(min_unsigned(level - likely + 1, ints(2)) ^ (level - likely + 1),
                              weight))) {
        const int finer = max_int(likely - 1, texture->first_level),
                  coarser = min_int(likely + 1, texture->shape.level_count - 1);
        return select_places(level < likely, place_in_lanes(&places[finer]),
                             select_places(level > likely, place_in_lanes(&places[coarser]),
                                           place_in_lanes(&places[likely])));
    }
    return (lane_places){gather((const uint8_t *)&places->width, level, sizeof *places),
                         gather((const uint8_t *)&places->height, level, sizeof *places),
                         gather((const uint8_t *)&places->start, level, sizeof *places)};
}

/* Lanes with no weight may get another's level. */
ALWAYS_INLINE lane_levels look_up_levels(const graze_texture *texture, vint level, vint weight) {
    int likely = likely_level(level, weight);
    if (__builtin_expect(!any_bit(on_other_levels(level, weight, likely)), 1))
        return one_level(texture, likely);
    const lane_places places = gather_places(texture, level, weight, likely);
    return levels_from(places.width, places.height, places.start, 0);
}

/* Of an array or a cube map. Ties go to even, and NaN is the first. */
ALWAYS_INLINE vint layers_from(const sampling *settings, vfloat w) {
    return rounded(smaller(masked(w > 0, w), floats(settings->last_layer)));
}

/* Of a span's pixels from `x` on, of which `count` exist. */
ALWAYS_INLINE vint load_layers(const sampling *settings, const float *w, int x, int count) {
    return w ? layers_from(settings, (vfloat)load_lanes(w + x, count)) : ints(0);
}

ALWAYS_INLINE vint layer_starts(const graze_texture *texture, vint layers) {
    return layers * (int32_t)texture->texel_count;
}

ALWAYS_INLINE vint load_layer_starts(const sampling *settings, const span *pixels, int x) {
    return pixels->w ? layer_starts(settings->texture,
                                    load_layers(settings, pixels->w, x, pixels->count - x))
                     : ints(0);
}

ALWAYS_INLINE lane_levels in_layers(lane_levels levels, vint starts) {
    levels.start += starts;
    return levels;
}

typedef struct cube_points {
    vint faces, x, y;
} cube_points;

/* As graze_fold_point. */
void KERNEL(fold_points)(const vint *sides, cube_points *points);

ALWAYS_INLINE vint last_position(vint side) {
    return ((side + 1) << SUBTEXEL_BITS) - 1;
}

/* From -1 to 1; negative where the texture is seen mirrored. */
ALWAYS_INLINE vfloat within_mirrors(vfloat t) {
    return t - 2 * round_down(t * 0.5f + 0.5f);
}

ALWAYS_INLINE vint position_of(vfloat t, vint side, vfloat scale, graze_address address) {
    const int half = SUBTEXEL_ONE / 2;
    if (address == GRAZE_ADDRESS_REPEAT)
        return truncated((t - round_down(t)) * scale) + half;
    if (address == GRAZE_ADDRESS_MIRROR)
        t = absolute(within_mirrors(t));
    else if (address == GRAZE_ADDRESS_MIRROR_ONCE)
        t = absolute(t);
    vint position =
        truncated(min_floats(at_least(t * scale, (float)-half), scale + (float)half)) + half;
    return min_ints(position, last_position(side));
}

ALWAYS_INLINE vint nearest_of(vfloat t, vint side, vfloat scale, graze_address address) {
    vint index = (position_of(t, side, scale, address) + SUBTEXEL_ONE / 2) >> SUBTEXEL_BITS;
    return address == GRAZE_ADDRESS_REPEAT ? min_ints(index, side) : index;
}

ALWAYS_INLINE vint texel_index(const lane_levels *levels, vint column, vint row) {
    return row * levels->pitch + (levels->start + column);
}

/* Where a foreign apron's columns or rows lead. Adds the lanes that find the border to `outside`.
 */
ALWAYS_INLINE vint without_apron(vint index, vint side, graze_address address, vint *outside) {
    vint inside = min_ints(max_ints(index, ints(APRON)), side);
    if (address == GRAZE_ADDRESS_BORDER)
        *outside |= inside != index;
    return address == GRAZE_ADDRESS_REPEAT ? select_ints(inside == index, index, side + 1 - inside)
                                           : inside;
}

/* The texel that the sampler's own modes find there. Sets which lanes find its border instead. */
ALWAYS_INLINE vint addressed_index(const sampling *settings, const lane_levels *levels, vint column,
                                   vint row, vint *outside) {
    *outside = ints(0);
    if (__builtin_expect(settings->has_foreign_apron, 0)) {
        column = without_apron(column, levels->width, settings->address_u, outside);
        row = without_apron(row, levels->height, settings->address_v, outside);
    }
    return texel_index(levels, column, row);
}

ALWAYS_INLINE texels with_border(texel_kind kind, const sampling *settings, texels found,
                                 vint outside) {
    if (__builtin_expect(settings->has_foreign_apron, 0)) {
        int32_t border[MAX_TEXEL_WORDS];
        memcpy(border, settings->border, sizeof border);
        UNROLL
        for (int k = 0; k < texel_words(kind); k++)
            found.words[k] = select_ints(outside, ints(border[k]), found.words[k]);
    }
    return found;
}

#endif
