/* Rescales each level's alpha so that the same share of its bilinear samples pass an alpha test as
 * of level 0's. */
#ifndef GRAZE_BUILD_ALPHA_COVERAGE_H
#define GRAZE_BUILD_ALPHA_COVERAGE_H

#include "reduction.h"

void graze_preserve_coverage(const graze_texture_desc *desc, const level_view *levels,
                             int level_count, const executor *run);

#endif
