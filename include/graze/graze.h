/* graze: texture pyramids and filtering on the CPU, with the same bits on every back end.
 *
 * A zeroed descriptor holds the defaults, and its `reserved` words must stay zero. Strides are in
 * bytes, may be negative, and 0 means tightly packed. Pixels need no alignment. There is no global
 * state: any number of threads may read a texture while none changes it. */
#ifndef GRAZE_GRAZE_H
#define GRAZE_GRAZE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if !defined(GRAZE_BUILDING_SHARED)
#define GRAZE_API
#elif defined(_WIN32)
#define GRAZE_API __declspec(dllexport)
#else
#define GRAZE_API __attribute__((visibility("default")))
#endif

#ifdef __GNUC__
#define GRAZE_UNNAMED_STRUCT __extension__ struct /* which C99 lacks */
#else
#define GRAZE_UNNAMED_STRUCT struct
#endif

#define GRAZE_VERSION "0.2.0"
#define GRAZE_MAX_SIDE 32768        /* of a mip chain or a frame */
#define GRAZE_MAX_RIPMAP_SIDE 16384 /* of a ripmap */
#define GRAZE_MAX_DENSE_SIDE 16384  /* of a dense pyramid */
#define GRAZE_MAX_CUBE_SIDE 8192
#define GRAZE_MAX_MIP_LEVELS 16 /* of a mip chain or a dense pyramid */
#define GRAZE_MAX_LEVELS 225    /* of a ripmap */
#define GRAZE_MAX_LAYERS 2048   /* of an array, whose texels must also be fewer than 2^31 */
#define GRAZE_CUBE_FACES 6
#define GRAZE_MAX_N 16
#define GRAZE_MAX_WEIGHTS 32
#define GRAZE_MAX_THREADS 1024

typedef enum graze_status {
    GRAZE_OK,
    GRAZE_ERROR_NULL,
    GRAZE_ERROR_EMPTY,
    GRAZE_ERROR_TOO_LARGE,
    GRAZE_ERROR_STRIDE,
    GRAZE_ERROR_OPTION,
    GRAZE_ERROR_WEIGHTS,
    GRAZE_ERROR_LEVEL,
    GRAZE_ERROR_PYRAMID,
    GRAZE_ERROR_BACKEND,
    GRAZE_ERROR_MEMORY,
    GRAZE_ERROR_RECT,
    GRAZE_ERROR_FORMAT
} graze_status;

GRAZE_API const char *graze_status_text(graze_status status);
GRAZE_API const char *graze_version(void);

/* ---- Back ends and threads ---- */

typedef enum graze_backend {
    GRAZE_BACKEND_AUTO,
    GRAZE_BACKEND_GOLDEN, /* plain scalar C: the bits that the others must give */
    GRAZE_BACKEND_SSE4,
    GRAZE_BACKEND_AVX2,
    GRAZE_BACKEND_AVX512,
    GRAZE_BACKEND_NEON,
    GRAZE_BACKEND_PORTABLE /* WebAssembly SIMD, and any CPU that has none of the above */
} graze_backend;

/* NULL past the last back end, so that callers can enumerate them. */
GRAZE_API const char *graze_backend_name(graze_backend which);
GRAZE_API bool graze_backend_available(graze_backend which);
GRAZE_API graze_backend graze_backend_best(void);

typedef void graze_task(void *job, uint32_t index);

/* The caller's own threads, in place of OpenMP's. */
typedef struct graze_thread_pool {
    /* Calls task(job, index) once for each index below `count`, and returns when all have returned.
     * `count` is from 2 to the execution's `threads`. No task waits for another, so they may run on
     * any threads and in any order, even one after another on the calling thread. */
    void (*run)(void *context, graze_task *task, void *job, uint32_t count);
    void *context;
    const void *reserved[2];
} graze_thread_pool;

/* Without OpenMP, a call that has no pool runs on the calling thread, whatever its `threads`. */
GRAZE_API bool graze_has_openmp(void);

