/* The built-in mesh. */
#ifndef BENCH_SCENE_TERRAIN_H
#define BENCH_SCENE_TERRAIN_H

#include "mesh.h"

mesh *terrain_new(void);

#endif
