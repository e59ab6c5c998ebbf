#ifndef GRAZE_SIMD_AVX2_H
#define GRAZE_SIMD_AVX2_H

#include <simde/x86/avx2.h>
#if !defined(SIMDE_X86_AVX2_NATIVE) || !defined(__F16C__)
#error "The avx2 back end must be compiled with -mavx2 and -mf16c"
#endif

#define LANES 8
#define FOUR_LANE_ISA avx2x4
#define FOR_GROUPS(each) each(0), each(4)
#define EACH_GROUP(...) __VA_ARGS__, __VA_ARGS__
#include "types.h"

typedef simde__m256i native;
#define X86(name) simde_mm256_##name
#include "x86.h"

#define HAS_ROUND_UP
ALWAYS_INLINE vfloat round_up(vfloat x) {
    return simde_mm256_ceil_ps(x);
}
ALWAYS_INLINE vfloat round_down(vfloat x) {
    return simde_mm256_floor_ps(x);
}
ALWAYS_INLINE bool any(vint mask) {
    return simde_mm256_movemask_ps((vfloat)mask);
}

#define HAS_SIGN_TEST
ALWAYS_INLINE bool any_negative(vint x) {
    return any(x);
}

ALWAYS_INLINE bool any_bit(vint x) {
    return __builtin_expect(!simde_mm256_testz_si256((native)x, (native)x), 1);
}

#define HAS_GROUP_LOAD
ALWAYS_INLINE vint load_in_every_group(const void *at) {
    return (vint)simde_mm256_broadcastsi128_si256(simde_mm_loadu_si128(at));
}

ALWAYS_INLINE vint load_pair_repeated(const void *at) {
    return (vint)simde_mm256_broadcastq_epi64(simde_mm_loadl_epi64(at));
}

#define HAS_JOIN_HALVES
ALWAYS_INLINE vint join_halves(vint low, vint high) {
    return (vint)simde_mm256_blend_epi16((native)low, (native)high, 0xaa);
}

#define HAS_SELECT_GREATER
ALWAYS_INLINE vint select_greater(vint a, vint b, vint yes, vint no) {
    return (vint)simde_mm256_blendv_ps((vfloat)no, (vfloat)yes, (vfloat)(a > b));
}

#define HAS_SELECT_WORDS
ALWAYS_INLINE vu16 select_words(vu16 mask, vu16 yes, vu16 no) {
    return (vu16)simde_mm256_blendv_epi8((native)no, (native)yes, (native)mask);
}

ALWAYS_INLINE vu16 multiply_high(vu16 a, vu16 b) {
    return (vu16)simde_mm256_mulhi_epu16((native)a, (native)b);
}

#define HAS_STREAMS
ALWAYS_INLINE void stream_lanes(void *at, vint lanes) {
    simde_mm256_stream_si256(at, (native)lanes);
}

ALWAYS_INLINE vint load_front(const void *at, int bytes) {
    return (vint)simde_mm256_castsi128_si256(bytes == 8 ? simde_mm_loadl_epi64(at)
                                                        : simde_mm_loadu_si128(at));
}

/* Every CPU with AVX2 has F16C. */
#define HAS_HALF_FLOATS
ALWAYS_INLINE vfloat widen_halves(vint halves, bool takes_back) {
    return _mm256_cvtph_ps(takes_back ? _mm256_extracti128_si256((native)halves, 1)
                                      : _mm256_castsi256_si128((native)halves));
}

ALWAYS_INLINE vint narrow_to_halves(vfloat front, vfloat back) {
    return (vint)_mm256_set_m128i(_mm256_cvtps_ph(back, 0), _mm256_cvtps_ph(front, 0));
}

ALWAYS_INLINE vint load_groups(const uint8_t *base, const uint32_t *indices, size_t texel_size) {
    const void *low = base + indices[0] * texel_size;
    const void *high = base + indices[4] * texel_size;
    /* Half as much is less often split between cache lines. */
    if (texel_size <= 4)
        return (vint)simde_mm256_blend_epi32(
            simde_mm256_castsi128_si256(simde_mm_loadl_epi64(low)),
            simde_mm256_broadcastq_epi64(simde_mm_loadl_epi64(high)), 0xf0);
    return (vint)simde_mm256_inserti128_si256(
        simde_mm256_castsi128_si256(simde_mm_loadu_si128(low)), simde_mm_loadu_si128(high), 1);
}

#endif
