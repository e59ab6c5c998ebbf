/* The shape of a pyramid, and where its levels lie in a texture's one allocation. */
#ifndef GRAZE_TEXTURE_LAYOUT_H
#define GRAZE_TEXTURE_LAYOUT_H

#include "core/formats.h"

typedef struct pyramid_shape {
    graze_pyramid pyramid;
    int width, height;
    int level_count, levels_u, levels_v;
} pyramid_shape;

/* Each level has an apron of one texel all round, filled by the wrap mode, so that a probe reads
 * two pairs of neighbours with no test. Positions count texels and include the apron. */
typedef struct level_place {
    int32_t width, height;
    int32_t start;
} level_place;

enum {
    APRON = 1,
    /* A kernel's 16-byte load of the last pair of texels reaches this far past it. */
    LOAD_SLACK_BYTES = 8
};

static inline int32_t pitch_of(const level_place *place) {
    return place->width + 2 * APRON;
}

struct graze_texture {
    pyramid_shape shape;
    texel_kind kind;
    graze_wrap wrap_u, wrap_v;
    uint8_t border[sizeof(any_texel)];
    int first_level;
    uint8_t *texels;
    size_t texel_count;
    level_place levels[];
};

/* Checks every field of the descriptor. */
graze_status graze_shape_of(const graze_texture_desc *desc, pyramid_shape *shape);
/* The level's size; its start is left 0. */
level_place graze_level_extent(const pyramid_shape *shape, int level);
/* The level that this one is reduced from. */
int graze_parent_level(const pyramid_shape *shape, int level);
/* Lays out the levels from `first_level` on, and returns the texels that they take. */
size_t graze_place_levels(const pyramid_shape *shape, int first_level, level_place *places);

static inline size_t handle_bytes(const pyramid_shape *shape) {
    return sizeof(graze_texture) + (size_t)shape->level_count * sizeof(level_place);
}

static inline uint64_t storage_bytes(size_t texel_count, texel_kind kind) {
    return (uint64_t)texel_count * (uint64_t)texel_bytes(kind) + LOAD_SLACK_BYTES;
}

#endif
