/* The project's own code, which knows nothing of graze: an anisotropic sampler for RGBA8. */
#ifndef SAMPLER_H
#define SAMPLER_H

#include <stdint.h>

enum { MOST_LEVELS = 16 };

/* Tightly packed levels, which repeat. */
typedef struct texture {
    const uint8_t *levels[MOST_LEVELS];
    int level_count, width, height;
} texture;

typedef struct footprint {
    float u, v, dudx, dvdx, dudy, dvdy;
} footprint;

void sample_pixel(const texture *image, footprint pixel, int most_probes, uint8_t rgba[4]);

#endif
