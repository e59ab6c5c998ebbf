/* Reducing part of a level, with no scratch but the stack. */
#ifndef GRAZE_BUILD_REGION_H
#define GRAZE_BUILD_REGION_H

#include "reduction.h"
#include "texture/layout.h"

/* Texels along one side. It starts within the side, and may run round the end of a repeating one.
 */
typedef struct texel_range {
    int first, count;
} texel_range;

/* The targets whose mip kernel reaches any of these source texels. */
texel_range graze_range_above(const graze_texture_desc *desc, graze_wrap wrap, int source_side,
                              int target_side, texel_range source);

/* Makes these texels of the step's target, and writes no others. The box may run round from the
 * last row to the first. */
void graze_reduce_box(const graze_texture_desc *desc, const reduction *step, texel_box box,
                      const executor *run);

#endif
