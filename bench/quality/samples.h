/* Lone samples, each with a place and a footprint of its own, packed into a frame that any sampler
 * can take. */
#ifndef BENCH_QUALITY_SAMPLES_H
#define BENCH_QUALITY_SAMPLES_H

#include "image/image.h"
#include "scene/uv_buffer.h"

/* Gives a filter's pixels for a frame whose every pixel is covered, or NULL if it cannot. The
 * caller frees them. */
typedef image *frame_renderer(uv_buffer *uvs, void *data);

/* Samples lie in blocks of 4x2 that have one footprint, as a filter may share a footprint over a
 * quad, or over four pixels of a row. */
enum { BLOCK_SAMPLES = 8, SAMPLES_ACROSS = 256 };

typedef struct pixel_sides {
    float dudx, dvdx, dudy, dvdy;
} pixel_sides;

/* It has whole rows of blocks, and the caller sets every pixel of them. */
static inline uv_buffer *sample_frame_new(size_t least_samples) {
    const size_t two_rows = 2UL * SAMPLES_ACROSS;
    return uv_buffer_new(SAMPLES_ACROSS, 2 * (uint32_t)((least_samples + two_rows - 1) / two_rows));
}

static inline size_t pixel_of_sample(size_t sample) {
    size_t block = sample / BLOCK_SAMPLES;
    size_t row = block / (SAMPLES_ACROSS / 4) * 2 + sample % BLOCK_SAMPLES / 4;
    return row * SAMPLES_ACROSS + block % (SAMPLES_ACROSS / 4) * 4 + sample % 4;
}

static inline void set_sample(uv_buffer *uvs, size_t sample, const float place[2],
                              const pixel_sides *sides) {
    size_t pixel = pixel_of_sample(sample);
    uvs->objects[pixel] = 0;
    uvs->at[AT_U][pixel] = place[0];
    uvs->at[AT_V][pixel] = place[1];
    uvs->at[AT_DUDX][pixel] = sides->dudx;
    uvs->at[AT_DVDX][pixel] = sides->dvdx;
    uvs->at[AT_DUDY][pixel] = sides->dudy;
    uvs->at[AT_DVDY][pixel] = sides->dvdy;
}

#endif