/* Keeps the alignment that programs were built for, but not where the linker would refuse it. */
#ifdef __APPLE__
#pragma pack(push, 8)
#else
#pragma pack(push, 4)
#endif
/* How a call runs; never what it computes. NULL stands for the defaults. */
typedef struct graze_execution {
    graze_backend backend;
    uint32_t threads;     /* for builds, updates and frames; 0 is the calling thread alone */
    uint32_t cache_bytes; /* one core's own cache, which sizes tiles; 0 is 512 KiB */
    uint32_t reserved[5 - sizeof(void *) / sizeof(uint32_t)];
    const graze_thread_pool *pool; /* optional; `threads` must then be 1 or more */
} graze_execution;
#pragma pack(pop)

/* ---- Pyramids ---- */

/* Channels that a format lacks count as 0, and alpha as 1. Floats have any sign and size; a NaN or
 * an infinity counts as 0, and no result is one. */
typedef enum graze_format {
    GRAZE_FORMAT_RGBA8,
    GRAZE_FORMAT_RGBA16,
    GRAZE_FORMAT_R8,
    GRAZE_FORMAT_RG8,
    GRAZE_FORMAT_BGRA8,
    GRAZE_FORMAT_RGBA16F,
    GRAZE_FORMAT_RGBA32F,
    GRAZE_FORMAT_R32F
} graze_format;

/* How the texels that you give are laid out, where that is not `format`. They are converted as they
 * are copied in. RGB32F becomes RGBA16F or RGBA32F, and the others become RGBA8 or BGRA8. */
typedef enum graze_source_format {
    GRAZE_SOURCE_STORED, /* as `format` */
    GRAZE_SOURCE_RGB8 =
        32, /* apart from graze_format, so that one in place of the other is refused */
    GRAZE_SOURCE_BGR8,
    GRAZE_SOURCE_GREY8,
    GRAZE_SOURCE_GREY_ALPHA8,
    /* A uint16_t each, with the first channel of the name in its highest bits. */
    GRAZE_SOURCE_RGB565,
    GRAZE_SOURCE_RGBA4444,
    GRAZE_SOURCE_RGBA5551,
    GRAZE_SOURCE_ARGB4444,
    GRAZE_SOURCE_ARGB1555,
    GRAZE_SOURCE_RGB32F
} graze_source_format;

typedef enum graze_color {
    GRAZE_COLOR_LINEAR,
    GRAZE_COLOR_SRGB, /* not for floats */
    /* Unit vectors, with -1 to 1 stored as 0 to 1: in RGB, or in RG with a positive z left out.
     * Builds keep their length. They are sampled as linear values, as a GPU does. */
    GRAZE_COLOR_NORMAL
} graze_color;

/* Floats are always rounded to the nearest. */
typedef enum graze_rounding { GRAZE_ROUNDING_NEAREST, GRAZE_ROUNDING_FLOOR } graze_rounding;

typedef enum graze_pyramid {
    GRAZE_PYRAMID_MIP,
    GRAZE_PYRAMID_RIP,  /* level (i, j) has the index j * levels_u + i */
    GRAZE_PYRAMID_NONE, /* level 0 alone */
    /* Level k has mip level k's blur and mip level k - 1's size, so the `graze` filters need fewer
     * probes. No other mip filter reads it. It has its own kernels, so `kernel` must stay 0. */
    GRAZE_PYRAMID_DENSE
} graze_pyramid;

typedef enum graze_wrap {
    GRAZE_WRAP_REPEAT,
    GRAZE_WRAP_CLAMP,
    GRAZE_WRAP_MIRROR,
    GRAZE_WRAP_BORDER /* builds treat it as clamp, so that the border never bleeds into levels */
} graze_wrap;

typedef enum graze_kernel {
    GRAZE_KERNEL_BOX,
    GRAZE_KERNEL_GAUSSIAN,
    GRAZE_KERNEL_LANCZOS,
    GRAZE_KERNEL_KAISER,
    GRAZE_KERNEL_MITCHELL,
    GRAZE_KERNEL_CUSTOM
} graze_kernel;

typedef enum graze_alpha {
    GRAZE_ALPHA_INDEPENDENT,
    GRAZE_ALPHA_WEIGHTED, /* colours count in proportion to their alpha */
    GRAZE_ALPHA_COVERAGE, /* each level's bilinear samples pass the test as often as level 0's */
    GRAZE_ALPHA_WEIGHTED_COVERAGE,
    GRAZE_ALPHA_PREMULTIPLIED, /* you give colours times their alpha: see graze_premultiply */
    GRAZE_ALPHA_PREMULTIPLIED_COVERAGE
} graze_alpha;

