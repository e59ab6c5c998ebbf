/* The width-neutral layer that kernels are written over. The build names the ISA in GRAZE_ISA.
 *
 * Each ISA's header also gives these loads:
 *   load_groups(base, indices, texel_size)  group g has the two texels at indices[4g], or more
 *   load_front(at, bytes)                   a quarter or a half of a vector
 *   load_two(first, second, bytes)          with 16 lanes alone: two such parts, side by side */
#ifndef GRAZE_SIMD_VECTOR_H
#define GRAZE_SIMD_VECTOR_H

#include GRAZE_ISA_HEADER

#ifndef HAS_MASKED_TAILS
#include "tails.h"
#endif

#define JOIN_NAME(isa, name) graze_##isa##_##name
#define EXPAND_NAME(isa, name) JOIN_NAME(isa, name)
/* A kernel's name in this ISA's copy. */
#define KERNEL(name) EXPAND_NAME(GRAZE_ISA, name)
/* And in the copy that serves it for four pixels or fewer. */
#if LANES == 4
#define FOUR_LANE_ISA GRAZE_ISA
#endif
#define FOUR_LANES(name) EXPAND_NAME(FOUR_LANE_ISA, name)

ALWAYS_INLINE vfloat floats(float x) {
    return x - (vfloat){0};
}
ALWAYS_INLINE vint ints(int32_t x) {
    return x + (vint){0};
}
ALWAYS_INLINE vu16 u16s(int x) {
    return (uint16_t)x + (vu16){0};
}
ALWAYS_INLINE vfloat to_float(vint x) {
    return __builtin_convertvector(x, vfloat);
}
ALWAYS_INLINE vint truncated(vfloat x) {
    return __builtin_convertvector(x, vint);
}
#ifndef HAS_ROUND_UP
ALWAYS_INLINE vfloat round_up(vfloat x) {
    return -round_down(-x);
}
#endif
ALWAYS_INLINE vfloat absolute(vfloat x) {
    return (vfloat)((vint)x & INT32_MAX);
}
ALWAYS_INLINE vfloat masked(vint mask, vfloat x) {
    return (vfloat)(mask & (vint)x);
}
ALWAYS_INLINE vint shift_down(vint x, int bits) {
    return (vint)((vuint)x >> bits);
}
ALWAYS_INLINE vint shift_up(vint x, int bits) {
    return (vint)((vuint)x << bits);
}

/* Ties go to even. For magnitudes below 2^22. */
ALWAYS_INLINE vint rounded(vfloat x) {
    return (vint)(x + 0x1.8p23f) - (vint)floats(0x1.8p23f);
}

#ifndef HAS_SELECT
ALWAYS_INLINE vint select_ints(vint mask, vint yes, vint no) {
    return (mask & yes) | (~mask & no);
}
#endif

/* Each lane's low 16 bits from one, and its high 16 from the other. */
#ifndef HAS_JOIN_HALVES
ALWAYS_INLINE vint join_halves(vint low, vint high) {
    return select_ints(ints(0xffff), low, high);
}
#endif

#ifndef HAS_SELECT_GREATER
ALWAYS_INLINE vint select_greater(vint a, vint b, vint yes, vint no) {
    return select_ints(a > b, yes, no);
}
#endif

#ifndef HAS_SELECT_WORDS
ALWAYS_INLINE vu16 select_words(vu16 mask, vu16 yes, vu16 no) {
    return (vu16)select_ints((vint)mask, (vint)yes, (vint)no);
}
#endif

#ifndef HAS_SIGN_TEST
ALWAYS_INLINE bool any_negative(vint x) {
    return any(x < 0);
}
#endif

#ifndef HAS_FLOAT_CLASSES
ALWAYS_INLINE bool any_not_finite(vfloat x) {
    return any((vint)absolute(x) >= 0x7f800000);
}
#endif

ALWAYS_INLINE vfloat select_floats(vint mask, vfloat yes, vfloat no) {
    return (vfloat)select_ints(mask, (vint)yes, (vint)no);
}

ALWAYS_INLINE vfloat at_least(vfloat x, float low) {
    return max_floats(x, floats(low));
}
ALWAYS_INLINE vfloat at_most(vfloat x, float high) {
    return min_floats(x, floats(high));
}
ALWAYS_INLINE vfloat clamp_floats(vfloat x, float low, float high) {
    return at_most(at_least(x, low), high);
}

/* For numbers, one of which is not negative. Their bits are ordered as they are, and integers are
 * compared in one cycle where floats take four on some CPUs. Zeros' signs may differ from golden's.
 */
ALWAYS_INLINE vfloat larger(vfloat a, vfloat b) {
    return (vfloat)max_ints((vint)a, (vint)b);
}
ALWAYS_INLINE vfloat smaller(vfloat a, vfloat b) {
    return (vfloat)min_ints((vint)a, (vint)b);
}

ALWAYS_INLINE vint clamp_ints(vint x, int low, int high) {
    return min_ints(max_ints(x, ints(low)), ints(high));
}

ALWAYS_INLINE vfloat power_of_two(vint exponent) {
    return (vfloat)shift_up(exponent + 127, 23);
}

