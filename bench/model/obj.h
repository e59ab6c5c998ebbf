/* Wavefront OBJ. assimp reads its coordinates as floats, and loses most of what an MTL says. */
#ifndef BENCH_MODEL_OBJ_H
#define BENCH_MODEL_OBJ_H

#include "builder.h"

void read_obj(model_builder *builder);

#endif