/* How a sampleable texture is stored. It changes speed and memory, and never a bit of a result. */
typedef enum graze_texel_layout {
    GRAZE_LAYOUT_COMPACT,
    GRAZE_LAYOUT_FAST /* 8-bit sRGB also keeps its texels decoded, at three times the bytes */
} graze_texel_layout;

/* Where memory comes from, in place of malloc: your functions, or else one block. Either must be
 * aligned to 8 bytes. The struct is copied. */
typedef struct graze_memory {
    void *(*allocate)(void *context, size_t bytes); /* NULL if there is none left */
    void (*release)(void *context, void *bytes);    /* optional, as for an arena */
    void *context;
    /* Holds one texture, of graze_layout's `texture_bytes`. Builds then work on the stack. */
    void *block;
    size_t block_bytes;
    const void *reserved[3];
} graze_memory;

typedef struct graze_texture_desc {
    uint32_t width, height;
    graze_format format;
    graze_color color;
    graze_pyramid pyramid;
    graze_wrap wrap_u, wrap_v;
    uint16_t border[4]; /* R, G, B and A, as codes of `format`; for floats, 65535 is 1 */
    graze_kernel kernel;
    graze_rounding rounding;
    graze_alpha alpha;
    float alpha_cutoff; /* for coverage: alpha passes at or above this, in (0, 1]; 0 is 0.5 */
    /* For the custom kernel: a weight per source texel, centred on the target. {1, 1} is the box.
     */
    uint32_t weight_count;
    const float *weights;
    graze_texel_layout layout;
    uint32_t layer_count; /* of an array; 0 is 1, or a cube map's 6 */
    uint32_t max_levels;  /* the chain stops after so many, along each axis of a ripmap; 0 is all */
    graze_source_format source_format;
    const graze_memory *memory; /* optional */
    /* The layers are the square faces +X, -X, +Y, -Y, +Z and -Z, oriented as in Vulkan, OpenGL and
     * Direct3D. They continue into each other, so wrap modes do not apply. */
    bool is_cube;
    uint8_t reserved[15 - sizeof(void *)];
} graze_texture_desc;

/* These give the status that creating a texture or preparing a sampler would give. They also set
 * `*why`, unless that is NULL, to a constant sentence that names the field and the reason. */
GRAZE_API graze_status graze_check_desc(const graze_texture_desc *desc, const char **why);

typedef struct graze_layout {
    uint32_t level_count;        /* of each layer */
    uint32_t levels_u, levels_v; /* a ripmap's levels per axis; otherwise level_count and 1 */
    uint32_t texel_bytes;
    uint64_t payload_bytes; /* of all levels of all layers, tightly packed */
    uint64_t texture_bytes; /* that a sampleable texture allocates */
    uint32_t layer_count;
    uint32_t reserved[3];
} graze_layout;

typedef struct graze_pixels {
    void *data;
    ptrdiff_t stride;
} graze_pixels;

typedef struct graze_const_pixels {
    const void *data;
    ptrdiff_t stride;
} graze_const_pixels;

/* Queries: they allocate nothing. */
GRAZE_API graze_status graze_get_layout(const graze_texture_desc *desc, graze_layout *layout);
GRAZE_API graze_status graze_get_level_size(const graze_texture_desc *desc, uint32_t level,
                                            uint32_t *width, uint32_t *height);

/* Where a descriptor has layers, an array of `levels` has level_count entries for the first layer,
 * then for the second, and so on. A lone `level0` or `source` holds the layers one below another;
 * the calls that end in `_layers` take an image for each instead. */

/* Reduces level 0 into the caller's memory. `levels` has level_count entries. Entry 0 is ignored,
 * unless there is a `source_format`: it then gets level 0, converted. On an error nothing is
 * written. */
GRAZE_API graze_status graze_build(const graze_texture_desc *desc, graze_const_pixels level0,
                                   const graze_pixels *levels, const graze_execution *execution);
GRAZE_API graze_status graze_build_layers(const graze_texture_desc *desc,
                                          const graze_const_pixels *layers,
                                          const graze_pixels *levels,
                                          const graze_execution *execution);

/* Multiplies the colours of the descriptor's width by height texels by their alpha, in linear
 * light. `target` is `source` itself, or does not overlap it. It allocates nothing, and
 * refuses a `source_format`. */
