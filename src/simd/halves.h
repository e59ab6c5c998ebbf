/* Half floats, for an ISA that cannot convert them itself. A vector holds twice LANES of them. */
#ifndef GRAZE_SIMD_HALVES_H
#define GRAZE_SIMD_HALVES_H

#include "vector.h"

#ifndef HAS_HALF_FLOATS
/* Of the vector's front or its back. */
ALWAYS_INLINE vfloat widen_halves(vint halves, bool takes_back) {
    vint low = shift_up(halves, 16), high = halves & ~0xffff;
    vint each = takes_back ? zip_back(low, high) : zip_front(low, high);
    vint size = each & INT32_MAX;
    vint normal = (size >> 3) + (112 << 23) + ((size >= 0x7c000000) & 112 << 23);
    return (vfloat)((each ^ size) | select_greater(size, ints(0x03ffffff), normal,
                                                   (vint)(to_float(size) * 0x1p-40f)));
}

ALWAYS_INLINE vint half_in_each_lane(vfloat x) {
    vint size = (vint)absolute(x);
    vint normal = (size - (112 << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    /* Beside a half, a float counts in the steps of the smallest. */
    vint subnormal = (vint)((vfloat)size + 0.5f) - (vint)floats(0.5f);
    return shift_down((vint)x ^ size, 16) |
           select_greater((vint)floats(0x1p-14f), size, subnormal, normal);
}

/* For magnitudes up to 65504. Ties go to even. */
ALWAYS_INLINE vint narrow_to_halves(vfloat front, vfloat back) {
    vint first = half_in_each_lane(front), second = half_in_each_lane(back);
    return evens(first, second) | shift_up(odds(first, second), 16);
}
#endif

#endif
