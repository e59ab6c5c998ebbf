/* Gives hard edges the partial alphas that a ramp needs to move them. */
#ifndef GRAZE_BUILD_ALPHA_FEATHER_H
#define GRAZE_BUILD_ALPHA_FEATHER_H

#include "alpha_codes.h"

/* If `outwards`, clear texels beside visible ones become nearly clear. Otherwise opaque texels
 * beside translucent ones become nearly opaque. Returns whether there were any. */
bool graze_feather_edges(const alpha_test *test, const level_view *level, bool outwards);

#endif
