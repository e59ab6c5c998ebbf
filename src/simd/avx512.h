/* With GRAZE_EMULATE_AVX512, SIMDe runs this on any CPU, for tests alone. */
#ifndef GRAZE_SIMD_AVX512_H
#define GRAZE_SIMD_AVX512_H

#include <simde/x86/avx512.h>
#if !defined(SIMDE_X86_AVX512BW_NATIVE) && !defined(GRAZE_EMULATE_AVX512)
#error "The avx512 back end must be compiled with AVX-512 F, BW, DQ and VL"
#endif

#define LANES 16
#define FOR_GROUPS(each) each(0), each(4), each(8), each(12)
#define EACH_GROUP(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#include "types.h"

typedef simde__m512i native;
#define X86(name) simde_mm512_##name

#if defined(GRAZE_EMULATE_VBMI) || (defined(__AVX512VBMI__) && defined(__AVX512VNNI__))
#include "avx512_extensions.h"
#endif
#include "x86.h"

ALWAYS_INLINE bool any(vint mask) {
    return simde_mm512_test_epi32_mask((native)mask, (native)mask);
}
ALWAYS_INLINE bool any_bit(vint x) {
    return any(x);
}

#ifdef GRAZE_EMULATE_AVX512
#define FOUR_LANE_ISA sse4
#else
#define FOUR_LANE_ISA avx2x4
#define HAS_MASKED_TAILS
#define HAS_SELECT

/* GCC makes two or three instructions of the plain form. */
ALWAYS_INLINE vint select_ints(vint mask, vint yes, vint no) {
    return (vint)_mm512_ternarylogic_epi32((native)no, (native)yes, (native)mask, 0xd8);
}

#define HAS_ROUND_UP
ALWAYS_INLINE vfloat round_up(vfloat x) {
    return _mm512_ceil_ps(x);
}

#define HAS_SIGN_TEST
ALWAYS_INLINE bool any_negative(vint x) {
    return _mm512_movepi32_mask((native)x);
}

#define HAS_GROUP_LOAD
ALWAYS_INLINE vint load_in_every_group(const void *at) {
    return (vint)_mm512_broadcast_i32x4(_mm_loadu_si128(at));
}

#define HAS_SELECT_GREATER
ALWAYS_INLINE vint select_greater(vint a, vint b, vint yes, vint no) {
    return (vint)_mm512_mask_blend_epi32(_mm512_cmpgt_epi32_mask((native)a, (native)b), (native)no,
                                         (native)yes);
}

ALWAYS_INLINE vint load_tail(const void *at, int count) {
    return (vint)_mm512_maskz_loadu_epi32((__mmask16)((1 << count) - 1), at);
}

ALWAYS_INLINE void store_tail(void *at, vint lanes, int count) {
    _mm512_mask_storeu_epi32(at, (__mmask16)((1 << count) - 1), (native)lanes);
}

ALWAYS_INLINE vint load_byte_tail(const void *at, int count) {
    return (vint)_mm512_maskz_loadu_epi8((UINT64_C(1) << count) - 1, at);
}

ALWAYS_INLINE void store_byte_tail(void *at, vint lanes, int count) {
    _mm512_mask_storeu_epi8(at, (UINT64_C(1) << count) - 1, (native)lanes);
}

/* Only the low byte of each index counts. */
#define HAS_WORD_TABLES
ALWAYS_INLINE vu16 look_up_words(const uint16_t table[256], vu16 indices) {
    native quarters[4];
    UNROLL
    for (ptrdiff_t i = 0; i < 4; i++)
        quarters[i] = _mm512_permutex2var_epi16(_mm512_loadu_si512(table + 64 * i), (native)indices,
                                                _mm512_loadu_si512(table + 64 * i + 32));
    __mmask32 odd_quarter = _mm512_test_epi16_mask((native)indices, _mm512_set1_epi16(64));
    return (vu16)_mm512_mask_blend_epi16(
        _mm512_test_epi16_mask((native)indices, _mm512_set1_epi16(128)),
        _mm512_mask_blend_epi16(odd_quarter, quarters[0], quarters[1]),
        _mm512_mask_blend_epi16(odd_quarter, quarters[2], quarters[3]));
}

