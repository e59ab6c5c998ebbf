/* What a frame sees: texture coordinates and their derivatives at every pixel. */
#ifndef BENCH_SCENE_UV_BUFFER_H
#define BENCH_SCENE_UV_BUFFER_H

#include "support/support.h"

#include <graze/plugin.h>

enum { MAX_FRAME_SIDE = 16384, NO_OBJECT = -1 };

/* With the last two, the pixel's exact projective map: at an offset (s, t) from its centre,
 * u moves by (dudx s + dudy t) / (1 + slope_x s + slope_y t), and v likewise. */
enum { AT_U, AT_V, AT_DUDX, AT_DVDX, AT_DUDY, AT_DVDY, AT_SLOPE_X, AT_SLOPE_Y, AT_COUNT };

typedef struct uv_buffer {
    uint32_t width, height;
    float *at[AT_COUNT];
    /* NULL but for a cube map, whose u, v and w are a direction, and which has no slopes. */
    float *w, *dwdx, *dwdy;
    double shift[2];  /* for a cube map: its viewport's */
    int32_t *objects; /* NO_OBJECT where the pixel is not covered */
    float plane[9];
    graze_plugin_triangles triangles; /* none for a dump of coordinates */
    /* Where those are, unless they are a mesh's own. */
    graze_plugin_vertex plane_vertices[9], *own_vertices;
    /* After them come the patches that driver_triangles.c adds, each for one of these objects. */
    int32_t *patch_objects;
    size_t patch_count;
    bool has_cut_outs; /* some fragment in view has failed an alpha test */
} uv_buffer;

/* A frame's size, and how far its pixel centres are moved. */
typedef struct bench_viewport {
    uint32_t width, height;
    double shift_x, shift_y;
} bench_viewport;

/* Nothing is covered yet. */
uv_buffer *uv_buffer_new(uint32_t width, uint32_t height);
uv_buffer *uv_buffer_with_w(uint32_t width, uint32_t height);
/* From a renderer's NumPy array. */
uv_buffer *dump_read(const char *path);
void uv_buffer_free(uv_buffer *uvs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(uv_buffer, uv_buffer_free)
static inline size_t uv_buffer_pixels(const uv_buffer *uvs) {
    return (size_t)uvs->width * uvs->height;
}
/* The arrays, from a pixel on. */
graze_coordinates coordinates_at(const uv_buffer *uvs, size_t pixel);

/* Some of a buffer's pixels, within their bounding box. */
typedef struct region {
    uint32_t x, y, width, height;
    uint8_t *mask; /* NULL where it fills the box */
    size_t count;
} region;

/* One region for each group of objects. `groups` gives each object's, or NO_OBJECT for none; if it
 * is NULL, every object is its own group. */
region *regions_new(const uv_buffer *uvs, const int32_t *groups, size_t count);
void regions_free(region *regions, size_t count);
graze_frame frame_of(const uv_buffer *uvs, const region *part);

static inline bool region_has(const region *part, uint32_t column, uint32_t row) {
    return !part->mask || part->mask[(size_t)row * part->width + column];
}

static inline size_t pixel_of(const uv_buffer *uvs, const region *part, uint32_t column,
                              uint32_t row) {
    return (size_t)(part->y + row) * uvs->width + part->x + column;
}

#endif
