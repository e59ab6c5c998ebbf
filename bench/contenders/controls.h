/* Filters that are wrong on purpose, to show that the error figures notice. */
#ifndef BENCH_CONTENDERS_CONTROLS_H
#define BENCH_CONTENDERS_CONTROLS_H

#include "support/support.h"

void add_controls(GArray *contenders);

#endif
