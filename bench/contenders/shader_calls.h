/* Sampling a few pixels a call, as a renderer's shader does. The loop over those calls lies on the
 * library's side of a contender, as a call through `sample` would cost as much as a pixel does. */
#ifndef BENCH_CONTENDERS_SHADER_CALLS_H
#define BENCH_CONTENDERS_SHADER_CALLS_H

#include <graze/plugin.h>

enum { QUAD_PIXELS = 4, WHOLE_QUAD = (1 << QUAD_PIXELS) - 1 };

/* In graze_sample_quad's order. */
typedef struct pixel_quad {
    float u[QUAD_PIXELS], v[QUAD_PIXELS];
    uint32_t first;   /* the top left pixel's index in the frame */
    uint32_t covered; /* a bit for each pixel that is to be written */
} pixel_quad;

/* Quads in a row, with their coordinates again as graze_sample_quads takes them. */
typedef struct quad_list {
    const pixel_quad *quads;
    const float *u, *v;
    size_t count;
} quad_list;

enum { MOST_QUADS_A_CALL = 1024 };

/* `batch` counts quads. */
typedef void quad_batch_function(const void *state, quad_list list, size_t batch,
                                 graze_pixels frame);
/* The same for a cube map, with four values of `w` for each quad. */
typedef void cube_quad_function(const void *state, quad_list list, const float *w, size_t batch,
                                graze_pixels frame);

/* Another revision's `self` is loaded beside this one's, so this never changes. */
typedef struct shader_calls {
    /* A run of pixels, `batch` at a time. */
    void (*sample_batches)(const void *state, const graze_coordinates *at, size_t count,
                           size_t batch, uint8_t *pixels);
    void (*sample_quads)(const void *state, const pixel_quad *quads, size_t count,
                         graze_pixels frame);
} shader_calls;

/* peers/self.c exports this beside graze_get_plugin, so that an older `bench` still loads it. It
 * gives NULL for an entry that has none. */
__attribute__((visibility("default"))) const shader_calls *
graze_get_shader_calls(const graze_plugin_entry *entry);

__attribute__((visibility("default"))) quad_batch_function graze_sample_quad_batches;
__attribute__((visibility("default"))) cube_quad_function graze_sample_cube_quads;

#endif