GRAZE_API graze_status graze_premultiply(const graze_texture_desc *desc, graze_const_pixels source,
                                         graze_pixels target, const graze_execution *execution);

/* ---- Sampleable textures ---- */

typedef struct graze_texture graze_texture;

GRAZE_API graze_status graze_texture_create(const graze_texture_desc *desc,
                                            graze_const_pixels level0,
                                            const graze_execution *execution,
                                            graze_texture **texture);
GRAZE_API graze_status graze_texture_create_layers(const graze_texture_desc *desc,
                                                   const graze_const_pixels *layers,
                                                   const graze_execution *execution,
                                                   graze_texture **texture);
/* Copies level_count levels. But for a ripmap's, leading entries with no data count as
 * dropped. */
GRAZE_API graze_status graze_texture_from_levels(const graze_texture_desc *desc,
                                                 const graze_const_pixels *levels,
                                                 graze_texture **texture);
GRAZE_API void graze_texture_destroy(graze_texture *texture);

typedef struct graze_rect {
    uint32_t x, y, width, height;
} graze_rect;

/* Overwrites a rectangle of level 0, or all of it for NULL, and rebuilds only the texels above it,
 * with the bits of a whole build; under alpha coverage, that is every texel of the other levels.
 * `pixels` starts at the rectangle's corner, and may lie in the texture. It allocates nothing. */
GRAZE_API graze_status graze_texture_update(graze_texture *texture, const graze_rect *rect,
                                            graze_const_pixels pixels,
                                            const graze_execution *execution);
/* Overwrites one resident level, and leaves the others as they are. */
GRAZE_API graze_status graze_texture_replace_level(graze_texture *texture, uint32_t level,
                                                   graze_const_pixels pixels);
/* A view of a resident level, valid until the texture is destroyed or drops levels. */
GRAZE_API graze_status graze_texture_get_level(const graze_texture *texture, uint32_t level,
                                               graze_const_pixels *pixels);
/* The three calls above, for any layer of an array or face of a cube map. */
GRAZE_API graze_status graze_texture_update_layer(graze_texture *texture, uint32_t layer,
                                                  const graze_rect *rect, graze_const_pixels pixels,
                                                  const graze_execution *execution);
GRAZE_API graze_status graze_texture_replace_layer_level(graze_texture *texture, uint32_t layer,
                                                         uint32_t level, graze_const_pixels pixels);
GRAZE_API graze_status graze_texture_get_layer_level(const graze_texture *texture, uint32_t layer,
                                                     uint32_t level, graze_const_pixels *pixels);
/* Frees the levels below `first_level`, which a ripmap cannot. Filters then read no finer level. */
GRAZE_API graze_status graze_texture_drop_levels(graze_texture *texture, uint32_t first_level);
GRAZE_API uint32_t graze_texture_first_level(const graze_texture *texture);
GRAZE_API uint64_t graze_texture_bytes(const graze_texture *texture);

/* ---- Sampling ---- */

typedef enum graze_method {
    GRAZE_METHOD_GRAZE,
    GRAZE_METHOD_NEAREST,
    GRAZE_METHOD_BILINEAR,
    GRAZE_METHOD_BICUBIC,
    GRAZE_METHOD_MIP_NEAREST, /* floors the level; `mip_filter` rounds it, as OpenGL does */
    GRAZE_METHOD_TRILINEAR,
    GRAZE_METHOD_NSAMPLE,
    GRAZE_METHOD_VULKAN,
    GRAZE_METHOD_RIPMAP,
    GRAZE_METHOD_EWA,
    GRAZE_METHOD_GRAZE_SMOOTH,
    GRAZE_METHOD_FELINE
} graze_method;

typedef struct graze_method_info {
    const char *name;
    graze_pyramid pyramid; /* that it needs; one that needs none takes any texture */
    bool anisotropic;
    bool takes_n;
    bool reads_dense; /* GRAZE_PYRAMID_DENSE serves it as well as the pyramid that it needs */
} graze_method_info;

/* NULL past the last method, so that callers can enumerate them. */
GRAZE_API const graze_method_info *graze_get_method_info(graze_method method);

