#include "memory.h"

#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

/* A rotated view touches a new small page with almost every row that it reads. */
static void prefer_huge_pages(uint8_t *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t huge_page = (size_t)2 << 20;
    size_t lead = -(uintptr_t)block % huge_page;
    if (bytes >= lead + huge_page)
        madvise(block + lead, (bytes - lead) / huge_page * huge_page, MADV_HUGEPAGE);
#else
    (void)block;
    (void)bytes;
#endif
}

static void *allocate_from_heap(void *context, size_t bytes) {
    (void)context;
    void *block = malloc(bytes);
    if (block)
        prefer_huge_pages(block, bytes);
    return block;
}

static void release_to_heap(void *context, void *bytes) {
    (void)context;
    free(bytes);
}

allocator graze_allocator_of(const graze_memory *memory) {
    return memory && (memory->allocate || memory->block)
               ? (allocator){memory->allocate, memory->release, memory->context}
               : (allocator){allocate_from_heap, release_to_heap, NULL};
}
