/* The vector types, once an ISA's header has set LANES. C's operators work on them lane by lane,
 * and a comparison gives a mask of all ones or zeros. A "group" is 128 bits: four lanes. */
#ifndef GRAZE_SIMD_TYPES_H
#define GRAZE_SIMD_TYPES_H

#include "core/common.h"

enum { VECTOR_BYTES = 4 * LANES, GROUPS = LANES / 4 };

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * LANES)));
/* The same bits, seen as narrower integers. */
typedef uint16_t vu16 __attribute__((vector_size(4 * LANES)));
typedef int16_t vi16 __attribute__((vector_size(4 * LANES)));
typedef uint8_t vu8 __attribute__((vector_size(4 * LANES)));

/* Lanes of two vints, by constant index; those of `b` are numbered from LANES. */
#ifdef __clang__
#define PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(a, b, ...) __builtin_shuffle(a, b, (vint){__VA_ARGS__})
#endif

#define SAME_0(g) g, g, g, g
#define SAME_1(g) g + 1, g + 1, g + 1, g + 1
#define SAME_2(g) g + 2, g + 2, g + 2, g + 2
#define SAME_3(g) g + 3, g + 3, g + 3, g + 3
#define SPREAD_LANE(vector, lane) PICK(vector, vector, FOR_GROUPS(SAME_##lane))

/* Fills each group with one of its own lanes. */
ALWAYS_INLINE vint spread_lane(vint x, int lane) {
    return lane == 0   ? SPREAD_LANE(x, 0)
           : lane == 1 ? SPREAD_LANE(x, 1)
           : lane == 2 ? SPREAD_LANE(x, 2)
                       : SPREAD_LANE(x, 3);
}

#endif
