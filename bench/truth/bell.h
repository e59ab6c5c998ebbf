/* The Gaussian, without libm, whose last bits differ by platform. */
#ifndef BENCH_TRUTH_BELL_H
#define BENCH_TRUTH_BELL_H

#include "pixel_map.h"

/* At a squared distance in pixels, as the sixteenth power of a short series. It is within 1e-5 of
 * the peak out to the corners of the cut. */
INLINED quad bell(quad squared) {
    quad z = squared * (-1 / (32 * GAUSSIAN_SIGMA * GAUSSIAN_SIGMA));
    quad z2 = z * z;
    quad power = (1 + z) + z2 * (0.5 + z * (1.0 / 6) + z2 * (1.0 / 24));
    power *= power;
    power *= power;
    power *= power;
    return power * power;
}

#endif
