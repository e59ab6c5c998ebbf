#include "cube_seams.h"

#include <math.h>

/* Each face's centre, and the directions in which its x and y grow. */
static const struct {
    vec3 centre, x, y;
} FACES[GRAZE_CUBE_FACES] = {
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}};

size_t cube_texel_index(uint32_t side, uint32_t face, int64_t x, int64_t y) {
    if (x < 0 || x >= side)
        y = CLAMP(y, 0, side - 1);
    if (MIN(x, y) < 0 || MAX(x, y) >= side) {
        /* In texels from the cube's centre: half a texel over the edge, folded down onto the next
         * face. Halves are exact. */
        double half = side / 2.0, middle = half - 0.5;
        vec3 across = plus(times(FACES[face].x, CLAMP((double)x - middle, -half, half)),
                           times(FACES[face].y, CLAMP((double)y - middle, -half, half)));
        vec3 point = plus(across, times(FACES[face].centre, middle));
        for (face = 0; dot(point, FACES[face].centre) < half;)
            face++;
        x = lround(dot(point, FACES[face].x) + middle);
        y = lround(dot(point, FACES[face].y) + middle);
    }
    return ((size_t)face * side + (size_t)y) * side + (size_t)x;
}
