/* The shape of a pyramid, and where its levels lie in a texture's memory. */
#ifndef GRAZE_TEXTURE_LAYOUT_H
#define GRAZE_TEXTURE_LAYOUT_H

#include "core/formats.h"
#include "core/memory.h"
#include "core/pyramids.h"

typedef struct pyramid_shape {
    uint8_t pyramid; /* a graze_pyramid */
    bool keeps_coverage, is_cube;
    uint8_t level_count, levels_u, levels_v;
    uint16_t layer_count;
    int width, height;
} pyramid_shape;

static inline bool is_ripmap(const pyramid_shape *shape) {
    return PYRAMIDS[shape->pyramid].arrangement == GRID;
}

static inline bool is_oversampled(const pyramid_shape *shape) {
    return PYRAMIDS[shape->pyramid].is_oversampled;
}

/* How many reductions lead from level 0 to this one, along u and along v. */
static inline int steps_along_u(const pyramid_shape *shape, int level) {
    return level % shape->levels_u;
}

static inline int steps_along_v(const pyramid_shape *shape, int level) {
    return is_ripmap(shape) ? level / shape->levels_u : level;
}

static inline int side_after(const pyramid_shape *shape, int side, int steps) {
    return max_int(1, side >> max_int(0, steps - is_oversampled(shape)));
}

/* Each level has an apron of one texel all round, filled by the wrap mode, so that a probe reads
 * two pairs of neighbours with no test. Positions count texels and include the apron. */
typedef struct level_place {
    int32_t width, height;
    int32_t start;
} level_place;

enum { APRON = 1, MOST_SLACK_BYTES = 16 };

/* A kernel's 16-byte load of the last pair of texels may reach this far past it. */
static inline size_t load_slack(ptrdiff_t texel_size) {
    return texel_size < 4 ? MOST_SLACK_BYTES : 8;
}

static inline int32_t pitch_of(const level_place *place) {
    return place->width + 2 * APRON;
}

/* Some texels of a level. */
typedef struct texel_box {
    int x, y, width, height;
} texel_box;

static inline int64_t box_bytes(texel_box box, texel_kind kind) {
    return (int64_t)box.width * box.height * texel_bytes(kind);
}

/* Each layer is a whole pyramid, and they lie one after another, so a layer is an offset.
 * Enumerations are kept in bytes, as the handle counts towards a texture's size. */
struct graze_texture {
    pyramid_shape shape;
    uint8_t kind;           /* a texel_kind */
    uint8_t wrap_u, wrap_v; /* each a graze_wrap */
    uint8_t first_level;
    uint16_t border[CHANNELS]; /* as the descriptor has it */
    /* What updates need of the descriptor. A custom kernel's weights follow `levels`. */
    uint8_t kernel, alpha, weight_count, source_format;
    bool floors : 1, holds_normals : 1, is_bgra : 1;
    bool lies_in_block : 1, has_allocator : 1; /* a caller's allocator follows the weights */
    float alpha_cutoff;
    uint32_t texel_count; /* of one layer */
    uint8_t *texels;
    uint8_t *decoded;
    level_place levels[];
};

enum { DECODED_TEXEL_BYTES = CHANNELS * sizeof(uint16_t), DECODED_SIGN = 0x8000 };

/* The fast layout's second copy of 8-bit sRGB, with the same indices and slack as `texels`, or
 * NULL. A channel is srgb8_probe_value ^ DECODED_SIGN, ready for signed multiplies. */
static inline const uint8_t *decoded_texels(const graze_texture *texture) {
    return texture->decoded;
}

static inline bool keeps_decoded_texels(const graze_texture_desc *desc) {
    return desc->layout == GRAZE_LAYOUT_FAST && kind_of(desc) == SRGB8;
}

static inline uint32_t kept_weight_count(const graze_texture_desc *desc,
                                         const pyramid_shape *shape) {
    return desc->kernel == GRAZE_KERNEL_CUSTOM && shape->level_count > 1 ? desc->weight_count : 0;
}

static inline float *kept_weights(graze_texture *texture) {
    return (float *)(texture->levels + texture->shape.level_count);
}

/* Checks every field of the descriptor. */
graze_status graze_shape_of(const graze_texture_desc *desc, pyramid_shape *shape);
pyramid_shape graze_checked_shape(const graze_texture_desc *desc);
/* The level's size; its start is left 0. */
level_place graze_level_extent(const pyramid_shape *shape, int level);
/* The level that this one is reduced from. */
int graze_parent_level(const pyramid_shape *shape, int level);
/* Lays out the levels from `first_level` on, and returns the texels that they take in one layer.
 * `places` may be NULL. */
size_t graze_place_levels(const pyramid_shape *shape, int first_level, level_place *places);

static inline size_t handle_bytes(const pyramid_shape *shape, uint32_t weight_count,
                                  bool has_allocator) {
    return sizeof(graze_texture) + (size_t)shape->level_count * sizeof(level_place) +
           weight_count * sizeof(float) + (has_allocator ? sizeof(allocator) : 0);
}

static inline size_t handle_bytes_for(const graze_texture_desc *desc, const pyramid_shape *shape) {
    return handle_bytes(shape, kept_weight_count(desc, shape),
                        desc->memory && desc->memory->allocate);
}

static inline size_t all_texels(const graze_texture *texture) {
    return (size_t)texture->texel_count * (size_t)texture->shape.layer_count;
}

static inline uint64_t block_bytes(size_t texel_count, ptrdiff_t texel_size) {
    return (uint64_t)texel_count * (uint64_t)texel_size + load_slack(texel_size);
}

static inline uint64_t storage_bytes(size_t texel_count, texel_kind kind, bool has_decoded) {
    return block_bytes(texel_count, texel_bytes(kind)) +
           (has_decoded ? block_bytes(texel_count, DECODED_TEXEL_BYTES) : 0);
}

#endif
