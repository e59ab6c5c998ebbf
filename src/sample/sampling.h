/* What golden and the kernels share for sampling: the checked settings, and the constants. */
#ifndef GRAZE_SAMPLE_SAMPLING_H
#define GRAZE_SAMPLE_SAMPLING_H

#include "core/backend.h"
#include "core/refusal.h"
#include "methods.h"
#include "texture/layout.h"
#include "tuning.h"

enum {
    /* A pixel's weights are integers that sum to exactly this, so sums are exact in any order.
     * Levels of detail use the same scale: their fraction is the next level's weight. */
    WEIGHT_BITS = 14,
    WEIGHT_ONE = 1 << WEIGHT_BITS,
    /* Positions in a level are fixed point. */
    SUBTEXEL_BITS = 15,
    SUBTEXEL_ONE = 1 << SUBTEXEL_BITS,
    /* The most pixels in a span; or the most quads, in a span of those. */
    SPAN_PIXELS = 64,
    QUAD_PIXELS = 4,
    WHOLE_QUAD = (1 << QUAD_PIXELS) - 1,
    /* Along the shorter side of a grid of GRAZE_MAX_N. */
    MAX_GRID_ROWS = 4,
    /* A grid's side runs from 0 to this, in 16-bit arithmetic. */
    GRID_END = INT16_MAX,
    /* Its length in a level's texels has so many bits below the point, and is at most this long. */
    GRID_SIDE_BITS = 8,
    MAX_GRID_SIDE = 127,
    /* From a side times a cell's centre, which has 16 bits below the side, to an offset with 16
       bits below the texel. */
    GRID_OFFSET_SHIFT = GRID_SIDE_BITS,
    FADE_RATE_BITS = 8,
    CUBIC_PROBES = 9,
    /* A level that is smaller than this, with all that follow it, is left to the caches. A grid
     * takes long enough to pay for more prefetching: for half its pixels once the level outgrows a
     * core's cache, and then for all. */
    PREFETCHED_BYTES = 8 << 20,
    GRID_PREFETCHED_BYTES = 1 << 20,
    WHOLLY_PREFETCHED_BYTES = 4 << 20
};

/* Inputs are clamped to these, which keeps every product finite and every conversion in range. */
#define MAX_COORDINATE 0x1p22f
#define MAX_DERIVATIVE 0x1p24f
#define MAX_LOD 64.0f
#define MAX_DIRECTION 0x1p50f
/* In u or v: the furthest from a cube map's seam that its two faces are blended. */
#define WIDEST_SEAM 0.25f
/* Keeps divisions finite and squares normal where a footprint has no extent. */
#define TINY 0x1p-40f
/* Keeps rounding error from buying another probe when a ratio is a whole number. */
#define RATIO_SLACK 0x1p-10f

/* log2(1 + m) / m on [0, 1). The product stays below 1, so whole levels come from the exponent. */
static const float LOG2_SERIES[] = {1.43887893f, -0.67892279f, 0.32349801f, -0.08350415f};

/* (exp(-2 r^2) - exp(-2)) / s, where s = 1 - r^2. */
static const float EWA_FALLOFF[] = {0.31311416f, 0.0401047f, 0.50912362f};
#define EWA_MAX_RATIO 16.0f
/* In texels of the level read. It bounds the cost where the level is clamped. */
#define EWA_MAX_MINOR 2.0f

/* Sums of floats miss white by a few bits, so results from here up are 1: shaders test for that.
 * It is a quarter of a 16-bit code. */
#define NEARLY_WHITE (1 - 0x1p-18f)

#define EXP_MINUS_2 0.13533528f

