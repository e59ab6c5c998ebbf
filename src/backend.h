/* The table of functions that each back end fills, and the choice among them. */
#ifndef GRAZE_BACKEND_H
#define GRAZE_BACKEND_H

#include "reduction.h"
#include "sampling.h"

typedef struct backend {
    void (*sample)(const sampling *settings, const span *pixels, uint8_t *out);
    /* `levels` has room for SPAN_PIXELS. */
    void (*find_levels)(const sampling *settings, const span *pixels, int32_t *levels);
    reduce_row *reduce[REDUCER_COUNT];
    /* Waits until streamed copies can be seen. NULL where the back end makes none. */
    void (*end_streams)(void);
} backend;

extern const backend graze_golden_backend, graze_sse4_backend, graze_avx2_backend,
    graze_avx512_backend, graze_neon_backend;
void graze_golden_count_work(const sampling *settings, const span *pixels, graze_work *work);
graze_footprint graze_golden_footprint(uint32_t width, uint32_t height, float dudx, float dvdx,
                                       float dudy, float dvdy);

typedef struct runner {
    const backend *backend;
    int threads;
    int64_t cache_bytes;
} runner;

graze_status graze_resolve_execution(const graze_execution *execution, runner *run);

/* Waking a thread costs more than it saves until it has about a cache of its own to work through.
 */
static inline int threads_for_bytes(const runner *run, int64_t bytes) {
    int64_t shares = bytes / (2 * run->cache_bytes);
    return shares >= run->threads ? run->threads : max_int(1, (int)shares);
}

#endif
