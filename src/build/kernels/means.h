/* Means of two or four linear texels, as they are stored: exact ones, where those are integers. */
#ifndef GRAZE_BUILD_KERNELS_MEANS_H
#define GRAZE_BUILD_KERNELS_MEANS_H

#include "float_means.h"

ALWAYS_INLINE vint average_codes(texel_kind kind, vint a, vint b) {
    return is_16bit(kind) ? average_u16s(a, b) : average_bytes(a, b);
}

/* Takes 1 from each code whose lowest bit is set in `too_high`. None is 0, so nothing borrows. */
ALWAYS_INLINE vint take_back(texel_kind kind, vint codes, vint too_high) {
    return (vint)((vuint)codes - (vuint)(too_high & (is_16bit(kind) ? 0x00010001 : 0x01010101)));
}

/* An average rounds up; the bits that it lost say when to take 1 back. */
ALWAYS_INLINE vint mean_of_two(texel_kind kind, vint a, vint b, bool floor) {
    if (is_float(kind))
        return mean_of_two_floats(kind, a, b);
    vint up = average_codes(kind, a, b);
    return take_back(kind, up, floor ? a ^ b : (a ^ b) & up);
}

/* The average of averages is the mean, or 1 too high. The sum's last three bits say whether the
 * mean is odd: 3, 4 and 5 quarters round to 1, and the ties at 2 and 6 go to 0 and 2. */
ALWAYS_INLINE vint mean_of_four(texel_kind kind, vint a, vint b, vint c, vint d, bool floor) {
    vint up = average_codes(kind, average_codes(kind, a, b), average_codes(kind, c, d));
    vu8 sum = ((vu8)a + (vu8)b) + ((vu8)c + (vu8)d);
    vint is_odd =
        floor ? shift_down((vint)sum, 2)
              : (vint)LOOK_UP_BYTES(sum & 7, 0, 0, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    return take_back(kind, up, up ^ is_odd);
}

/* This and halve_quads take neighbouring vectors of each source row. */
ALWAYS_INLINE vint halve_pairs(texel_kind kind, const vint row[2], bool floor) {
    pairs two = split_pairs(kind, row[0], row[1]);
    return sorted_means(kind, mean_of_two(kind, two.left, two.right, floor));
}

/* With one or two channels, a single instruction adds neighbours. */
ALWAYS_INLINE vu16 mean_of_narrow(texel_kind kind, vint top, vint bottom, bool floor) {
    vu16 sums = add_texel_pairs(kind, top) + add_texel_pairs(kind, bottom);
    return floor ? sums >> 2 : (vu16)average_u16s((vint)sums, (vint)(sums >> 2 & 1)) >> 1;
}

ALWAYS_INLINE vint halve_quads(texel_kind kind, const vint top[2], const vint bottom[2],
                               bool floor) {
    if (is_float(kind))
        return halve_loaded_float_quads(kind, top, bottom);
    if (texel_bytes(kind) < 4)
        return sorted(pack_words(mean_of_narrow(kind, top[0], bottom[0], floor),
                                 mean_of_narrow(kind, top[1], bottom[1], floor)));
    pairs upper = split_pairs(kind, top[0], top[1]),
          lower = split_pairs(kind, bottom[0], bottom[1]);
    return sorted_means(
        kind, mean_of_four(kind, upper.left, upper.right, lower.left, lower.right, floor));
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
        if ((step)->floor && !is_float((step)->kind))                                              \
            SPECIALISE_SHORTCUT(LINEAR_BOX | INTEGER_TAPS, (step)->kind, function, true,           \
                                __VA_ARGS__);                                                      \
        else                                                                                       \
            SPECIALISE_SHORTCUT(LINEAR_BOX, (step)->kind, function, false, __VA_ARGS__);           \
    } while (0)

#endif
