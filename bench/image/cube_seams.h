/* Which texels meet across a cube map's seams. */
#ifndef BENCH_IMAGE_CUBE_SEAMS_H
#define BENCH_IMAGE_CUBE_SEAMS_H

#include "image.h"

/* A texel's place among all six faces. `x` and `y` may lie one texel outside the face. No texel
 * lies past a corner, so that gives the one past the edge in x. */
size_t cube_texel_index(uint32_t side, uint32_t face, int64_t x, int64_t y);

#endif
