/* Loads and stores of what is narrower than a lane. */
#ifndef GRAZE_SIMD_NARROW_H
#define GRAZE_SIMD_NARROW_H

#include "vector.h"

/* As load_lanes and store_lanes, with `count` in bytes. */
ALWAYS_INLINE vint load_bytes(const void *at, int count) {
    if (count >= VECTOR_BYTES || count <= 0)
        return load_lanes(at, count > 0 ? LANES : 0);
#ifdef HAS_MASKED_TAILS
    return load_byte_tail(at, count);
#else
    uint32_t last = 0;
    for (int i = count & -4; i < count; i++)
        last |= (uint32_t)((const uint8_t *)at)[i] << i % 4 * 8;
    return load_tail(at, count >> 2) | ((lane_numbers() == count >> 2) & (int32_t)last);
#endif
}

ALWAYS_INLINE void store_bytes(void *at, vint lanes, int count) {
#ifdef HAS_MASKED_TAILS
    if (count < VECTOR_BYTES) {
        store_byte_tail(at, lanes, count);
        return;
    }
#endif
    store_lanes(at, lanes, count >> 2);
    for (int i = count & -4; i < count && count < VECTOR_BYTES; i++)
        ((uint8_t *)at)[i] = (uint8_t)((uint32_t)lanes[count >> 2] >> i % 4 * 8);
}

#define GROUP_OF_BYTES(g) g / 4, 0, 0, 0
#define GROUP_OF_WORDS(g) g / 2, g / 2 + 1, 0, 0

/* A lane for each of `count` values of `size` bytes, which is 1 or 2. */
ALWAYS_INLINE vint load_narrow(const void *at, int size, int count) {
    vint packed = count >= LANES ? load_front(at, size * LANES) : load_bytes(at, size * count);
    return size == 1
               ? (vint)SHUFFLE_BYTES(PICK(packed, packed, FOR_GROUPS(GROUP_OF_BYTES)), 0, 255, 255,
                                     255, 1, 255, 255, 255, 2, 255, 255, 255, 3, 255, 255, 255)
               : (vint)SHUFFLE_BYTES(PICK(packed, packed, FOR_GROUPS(GROUP_OF_WORDS)), 0, 1, 255,
                                     255, 2, 3, 255, 255, 4, 5, 255, 255, 6, 7, 255, 255);
}

#define FIRST_OF_GROUPS(g) 0, 4 % LANES, 8 % LANES, 12 % LANES

ALWAYS_INLINE void store_narrow(void *at, vint lanes, int size, int count) {
    vint packed =
        size == 1 ? (vint)SHUFFLE_BYTES(lanes, 0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
                  : (vint)SHUFFLE_BYTES(lanes, 0, 1, 4, 5, 8, 9, 12, 13, 0, 0, 0, 0, 0, 0, 0, 0);
    if (GROUPS > 1)
        packed = size == 1 ? PICK(packed, packed, FOR_GROUPS(FIRST_OF_GROUPS)) : sorted(packed);
    if (count >= LANES)
        memcpy(at, &packed, (size_t)size * LANES);
    else if (count == 4)
        memcpy(at, &packed, size == 1 ? 4 : 8);
    else
        store_bytes(at, packed, size * count);
}

#endif
