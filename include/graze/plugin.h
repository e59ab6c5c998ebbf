/* How a sampler or a mip builder enters `bench`. A plug-in is a shared object that defines
 * graze_get_plugin. It needs graze.h's types, but not libgraze.
 *
 * Every call returns NULL, or a message that says what failed. It writes only the pixels that it is
 * asked for, and the same ones on any number of threads. */
#ifndef GRAZE_PLUGIN_H
#define GRAZE_PLUGIN_H

#include "graze.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifdef _WIN32
#define GRAZE_PLUGIN_API __declspec(dllexport)
#else
#define GRAZE_PLUGIN_API __attribute__((visibility("default")))
#endif

/* `bench` loads plug-ins of this version and of every earlier one. */
#define GRAZE_PLUGIN_VERSION 1

/* What an entry can do. Cases that need more than it declares are left out. */
enum {
    GRAZE_PLUGIN_N = 1 << 0,       /* it has a case for each N of 1, 2, 4, 8 and 16 */
    GRAZE_PLUGIN_THREADS = 1 << 1, /* `sample` is thread-safe; other calls use the job's threads */
    GRAZE_PLUGIN_RGBA16 = 1 << 2,
    GRAZE_PLUGIN_SRGB = 1 << 3,
    GRAZE_PLUGIN_WRAP = 1 << 4,          /* it samples in modes other than repeat */
    GRAZE_PLUGIN_BUILD_OPTIONS = 1 << 5, /* any kernel and rounding; weighted alpha; coverage */
    GRAZE_PLUGIN_ISOTROPIC = 1 << 6,     /* its family is `isotropic`, not `aniso` */
    GRAZE_PLUGIN_NEEDS_PLANE = 1 << 7,   /* `sample_frame` is always given the frame's `plane` */
    GRAZE_PLUGIN_LOD_BIAS = 1 << 8,      /* it adds the job's `lod_bias` to its level of detail */
    GRAZE_PLUGIN_LAYOUT = 1 << 9,        /* without it, the texture's `layout` is always 0 */
    GRAZE_PLUGIN_BLACK_BORDER = 1 << 10, /* it wraps, but its border is only ever 0,0,0,0 */
    GRAZE_PLUGIN_R8 = 1 << 11,
    GRAZE_PLUGIN_RG8 = 1 << 12,
    GRAZE_PLUGIN_BGRA8 = 1 << 13,
    GRAZE_PLUGIN_RGBA16F = 1 << 14,
    GRAZE_PLUGIN_RGBA32F = 1 << 15,
    GRAZE_PLUGIN_R32F = 1 << 16,
    /* Builders need these two. A sampler without them gets the same levels, described as linear
     * and with independent alpha. */
    GRAZE_PLUGIN_NORMALS = 1 << 17,
    GRAZE_PLUGIN_EXTRA_ALPHA = 1 << 18, /* the modes after GRAZE_ALPHA_COVERAGE */
    GRAZE_PLUGIN_8BIT_SRGB = 1 << 19,   /* it takes sRGB and RGBA16, but not both at once */
    /* It takes cube maps too: the job's texture then has `is_cube`, and a sampler gets directions.
     */
    GRAZE_PLUGIN_CUBE = 1 << 20
};

typedef struct graze_plugin_vertex {
    float x, y, z, u, v;
} graze_plugin_vertex;

/* How a driver finds a cube map's direction from a fragment's u and v. */
typedef enum graze_plugin_directions {
    GRAZE_PLUGIN_NO_DIRECTIONS,
    GRAZE_PLUGIN_PANORAMA, /* (cos v sin u, sin v, cos v cos u) */
    GRAZE_PLUGIN_BALL      /* (2su, 2sv, 1 - 2ss), where s = sqrt(max(0, 1 - uu - vv)) */
} graze_plugin_directions;

typedef struct graze_plugin_triangles {
    /* Column-major, to OpenGL's clip space, but y = -1 is the frame's top row: the rows that
     * glReadPixels gives need no flip. No face is culled. */
    float matrix[16];
    const graze_plugin_vertex *vertices; /* three a triangle */
    size_t vertex_count;
    /* The vertices that carry this texture. The others only hide them. */
    size_t first_textured, textured_count;
    bool needs_depth_test;
    uint8_t directions; /* a graze_plugin_directions. It lies where 0.2 had padding. */
} graze_plugin_triangles;

/* One case. It outlives the state made from it, as does all that it points to. */
typedef struct graze_plugin_job {
    const graze_texture_desc *texture;
    /* Tightly packed, with strides given; a builder gets level 0. A cube map has level_count for
     * each face in turn, and its faces of level 0 lie one below another. */
    const graze_const_pixels *levels;
    uint32_t level_count;
    uint32_t n;       /* 16 without GRAZE_PLUGIN_N */
    uint32_t threads; /* the same for all states from `create` that are alive at once */
    uint32_t frame_width, frame_height;
    float lod_bias; /* 0 without GRAZE_PLUGIN_LOD_BIAS. It lies where 0.1 had padding. */
    const graze_plugin_triangles *triangles; /* for `draw` */
    const void *data;                        /* the entry's own */
} graze_plugin_job;

typedef struct graze_plugin_entry {
    const char *name; /* the `method` of its rows; no slashes */
    uint32_t flags;
    /* That a sampler is given or a builder makes; a mip chain by default. Two entries may share a
     * name if one has a mip chain and the other a dense pyramid: --pyramid chooses between them. */
    graze_pyramid pyramid;
    const void *data;

    /* Optional, and not timed. Without `create`, the state is the graze_plugin_job. */
    const char *(*create)(const graze_plugin_job *job, void **state);
    void (*destroy)(void *state);

    /* Exactly one of these four, which is timed and has finished its work when it returns. */
    const char *(*sample)(void *state, const graze_coordinates *at, size_t count, void *pixels);
    const char *(*sample_frame)(void *state, const graze_frame *frame, graze_pixels target);
    const char *(*draw)(void *state);
    const char *(*build)(void *state, const graze_pixels *levels); /* as for graze_build */

    /* Not timed. After `draw` it writes the frame to targets[0]. After `build` it is optional, and
     * writes the levels that were built elsewhere. */
    const char *(*read)(void *state, const graze_pixels *targets);
    /* Optional, with `draw`: an occlusion query for the fragments whose alpha, from 0 to 1, exceeds
     * `alpha`. */
    const char *(*count_fragments)(void *state, float alpha, uint64_t *count);
    /* Optional: a version or a renderer's name for run.json. Called while a state is alive. */
    const char *(*describe)(void *state);
} graze_plugin_entry;

typedef struct graze_plugin {
    uint32_t version; /* GRAZE_PLUGIN_VERSION */
    uint32_t entry_count;
    const graze_plugin_entry *entries;
} graze_plugin;

GRAZE_PLUGIN_API const graze_plugin *graze_get_plugin(void);

/* Optional, and not timed: the bytes that this state needs for its texture, such as those of a
 * tiled or compressed copy. They become its rows' `bytes`. With 0, or without this function, the
 * rows have the bytes of the job's levels. */
GRAZE_PLUGIN_API size_t graze_get_plugin_bytes(const graze_plugin_entry *entry, void *state);

#ifdef __cplusplus
}
#endif

#endif