/* A grid_tuning, worked out for one sampler. */
typedef struct grid_settings {
    const grid_tuning *tuning;
    float footprint_scale;
    /* The grid is a point until a side's square passes this, in level-0 texels. */
    float point_squared;
    /* The same, before the bias and with a margin: up to here, `point_route` gives the same bits.
     */
    float sure_point_squared;
    short_route point_route; /* ONE_LEVEL or TWO_LEVELS */
    float onset;             /* the tuning's, over the area of a base texel */
    float late_offset;       /* where the two kinds of coarseness meet, they give the same area */
    int32_t fade_start;      /* in 1 / WEIGHT_ONE of an octave */
    int32_t fade_rate;       /* with FADE_RATE_BITS below the point */
    int32_t twice_taper;     /* in 1 / 32768 */
    int32_t unhalved_levels; /* after level 0, that keep its size */
    /* The squares of one over the rows, and over the columns, of each shape that N allows. Spare
     * entries repeat the last. */
    float per_rows[MAX_GRID_ROWS], per_columns[MAX_GRID_ROWS];
} grid_settings;

typedef struct sampling sampling;

/* Up to SPAN_PIXELS neighbours in a row. No array is NULL, unless `plane` stands for them all;
 * but `w` may be, and its derivatives are then unset. Routes take `w` for layers.
 *
 * Or as many 2x2 quads, each with one footprint. `u`, `v` and `w` then have four values a quad, in
 * graze_sample_quad's order, and the other arrays are unused. The output is in that order too. */
typedef struct span {
    int count;
    bool of_quads;
    const float *u, *v, *dudx, *dvdx, *dudy, *dvdy, *lod;
    const float *w, *dwdx, *dwdy;
    const float *plane;
    int x, y;              /* of the first pixel, for `plane` */
    ptrdiff_t plane_bytes; /* from one channel of GRAZE_OUTPUT_PLANAR to the next */
} span;

typedef void span_function(const sampling *settings, const span *pixels, uint8_t *out);
/* `layer_start` counts texels, so that the quickest routes need only add it. */
typedef void pixel_function(const sampling *settings, float u, float v, float dudx, float dvdx,
                            float dudy, float dvdy, float lod, uint8_t *out, size_t layer_start);
/* `w` may be NULL. */
typedef void quad_function(const sampling *settings, const float u[QUAD_PIXELS],
                           const float v[QUAD_PIXELS], const float *w, uint8_t *out);

/* A span of directions, once each has its cube map face. */
typedef struct face_span {
    _Alignas(CACHE_LINE) float u[SPAN_PIXELS];
    float v[SPAN_PIXELS], faces[SPAN_PIXELS];
    float dudx[SPAN_PIXELS], dvdx[SPAN_PIXELS], dudy[SPAN_PIXELS], dvdy[SPAN_PIXELS];
} face_span;

/* Returns a bit for each pixel that straddles a seam: see seams.h. */
typedef uint64_t face_function(const sampling *settings, const span *directions, face_span *out);

/* A back end's quickest way to serve each size of call, under one sampler. All give the same bits.
 */
typedef struct routes {
    span_function *any;
    span_function *four_pixels; /* a span of one to four, from arrays */
    quad_function *quad;        /* where `plans_quads` */
    pixel_function *pixel;
    /* For the `graze` filters: those that `pixel`, and the two before it, pass their work to. */
    pixel_function *grid_pixel, *point_pixel;
    span_function *four_points;
    face_function *choose_faces;
} routes;

/* Where calls go: to the routes of the same names, or first through stages.c. */
typedef struct entries {
    span_function *any, *four_pixels;
    quad_function *quad;
    pixel_function *pixel;
} entries;

