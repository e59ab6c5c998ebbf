/* NEON's own instructions: SIMDe's x86 names would cost several for each of the hot ones.
 * x86.h says what each operation does. */
#ifndef GRAZE_SIMD_NEON_H
#define GRAZE_SIMD_NEON_H

#include <simde/arm/neon/types.h>
#ifndef SIMDE_ARM_NEON_A64V8_NATIVE
#error "The neon back end needs AArch64"
#endif

#define LANES 4
#define FOR_GROUPS(each) each(0)
#include "types.h"

ALWAYS_INLINE vfloat square_root(vfloat x) {
    return vsqrtq_f32(x);
}
#define HAS_ROUND_UP
ALWAYS_INLINE vfloat round_up(vfloat x) {
    return vrndpq_f32(x);
}
ALWAYS_INLINE vfloat round_down(vfloat x) {
    return vrndmq_f32(x);
}
ALWAYS_INLINE vfloat min_floats(vfloat a, vfloat b) {
    return vminnmq_f32(a, b);
}
ALWAYS_INLINE vfloat max_floats(vfloat a, vfloat b) {
    return vmaxnmq_f32(a, b);
}
ALWAYS_INLINE vint min_ints(vint a, vint b) {
    return vminq_s32(a, b);
}
ALWAYS_INLINE vint max_ints(vint a, vint b) {
    return vmaxq_s32(a, b);
}
ALWAYS_INLINE vint min_unsigned(vint a, vint b) {
    return (vint)vminq_u32((vuint)a, (vuint)b);
}
ALWAYS_INLINE vu16 subtract_to_zero(vu16 a, vu16 b) {
    return vqsubq_u16(a, b);
}
ALWAYS_INLINE vint multiply_pairs(vu16 a, vu16 b) {
    return vpaddq_s32(vmull_s16(vget_low_s16((vi16)a), vget_low_s16((vi16)b)),
                      vmull_high_s16((vi16)a, (vi16)b));
}
ALWAYS_INLINE vint add_products(vint sums, vu16 a, vu16 b) {
    return sums + multiply_pairs(a, b);
}
ALWAYS_INLINE bool any_bit(vint x) {
    return vmaxvq_u32((vuint)x);
}
ALWAYS_INLINE bool any(vint mask) {
    return vmaxvq_u32((vuint)mask);
}
ALWAYS_INLINE vint add_pairs_i16(vu16 a) {
    return vpaddlq_s16((vi16)a);
}

/* It saturates -1 times -1, which no kernel multiplies. */
ALWAYS_INLINE vu16 multiply_q15(vu16 a, vu16 b) {
    return (vu16)vqrdmulhq_s16((vi16)a, (vi16)b);
}

ALWAYS_INLINE vu16 multiply_high(vu16 a, vu16 b) {
    return vuzp2q_u16((vu16)vmull_u16(vget_low_u16(a), vget_low_u16(b)),
                      (vu16)vmull_high_u16(a, b));
}

ALWAYS_INLINE vint average_bytes(vint a, vint b) {
    return (vint)vrhaddq_u8((vu8)a, (vu8)b);
}
ALWAYS_INLINE vint average_u16s(vint a, vint b) {
    return (vint)vrhaddq_u16((vu16)a, (vu16)b);
}

#define SHUFFLE_BYTES(vector, ...) vqtbl1q_u8((vu8)(vector), (vu8){__VA_ARGS__})
#define LOOK_UP_BYTES(indices, ...) vqtbl1q_u8((vu8){__VA_ARGS__}, (vu8)(indices))

ALWAYS_INLINE vu16 pair_from_u8(vint texels) {
    return vmovl_u8(vget_low_u8((vu8)texels));
}
#define PAIR_ALPHAS ((vu16){0, 0, 0, 0xffff, 0, 0, 0, 0xffff})
ALWAYS_INLINE vu16 pair_from_u16(vint texels) {
    return (vu16)texels;
}

ALWAYS_INLINE vint weigh_pair(vint sums, vu16 pair, vu16 weights, int lane) {
#define WEIGH(left)                                                                                \
    vmlal_high_laneq_s16(vmlal_laneq_s16(sums, vget_low_s16((vi16)pair), (vi16)weights, left),     \
                         (vi16)pair, (vi16)weights, (left) + 1)
    return lane == 0 ? WEIGH(0) : lane == 1 ? WEIGH(2) : lane == 2 ? WEIGH(4) : WEIGH(6);
#undef WEIGH
}

ALWAYS_INLINE vint pack_groups(const vint parts[4]) {
    vi16 low = vqmovn_high_s32(vqmovn_s32(parts[0]), parts[1]);
    vi16 high = vqmovn_high_s32(vqmovn_s32(parts[2]), parts[3]);
    return (vint)vqmovun_high_s16(vqmovun_s16(low), high);
}

ALWAYS_INLINE vint load_front(const void *at, int bytes) {
    int32_t word;
    memcpy(&word, at, sizeof word);
    return bytes == 4 ? (vint){word} : (vint)vcombine_u8(vld1_u8(at), vdup_n_u8(0));
}

#define HAS_HALF_FLOATS
ALWAYS_INLINE vfloat widen_halves(vint halves, bool takes_back) {
    float16x8_t all = vreinterpretq_f16_s32(halves);
    return takes_back ? vcvt_high_f32_f16(all) : vcvt_f32_f16(vget_low_f16(all));
}

ALWAYS_INLINE vint narrow_to_halves(vfloat front, vfloat back) {
    return vreinterpretq_s32_f16(vcvt_high_f16_f32(vcvt_f16_f32(front), back));
}

ALWAYS_INLINE vu16 add_byte_pairs(vint bytes) {
    return vpaddlq_u8((vu8)bytes);
}

ALWAYS_INLINE vint pack_words(vu16 front, vu16 back) {
    return (vint)vuzp1q_u8((vu8)front, (vu8)back);
}

ALWAYS_INLINE vint load_groups(const uint8_t *base, const uint32_t *indices, size_t texel_size) {
    return (vint)vld1q_u8(base + indices[0] * texel_size);
}

#endif
