/* The levels that `bench measure` advises keeping, read from its residency.csv. */
#ifndef BENCH_COMMANDS_MIPS_ADVICE_H
#define BENCH_COMMANDS_MIPS_ADVICE_H

#include "image/image.h"

/* `path` is the file, or the measurement's folder. */
GArray *read_advice(const char *path);
/* 0, with a note, for a texture that was not measured. `level0` and its hash are as its file has
 * them. */
uint32_t advised_first_level(const GArray *advice, const char *spec, const image *level0,
                             uint64_t hash);

#endif