typedef enum graze_level_rule {
    GRAZE_LEVEL_LENGTH,  /* log2 of the pixel's longer side */
    GRAZE_LEVEL_AXIS,    /* log2 max(|du/dx|, |dv/dy|): cheaper, but wrong under rotation */
    GRAZE_LEVEL_EXPLICIT /* the input's `lod`, or 0 without one, in place of any method's own */
} graze_level_rule;

/* A sampler's own wrap mode. Levels stay as the texture's wrap mode built them. */
typedef enum graze_address {
    GRAZE_ADDRESS_TEXTURE, /* the texture's wrap mode */
    GRAZE_ADDRESS_REPEAT,
    GRAZE_ADDRESS_CLAMP,
    GRAZE_ADDRESS_MIRROR,
    GRAZE_ADDRESS_BORDER,
    GRAZE_ADDRESS_MIRROR_ONCE /* mirrored about 0, then clamped */
} graze_address;

/* The safe way to give a sampler its wrap modes, as in {GRAZE_WRAP_U(CLAMP), GRAZE_WRAP_V(MIRROR)}:
 * anything but the last words of a graze_address fails to compile. */
#define GRAZE_WRAP_U(mode) .address_u = GRAZE_ADDRESS_##mode
#define GRAZE_WRAP_V(mode) .address_v = GRAZE_ADDRESS_##mode
/* For a mode that is known only when the program runs. */
GRAZE_API graze_address graze_address_of(graze_wrap wrap);

/* Where a channel of the result comes from. */
typedef enum graze_swizzle {
    GRAZE_SWIZZLE_IDENTITY,
    GRAZE_SWIZZLE_ZERO,
    GRAZE_SWIZZLE_ONE,
    GRAZE_SWIZZLE_R,
    GRAZE_SWIZZLE_G,
    GRAZE_SWIZZLE_B,
    GRAZE_SWIZZLE_A
} graze_swizzle;

typedef enum graze_filter {
    GRAZE_FILTER_METHOD, /* what the method does */
    GRAZE_FILTER_NEAREST,
    GRAZE_FILTER_LINEAR,
    GRAZE_FILTER_NONE /* for `mip_filter` alone: the first level, so no pyramid is needed */
} graze_filter;

/* The level of detail is clamp(rule + lod_bias, min_lod, max_lod). The `graze` filters get their
 * bias by scaling the footprint, so that their probes spread with the level. */
typedef struct graze_sampler {
    graze_method method;
    uint32_t n; /* 1 to GRAZE_MAX_N; 0 is 16 */
    graze_level_rule level_rule;
    float lod_bias, min_lod, max_lod;
    bool has_max_lod;
    /* Replaces the texture's border once either address is GRAZE_ADDRESS_BORDER. Linear RGBA from 0
     * to 1, or any for floats, as in OpenGL and Vulkan; it is rounded to a texel of the texture's
     * format. */
    float border[4];
    uint8_t address_u, address_v; /* each a graze_address, and no graze_wrap: see GRAZE_WRAP_U */
    /* Each a graze_filter, as in Vulkan. Only `trilinear`, `vulkan`, `feline` and the `graze`
     * filters take them. A pixel is magnified where `trilinear`'s level of detail is 0 or less;
     * under `vulkan`, where its own is. */
    uint8_t mag_filter, min_filter, mip_filter;
    /* Levels of detail count from this level, and no finer one is read. 0 for a ripmap. */
    uint8_t base_level;
    uint8_t swizzle[4]; /* a graze_swizzle for each of R, G, B and A */
    /* Takes whole repeats off that coordinate's derivatives, so that a step from 0.99 to 0.01 is a
     * short one. For coordinates that were wrapped already, such as a panorama's longitude. */
    bool unwrap_u, unwrap_v;
    uint8_t reserved[4];
} graze_sampler;

/* One value a pixel in each array. (0, 0) is the texture's top left corner, (1, 1) its bottom
 * right. Derivatives are per pixel of the screen: all four, or none for a point. NaN counts as 0.
 */
typedef struct graze_coordinates {
    const float *u, *v;
    const float *dudx, *dvdx, *dudy, *dvdy;
    const float *lod; /* optional, for GRAZE_LEVEL_EXPLICIT */
    /* An array's layer, rounded and clamped as on a GPU; without it, the first. Or with u and v, a
     * cube map's direction (x, y, z), of any length. Only a cube map has its two derivatives. */
#ifdef __cplusplus
    const float *w, *dwdx, *dwdy;
#else
    /* Grouped, so that an initialiser in order may leave out all three with {0}. */
    GRAZE_UNNAMED_STRUCT {
        const float *w, *dwdx, *dwdy;
    };
#endif
} graze_coordinates;

