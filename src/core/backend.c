#include "backend.h"

enum { DEFAULT_CACHE_BYTES = 512 << 10 };

static const char *const NAMES[] = {"auto", "golden", "sse4", "avx2", "avx512", "neon", "portable"};

static bool is_runnable(graze_backend which) {
#define ROW(constant, id, is_supported)                                                            \
    if (which == GRAZE_BACKEND_##constant)                                                         \
        return is_supported;
    FOR_EACH_BACKEND(ROW)
#undef ROW
    return false;
}

const char *graze_backend_name(graze_backend which) {
    return (unsigned)which < COUNT_OF(NAMES) ? NAMES[which] : NULL;
}

bool graze_backend_available(graze_backend which) {
    return which == GRAZE_BACKEND_AUTO || is_runnable(which);
}

graze_backend graze_backend_best(void) {
    graze_backend best = GRAZE_BACKEND_GOLDEN;
#define ROW(constant, id, is_supported) best = (is_supported) ? GRAZE_BACKEND_##constant : best;
    FOR_EACH_SIMD_BACKEND(ROW)
#undef ROW
    return best;
}

graze_status graze_resolve_execution(const graze_execution *execution, executor *run) {
    static const graze_execution defaults;
    if (!execution)
        execution = &defaults;
    if (execution->threads > GRAZE_MAX_THREADS || !RESERVED_IS_CLEAR(execution))
        return GRAZE_ERROR_OPTION;
    const graze_thread_pool *pool = execution->pool;
    if (pool && !pool->run)
        return GRAZE_ERROR_NULL;
    /* With no threads, a pool would lie idle unnoticed. */
    if (pool && (execution->threads == 0 || !RESERVED_IS_CLEAR(pool)))
        return GRAZE_ERROR_OPTION;
    run->pool = pool;
    run->backend =
        execution->backend == GRAZE_BACKEND_AUTO ? graze_backend_best() : execution->backend;
    run->threads =
        execution->threads > 1 && (pool || graze_has_openmp()) ? (int)execution->threads : 1;
    run->cache_bytes = execution->cache_bytes ? execution->cache_bytes : DEFAULT_CACHE_BYTES;
    run->keeps_team = false;
    return is_runnable(run->backend) ? GRAZE_OK : GRAZE_ERROR_BACKEND;
}
