/* Small helpers for every part of the library. */
#ifndef GRAZE_CORE_COMMON_H
#define GRAZE_CORE_COMMON_H

#include <graze/graze.h>

#include <float.h>
#include <string.h>

/* 16 and 32 differ from 0 only for half floats. */
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16 && FLT_EVAL_METHOD != 32
#error "Excess precision would change results. On 32-bit x86, compile with -msse2 -mfpmath=sse."
#endif

enum { CACHE_LINE = 64 };

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* For code that is specialised by a constant argument. With no optimiser to prune the copies, they
 * would take minutes to compile, and far more stack. */
#ifdef __OPTIMIZE__
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE static inline
#endif

#define UNROLL _Pragma("GCC unroll 8")

#define RETURN_IF_ERROR(call)                                                                      \
    do {                                                                                           \
        graze_status status_of_call = (call);                                                      \
        if (status_of_call != GRAZE_OK)                                                            \
            return status_of_call;                                                                 \
    } while (0)

#define RESERVED_IS_CLEAR(owner) is_all_zero((owner)->reserved, sizeof((owner)->reserved))

static inline bool is_all_zero(const void *words, size_t bytes) {
    static const char zeros[64];
    return memcmp(words, zeros, bytes) == 0;
}

/* The place may lie outside the buffer, where a pointer may not. */
ALWAYS_INLINE void prefetch_past(const void *start, ptrdiff_t bytes) {
    __builtin_prefetch(
        (const void *)((uintptr_t)start + (uintptr_t)bytes)); // NOLINT(performance-no-int-to-ptr)
}

ALWAYS_INLINE void prefetch_to_outer_cache(const void *start, ptrdiff_t bytes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch((const void *)((uintptr_t)start + (uintptr_t)bytes), 0, 2);
}

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

static inline int clamp_int(int x, int low, int high) {
    return min_int(max_int(x, low), high);
}

/* Unlike fminf and fmaxf, these return `b` for a NaN, as the vector instructions do. */
static inline float min_float(float a, float b) {
    return a < b ? a : b;
}

static inline float max_float(float a, float b) {
    return a > b ? a : b;
}

static inline float clamp_float(float x, float low, float high) {
    return min_float(max_float(x, low), high);
}

static inline int divide_up(int a, int b) {
    return (a + b - 1) / b;
}

/* Turns a stride of 0 into the packed one, and refuses rows that overlap. */
static inline graze_status resolve_stride(ptrdiff_t *stride, ptrdiff_t row_bytes) {
    if (*stride == 0)
        *stride = row_bytes;
    return *stride >= row_bytes || *stride <= -row_bytes ? GRAZE_OK : GRAZE_ERROR_STRIDE;
}

/* The texel that stands at `index` of an endless row. A border counts as clamp. */
static inline int wrap_index(int index, int side, graze_wrap wrap) {
    if (index >= 0 && index < side)
        return index;
    if (side <= 1)
        return 0;
    if (wrap == GRAZE_WRAP_REPEAT)
        return (index % side + side) % side;
    if (wrap != GRAZE_WRAP_MIRROR)
        return clamp_int(index, 0, side - 1);
    int phase = (index % (2 * side) + 2 * side) % (2 * side);
    return phase < side ? phase : 2 * side - 1 - phase;
}

#endif
