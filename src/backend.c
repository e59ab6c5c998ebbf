#include "backend.h"

enum { DEFAULT_CACHE_BYTES = 512 << 10 };

static const char *const NAMES[] = {"auto", "golden", "sse4", "avx2", "avx512", "neon"};

/* NULL where the build or the CPU lacks it. */
static const backend *find_backend(graze_backend which) {
    switch (which) {
    case GRAZE_BACKEND_GOLDEN:
        return &graze_golden_backend;
#if defined(__x86_64__)
    case GRAZE_BACKEND_SSE4:
        return __builtin_cpu_supports("sse4.1") ? &graze_sse4_backend : NULL;
    case GRAZE_BACKEND_AVX2:
        return __builtin_cpu_supports("avx2") ? &graze_avx2_backend : NULL;
    case GRAZE_BACKEND_AVX512:
#ifdef GRAZE_EMULATE_AVX512
        return &graze_avx512_backend;
#else
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                       __builtin_cpu_supports("avx512vl")
                   ? &graze_avx512_backend
                   : NULL;
#endif
#elif defined(__aarch64__)
    case GRAZE_BACKEND_NEON:
        return &graze_neon_backend;
#endif
    default:
        return NULL;
    }
}

const char *graze_backend_name(graze_backend which) {
    return (unsigned)which < COUNT_OF(NAMES) ? NAMES[which] : NULL;
}

bool graze_backend_available(graze_backend which) {
    return which == GRAZE_BACKEND_AUTO || find_backend(which);
}

graze_backend graze_backend_best(void) {
    return find_backend(GRAZE_BACKEND_AVX512) ? GRAZE_BACKEND_AVX512
           : find_backend(GRAZE_BACKEND_AVX2) ? GRAZE_BACKEND_AVX2
           : find_backend(GRAZE_BACKEND_SSE4) ? GRAZE_BACKEND_SSE4
           : find_backend(GRAZE_BACKEND_NEON) ? GRAZE_BACKEND_NEON
                                              : GRAZE_BACKEND_GOLDEN;
}

graze_status graze_resolve_execution(const graze_execution *execution, runner *run) {
    static const graze_execution defaults;
    if (!execution)
        execution = &defaults;
    if (execution->threads > GRAZE_MAX_THREADS || !RESERVED_IS_CLEAR(execution))
        return GRAZE_ERROR_OPTION;
    run->backend = find_backend(execution->backend == GRAZE_BACKEND_AUTO ? graze_backend_best()
                                                                         : execution->backend);
    run->threads = max_int(1, (int)execution->threads);
    run->cache_bytes = execution->cache_bytes ? execution->cache_bytes : DEFAULT_CACHE_BYTES;
    return run->backend ? GRAZE_OK : GRAZE_ERROR_BACKEND;
}
