/* The library's builds, and the memory floor that they are judged by. */
#ifndef BENCH_CONTENDERS_BUILDERS_H
#define BENCH_CONTENDERS_BUILDERS_H

#include "support/support.h"

void add_builders(GArray *contenders);

#endif
