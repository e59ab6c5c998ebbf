/* Pyramids in memory. */
#ifndef BENCH_IMAGE_PYRAMID_H
#define BENCH_IMAGE_PYRAMID_H

#include "image.h"

enum { LAYOUT_KINDS = GRAZE_LAYOUT_FAST + 1 };

typedef struct pyramid_kind {
    const char *name; /* in --pyramid, case names and the column */
    const char *noun; /* for messages */
    uint32_t max_side;
    bool has_levels; /* beyond level 0 */
    bool fits_files; /* a DDS or KTX2 can hold it */
    /* It takes no mip kernel. Its own reach past a texel, so the area mean is no measure of it. */
    bool has_own_kernels;
} pyramid_kind;

/* What the harness needs to know of each graze_pyramid. */
static const pyramid_kind PYRAMIDS[] = {
    [GRAZE_PYRAMID_MIP] = {"mip", "mip chain", GRAZE_MAX_SIDE, .has_levels = true,
                           .fits_files = true},
    [GRAZE_PYRAMID_RIP] = {"ripmap", "ripmap", GRAZE_MAX_RIPMAP_SIDE, .has_levels = true},
    [GRAZE_PYRAMID_NONE] = {"none", "lone level", GRAZE_MAX_SIDE, .fits_files = true},
    [GRAZE_PYRAMID_DENSE] = {"dense", "dense pyramid", GRAZE_MAX_DENSE_SIDE, .has_levels = true,
                             .has_own_kernels = true},
};
enum { PYRAMID_KINDS = G_N_ELEMENTS(PYRAMIDS) };

/* Level 0 is borrowed, and the others lie in one block. */
typedef struct pyramid {
    graze_texture_desc desc;
    graze_layout layout;
    image levels[GRAZE_MAX_LEVELS]; /* each with all the layers */
    /* As the library takes them: every level of the first layer, then of the second, and so on. */
    graze_pixels *targets;
    graze_const_pixels *sources;
    uint8_t *block;
    size_t block_bytes;
    /* For a tail: the chain whose levels it borrows, and the first of them. */
    const struct pyramid *whole;
    uint32_t first_level;
    /* Made when first asked for: a texture in each layout. */
    graze_texture *textures[LAYOUT_KINDS];
} pyramid;

static inline bool has_border_colour(const graze_texture_desc *desc) {
    return desc->border[0] || desc->border[1] || desc->border[2] || desc->border[3];
}

/* The levels are left blank. */
pyramid *pyramid_new(const image *level0, const graze_texture_desc *settings, graze_pyramid kind);
pyramid *pyramid_build(const image *level0, const graze_texture_desc *settings, graze_pyramid kind,
                       const graze_execution *execution);
/* A mip chain from `first_level` on: a smaller texture, as a driver would be given. */
pyramid *pyramid_tail(const pyramid *whole, uint32_t first_level);
/* The levels as the library samples them. A tail's keep their numbers, as dropped levels do. */
const graze_texture *pyramid_texture(pyramid *chain, graze_texel_layout layout);
void pyramid_free(pyramid *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pyramid, pyramid_free)

#endif