/* Writes `count` pixels in the texture's format, on the calling thread, allocating nothing. */
GRAZE_API graze_status graze_sample(const graze_texture *texture, const graze_sampler *sampler,
                                    const graze_coordinates *coordinates, size_t count,
                                    void *pixels, const graze_execution *execution);

typedef struct graze_frame {
    uint32_t width, height;
    /* Rows of values. Without derivatives, they are the forward differences of u and v, or the
     * backward ones where the next pixel is not covered. There, and on a plane, the `graze` filters
     * find one footprint for each 2x2 quad, counted from the frame's corner. */
    graze_coordinates coordinates;
    ptrdiff_t stride; /* of every array in `coordinates`; a multiple of 4 */
    /* In place of `coordinates`, nine numbers a..i: pixel centre (x, y) sees
     * u = (ax + by + c) / w and v = (dx + ey + f) / w, where w = gx + hy + i. A pixel is covered
     * only where w > 0, as the rest of the plane lies behind the camera. For a cube map, the three
     * sums are the direction, and every pixel is covered. An array still reads `coordinates.w`. */
    const float *plane;
    graze_const_pixels coverage; /* optional: a byte a pixel, 0 where it is not covered */
    uint32_t reserved[8];
} graze_frame;

/* Samples the covered pixels, tile by tile, and leaves the others untouched. */
GRAZE_API graze_status graze_sample_frame(const graze_texture *texture,
                                          const graze_sampler *sampler, const graze_frame *frame,
                                          graze_pixels target, const graze_execution *execution);

/* ---- Sampling from a shader ---- */

typedef enum graze_output {
    GRAZE_OUTPUT_TEXELS, /* in the texture's format */
    GRAZE_OUTPUT_FLOATS, /* linear, where 1 is white: R, G, B and A of each pixel in turn */
    GRAZE_OUTPUT_PLANAR  /* the same floats: every pixel's R, then every G, B and A */
} graze_output;

/* A sampler bound to a texture, checked and dispatched once. It owns nothing, can be copied, and
 * serves any number of threads. It follows changes to its texture, until that is destroyed. */
typedef struct graze_prepared {
    uint64_t opaque[64];
} graze_prepared;

GRAZE_API graze_status graze_prepare(const graze_texture *texture, const graze_sampler *sampler,
                                     graze_output output, const graze_execution *execution,
                                     graze_prepared *prepared);

GRAZE_API graze_status graze_check_sampler(const graze_texture *texture,
                                           const graze_sampler *sampler, graze_output output,
                                           const char **why);

/* These give the results of graze_sample. They take any float, allocate nothing and check no
 * pointer. `lod` counts only under GRAZE_LEVEL_EXPLICIT. */
GRAZE_API void graze_sample_pixel(const graze_prepared *prepared, float u, float v, float dudx,
                                  float dvdx, float dudy, float dvdy, float lod, void *out);
/* Top left, top right, bottom left and bottom right. Derivatives are the differences along a
 * pixel's own row and column, so give coordinates for uncovered pixels too. The `graze` filters
 * take the quad's mean ones, unless levels are explicit. `lod` has four or is NULL. */
GRAZE_API void graze_sample_quad(const graze_prepared *prepared, const float u[4], const float v[4],
                                 const float *lod, void *out);
/* Any number of quads, one after another: each array has four values a quad. Planar channels lie
 * 4 * `quads` floats apart. */
GRAZE_API void graze_sample_quads(const graze_prepared *prepared, const float *u, const float *v,
                                  const float *lod, size_t quads, void *out);
/* Takes any count. Planar channels lie `count` floats apart, as a quad's lie four apart. */
GRAZE_API void graze_sample_run(const graze_prepared *prepared,
                                const graze_coordinates *coordinates, size_t count, void *out);

/* The same for a cube map or an array, with graze_coordinates' `w`. The calls above take it as 0.
 * `ddx` and `ddy` are the derivatives of u, v and w, or both NULL for a point. A quad has four
 * values of w, whether or not they differ. */
GRAZE_API void graze_sample_pixel_uvw(const graze_prepared *prepared, const float uvw[3],
                                      const float ddx[3], const float ddy[3], float lod, void *out);
