/* Texels of any format, as a picture to look at. */
#ifndef BENCH_IMAGE_VIEWING_H
#define BENCH_IMAGE_VIEWING_H

#include "image.h"

/* In RGBA8. One channel is grey, normals in two get their z, and floats that hold light are encoded
 * as sRGB. `clipped` may be NULL; it gets the count of values outside 0 to 1. */
image *viewable_image(const image *picture, graze_color color, size_t *clipped);

#endif
