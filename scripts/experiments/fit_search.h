/* A seeded evolution strategy, for costs with kinks and no gradient. */
#ifndef FIT_SEARCH_H
#define FIT_SEARCH_H

#include <stddef.h>

enum { MAX_UNKNOWNS = 36 };

typedef struct unknown {
    float *value;
    float low, high;
    const char *name;
} unknown;

/* Leaves the best values that it met, to three decimals. `cost` reads them through the pointers. */
void minimise(const unknown *unknowns, size_t count, int generations, double (*cost)(void *),
              void *data);

#endif
