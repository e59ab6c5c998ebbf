/* The Gaussian, without libm, whose last bits differ by platform. */
#ifndef BENCH_TRUTH_BELL_H
#define BENCH_TRUTH_BELL_H

#include "pixel_map.h"

/* exp(8 z), for z = BELL_SCALE times a squared distance in pixels: the eighth power of a quartic
 * that was fitted to it. Out to the corners of the cut it is within 2e-5 of the peak. */
#define BELL_SCALE (-1 / (16 * GAUSSIAN_SIGMA * GAUSSIAN_SIGMA))
INLINED quad bell(quad z) {
    quad z2 = z * z;
    quad power = (1 + 0.99985 * z) + z2 * ((0.497848 + 0.157546 * z) + 0.02721 * z2);
    power *= power;
    power *= power;
    return power * power;
}

#endif
