/* Meshes from files. */
#ifndef BENCH_SCENE_MODEL_H
#define BENCH_SCENE_MODEL_H

#include "mesh.h"

/* With `own_textures` off, its textures are not read, as another will replace them. */
mesh *model_read(const char *path, bool own_textures);

#endif
