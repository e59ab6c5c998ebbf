/* Copies a caller's texels, converting them from a source format. */
#ifndef GRAZE_BUILD_COPY_H
#define GRAZE_BUILD_COPY_H

#include "reduction.h"

/* Floats that are not finite become 0, so that no filter need test for them. A row may overlap its
 * own source unless it is converted. */
void graze_copy_rows(conversion how, graze_const_pixels source, const level_view *target,
                     const executor *run);

#endif
