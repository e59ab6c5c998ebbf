/* Any little-endian CPU: SIMDe turns SSE4.1 into the vectors that it has, or into plain C. */
#ifndef GRAZE_SIMD_PORTABLE_H
#define GRAZE_SIMD_PORTABLE_H

#include <math.h>
#include <simde/x86/sse4.1.h>

#define LANES 4
#define FOR_GROUPS(each) each(0)
#define EACH_GROUP(...) __VA_ARGS__
#include "types.h"

/* Floats are left to the compiler. For 32-bit Arm, SIMDe would estimate roots and flush denormals.
 */
#define HAS_OWN_FLOATS
ALWAYS_INLINE vfloat square_root(vfloat x) {
    return (vfloat){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
}
ALWAYS_INLINE vfloat min_floats(vfloat a, vfloat b) {
    return (vfloat)(((vint)a & (a < b)) | ((vint)b & ~(a < b)));
}
ALWAYS_INLINE vfloat max_floats(vfloat a, vfloat b) {
    return (vfloat)(((vint)a & (a > b)) | ((vint)b & ~(a > b)));
}

/* floorf is a call on many of these CPUs. From 2^23 up, every float is whole. */
ALWAYS_INLINE vfloat round_down(vfloat x) {
    vint sign = (vint)x & INT32_MIN;
    vfloat size = (vfloat)((vint)x ^ sign);
    vfloat step = (vfloat)((size < 0x1p23f) & (vint)((vfloat){0} + 0x1p23f));
    vfloat nearest = (vfloat)((vint)(size + step - step) | sign);
    return nearest - (vfloat)((nearest > x) & (vint)((vfloat){0} + 1));
}

typedef simde__m128i native;
#define X86(name) simde_mm_##name
#include "x86.h"

ALWAYS_INLINE bool any_bit(vint x) {
    return x[0] | x[1] | x[2] | x[3];
}
ALWAYS_INLINE bool any(vint mask) {
    return any_bit(mask);
}

ALWAYS_INLINE vu16 multiply_high(vu16 a, vu16 b) {
    return (vu16)simde_mm_mulhi_epu16((native)a, (native)b);
}

ALWAYS_INLINE vint load_front(const void *at, int bytes) {
    int32_t words[2] = {0};
    memcpy(words, at, (size_t)bytes);
    return (vint){words[0], words[1]};
}

ALWAYS_INLINE vint load_groups(const uint8_t *base, const uint32_t *indices, size_t texel_size) {
    const uint8_t *at = base + indices[0] * texel_size;
    if (texel_size <= 4)
        return load_front(at, 8);
    vint lanes;
    memcpy(&lanes, at, sizeof lanes);
    return lanes;
}

#endif
