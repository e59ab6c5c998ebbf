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
ALWAYS_INLINE bool any(vint mask) {
    return vmaxvq_u32((vuint)mask);
}
ALWAYS_INLINE vint add_halves(vhalf a) {
    return vpaddlq_s16((vshort)a);
}

/* It saturates -1 times -1, which no kernel multiplies. */
ALWAYS_INLINE vhalf multiply_q15(vhalf a, vhalf b) {
    return (vhalf)vqrdmulhq_s16((vshort)a, (vshort)b);
}

ALWAYS_INLINE vhalf multiply_high(vhalf a, vhalf b) {
    return vuzp2q_u16((vhalf)vmull_u16(vget_low_u16(a), vget_low_u16(b)),
                      (vhalf)vmull_high_u16(a, b));
}

ALWAYS_INLINE vint average_bytes(vint a, vint b) {
    return (vint)vrhaddq_u8((vbyte)a, (vbyte)b);
}

#define SHUFFLE_BYTES(vector, ...) vqtbl1q_u8((vbyte)(vector), (vbyte){__VA_ARGS__})

ALWAYS_INLINE vhalf pair_from_bytes(vint texels) {
    return vmovl_u8(vget_low_u8((vbyte)texels));
}
ALWAYS_INLINE vhalf pair_from_halves(vint texels) {
    return (vhalf)texels;
}

ALWAYS_INLINE vint weigh_pair(vint sums, vhalf pair, vhalf weights, int lane) {
#define WEIGH(left)                                                                                \
    vmlal_high_laneq_s16(vmlal_laneq_s16(sums, vget_low_s16((vshort)pair), (vshort)weights, left), \
                         (vshort)pair, (vshort)weights, (left) + 1)
    return lane == 0 ? WEIGH(0) : lane == 1 ? WEIGH(2) : lane == 2 ? WEIGH(4) : WEIGH(6);
#undef WEIGH
}

ALWAYS_INLINE vint pack_groups(const vint parts[4]) {
    vshort low = vqmovn_high_s32(vqmovn_s32(parts[0]), parts[1]);
    vshort high = vqmovn_high_s32(vqmovn_s32(parts[2]), parts[3]);
    return (vint)vqmovun_high_s16(vqmovun_s16(low), high);
}

ALWAYS_INLINE vint load_groups(const uint8_t *base, const uint32_t *indices, size_t texel_size) {
    return (vint)vld1q_u8(base + indices[0] * texel_size);
}

#endif