#define HAS_FLOAT_CLASSES
ALWAYS_INLINE bool any_not_finite(vfloat x) {
    enum { NANS_AND_INFINITIES = 0x99 };
    return _mm512_fpclass_ps_mask(x, NANS_AND_INFINITIES);
}

#define HAS_HALF_FLOATS
ALWAYS_INLINE vfloat widen_halves(vint halves, bool takes_back) {
    return _mm512_cvtph_ps(takes_back ? _mm512_extracti64x4_epi64((native)halves, 1)
                                      : _mm512_castsi512_si256((native)halves));
}

ALWAYS_INLINE vint narrow_to_halves(vfloat front, vfloat back) {
    return (vint)_mm512_inserti64x4(_mm512_castsi256_si512(_mm512_maskz_cvtps_ph(0xffff, front, 0)),
                                    _mm512_maskz_cvtps_ph(0xffff, back, 0), 1);
}
#endif

ALWAYS_INLINE vint load_front(const void *at, int bytes) {
    return (vint)(bytes == 16 ? simde_mm512_castsi128_si512(simde_mm_loadu_si128(at))
                              : simde_mm512_castsi256_si512(simde_mm256_loadu_si256(at)));
}

ALWAYS_INLINE vint load_two(const void *first, const void *second, int bytes) {
    return (vint)(bytes == 16 ? simde_mm512_castsi256_si512(simde_mm256_inserti128_si256(
                                    simde_mm256_castsi128_si256(simde_mm_loadu_si128(first)),
                                    simde_mm_loadu_si128(second), 1))
                              : simde_mm512_inserti64x4((native)load_front(first, bytes),
                                                        simde_mm256_loadu_si256(second), 1));
}

/* SIMDe 0.7 has no native form of these three. */
ALWAYS_INLINE vfloat round_down(vfloat x) {
#ifdef GRAZE_EMULATE_AVX512
    for (int lane = 0; lane < LANES; lane++)
        x[lane] = __builtin_floorf(x[lane]);
    return x;
#else
    return _mm512_floor_ps(x);
#endif
}

ALWAYS_INLINE vu16 multiply_high(vu16 a, vu16 b) {
#ifdef GRAZE_EMULATE_AVX512
    for (int half = 0; half < 2 * LANES; half++)
        a[half] = (uint16_t)((uint32_t)a[half] * b[half] >> 16);
    return a;
#else
    return (vu16)_mm512_mulhi_epu16((native)a, (native)b);
#endif
}

#define HAS_STREAMS
ALWAYS_INLINE void stream_lanes(void *at, vint lanes) {
#ifdef GRAZE_EMULATE_AVX512
    memcpy(at, &lanes, sizeof lanes);
#else
    _mm512_stream_si512(at, (native)lanes);
#endif
}

ALWAYS_INLINE vint load_groups(const uint8_t *base, const uint32_t *indices, size_t texel_size) {
#ifndef GRAZE_EMULATE_AVX512
    /* Half as much is less often split between cache lines. */
    if (texel_size <= 4) {
#define PAIR(lane) _mm_loadl_epi64((const void *)(base + indices[lane] * texel_size))
        native pairs = _mm512_broadcastq_epi64(PAIR(0));
        pairs = _mm512_mask_broadcastq_epi64(pairs, 0x0c, PAIR(4));
        pairs = _mm512_mask_broadcastq_epi64(pairs, 0x30, PAIR(8));
        return (vint)_mm512_mask_broadcastq_epi64(pairs, 0xc0, PAIR(12));
#undef PAIR
    }
#endif
#define GROUP(lane) simde_mm_loadu_si128((const void *)(base + indices[lane] * texel_size))
    native groups = simde_mm512_castsi128_si512(GROUP(0));
    groups = simde_mm512_inserti32x4(groups, GROUP(4), 1);
    groups = simde_mm512_inserti32x4(groups, GROUP(8), 2);
    return (vint)simde_mm512_inserti32x4(groups, GROUP(12), 3);
#undef GROUP
}

#endif
