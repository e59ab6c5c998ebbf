/* How a cube map's faces meet. Past an edge, the neighbouring face lies unfolded in the same plane:
 *
 *          +Y
 *      -X  +Z  +X  -Z
 *          -Y
 *
 * Aprons, mip kernels and probes all find their texels that way. */
#ifndef GRAZE_CORE_CUBE_H
#define GRAZE_CORE_CUBE_H

#include "common.h"

/* Bit 0 is set at the far end of an axis, and bit 1 where that axis is v. */
typedef enum face_edge { LEFT_EDGE, RIGHT_EDGE, TOP_EDGE, BOTTOM_EDGE, FACE_EDGES } face_edge;

/* An entry has the neighbour's own edge in its lowest bits, then whether the two count along it in
 * opposite directions, and then the neighbour. */
enum { EDGE_REVERSED = 4, NEIGHBOUR_SHIFT = 3 };
#define MEETS(face, edge) ((face) << NEIGHBOUR_SHIFT | edge##_EDGE)
#define MEETS_REVERSED(face, edge) (MEETS(face, edge) | EDGE_REVERSED)
/* Each face's four in turn. They are in two lists, as a vector looks up at most 16 bytes. */
// clang-format off
#define EDGES_OF_X_AND_Y \
    MEETS(4, RIGHT), MEETS(5, LEFT), MEETS_REVERSED(2, RIGHT), MEETS(3, RIGHT), \
    MEETS(5, RIGHT), MEETS(4, LEFT), MEETS(2, LEFT), MEETS_REVERSED(3, LEFT), \
    MEETS(1, TOP), MEETS_REVERSED(0, TOP), MEETS_REVERSED(5, TOP), MEETS(4, TOP), \
    MEETS_REVERSED(1, BOTTOM), MEETS(0, BOTTOM), MEETS(4, BOTTOM), MEETS_REVERSED(5, BOTTOM)
#define EDGES_OF_Z \
    MEETS(1, RIGHT), MEETS(0, LEFT), MEETS(2, BOTTOM), MEETS(3, TOP), \
    MEETS(0, RIGHT), MEETS(1, LEFT), MEETS_REVERSED(2, TOP), MEETS_REVERSED(3, BOTTOM)
// clang-format on

/* A point is held within so many faces of its own: half way round the cube. */
enum { FACES_AROUND = 2 };

typedef struct cube_point {
    int face, x, y;
} cube_point;

/* Brings a point onto the face that it lies over. A face spans 0 to `side`, in any unit. No face
 * lies beyond a corner, so points there go to the seam that ends at it. */
cube_point graze_fold_point(cube_point point, int side);

/* The same for a texel of a level that is `side` texels wide. */
static inline cube_point fold_texel(cube_point texel, int side) {
    cube_point centre =
        graze_fold_point((cube_point){texel.face, 2 * texel.x + 1, 2 * texel.y + 1}, 2 * side);
    return (cube_point){centre.face, min_int(centre.x / 2, side - 1),
                        min_int(centre.y / 2, side - 1)};
}

#endif
