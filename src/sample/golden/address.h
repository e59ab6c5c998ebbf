/* From a texture coordinate to a place in a level, apron included. */
#ifndef GRAZE_SAMPLE_GOLDEN_ADDRESS_H
#define GRAZE_SAMPLE_GOLDEN_ADDRESS_H

#include "pattern.h"

/* For magnitudes below 2^31. Before SSE4.1, floorf costs three times this. */
static inline float whole_part(float x) {
    float whole = (float)(int)x;
    return whole > x ? whole - 1 : whole;
}

/* The position past the centre of the leading apron texel, in 1 / SUBTEXEL_ONE of a texel. */
static inline int position_of(float t, int side, graze_wrap wrap) {
    const int half = SUBTEXEL_ONE / 2;
    float scale = (float)(side * SUBTEXEL_ONE);
    if (wrap == GRAZE_WRAP_REPEAT)
        return (int)((t - whole_part(t)) * scale) + half;
    if (wrap == GRAZE_WRAP_MIRROR)
        t = fabsf(t - 2 * whole_part(t * 0.5f + 0.5f));
    int position = (int)clamp_float(t * scale, (float)-half, scale + (float)half) + half;
    return min_int(position, (side + 1) * SUBTEXEL_ONE - 1);
}

static inline int nearest_of(float t, int side, graze_wrap wrap) {
    int index = (position_of(t, side, wrap) + SUBTEXEL_ONE / 2) >> SUBTEXEL_BITS;
    /* A tiny negative coordinate repeats to exactly 1, yet belongs to the last texel. */
    return wrap == GRAZE_WRAP_REPEAT ? min_int(index, side) : index;
}

static inline ptrdiff_t texel_index(const level_place *place, int column, int row) {
    return place->start + (ptrdiff_t)row * pitch_of(place) + column;
}

#endif
