/* A filter turns a pixel's footprint into a pattern: which probes to take, on which level. */
#ifndef GRAZE_SAMPLE_GOLDEN_PATTERN_H
#define GRAZE_SAMPLE_GOLDEN_PATTERN_H

#include "sample/sampling.h"
#include "texel/golden.h"

typedef struct vec2 {
    float u, v;
} vec2;

typedef struct footprint {
    vec2 centre;
    vec2 dx, dy; /* the pixel's sides, in level-0 texels */
    float lod;   /* as given: any float */
} footprint;

/* A side of a grid, before it is cut into cells for a level. */
typedef struct grid_side {
    vec2 side;         /* in u and v */
    float length;      /* of the part that needs cells of its own, in level-0 texels */
    float per_squared; /* one over the square of its whole length */
} grid_side;

typedef struct pattern {
    int level;
    int blend;  /* the weight of the next level */
    bool snaps; /* each probe reads its nearest texel alone; set after planning */
    int layer;  /* the same */
    vec2 first;
    union {
        /* For READ_LINE and READ_BELL: evenly spaced probes, in the same places on both levels. */
        struct {
            int count;
            vec2 step;
            float radii_a_step; /* for the bell's weights */
        };
        /* For READ_CELLS, round `first`. */
        struct {
            grid_side along_x, along_y;
            float most_density; /* the cells a level-0 texel that N allows */
        };
        /* For READ_ELLIPSE, in level-0 texels. */
        struct {
            vec2 major_axis, minor_axis;
        };
    };
} pattern;

typedef struct ellipse {
    float major_squared, minor_squared;
    float area; /* major times minor */
    vec2 direction;
} ellipse;

/* The long plans are compiled apart; the others are inline, as plan_<id>. */
void graze_golden_plan_graze(const sampling *settings, const footprint *pixel, pattern *probes);
void graze_golden_plan_ewa(const sampling *settings, const footprint *pixel, pattern *probes);

/* Each returns the work done, and writes the pixel unless `out` is NULL. */
typedef int read_function(const sampling *settings, const pattern *probes, uint8_t *out);
read_function graze_golden_read_line, graze_golden_read_cells, graze_golden_read_bell,
    graze_golden_read_texel, graze_golden_read_cubic, graze_golden_read_ellipse;

static inline bool has_modes(const sampling *settings) {
    return settings->has_filter_modes || settings->has_foreign_apron || settings->has_layers;
}

/* Code that is inlined on this copy sheds its tests for the modes. */
ALWAYS_INLINE sampling without_modes(const sampling *settings) {
    sampling plain = *settings;
    plain.has_filter_modes = plain.has_foreign_apron = false;
    return plain;
}

/* Stands for the texture's own kind, in a reader that calls out for whatever depends on that. */
#define ANY_KIND NO_TEXEL_KIND

#ifdef GRAZE_SMALL_GOLDEN
enum { HAS_RGBA8_READERS = false };
#else
enum { HAS_RGBA8_READERS = IS_BUILT_LINEAR8 };
#endif

/* Calls `read(kind, settings, ...)`, compiled for each kind of 8-bit RGBA, and once for all other
 * kinds and for modes. */
#define SPECIALISE_READER(read, settings, ...)                                                     \
    do {                                                                                           \
        texel_kind own_kind = has_modes(settings) ? ANY_KIND : (settings)->texture->kind;          \
        if (HAS_RGBA8_READERS && own_kind == LINEAR8)                                              \
            read(LINEAR8, settings, __VA_ARGS__);                                                  \
        else if (HAS_RGBA8_READERS && own_kind == SRGB8)                                           \
            read(SRGB8, settings, __VA_ARGS__);                                                    \
        else                                                                                       \
            read(ANY_KIND, settings, __VA_ARGS__);                                                 \
    } while (0)

static inline float bounded(float x, float limit) {
    return __builtin_expect(fabsf(x) <= limit, 1) ? x : isnan(x) ? 0 : copysignf(limit, x);
}

static inline float dot(vec2 a, vec2 b) {
    return a.u * b.u + a.v * b.v;
}

static inline vec2 scaled(vec2 a, float factor) {
    return (vec2){a.u * factor, a.v * factor};
}

