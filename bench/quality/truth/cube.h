/* Truth for a cube map. */
#ifndef BENCH_QUALITY_TRUTH_CUBE_H
#define BENCH_QUALITY_TRUTH_CUBE_H

#include "texels.h"
#include "truth.h"

/* Sets every covered pixel of a frame of directions. The faces lie one below another. */
void integrate_cube(const texel_grid *faces, const uv_buffer *uvs, reference weighting,
                    double density, truth *exact);

#endif
