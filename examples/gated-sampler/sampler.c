#include "sampler.h"

#include <math.h>
#include <stddef.h>

static int side_at(int side, int level) {
    return side >> level ? side >> level : 1;
}

static void add_bilinear(const texture *image, int level, float u, float v, float weight,
                         float sum[4]) {
    int width = side_at(image->width, level), height = side_at(image->height, level);
    float x = (u - floorf(u)) * (float)width - 0.5f, y = (v - floorf(v)) * (float)height - 0.5f;
    float left = floorf(x), top = floorf(y);
    for (int corner = 0; corner < 4; corner++) {
        int right = corner % 2, down = corner / 2;
        size_t column = (size_t)(((int)left + right + width) % width);
        size_t row = (size_t)(((int)top + down + height) % height);
        const uint8_t *texel = image->levels[level] + 4 * (row * (size_t)width + column);
        float share =
            weight * (right ? x - left : 1 - (x - left)) * (down ? y - top : 1 - (y - top));
        for (int c = 0; c < 4; c++)
            sum[c] += share * (float)texel[c];
    }
}

/* In texels of level 0. */
static float length_of(const texture *image, float du, float dv) {
    float x = du * (float)image->width, y = dv * (float)image->height;
    return sqrtf(x * x + y * y);
}

/* Bilinear probes along the footprint's longer side, in the level that suits their spacing. It uses
 * no log2f, whose last bits differ by platform, so that one baseline serves every machine. */
void sample_pixel(const texture *image, footprint pixel, int most_probes, uint8_t rgba[4]) {
    float along_x = length_of(image, pixel.dudx, pixel.dvdx);
    float along_y = length_of(image, pixel.dudy, pixel.dvdy);
    float major = fmaxf(along_x, along_y), minor = fmaxf(fminf(along_x, along_y), 1);
    int probes = (int)fminf(fmaxf(ceilf(major / minor), 1), (float)most_probes);
    int level = 0;
    while (level + 1 < image->level_count && (float)(2 << level) <= major / (float)probes)
        level++;
    float du = along_x > along_y ? pixel.dudx : pixel.dudy;
    float dv = along_x > along_y ? pixel.dvdx : pixel.dvdy;
    float sum[4] = {0.5f, 0.5f, 0.5f, 0.5f};
    for (int i = 0; i < probes; i++) {
        float offset = ((float)i + 0.5f) / (float)probes - 0.5f;
        add_bilinear(image, level, pixel.u + offset * du, pixel.v + offset * dv, 1 / (float)probes,
                     sum);
    }
    for (int c = 0; c < 4; c++)
        rgba[c] = (uint8_t)sum[c];
}
