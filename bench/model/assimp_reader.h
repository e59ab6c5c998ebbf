/* FBX, Collada, PLY, 3DS and the other formats that assimp reads. */
#ifndef BENCH_MODEL_ASSIMP_READER_H
#define BENCH_MODEL_ASSIMP_READER_H

#include "builder.h"

/* Fails with the cause, and notes what it leaves out. */
void read_with_assimp(model_builder *builder);

#endif
