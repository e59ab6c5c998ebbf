/* An 8x8 grid of bilinear probes over each pixel: what brute force buys. */
#ifndef BENCH_CONTENDERS_SUPERSAMPLE_H
#define BENCH_CONTENDERS_SUPERSAMPLE_H

#include "support/support.h"

void add_supersampling(GArray *contenders);

#endif
