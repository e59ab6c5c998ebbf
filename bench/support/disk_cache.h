/* Blocks of bytes kept between runs, in the user's cache folder. Whatever goes wrong is a miss. */
#ifndef BENCH_SUPPORT_DISK_CACHE_H
#define BENCH_SUPPORT_DISK_CACHE_H

#include "support.h"

/* Whether a block of this size is within the bound that GRAZE_CACHE_MB sets. */
bool disk_cache_holds(size_t size);
/* A key is a SHA-256 in hexadecimal. The caller releases the block, which is NULL for a miss. */
void *disk_cache_read(const char *key, size_t size);
/* Makes room by removing the blocks that were used longest ago. */
void disk_cache_write(const char *key, const void *block, size_t size);

#endif
