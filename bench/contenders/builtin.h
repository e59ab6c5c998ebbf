/* The contenders that come with `bench`. */
#ifndef BENCH_CONTENDERS_BUILTIN_H
#define BENCH_CONTENDERS_BUILTIN_H

#include "support/support.h"

/* An array of them, in the order of their rows. */
GArray *builtin_contenders(void);

#endif