struct sampling {
    const graze_texture *texture; /* NULL when only levels are counted */
    graze_method method;
    reader reader;
    short_route short_route;
    bool has_own_magnification;
    /* Derivatives that the library finds itself are found once for a quad. */
    bool plans_quads;
    graze_level_rule level_rule;
    float n;
    float width, height;
    float per_width, per_height;
    /* In 1 / WEIGHT_ONE of a level. A ripmap's v axis has limits of its own. */
    int32_t lod_bias, min_lod, max_lod;
    int32_t min_lod_v, max_lod_v;
    int32_t levels_u;
    int32_t one_texel_level; /* where the chain would end, if it did not stop early */
    /* What the centre is reduced by before probes are placed round it; 0 leaves it. */
    int period_u, period_v;
    graze_address address_u, address_v; /* never GRAZE_ADDRESS_TEXTURE */
    /* The texture's apron was filled for other modes, so each texel of it stands for the one that
     * these modes want, or for `border`. */
    bool has_foreign_apron;
    uint8_t border[sizeof(any_texel)];
    /* The sampler names a filter that differs from the method's; the next five then apply. */
    bool has_filter_modes;
    /* A pixel is magnified if its level of detail, before any bias or clamp, is at most
     * this. */
    int32_t magnified_lod;
    bool magnifies_one_probe;             /* its derivatives then count as 0 */
    bool snaps_magnified, snaps_minified; /* each probe moves to the centre of its nearest texel */
    bool rounds_level;                    /* a blend over a half takes the next level alone */
    bool has_layers, is_cube, unwraps_u, unwraps_v;
    uint8_t swizzle[CHANNELS]; /* as the output has its channels; all 0, or none */
    float last_layer;
    /* A pixel straddles a seam within this share of its own extent plus the margin, unless that
     * extent is under the least. */
    float seam_reach, seam_margin, least_seam_extent;
    graze_output output;
    grid_settings grid; /* for READ_CELLS */
    routes routes;      /* set by the back end */
    entries entries;
    bool has_vbmi; /* the same, where the back end is AVX-512 */
};

extern const float graze_zeros[SPAN_PIXELS];

/* Each pixel's finest level, plus this flag. */
enum { MAGNIFIED_FLAG = GRAZE_MAX_MIP_LEVELS };

/* What each back end gives for sampling. */
typedef struct span_functions {
    /* Once the settings have their texture and output. */
    void (*choose_routes)(sampling *settings);
    /* One level for each footprint. `levels` has room for SPAN_PIXELS. */
    void (*find_levels)(const sampling *settings, const span *pixels, int32_t *levels);
} span_functions;

#define ROW(constant, id, ...) extern const span_functions graze_##id##_span_functions;
FOR_EACH_BACKEND(ROW)
#undef ROW
const span_functions *graze_span_functions(graze_backend backend);

static inline bool has_stages(const sampling *settings) {
    return settings->is_cube || settings->unwraps_u || settings->unwraps_v || settings->swizzle[0];
}

extern const entries graze_staged_entries;

static inline void choose_entries(sampling *settings) {
    const routes *direct = &settings->routes;
    settings->entries = has_stages(settings) ? graze_staged_entries
                                             : (entries){direct->any, direct->four_pixels,
                                                         direct->quad, direct->pixel};
}

static inline void choose_routes_of(graze_backend backend, sampling *settings) {
    graze_span_functions(backend)->choose_routes(settings);
    choose_entries(settings);
}

static inline span_function *route_for(const routes *chosen, int pixels) {
    return pixels <= 4 ? chosen->four_pixels : chosen->any;
}

/* The span as a back end is given it, whose arrays may lie in `storage`. */
span graze_in_texture_space(const sampling *settings, const span *given, face_span *storage);
/* One pixel of a cube map. */
void graze_sample_direction(const sampling *settings, const float at[3], const float ddx[3],
                            const float ddy[3], float lod, uint8_t *out);
face_function graze_golden_choose_faces;

/* Routes that lead to `any`. */
pixel_function graze_sample_span_of_one;
quad_function graze_sample_span_of_one_quad;

/* In a span of quads, `covered` has a bit for each pixel of each. */
void graze_golden_count_work(const sampling *settings, const span *pixels, const uint8_t *covered,
                             graze_work *work);
graze_footprint graze_golden_footprint(uint32_t width, uint32_t height, float dudx, float dvdx,
                                       float dudy, float dvdy);

ALWAYS_INLINE bool sums_floats(texel_kind kind, const sampling *settings) {
    return !has_shortcut(kind, INTEGER_TAPS) || settings->reader == READ_ELLIPSE;
}

static inline bool may_snap(const sampling *settings) {
    return settings->snaps_magnified || settings->snaps_minified;
}

