/* IEEE half floats, in scalar C. Neither way goes through a subnormal float, which is slow. */
#ifndef GRAZE_TEXEL_HALF_H
#define GRAZE_TEXEL_HALF_H

#include "constants.h"

#include <math.h>

enum {
    HALF_SIGN = 0x8000,
    /* From a half's exponent and fraction to a float's. */
    HALF_SHIFT = 13,
    HALF_REBIAS = (127 - 15) << 23
};

static inline float float_of_half(int half) {
    int size = half & ~HALF_SIGN;
    if (!(half & HALF_EXPONENT))
        return (half & HALF_SIGN ? -0x1p-24f : 0x1p-24f) * (float)size;
    uint32_t bits =
        (uint32_t)(half & HALF_SIGN) << 16 |
        (uint32_t)((size << HALF_SHIFT) + (size >= HALF_EXPONENT ? 2 : 1) * HALF_REBIAS);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* For magnitudes up to 65504. Ties go to even. */
static inline int half_of_float(float value) {
    int sign = signbit(value) ? HALF_SIGN : 0;
    float size = fabsf(value);
    if (size < 0x1p-14f)
        return sign | (int)((size * 0x1p24f + 0x1p23f) - 0x1p23f);
    int32_t bits;
    memcpy(&bits, &size, sizeof bits);
    bits += (1 << (HALF_SHIFT - 1)) - 1 + (bits >> HALF_SHIFT & 1);
    return sign | (bits - HALF_REBIAS) >> HALF_SHIFT;
}

#endif
