/* Coordinates that a renderer dumped as a NumPy array of shape (height, width, 6) or (.., 2). */
#ifndef BENCH_SCENE_DUMP_H
#define BENCH_SCENE_DUMP_H

#include "uv_buffer.h"

uv_buffer *dump_read(const char *path);

#endif
