/* The portable back end on WebAssembly. SIMDe's x86 names would cost several instructions for each
 * of the hot ones. x86.h says what each operation does. */
#ifndef GRAZE_SIMD_WASM_H
#define GRAZE_SIMD_WASM_H

#include <wasm_simd128.h>

#define LANES 4
#define LOOKS_UP_SRGB
#define LACKS_PREFETCH
#define FOR_GROUPS(each) each(0)
#include "types.h"

/* A call of wasm_<name>, on and to any of the vector types. */
#define UNARY(type, name, a) ((type)wasm_##name((v128_t)(a)))
#define BINARY(type, name, a, b) ((type)wasm_##name((v128_t)(a), (v128_t)(b)))

ALWAYS_INLINE vfloat square_root(vfloat x) {
    return UNARY(vfloat, f32x4_sqrt, x);
}
#define HAS_ROUND_UP
ALWAYS_INLINE vfloat round_up(vfloat x) {
    return UNARY(vfloat, f32x4_ceil, x);
}
ALWAYS_INLINE vfloat round_down(vfloat x) {
    return UNARY(vfloat, f32x4_floor, x);
}
/* These give their first operand for a NaN. */
ALWAYS_INLINE vfloat min_floats(vfloat a, vfloat b) {
    return BINARY(vfloat, f32x4_pmin, b, a);
}
ALWAYS_INLINE vfloat max_floats(vfloat a, vfloat b) {
    return BINARY(vfloat, f32x4_pmax, b, a);
}
ALWAYS_INLINE vint min_ints(vint a, vint b) {
    return BINARY(vint, i32x4_min, a, b);
}
ALWAYS_INLINE vint max_ints(vint a, vint b) {
    return BINARY(vint, i32x4_max, a, b);
}
ALWAYS_INLINE vint min_unsigned(vint a, vint b) {
    return BINARY(vint, u32x4_min, a, b);
}
ALWAYS_INLINE vu16 subtract_to_zero(vu16 a, vu16 b) {
    return BINARY(vu16, u16x8_sub_sat, a, b);
}
ALWAYS_INLINE vint multiply_pairs(vu16 a, vu16 b) {
    return BINARY(vint, i32x4_dot_i16x8, a, b);
}
ALWAYS_INLINE vint add_products(vint sums, vu16 a, vu16 b) {
    return sums + multiply_pairs(a, b);
}
ALWAYS_INLINE bool any_bit(vint x) {
    return UNARY(bool, v128_any_true, x);
}
ALWAYS_INLINE bool any(vint mask) {
    return any_bit(mask);
}
ALWAYS_INLINE vint add_pairs_i16(vu16 a) {
    return UNARY(vint, i32x4_extadd_pairwise_i16x8, a);
}
ALWAYS_INLINE vu16 add_byte_pairs(vint bytes) {
    return UNARY(vu16, u16x8_extadd_pairwise_u8x16, bytes);
}

/* It saturates -1 times -1, which no kernel multiplies. */
ALWAYS_INLINE vu16 multiply_q15(vu16 a, vu16 b) {
    return BINARY(vu16, i16x8_q15mulr_sat, a, b);
}

ALWAYS_INLINE vu16 multiply_high(vu16 a, vu16 b) {
    return BINARY(vu16, u16x8_narrow_i32x4, BINARY(vuint, u32x4_extmul_low_u16x8, a, b) >> 16,
                  BINARY(vuint, u32x4_extmul_high_u16x8, a, b) >> 16);
}

ALWAYS_INLINE vint average_bytes(vint a, vint b) {
    return BINARY(vint, u8x16_avgr, a, b);
}
ALWAYS_INLINE vint average_u16s(vint a, vint b) {
    return BINARY(vint, u16x8_avgr, a, b);
}

#define SHUFFLE_BYTES(vector, ...) BINARY(vu8, i8x16_swizzle, vector, ((vu8){__VA_ARGS__}))
#define LOOK_UP_BYTES(indices, ...) BINARY(vu8, i8x16_swizzle, ((vu8){__VA_ARGS__}), indices)

ALWAYS_INLINE vu16 pair_from_u8(vint texels) {
    return (vu16)SHUFFLE_BYTES(texels, 0, 255, 4, 255, 1, 255, 5, 255, 2, 255, 6, 255, 3, 255, 7,
                               255);
}
#define PAIR_ALPHAS ((vu16){0, 0, 0, 0, 0, 0, 0xffff, 0xffff})
ALWAYS_INLINE vu16 pair_from_u16(vint texels) {
    return (vu16)SHUFFLE_BYTES(texels, 0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
}

ALWAYS_INLINE vint weigh_pair(vint sums, vu16 pair, vu16 weights, int lane) {
    return add_products(sums, pair, (vu16)spread_lane((vint)weights, lane));
}

ALWAYS_INLINE vint pack_words(vu16 front, vu16 back) {
    return BINARY(vint, u8x16_narrow_i16x8, front, back);
}

ALWAYS_INLINE vint pack_groups(const vint parts[4]) {
    return pack_words(BINARY(vu16, i16x8_narrow_i32x4, parts[0], parts[1]),
                      BINARY(vu16, i16x8_narrow_i32x4, parts[2], parts[3]));
}

ALWAYS_INLINE vint load_front(const void *at, int bytes) {
    return (vint)(bytes == 4 ? wasm_v128_load32_zero(at) : wasm_v128_load64_zero(at));
}

ALWAYS_INLINE vint load_groups(const uint8_t *base, const uint32_t *indices, size_t texel_size) {
    const uint8_t *at = base + indices[0] * texel_size;
    return texel_size <= 4 ? load_front(at, 8) : (vint)wasm_v128_load(at);
}

#endif