GRAZE_API void graze_sample_quads_uvw(const graze_prepared *prepared, const float *u,
                                      const float *v, const float *w, const float *lod,
                                      size_t quads, void *out);

/* GLSL's textureLod, for any texture: these read the level `lod`, whatever the sampler's
 * `level_rule`. They take no derivatives, so an anisotropic filter reads as `trilinear` does. */
GRAZE_API void graze_sample_pixel_lod(const graze_prepared *prepared, float u, float v, float w,
                                      float lod, void *out);
GRAZE_API void graze_sample_run_lod(const graze_prepared *prepared,
                                    const graze_coordinates *coordinates, size_t count, void *out);

/* ---- Measurement ---- */

/* A pixel's ellipse, in level-0 texels. */
typedef struct graze_footprint {
    float major, minor;
    float direction_u, direction_v;
} graze_footprint;

GRAZE_API graze_footprint graze_get_footprint(uint32_t width, uint32_t height, float dudx,
                                              float dvdx, float dudy, float dvdy);

typedef struct graze_work {
    uint64_t pixels;
    uint64_t probes; /* bilinear reads; a lone texel read counts as one */
    uint64_t texels;
    uint64_t reserved[3];
} graze_work;

/* What sampling the frame would read. */
GRAZE_API graze_status graze_count_work(const graze_texture *texture, const graze_sampler *sampler,
                                        const graze_frame *frame, graze_work *work);

typedef struct graze_level_counts {
    uint64_t reference;                       /* covered pixels */
    uint64_t fragments[GRAZE_MAX_MIP_LEVELS]; /* of those, how many use this level or a finer one */
    uint64_t magnified;                       /* how many are smaller than a level-0 texel */
    uint32_t level_count;
    uint32_t reserved[5];
} graze_level_counts;

/* Which levels of the full mip chain or dense pyramid the frame would use. Needs no texels. */
GRAZE_API graze_status graze_count_levels(const graze_texture_desc *desc,
                                          const graze_sampler *sampler, const graze_frame *frame,
                                          const graze_execution *execution,
                                          graze_level_counts *counts);

/* Writes each covered pixel's finest level, as a byte. */
GRAZE_API graze_status graze_map_levels(const graze_texture_desc *desc,
                                        const graze_sampler *sampler, const graze_frame *frame,
                                        const graze_execution *execution, graze_pixels levels);

/* The finest level used by at least `threshold` (0 to 1) of the reference, and by some fragment.
 * With a reference of 0 nothing is visible, and it is the smallest level. */
GRAZE_API uint32_t graze_first_level_to_keep(const graze_level_counts *counts, double threshold);

/* ---- Residency: which objects to measure each frame, and which levels to hold ---- */

typedef struct graze_residency graze_residency;

typedef struct graze_residency_desc {
    uint32_t object_count, texture_count;
    const uint32_t *object_textures; /* each object's texture */
    const uint32_t *level_counts;    /* each texture's; all start fully resident */
    uint32_t budget;                 /* measurements started a frame; 0 is 1 */
    bool prioritize;                 /* urgent objects go first, in place of round robin */
    uint32_t drop_delay;             /* frames that an object must need less before levels go */
    uint32_t reserved[8];
} graze_residency_desc;

GRAZE_API graze_status graze_residency_create(const graze_residency_desc *desc,
                                              graze_residency **residency);
GRAZE_API void graze_residency_destroy(graze_residency *residency);
/* Says that an object moved or came into view: urgency is in frames of waiting, and adds up. */
GRAZE_API graze_status graze_residency_hint(graze_residency *residency, uint32_t object,
                                            float urgency);
/* Starts a frame. Fills `objects` with up to `budget` to measure, and returns how many. An object
 * is not asked for again until it has been reported. */
GRAZE_API uint32_t graze_residency_begin_frame(graze_residency *residency, uint32_t *objects);
/* Delivers an answer, however many frames late. */
GRAZE_API graze_status graze_residency_report(graze_residency *residency, uint32_t object,
                                              uint32_t first_level);
/* The finest level that any of the texture's objects holds. */
GRAZE_API uint32_t graze_residency_first_level(const graze_residency *residency, uint32_t texture);

#ifdef __cplusplus
}
#endif

#endif