#define POLYNOMIAL(coefficients, x) polynomial(coefficients, (int)COUNT_OF(coefficients), x)

ALWAYS_INLINE vfloat polynomial(const float *coefficients, int count, vfloat x) {
    vfloat sum = floats(coefficients[count - 1]);
    UNROLL
    for (int i = count - 2; i >= 0; i--)
        sum = sum * x + coefficients[i];
    return sum;
}

/* Lane indices for PICK. FOR_GROUPS(each) lists each(0), each(4), ..., so a macro gives the four
 * indices of the group that starts at lane g. With 8 lanes, and b's numbered from 8:
 *
 *   IN_ORDER         0  1  2  3 |  4  5  6  7
 *   GROUP_EVENS      0  2  8 10 |  4  6 12 14     no index leaves its group: one instruction
 *   GROUP_ODDS       1  3  9 11 |  5  7 13 15
 *   GROUP_FRONTS     0  1  8  9 |  4  5 12 13
 *   GROUP_BACKS      2  3 10 11 |  6  7 14 15
 *   GROUP_ZIP_FRONT  0  8  1  9 |  4 12  5 13
 *   GROUP_ZIP_BACK   2 10  3 11 |  6 14  7 15
 *   SORTED           0  1  4  5 |  2  3  6  7     takes GROUP_EVENS to 0 2 4 6 | 8 10 12 14
 *   UNSORTED         0  1  4  5 |  2  3  6  7     undoes that; with 16 lanes the two differ
 *   ZIP_FRONT        0  8  1  9 |  2 10  3 11
 *   ZIP_BACK         4 12  5 13 |  6 14  7 15 */
#define IN_ORDER(g) g, g + 1, g + 2, g + 3
#define GROUP_EVENS(g) g, g + 2, LANES + g, LANES + g + 2
#define GROUP_ODDS(g) g + 1, g + 3, LANES + g + 1, LANES + g + 3
#define GROUP_ZIP_FRONT(g) g, LANES + g, g + 1, LANES + g + 1
#define GROUP_ZIP_BACK(g) g + 2, LANES + g + 2, g + 3, LANES + g + 3
#define GROUP_FRONTS(g) g, g + 1, LANES + g, LANES + g + 1
#define GROUP_BACKS(g) g + 2, g + 3, LANES + g + 2, LANES + g + 3
#define SORTED_AT(i) (i) % (LANES / 2) / 2 * 4 + (i) / (LANES / 2) * 2 + (i) % 2
#define SORTED(g) SORTED_AT(g), SORTED_AT(g + 1), SORTED_AT(g + 2), SORTED_AT(g + 3)
#define UNSORTED(g) g / 2, g / 2 + 1, LANES / 2 + g / 2, LANES / 2 + g / 2 + 1
#define ZIP_AT(i) i, LANES + i, i + 1, LANES + i + 1
#define ZIP_FRONT(g) ZIP_AT(g / 2)
#define ZIP_BACK(g) ZIP_AT(LANES / 2 + g / 2)

ALWAYS_INLINE vint lane_numbers(void) {
    return (vint){FOR_GROUPS(IN_ORDER)};
}

/* The even or odd lanes of `a` then `b`, but staying within groups, which is cheaper. After any
 * lane-by-lane work, `sorted` puts them in order. For integers, GCC would spend three
 * instructions on each. */
ALWAYS_INLINE vint unsorted_evens(vint a, vint b) {
    return (vint)PICK((vfloat)a, (vfloat)b, FOR_GROUPS(GROUP_EVENS));
}
ALWAYS_INLINE vint unsorted_odds(vint a, vint b) {
    return (vint)PICK((vfloat)a, (vfloat)b, FOR_GROUPS(GROUP_ODDS));
}
ALWAYS_INLINE vint sorted(vint x) {
    return PICK(x, x, FOR_GROUPS(SORTED));
}
ALWAYS_INLINE vint unsorted(vint x) {
    return PICK(x, x, FOR_GROUPS(UNSORTED));
}
ALWAYS_INLINE vint evens(vint a, vint b) {
    return sorted(unsorted_evens(a, b));
}
ALWAYS_INLINE vint odds(vint a, vint b) {
    return sorted(unsorted_odds(a, b));
}

ALWAYS_INLINE vint group_fronts(vint a, vint b) {
    return PICK(a, b, FOR_GROUPS(GROUP_FRONTS));
}
ALWAYS_INLINE vint group_backs(vint a, vint b) {
    return PICK(a, b, FOR_GROUPS(GROUP_BACKS));
}

/* Alternate lanes of `a` and `b`: the first LANES of them, and the rest. */
ALWAYS_INLINE vint zip_front(vint a, vint b) {
    return PICK(a, b, FOR_GROUPS(ZIP_FRONT));
}
ALWAYS_INLINE vint zip_back(vint a, vint b) {
    return PICK(a, b, FOR_GROUPS(ZIP_BACK));
}

