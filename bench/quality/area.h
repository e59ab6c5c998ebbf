/* The error of a pyramid. */
#ifndef BENCH_QUALITY_AREA_H
#define BENCH_QUALITY_AREA_H

#include "error.h"

/* Stands for the version of truth where a build's alpha is judged. Raise it with any change to what
 * coverage_error or a coverage build's alpha_mae mean. */
#define BUILD_ALPHA_VERSION 2U

/* Each level against the exact area mean of level 0 that the chain's alpha mode asks for. Returns
 * the figures with every level counting equally, and fills `levels` from entry 1 on. */
error_figures measure_pyramid(const pyramid *chain, graze_color color, error_figures *levels);

#endif
