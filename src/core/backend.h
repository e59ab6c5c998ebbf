/* The back ends, and how a call is to be run. Each job keeps its own functions for each one. */
#ifndef GRAZE_CORE_BACKEND_H
#define GRAZE_CORE_BACKEND_H

#include "common.h"
#include "x86_features.h"

/* ROW(constant, id, whether this CPU runs it). The build says which it has compiled. */
#ifdef GRAZE_WITH_PORTABLE
#define PORTABLE_BACKEND(ROW) ROW(PORTABLE, portable, true)
#else
#define PORTABLE_BACKEND(ROW)
#endif
#ifdef GRAZE_WITH_NEON
#define NEON_BACKEND(ROW) ROW(NEON, neon, true)
#else
#define NEON_BACKEND(ROW)
#endif
#ifdef GRAZE_WITH_SSE4
#define SSE4_BACKEND(ROW) ROW(SSE4, sse4, cpu_runs(X86_SSE4))
#else
#define SSE4_BACKEND(ROW)
#endif
#ifdef GRAZE_WITH_AVX2
#define AVX2_BACKEND(ROW) ROW(AVX2, avx2, cpu_runs(X86_AVX2))
#else
#define AVX2_BACKEND(ROW)
#endif
#if defined(GRAZE_EMULATE_AVX512)
#define AVX512_BACKEND(ROW) ROW(AVX512, avx512, cpu_runs(X86_SSE4))
#elif defined(GRAZE_WITH_AVX512)
#define AVX512_BACKEND(ROW) ROW(AVX512, avx512, cpu_runs(X86_AVX512))
#else
#define AVX512_BACKEND(ROW)
#endif

/* The fastest comes last. */
#define FOR_EACH_SIMD_BACKEND(ROW)                                                                 \
    PORTABLE_BACKEND(ROW) NEON_BACKEND(ROW) SSE4_BACKEND(ROW) AVX2_BACKEND(ROW) AVX512_BACKEND(ROW)
#define FOR_EACH_BACKEND(ROW) ROW(GOLDEN, golden, true) FOR_EACH_SIMD_BACKEND(ROW)

/* A graze_execution that has been checked, with its defaults filled in. */
typedef struct executor {
    graze_backend backend;
    int threads;
    int64_t cache_bytes;
    const graze_thread_pool *pool; /* or NULL for OpenMP */
    /* Loops take every thread or one, as OpenMP's runtime allocates when a team changes size. */
    bool keeps_team;
} executor;

graze_status graze_resolve_execution(const graze_execution *execution, executor *run);

#endif
