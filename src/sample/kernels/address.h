/* From texture coordinates to places in each lane's level, apron included. */
#ifndef GRAZE_SAMPLE_KERNELS_ADDRESS_H
#define GRAZE_SAMPLE_KERNELS_ADDRESS_H

#include "pattern.h"

typedef struct lane_levels {
    vint width, height, pitch, start;
    vec2 scale; /* sub-texel steps across the level */
} lane_levels;

ALWAYS_INLINE lane_levels look_up_levels(const graze_texture *texture, vint level) {
    lane_levels found;
    if (__builtin_expect(any(level != level[0]), 0)) {
        const uint8_t *places = (const uint8_t *)texture->levels;
        found.width = gather(places + offsetof(level_place, width), level, sizeof(level_place));
        found.height = gather(places + offsetof(level_place, height), level, sizeof(level_place));
        found.start = gather(places + offsetof(level_place, start), level, sizeof(level_place));
    } else {
        const level_place *place = &texture->levels[level[0]];
        found.width = ints(place->width);
        found.height = ints(place->height);
        found.start = ints(place->start);
    }
    found.pitch = found.width + 2 * APRON;
    found.scale =
        (vec2){to_float(found.width << SUBTEXEL_BITS), to_float(found.height << SUBTEXEL_BITS)};
    return found;
}

ALWAYS_INLINE vint position_of(vfloat t, vint side, vfloat scale, graze_wrap wrap) {
    const int half = SUBTEXEL_ONE / 2;
    if (wrap == GRAZE_WRAP_REPEAT)
        return truncated((t - round_down(t)) * scale) + half;
    if (wrap == GRAZE_WRAP_MIRROR)
        t = absolute(t - 2 * round_down(t * 0.5f + 0.5f));
    vint position =
        truncated(min_floats(at_least(t * scale, (float)-half), scale + (float)half)) + half;
    return min_ints(position, ((side + 1) << SUBTEXEL_BITS) - 1);
}

ALWAYS_INLINE vint nearest_of(vfloat t, vint side, vfloat scale, graze_wrap wrap) {
    vint index = (position_of(t, side, scale, wrap) + SUBTEXEL_ONE / 2) >> SUBTEXEL_BITS;
    return wrap == GRAZE_WRAP_REPEAT ? min_ints(index, side) : index;
}

ALWAYS_INLINE vint texel_index(const lane_levels *levels, vint column, vint row) {
    return row * levels->pitch + (levels->start + column);
}

#endif
