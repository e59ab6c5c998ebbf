/* The materials of a file that assimp has read. */
#ifndef BENCH_MODEL_ASSIMP_MATERIALS_H
#define BENCH_MODEL_ASSIMP_MATERIALS_H

#include "builder.h"

#include <assimp/scene.h>

/* One for each of the file's, in order. They own their maps. */
GArray *assimp_materials(model_builder *builder, const struct aiScene *file);

#endif
