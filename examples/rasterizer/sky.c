#include "sky.h"

#include <math.h>

enum { SIDE = 256 };

/* In linear light, for a unit vector. */
static void light_from(float x, float y, float z, float rgb[3]) {
    const float zenith[3] = {0.1f, 0.25f, 0.7f}, haze[3] = {0.6f, 0.7f, 0.8f},
                earth[3] = {0.3f, 0.2f, 0.1f};
    const float cloud = fmaxf(sinf(9 * x + 3 * sinf(7 * z)) * sinf(24 * y + 5 * z), 0);
    const float furrow = 1 + 0.8f * sinf(60 * x);
    for (int c = 0; c < 3; c++) {
        const float clear = haze[c] + (zenith[c] - haze[c]) * sqrtf(fabsf(y));
        rgb[c] = y > -0.05f ? clear + (1 - clear) * cloud * cloud : earth[c] * furrow;
    }
}

graze_status make_sky(graze_texture **cube) {
    static float faces[GRAZE_CUBE_FACES][SIDE][SIDE][3];
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            const float across = (float)(2 * column + 1 - SIDE), down = (float)(2 * row + 1 - SIDE);
            const float length = sqrtf(across * across + down * down + SIDE * SIDE);
            const float s = across / length, t = down / length, out = SIDE / length;
            /* +X, -X, +Y, -Y, +Z and -Z. */
            const float rays[GRAZE_CUBE_FACES][3] = {{out, -t, -s}, {-out, -t, s}, {s, out, t},
                                                     {s, -out, -t}, {s, -t, out},  {-s, -t, -out}};
            for (int face = 0; face < GRAZE_CUBE_FACES; face++)
                light_from(rays[face][0], rays[face][1], rays[face][2], faces[face][row][column]);
        }
    /* Three floats a texel go in, and four half floats are kept. */
    const graze_texture_desc desc = {.width = SIDE,
                                     .height = SIDE,
                                     .format = GRAZE_FORMAT_RGBA16F,
                                     .source_format = GRAZE_SOURCE_RGB32F,
                                     .is_cube = true};
    return graze_texture_create(&desc, (graze_const_pixels){faces, 0}, NULL, cube);
}
