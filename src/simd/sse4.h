#ifndef GRAZE_SIMD_SSE4_H
#define GRAZE_SIMD_SSE4_H

#include <simde/x86/sse4.1.h>
#ifndef SIMDE_X86_SSE4_1_NATIVE
#error "The sse4 back end must be compiled with -msse4.1"
#endif

#define LANES 4
#define FOR_GROUPS(each) each(0)
#define EACH_GROUP(...) __VA_ARGS__
#include "types.h"

typedef simde__m128i native;
#define X86(name) simde_mm_##name
#include "x86.h"

#define HAS_ROUND_UP
ALWAYS_INLINE vfloat round_up(vfloat x) {
    return simde_mm_ceil_ps(x);
}
ALWAYS_INLINE vfloat round_down(vfloat x) {
    return simde_mm_floor_ps(x);
}
ALWAYS_INLINE bool any(vint mask) {
    return simde_mm_movemask_ps((vfloat)mask);
}

#define HAS_SIGN_TEST
ALWAYS_INLINE bool any_negative(vint x) {
    return any(x);
}

ALWAYS_INLINE bool any_bit(vint x) {
    return __builtin_expect(!simde_mm_testz_si128((native)x, (native)x), 1);
}

#define HAS_JOIN_HALVES
ALWAYS_INLINE vint join_halves(vint low, vint high) {
    return (vint)simde_mm_blend_epi16((native)low, (native)high, 0xaa);
}

#define HAS_SELECT_GREATER
ALWAYS_INLINE vint select_greater(vint a, vint b, vint yes, vint no) {
    return (vint)simde_mm_blendv_ps((vfloat)no, (vfloat)yes, (vfloat)(a > b));
}

#define HAS_SELECT_WORDS
ALWAYS_INLINE vu16 select_words(vu16 mask, vu16 yes, vu16 no) {
    return (vu16)simde_mm_blendv_epi8((native)no, (native)yes, (native)mask);
}

ALWAYS_INLINE vu16 multiply_high(vu16 a, vu16 b) {
    return (vu16)simde_mm_mulhi_epu16((native)a, (native)b);
}

/* An aligned store that bypasses the caches. */
#define HAS_STREAMS
ALWAYS_INLINE void stream_lanes(void *at, vint lanes) {
    simde_mm_stream_si128(at, (native)lanes);
}

ALWAYS_INLINE vint load_groups(const uint8_t *base, const uint32_t *indices, size_t texel_size) {
    const void *at = base + indices[0] * texel_size;
    return (vint)(texel_size <= 4 ? simde_mm_loadl_epi64(at) : simde_mm_loadu_si128(at));
}

ALWAYS_INLINE vint load_front(const void *at, int bytes) {
    int32_t word;
    memcpy(&word, at, sizeof word);
    return bytes == 4 ? (vint){word} : (vint)simde_mm_loadl_epi64(at);
}

/* Only where this serves a wider back end. */
#ifdef __F16C__
#include <immintrin.h>
#define HAS_HALF_FLOATS
ALWAYS_INLINE vfloat widen_halves(vint halves, bool takes_back) {
    return _mm_cvtph_ps(takes_back ? _mm_unpackhi_epi64((native)halves, (native)halves)
                                   : (native)halves);
}

ALWAYS_INLINE vint narrow_to_halves(vfloat front, vfloat back) {
    return (vint)_mm_unpacklo_epi64(_mm_cvtps_ph(front, 0), _mm_cvtps_ph(back, 0));
}
#endif

#endif
