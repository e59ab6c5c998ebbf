/* Rendering with other levels than a scene's own. */
#ifndef BENCH_MEASURE_LEVEL_OVERRIDE_H
#define BENCH_MEASURE_LEVEL_OVERRIDE_H

#include "cases/case.h"

typedef struct level_override level_override;

level_override *level_override_new(const run_config *config, textured_scene *original);
void level_override_free(level_override *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(level_override, level_override_free)
/* Gives a material the chain's levels from `first_level` on, and no others. */
void level_override_set(level_override *self, size_t material_index, const pyramid *chain,
                        uint32_t first_level);
void level_override_render(level_override *self, bench_workload *workload);
/* Returns the frame, rendered with each material's own levels from its first on; NULL is all. */
image *render_from_levels(level_override *self, bench_workload *workload,
                          const uint32_t *first_levels);

#endif