static inline uint64_t covered_count(unsigned quad_bits) {
    return (quad_bits & 1) + (quad_bits >> 1 & 1) + (quad_bits >> 2 & 1) + (quad_bits >> 3);
}

/* From one pixel's output to the next's. */
static inline ptrdiff_t output_step(const sampling *settings) {
    return settings->output == GRAZE_OUTPUT_TEXELS   ? texel_bytes(settings->texture->kind)
           : settings->output == GRAZE_OUTPUT_FLOATS ? CHANNELS * (ptrdiff_t)sizeof(float)
                                                     : (ptrdiff_t)sizeof(float);
}

/* From one channel of float output to the next. */
static inline ptrdiff_t channel_step(const sampling *settings, ptrdiff_t plane_bytes) {
    return settings->output == GRAZE_OUTPUT_PLANAR ? plane_bytes : (ptrdiff_t)sizeof(float);
}

/* Ties go to even. */
static inline int layer_of(const sampling *settings, float w) {
    return (int)((clamp_float(w, 0, settings->last_layer) + 0x1p23f) - 0x1p23f);
}

static inline size_t start_of_layer(const sampling *settings, int layer) {
    return (size_t)layer * settings->texture->texel_count;
}

static inline int layer_from_start(const sampling *settings, size_t start) {
    return start ? (int)((uint32_t)start / settings->texture->texel_count) : 0;
}

static inline const graze_sampler *or_default(const graze_sampler *sampler) {
    static const graze_sampler defaults;
    return sampler ? sampler : &defaults;
}

static inline bool names_a_filter(const graze_sampler *sampler) {
    return sampler->mag_filter || sampler->min_filter || sampler->mip_filter;
}

static inline graze_pyramid needed_pyramid(const graze_sampler *sampler) {
    return sampler->mip_filter == GRAZE_FILTER_NONE ? GRAZE_PYRAMID_NONE
                                                    : graze_methods[sampler->method].info.pyramid;
}

/* In these two, `texture` may be NULL. */
refusal graze_refusal_of(const pyramid_shape *shape, const graze_texture *texture,
                         const graze_sampler *sampler, graze_output output);
graze_status graze_prepare_sampling(const pyramid_shape *shape, const graze_texture *texture,
                                    const graze_sampler *sampler, graze_output output,
                                    sampling *prepared);
/* Changes a sampler's settings to read explicit levels, with no derivatives. They then need routes.
 */
void graze_make_explicit(const graze_sampler *sampler, sampling *settings);
graze_status graze_check_coordinates(const sampling *settings, const graze_coordinates *at);

static inline const float *values_at(const float *values, ptrdiff_t offset) {
    return values ? values + offset : graze_zeros;
}

/* The span that starts `offset` values into every array. */
static inline void span_at(bool has_layers, const graze_coordinates *coordinates, ptrdiff_t offset,
                           int count, span *pixels) {
    pixels->count = count;
    pixels->of_quads = false;
    pixels->u = coordinates->u + offset;
    pixels->v = coordinates->v + offset;
    pixels->dudx = values_at(coordinates->dudx, offset);
    pixels->dvdx = values_at(coordinates->dvdx, offset);
    pixels->dudy = values_at(coordinates->dudy, offset);
    pixels->dvdy = values_at(coordinates->dvdy, offset);
    pixels->lod = values_at(coordinates->lod, offset);
    pixels->plane = NULL;
    pixels->w = NULL;
    if (has_layers && coordinates->w) {
        pixels->w = coordinates->w + offset;
        pixels->dwdx = values_at(coordinates->dwdx, offset);
        pixels->dwdy = values_at(coordinates->dwdy, offset);
    }
}

static inline span span_of_faces(const face_span *at, int count, const float *lod,
                                 ptrdiff_t plane_bytes) {
    return (span){count,
                  false,
                  at->u,
                  at->v,
                  at->dudx,
                  at->dvdx,
                  at->dudy,
                  at->dvdy,
                  lod,
                  at->faces,
                  .plane_bytes = plane_bytes};
}

#endif
