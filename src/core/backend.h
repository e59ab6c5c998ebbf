/* The back ends, and how a call is to be run. Each job keeps its own functions for each one. */
#ifndef GRAZE_CORE_BACKEND_H
#define GRAZE_CORE_BACKEND_H

#include "common.h"

/* ROW(constant, id, whether this CPU runs it), for those that this build has, narrowest first. */
#if defined(__x86_64__)
#ifdef GRAZE_EMULATE_AVX512
#define CPU_HAS_AVX512 true
#else
#define CPU_HAS_AVX512                                                                             \
    (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&                   \
     __builtin_cpu_supports("avx512vl"))
#endif
#define FOR_EACH_SIMD_BACKEND(ROW)                                                                 \
    ROW(SSE4, sse4, __builtin_cpu_supports("sse4.1"))                                              \
    ROW(AVX2, avx2, __builtin_cpu_supports("avx2"))                                                \
    ROW(AVX512, avx512, CPU_HAS_AVX512)
#elif defined(__aarch64__)
#define FOR_EACH_SIMD_BACKEND(ROW) ROW(NEON, neon, true)
#else
#define FOR_EACH_SIMD_BACKEND(ROW)
#endif

#define FOR_EACH_BACKEND(ROW) ROW(GOLDEN, golden, true) FOR_EACH_SIMD_BACKEND(ROW)

/* A graze_execution that has been checked, with its defaults filled in. */
typedef struct executor {
    graze_backend backend;
    int threads;
    int64_t cache_bytes;
    /* Loops take every thread or one, as OpenMP's runtime allocates when a team changes size. */
    bool keeps_team;
} executor;

graze_status graze_resolve_execution(const graze_execution *execution, executor *run);

#endif