#define FIRST_GROUP(g) 0, 1, 2, 3
#define GROUP_BEFORE(g) IN_ORDER(LANES + g - 4)
#define EVEN_GROUPS(g) IN_ORDER(2 * g)
#define ODD_GROUPS(g) IN_ORDER(2 * g + 4)

/* Of `a` then `b`. */
ALWAYS_INLINE vint even_groups(vint a, vint b) {
    return PICK(a, b, FOR_GROUPS(EVEN_GROUPS));
}
ALWAYS_INLINE vint odd_groups(vint a, vint b) {
    return PICK(a, b, FOR_GROUPS(ODD_GROUPS));
}

#define NEIGHBOURING_GROUP(g) IN_ORDER((g ^ 4) % LANES)
#define OPPOSITE_GROUP(g) IN_ORDER((g ^ 8) % LANES)

/* Every group gets the sum of them all. */
ALWAYS_INLINE vint all_groups_added(vint x) {
    if (GROUPS > 1)
        x += PICK(x, x, FOR_GROUPS(NEIGHBOURING_GROUP));
    return GROUPS > 2 ? x + PICK(x, x, FOR_GROUPS(OPPOSITE_GROUP)) : x;
}

#ifndef HAS_GROUP_LOAD
ALWAYS_INLINE vint load_in_every_group(const void *at) {
    vint lanes = {0};
    memcpy(&lanes, at, 4 * sizeof(int32_t));
    return PICK(lanes, lanes, FOR_GROUPS(FIRST_GROUP));
}
#endif

/* Fills each group with one of the values at `at`. It may read four, whatever the width. */
ALWAYS_INLINE vint load_for_each_group(const void *at) {
#if LANES == 4
    int32_t value;
    memcpy(&value, at, sizeof value);
    return ints(value);
#else
    /* A shuffle of bytes stays within groups, which a compiler's own choice would not. */
    vint bytes = (lane_numbers() >> 2) * 0x04040404 + 0x03020100;
    return (vint)X86(shuffle_epi8)((native)load_in_every_group(at), (native)bytes);
#endif
}

/* The GROUPS values at `at`, over and over. */
ALWAYS_INLINE vint load_repeated(const void *at) {
#if LANES == 8
    return load_pair_repeated(at);
#else
    return LANES == 4 ? load_for_each_group(at) : load_in_every_group(at);
#endif
}

#define CORNER_AT(i) (i) % GROUPS * 4 + (i) / GROUPS
#define CORNERS(g) CORNER_AT(g), CORNER_AT(g + 1), CORNER_AT(g + 2), CORNER_AT(g + 3)
#define QUADS(g) g / 4, GROUPS + g / 4, 2 * GROUPS + g / 4, 3 * GROUPS + g / 4

/* From a quad in each group to every quad's first lane, then every second, and so on; and back. */
ALWAYS_INLINE vint by_corners(vint x) {
    return PICK(x, x, FOR_GROUPS(CORNERS));
}
ALWAYS_INLINE vint by_quads(vint x) {
    return PICK(x, x, FOR_GROUPS(QUADS));
}

/* Transposes the 4x4 lanes of each group. */
ALWAYS_INLINE void transpose_groups(vint x[4]) {
    vint even01 = unsorted_evens(x[0], x[1]);
    vint odd01 = unsorted_odds(x[0], x[1]);
    vint even23 = unsorted_evens(x[2], x[3]);
    vint odd23 = unsorted_odds(x[2], x[3]);
    x[0] = unsorted_evens(even01, even23);
    x[1] = unsorted_evens(odd01, odd23);
    x[2] = unsorted_odds(even01, even23);
    x[3] = unsorted_odds(odd01, odd23);
}

/* `count` is how many lanes exist from `at` on. A tail is padded with zeros, and runs through the
 * same kernel as the rest. */
ALWAYS_INLINE vint load_lanes(const void *at, int count) {
    vint lanes;
    if (__builtin_expect(count >= LANES, 1)) {
        memcpy(&lanes, at, sizeof lanes);
        return lanes;
    }
    return count > 0 ? load_tail(at, count) : ints(0);
}

ALWAYS_INLINE void store_lanes(void *at, vint lanes, int count) {
    if (__builtin_expect(count >= LANES, 1))
        memcpy(at, &lanes, sizeof lanes);
    else if (count == 4)
        memcpy(at, &lanes, 4 * sizeof(int32_t));
    else if (count > 0)
        store_tail(at, lanes, count);
}

typedef union lane_indices {
    vint vector;
    uint32_t lanes[LANES];
} lane_indices;

/* Lanes are cheaper to load one by one than to take out of a register, as a compiler would if it
 * saw where they were stored. */
#define HIDE_TARGET(pointer) __asm__("" : "+r"(pointer))

/* Plain loads: hardware gathers are slower on most CPUs. */
ALWAYS_INLINE vint gather(const uint8_t *base, vint indices, size_t stride) {
    vint words = {0};
    _Pragma("GCC unroll 16") for (int lane = 0; lane < LANES; lane++) {
        int32_t word;
        memcpy(&word, base + (uint32_t)indices[lane] * stride, sizeof word);
        words[lane] = word;
    }
    return words;
}

#endif
