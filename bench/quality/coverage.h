/* How much of a level passes an alpha test once it is filtered. */
#ifndef BENCH_QUALITY_COVERAGE_H
#define BENCH_QUALITY_COVERAGE_H

#include "image/pyramid.h"

/* The least alpha that passes, where opaque is 255. */
double alpha_cutoff_of(const pyramid *chain);
/* The share of the level's bilinear samples that pass, under the chain's wrap modes. */
double filtered_coverage(const pyramid *chain, uint32_t level);
/* How far that is from `wanted`, less what no build of a level so small could avoid. */
double coverage_error(const pyramid *chain, uint32_t level, double wanted);

#endif
