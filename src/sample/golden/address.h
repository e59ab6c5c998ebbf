/* From a texture coordinate to a place in a level, apron included. */
#ifndef GRAZE_SAMPLE_GOLDEN_ADDRESS_H
#define GRAZE_SAMPLE_GOLDEN_ADDRESS_H

#include "core/cube.h"
#include "pattern.h"

/* For magnitudes below 2^31. Before SSE4.1, floorf costs three times this. */
static inline float whole_part(float x) {
    float whole = (float)(int)x;
    return whole > x ? whole - 1 : whole;
}

/* The position past the centre of the leading apron texel, in 1 / SUBTEXEL_ONE of a texel. */
static inline int position_of(float t, int side, graze_address address) {
    const int half = SUBTEXEL_ONE / 2;
    float scale = (float)(side * SUBTEXEL_ONE);
    if (address == GRAZE_ADDRESS_REPEAT)
        return (int)((t - whole_part(t)) * scale) + half;
    if (address == GRAZE_ADDRESS_MIRROR)
        t = fabsf(t - 2 * whole_part(t * 0.5f + 0.5f));
    else if (address == GRAZE_ADDRESS_MIRROR_ONCE)
        t = fabsf(t);
    int position = (int)clamp_float(t * scale, (float)-half, scale + (float)half) + half;
    return min_int(position, (side + 1) * SUBTEXEL_ONE - 1);
}

/* A probe may lie past a cube map's edge, and is folded over it when it is read. */
ALWAYS_INLINE int probe_position(texel_kind kind, const sampling *settings, float t, int side,
                                 graze_address address) {
    if (kind != ANY_KIND || !settings->is_cube)
        return position_of(t, side, address);
    return (int)(clamp_float(t, -FACES_AROUND, 1 + FACES_AROUND) * (float)(side * SUBTEXEL_ONE)) +
           SUBTEXEL_ONE / 2;
}

static inline level_place in_layer(const graze_texture *texture, const level_place *place,
                                   int layer) {
    return (level_place){place->width, place->height,
                         place->start + layer * (int32_t)texture->texel_count};
}

static inline int nearest_to(int position, int side, graze_address address) {
    int index = (position + SUBTEXEL_ONE / 2) >> SUBTEXEL_BITS;
    /* A tiny negative coordinate repeats to exactly 1, yet belongs to the last texel. */
    return address == GRAZE_ADDRESS_REPEAT ? min_int(index, side) : index;
}

static inline int nearest_of(float t, int side, graze_address address) {
    return nearest_to(position_of(t, side, address), side, address);
}

ALWAYS_INLINE const uint8_t *stored_texel(texel_kind kind, const graze_texture *texture,
                                          const level_place *place, int column, int row) {
    return texture->texels +
           (place->start + (ptrdiff_t)row * pitch_of(place) + column) * texel_bytes(kind);
}

enum { ON_BORDER = -1 };

/* The column or row that one of the apron stands for. */
static inline int without_apron(int index, int side, graze_address address) {
    if (index >= APRON && index <= side)
        return index;
    if (address == GRAZE_ADDRESS_BORDER)
        return ON_BORDER;
    bool takes_first = (index < APRON) != (address == GRAZE_ADDRESS_REPEAT);
    return takes_first ? APRON : side;
}

/* The texel that the sampler's own modes find there, whichever filled the apron. */
ALWAYS_INLINE const uint8_t *addressed_texel(texel_kind kind, const sampling *settings,
                                             const level_place *place, int column, int row) {
    if (settings->has_foreign_apron) {
        column = without_apron(column, place->width, settings->address_u);
        row = without_apron(row, place->height, settings->address_v);
        if (column == ON_BORDER || row == ON_BORDER)
            return settings->border;
    }
    return stored_texel(kind, settings->texture, place, column, row);
}

#endif
