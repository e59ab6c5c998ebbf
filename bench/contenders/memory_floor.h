/* The least that any build must do: read each cache line of level 0, and write the other levels. */
#ifndef BENCH_CONTENDERS_MEMORY_FLOOR_H
#define BENCH_CONTENDERS_MEMORY_FLOOR_H

#include <graze/plugin.h>

graze_plugin_entry memory_floor_entry(const char *name, graze_pyramid kind);

#endif
