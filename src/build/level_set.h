/* The levels of every layer, wherever they lie: in a caller's memory, or in a texture. */
#ifndef GRAZE_BUILD_LEVEL_SET_H
#define GRAZE_BUILD_LEVEL_SET_H

#include "reduction.h"
#include "texture/layout.h"

typedef struct level_set {
    const graze_texture_desc *desc;
    const pyramid_shape *shape;
    level_view (*view)(const void *owner, int layer, int level);
    const void *owner;
} level_set;

static inline level_view view_in(const level_set *levels, int layer, int level) {
    return levels->view(levels->owner, layer, level);
}

/* Whether a cube map's texels depend on those of other faces. The box stays within its own. */
static inline bool builds_across_seams(const graze_texture_desc *desc) {
    return desc->is_cube &&
           (desc->kernel != GRAZE_KERNEL_BOX || PYRAMIDS[desc->pyramid].is_oversampled);
}

/* A caller's level 0: an image for each layer, or one that has them one below another. */
typedef struct given_layers {
    const graze_const_pixels *images;
    bool is_stacked;
} given_layers;

/* Its stride is resolved. */
graze_status graze_given_layer(const graze_texture_desc *desc, given_layers given, int layer,
                               graze_const_pixels *pixels);

/* Copies in level 0, unless `given` is NULL, and makes every other level. It takes scratch only
 * from memory that can have it back, and does without if there is none. */
void graze_build_set(const level_set *levels, const given_layers *given, const executor *run);
/* The same bits, from level 0 as it stands, with no scratch but the stack. */
void graze_build_set_on_stack(const level_set *levels, const executor *run);
/* The last step of both, where the descriptor keeps coverage. */
void graze_preserve_layer_coverage(const level_set *levels, int layer, const executor *run);
/* Makes again those texels of a cube map's level whose mip kernel reaches another face. */
void graze_reduce_cube_edges(const level_set *levels, int level, graze_backend backend);

#endif
