/* The operations that x86 does alike at every width. X86(name) is the SIMDe function. */
#ifndef GRAZE_SIMD_X86_H
#define GRAZE_SIMD_X86_H

#ifndef HAS_OWN_FLOATS
ALWAYS_INLINE vfloat square_root(vfloat x) {
    return X86(sqrt_ps)(x);
}
/* Like min_float and max_float, these return `b` where `a` is NaN. */
ALWAYS_INLINE vfloat min_floats(vfloat a, vfloat b) {
    return X86(min_ps)(a, b);
}
ALWAYS_INLINE vfloat max_floats(vfloat a, vfloat b) {
    return X86(max_ps)(a, b);
}
#endif

ALWAYS_INLINE vint min_ints(vint a, vint b) {
    return (vint)X86(min_epi32)((native)a, (native)b);
}
ALWAYS_INLINE vint max_ints(vint a, vint b) {
    return (vint)X86(max_epi32)((native)a, (native)b);
}

ALWAYS_INLINE vint min_unsigned(vint a, vint b) {
    return (vint)X86(min_epu32)((native)a, (native)b);
}

/* (a b + 2^14) >> 15, signed. */
ALWAYS_INLINE vu16 multiply_q15(vu16 a, vu16 b) {
    return (vu16)X86(mulhrs_epi16)((native)a, (native)b);
}

/* (a + b + 1) >> 1 for each byte. */
ALWAYS_INLINE vint average_bytes(vint a, vint b) {
    return (vint)X86(avg_epu8)((native)a, (native)b);
}

/* The same for each 16-bit value. */
ALWAYS_INLINE vint average_u16s(vint a, vint b) {
    return (vint)X86(avg_epu16)((native)a, (native)b);
}

ALWAYS_INLINE vu16 subtract_to_zero(vu16 a, vu16 b) {
    return (vu16)X86(subs_epu16)((native)a, (native)b);
}

/* Each lane's two signed 16-bit products, added. */
ALWAYS_INLINE vint multiply_pairs(vu16 a, vu16 b) {
    return (vint)X86(madd_epi16)((native)a, (native)b);
}

#ifndef HAS_ADD_PRODUCTS
ALWAYS_INLINE vint add_products(vint sums, vu16 a, vu16 b) {
    return sums + multiply_pairs(a, b);
}
#endif

/* The sum of each lane's two signed 16-bit values. */
ALWAYS_INLINE vint add_pairs_i16(vu16 a) {
    return (vint)X86(madd_epi16)((native)a, X86(set1_epi16)(1));
}

/* The sum of each two neighbouring bytes. */
ALWAYS_INLINE vu16 add_byte_pairs(vint bytes) {
    return (vu16)X86(maddubs_epi16)((native)bytes, X86(set1_epi8)(1));
}

/* Values up to 255, as bytes: each group has that of `front`, then that of `back`. */
ALWAYS_INLINE vint pack_words(vu16 front, vu16 back) {
    return (vint)X86(packus_epi16)((native)front, (native)back);
}

/* Picks bytes within each group; 255 gives 0. */
#define SHUFFLE_BYTES(vector, ...)                                                                 \
    X86(shuffle_epi8)((native)(vector), (native)(vu8){EACH_GROUP(__VA_ARGS__)})

/* For indices below 16, in a table that is written out. */
#define LOOK_UP_BYTES(indices, ...)                                                                \
    X86(shuffle_epi8)((native)(vu8){EACH_GROUP(__VA_ARGS__)}, (native)(indices))

/* A "pair" is two neighbouring texels in a group, as 16-bit values in the order that weigh_pair
 * wants. These make one from the group's first 8 bytes, and from its 16. */
ALWAYS_INLINE vu16 pair_from_u8(vint texels) {
    return (vu16)SHUFFLE_BYTES(texels, 0, 255, 4, 255, 1, 255, 5, 255, 2, 255, 6, 255, 3, 255, 7,
                               255);
}

#define PAIR_ALPHAS ((vu16){EACH_GROUP(0, 0, 0, 0, 0, 0, 0xffff, 0xffff)})

ALWAYS_INLINE vu16 pair_from_u16(vint texels) {
    return (vu16)SHUFFLE_BYTES(texels, 0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
}

/* Adds a pair's signed channels to the group's four sums, weighed by the two in `lane`. */
ALWAYS_INLINE vint weigh_pair(vint sums, vu16 pair, vu16 weights, int lane) {
    return add_products(sums, pair, (vu16)spread_lane((vint)weights, lane));
}

/* Saturates four vectors to bytes: lane k of each group comes from that group of `parts[k]`. */
ALWAYS_INLINE vint pack_groups(const vint parts[4]) {
    return (vint)X86(packus_epi16)(X86(packs_epi32)((native)parts[0], (native)parts[1]),
                                   X86(packs_epi32)((native)parts[2], (native)parts[3]));
}

#endif
