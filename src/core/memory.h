/* Where a texture's memory and a build's scratch come from. */
#ifndef GRAZE_CORE_MEMORY_H
#define GRAZE_CORE_MEMORY_H

#include "common.h"

/* Both functions are NULL where the caller gave a block. */
typedef struct allocator {
    void *(*allocate)(void *context, size_t bytes);
    void (*release)(void *context, void *bytes);
    void *context;
} allocator;

/* `memory` may be NULL. */
allocator graze_allocator_of(const graze_memory *memory);

static inline void *allocate(const allocator *from, uint64_t bytes) {
    return bytes <= PTRDIFF_MAX ? from->allocate(from->context, (size_t)bytes) : NULL;
}

static inline void release(const allocator *from, void *bytes) {
    if (bytes && from->release)
        from->release(from->context, bytes);
}

#endif
