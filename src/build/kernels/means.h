/* Exact means of two or four linear texels, without widening their codes. */
#ifndef GRAZE_BUILD_KERNELS_MEANS_H
#define GRAZE_BUILD_KERNELS_MEANS_H

#include "reduce.h"

ALWAYS_INLINE vint average_codes(texel_kind kind, vint a, vint b) {
    return is_16bit(kind) ? average_u16s(a, b) : average_bytes(a, b);
}

/* Takes 1 from each code whose lowest bit is set in `too_high`. None is 0, so nothing borrows. */
ALWAYS_INLINE vint take_back(texel_kind kind, vint codes, vint too_high) {
    return (vint)((vuint)codes - (vuint)(too_high & (is_16bit(kind) ? 0x00010001 : 0x01010101)));
}

/* An average rounds up; the bits that it lost say when to take 1 back. */
ALWAYS_INLINE vint mean_of_two(texel_kind kind, vint a, vint b, bool floor) {
    vint up = average_codes(kind, a, b);
    return take_back(kind, up, floor ? a ^ b : (a ^ b) & up);
}

/* The sum is 4 up - 2 lost_last - lost_first - lost_second. For 2, 3, 2, 2: first is 3, second 2
 * and up 3; lost_first and lost_last are set, so the sum is 12 - 2 - 1 = 9, and 1 comes off. */
ALWAYS_INLINE vint mean_of_four(texel_kind kind, vint a, vint b, vint c, vint d, bool floor) {
    vint first = average_codes(kind, a, b);
    vint second = average_codes(kind, c, d);
    vint up = average_codes(kind, first, second);
    vint lost_first = a ^ b;
    vint lost_second = c ^ d;
    vint lost_last = first ^ second;
    vint too_high =
        floor ? lost_first | lost_second | lost_last
              : (lost_last & (lost_first | lost_second | up)) | (lost_first & lost_second & up);
    return take_back(kind, up, too_high);
}

/* A source row's texels, split into the left and right of each pair, and unsorted. */
typedef struct pairs {
    vint left, right;
} pairs;

/* A 16-bit texel takes two lanes, so a group is one pair. */
#define GROUP_FRONTS(g) g, g + 1, LANES + g, LANES + g + 1
#define GROUP_BACKS(g) g + 2, g + 3, LANES + g + 2, LANES + g + 3

ALWAYS_INLINE pairs split_pairs(texel_kind kind, vint front, vint back) {
    if (is_16bit(kind))
        return (pairs){PICK(front, back, FOR_GROUPS(GROUP_FRONTS)),
                       PICK(front, back, FOR_GROUPS(GROUP_BACKS))};
    return (pairs){unsorted_evens(front, back), unsorted_odds(front, back)};
}

typedef enum halved_sides { HALVE_BOTH, HALVE_U, HALVE_V } halved_sides;

/* Constants, for which the loops are compiled. */
typedef struct halving {
    texel_kind kind;
    halved_sides sides;
    bool floor;
} halving;

/* Calls `function(kind, floor, ...)` with the step's own as constants. */
#define SPECIALISE_MEANS(step, function, ...)                                                      \
    do {                                                                                           \
        if ((step)->kind == LINEAR8 && (step)->floor)                                              \
            function(LINEAR8, true, __VA_ARGS__);                                                  \
        else if ((step)->kind == LINEAR8)                                                          \
            function(LINEAR8, false, __VA_ARGS__);                                                 \
        else if ((step)->floor)                                                                    \
            function(LINEAR16, true, __VA_ARGS__);                                                 \
        else                                                                                       \
            function(LINEAR16, false, __VA_ARGS__);                                                \
    } while (0)

#endif