static inline vec2 added(vec2 a, vec2 b) {
    return (vec2){a.u + b.u, a.v + b.v};
}

/* `fraction` is in 1 / 32768. */
static inline int multiply_q15(int x, int fraction) {
    return (x * fraction + (1 << 14)) >> 15;
}

static inline float ceiling(float x) {
    return -floorf(-x);
}

static inline float power_of_two(int exponent) {
    uint32_t bits = (uint32_t)(exponent + 127) << 23;
    float power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* The eigenvalues of J J^T, and the larger one's eigenvector. */
static inline ellipse ellipse_of(const footprint *pixel) {
    vec2 dx = pixel->dx;
    vec2 dy = pixel->dy;
    float uu = dx.u * dx.u + dy.u * dy.u;
    float vv = dx.v * dx.v + dy.v * dy.v;
    float uv = dx.u * dx.v + dy.u * dy.v;
    float half_gap = (uu - vv) * 0.5f;
    float root = sqrtf(half_gap * half_gap + uv * uv);
    ellipse shape = {.major_squared = max_float((uu + vv) * 0.5f + root, TINY),
                     .area = fabsf(dx.u * dy.v - dx.v * dy.u)};
    /* From the determinant, as subtracting the root would cancel. */
    shape.minor_squared = max_float(shape.area * shape.area / shape.major_squared, TINY);
    /* Of the eigenvector's two forms, the one that does not vanish. */
    float longer = root + fabsf(half_gap) + TINY;
    vec2 axis = half_gap >= 0 ? (vec2){longer, uv} : (vec2){uv, longer};
    shape.direction = scaled(axis, 1 / sqrtf(dot(axis, axis)));
    return shape;
}

/* log2 of a length, given its square, then the explicit level and the bias; not yet clamped. */
static inline int biased_lod(const sampling *settings, const footprint *pixel, float squared) {
    if (settings->level_rule == GRAZE_LEVEL_EXPLICIT)
        return (int)(bounded(pixel->lod, MAX_LOD) * WEIGHT_ONE) + settings->lod_bias;
    int32_t bits;
    squared = max_float(squared, TINY);
    memcpy(&bits, &squared, sizeof bits);
    float mantissa = (float)(bits & 0x7fffff) * 0x1p-23f;
    int fraction = (int)(POLYNOMIAL(LOG2_SERIES, mantissa) * mantissa * WEIGHT_ONE);
    return ((((bits >> 23) - 127) * WEIGHT_ONE + fraction) >> 1) + settings->lod_bias;
}

static inline int lod_of(const sampling *settings, const footprint *pixel, float squared) {
    return clamp_int(biased_lod(settings, pixel, squared), settings->min_lod, settings->max_lod);
}

/* The square of the length that gives `trilinear` its level. */
static inline float isotropic_squared(const sampling *settings, const footprint *pixel) {
    vec2 dx = pixel->dx;
    vec2 dy = pixel->dy;
    return settings->level_rule == GRAZE_LEVEL_AXIS ? max_float(dx.u * dx.u, dy.v * dy.v)
                                                    : max_float(dot(dx, dx), dot(dy, dy));
}

static inline void one_probe(const footprint *pixel, int level, pattern *probes) {
    probes->level = level;
    probes->blend = 0;
    probes->count = 1;
    probes->first = pixel->centre;
    probes->step = (vec2){0, 0};
}

static inline void one_trilinear_read(const footprint *pixel, int lod, pattern *probes) {
    one_probe(pixel, lod >> WEIGHT_BITS, probes);
    probes->blend = lod & (WEIGHT_ONE - 1);
}

static inline vec2 in_uv(const sampling *settings, vec2 step) {
    return (vec2){step.u * settings->per_width, step.v * settings->per_height};
}

/* Repeats a lone probe `count` times about its place, a `step` of level-0 texels apart. */
static inline void spread(const sampling *settings, pattern *probes, float count, vec2 step) {
    probes->count = (int)count;
    probes->step = in_uv(settings, step);
    probes->first = added(probes->first, scaled(probes->step, (1 - count) * 0.5f));
}

#endif
