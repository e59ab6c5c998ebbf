#ifndef GRAZE_BUILD_KERNELS_PAIRS_H
#define GRAZE_BUILD_KERNELS_PAIRS_H

#include "reduce.h"

/* A source row's texels, split into the left and right of each pair. Unless a texel fills a group,
 * they are unsorted. */
typedef struct pairs {
    vint left, right;
} pairs;

/* So that even lanes hold left texels, as they do where a texel has four bytes. */
ALWAYS_INLINE vint parted_in_lanes(texel_kind kind, vint codes) {
    return texel_bytes(kind) == 1
               ? (vint)SHUFFLE_BYTES(codes, 0, 2, 4, 6, 1, 3, 5, 7, 8, 10, 12, 14, 9, 11, 13, 15)
           : texel_bytes(kind) == 2
               ? (vint)SHUFFLE_BYTES(codes, 0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15)
               : codes;
}

ALWAYS_INLINE pairs split_pairs(texel_kind kind, vint front, vint back) {
    if (texel_bytes(kind) == 16)
        return (pairs){even_groups(front, back), odd_groups(front, back)};
    if (texel_bytes(kind) == 8)
        return (pairs){group_fronts(front, back), group_backs(front, back)};
    front = parted_in_lanes(kind, front);
    back = parted_in_lanes(kind, back);
    return (pairs){unsorted_evens(front, back), unsorted_odds(front, back)};
}

/* For 8-bit texels: the sums of each two neighbours' channels, in order. */
ALWAYS_INLINE vu16 add_texel_pairs(texel_kind kind, vint codes) {
    if (texel_bytes(kind) == 2)
        codes = (vint)SHUFFLE_BYTES(codes, 0, 2, 1, 3, 4, 6, 5, 7, 8, 10, 9, 11, 12, 14, 13, 15);
    if (texel_bytes(kind) == 4)
        codes = (vint)SHUFFLE_BYTES(codes, 0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15);
    return add_byte_pairs(codes);
}

ALWAYS_INLINE vint sorted_means(texel_kind kind, vint means) {
    return texel_bytes(kind) == 16 ? means : sorted(means);
}

#endif
