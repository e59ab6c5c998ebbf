/* What a material asks of the mip chain of each of its maps. */
#ifndef BENCH_MODEL_USES_H
#define BENCH_MODEL_USES_H

#include "builder.h"

image_use use_of_map(const model_material *material, const model_map *map);

#endif
