/* `pop`, `copy_error` and `dropout`, which depend on the filter and the texture, but on no view. */
#ifndef BENCH_RUN_VIEWLESS_FIGURES_H
#define BENCH_RUN_VIEWLESS_FIGURES_H

#include "input_cache.h"

/* Each is the worst of the textures that the input shows. It is NaN, with a note, if the entry
 * refuses what it needs. */
void find_viewless_figures(const run_config *config, const input_cache *cache, figures *found);

#endif
