/* Rescales each level's alpha so that the same share of it passes an alpha test as of level 0. */
#ifndef GRAZE_BUILD_ALPHA_COVERAGE_H
#define GRAZE_BUILD_ALPHA_COVERAGE_H

#include "reduction.h"
#include "texture/layout.h"

size_t graze_coverage_scratch_bytes(const pyramid_shape *shape, const level_view *levels);
/* `scratch` may be NULL, which gives the same bits more slowly. */
void graze_preserve_coverage(const graze_texture_desc *desc, const pyramid_shape *shape,
                             const level_view *levels, const executor *run, void *scratch);

#endif
