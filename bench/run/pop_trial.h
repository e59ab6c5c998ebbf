/* Puts the footprints that `pop` needs to every kind of entry. */
#ifndef BENCH_RUN_POP_TRIAL_H
#define BENCH_RUN_POP_TRIAL_H

#include "input_cache.h"

/* The worst of the textures that the input shows. NaN, with a note, if it cannot be measured. */
double find_pop(const run_config *config, const input_cache *cache);

#endif
