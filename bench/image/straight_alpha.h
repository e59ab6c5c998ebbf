/* Colours that are not multiplied by their alpha. */
#ifndef BENCH_IMAGE_STRAIGHT_ALPHA_H
#define BENCH_IMAGE_STRAIGHT_ALPHA_H

#include "pyramid.h"

/* `color` is the space in which they were multiplied: linear for stored values. A clear texel keeps
 * its colour. */
image *divided_by_alpha(const image *premultiplied, graze_color color);
/* Whether some premultiplied colour exceeds an alpha of at most `most_alpha`, and so adds light. */
bool has_additive_texels(const image *premultiplied, graze_color color, double most_alpha);
/* Gives the clear texels of every level but the first the colour of their visible neighbours. A
 * sampler does not weight by alpha, so it would mix whatever they hold into a cut-out's edge. */
void bleed_into_clear_texels(pyramid *chain);

#endif
