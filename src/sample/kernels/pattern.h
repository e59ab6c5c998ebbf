/* A filter turns footprints into patterns: which probes to take, on which level. One lane is one
 * pixel. Every float operation matches golden's, in the same order; golden/ gives the reasons. */
#ifndef GRAZE_SAMPLE_KERNELS_PATTERN_H
#define GRAZE_SAMPLE_KERNELS_PATTERN_H

#include "sample/sampling.h"
#include "texel/kernels.h"

enum { SPAN_VECTORS = SPAN_PIXELS / LANES };

/* Whether few_grids.c is compiled in this width. AVX-512 leaves that to AVX2 where it can: so few
 * pixels are no quicker in 16 lanes, and on Skylake would lower the clock for the caller too. */
#if defined(HALF_WIDTH_ISA) || defined(SERVES_WIDER_ISA)
#define SERVES_FEW_GRIDS 0
#else
#define SERVES_FEW_GRIDS 1
#endif

typedef struct vec2 {
    vfloat u, v;
} vec2;

typedef struct footprint {
    vec2 centre, dx, dy;
    vfloat lod;
} footprint;

typedef struct grid_side {
    vec2 side;
    vfloat length, per_squared;
} grid_side;

typedef struct pattern {
    vint level, blend;
    vint snaps; /* set only under filter modes */
    vec2 first;
    union {
        struct {
            vint count;
            vec2 step;
            vfloat radii_a_step;
        };
        struct {
            grid_side along_x, along_y;
            vfloat most_density;
        };
        struct {
            vec2 major_axis, minor_axis;
        };
    };
} pattern;

typedef struct ellipse {
    vfloat major_squared, minor_squared, area;
    vec2 direction;
} ellipse;

/* A whole span at once, so that one vector's divisions overlap another's. */
typedef void plan_function(const sampling *settings, const footprint *pixels, int vectors,
                           pattern *probes);
#define ROW(constant, id, ...) plan_function KERNEL(plan_##id);
FOR_EACH_METHOD(ROW)
#undef ROW

typedef void read_function(const sampling *settings, const pattern *probes, const span *pixels,
                           uint8_t *out);
read_function KERNEL(read_texel), KERNEL(read_lone_probes), KERNEL(read_line), KERNEL(read_bell),
    KERNEL(read_cubic), KERNEL(read_ellipse);

face_function KERNEL(choose_faces);
span_function KERNEL(sample_patterns), KERNEL(sample_grids);
void KERNEL(find_levels)(const sampling *settings, const span *pixels, int32_t *levels);

/* Each is NULL where the settings have no such route. */
pixel_function *FOUR_LANES(choose_pixel)(const sampling *settings, short_route route);
span_function *FOUR_LANES(choose_four_pixels)(const sampling *settings, short_route route);

ALWAYS_INLINE vfloat dot(vec2 a, vec2 b) {
    return a.u * b.u + a.v * b.v;
}
ALWAYS_INLINE vec2 scaled(vec2 a, vfloat factor) {
    return (vec2){a.u * factor, a.v * factor};
}
ALWAYS_INLINE vec2 times(vec2 a, vec2 b) {
    return (vec2){a.u * b.u, a.v * b.v};
}
ALWAYS_INLINE vec2 added(vec2 a, vec2 b) {
    return (vec2){a.u + b.u, a.v + b.v};
}

ALWAYS_INLINE vec2 select_vec2(vint mask, vec2 yes, vec2 no) {
    return (vec2){select_floats(mask, yes.u, no.u), select_floats(mask, yes.v, no.v)};
}

ALWAYS_INLINE ellipse ellipse_of(const footprint *pixel) {
    vec2 along_u = {pixel->dx.u, pixel->dy.u};
    vec2 along_v = {pixel->dx.v, pixel->dy.v};
    vfloat uu = dot(along_u, along_u);
    vfloat vv = dot(along_v, along_v);
    vfloat uv = dot(along_u, along_v);
    vfloat half_gap = (uu - vv) * 0.5f;
    vfloat root = square_root(half_gap * half_gap + uv * uv);
    vfloat major_squared = at_least((uu + vv) * 0.5f + root, TINY);
    vfloat area = absolute(along_u.u * along_v.v - along_v.u * along_u.v);
    vfloat longer = root + absolute(half_gap) + TINY;
    vec2 axis = select_vec2(half_gap >= 0, (vec2){longer, uv}, (vec2){uv, longer});
    return (ellipse){major_squared, at_least(area * area / major_squared, TINY), area,
                     scaled(axis, 1 / square_root(longer * longer + uv * uv))};
}

/* With `whole_levels`, the fraction may be left out where no bias can carry it into the level. */
ALWAYS_INLINE vint biased_lod(const sampling *settings, const footprint *pixel, vfloat squared,
                              bool whole_levels) {
    if (settings->level_rule == GRAZE_LEVEL_EXPLICIT)
        return truncated(pixel->lod * (float)WEIGHT_ONE) + settings->lod_bias;
    vint bits = (vint)larger(squared, floats(TINY));
    vint log2 = shift_up((bits >> 23) - 127, WEIGHT_BITS);
    if (!whole_levels || settings->lod_bias) {
        vfloat mantissa = to_float(bits & 0x7fffff) * 0x1p-23f;
        log2 += truncated(POLYNOMIAL(LOG2_SERIES, mantissa) * mantissa * (float)WEIGHT_ONE);
    }
    return (log2 >> 1) + settings->lod_bias;
}

ALWAYS_INLINE vfloat isotropic_squared(const sampling *settings, const footprint *pixel) {
    vec2 dx = pixel->dx, dy = pixel->dy;
    return settings->level_rule == GRAZE_LEVEL_AXIS ? larger(dx.u * dx.u, dy.v * dy.v)
                                                    : larger(dot(dx, dx), dot(dy, dy));
}

ALWAYS_INLINE vfloat vulkan_squared(const sampling *settings, const footprint *pixel) {
    vfloat x_squared = dot(pixel->dx, pixel->dx), y_squared = dot(pixel->dy, pixel->dy);
    return max_floats(at_least(min_floats(x_squared, y_squared), TINY),
                      max_floats(x_squared, y_squared) / (settings->n * settings->n));
}

/* `lod` has its bias, but is not yet clamped. */
ALWAYS_INLINE vint is_magnified(const sampling *settings, vint lod) {
    return lod - settings->lod_bias <= settings->magnified_lod;
}

ALWAYS_INLINE vint snapping_of(const sampling *settings, vint magnified) {
    return select_ints(magnified, ints(-settings->snaps_magnified),
                       ints(-settings->snaps_minified));
}

ALWAYS_INLINE vint level_of(const sampling *settings, const footprint *pixel, vfloat squared) {
    return clamp_ints(biased_lod(settings, pixel, squared, true), settings->min_lod,
                      settings->max_lod) >>
           WEIGHT_BITS;
}

ALWAYS_INLINE void one_probe(const footprint *pixel, vint level, pattern *probes) {
    probes->level = level;
    probes->blend = ints(0);
    probes->count = ints(1);
    probes->first = pixel->centre;
    probes->step = (vec2){floats(0), floats(0)};
}

ALWAYS_INLINE void one_trilinear_read(const sampling *settings, const footprint *pixel,
                                      vfloat squared, pattern *probes) {
    vint lod = clamp_ints(biased_lod(settings, pixel, squared, false), settings->min_lod,
                          settings->max_lod);
    one_probe(pixel, lod >> WEIGHT_BITS, probes);
    probes->blend = lod & (WEIGHT_ONE - 1);
}

ALWAYS_INLINE vec2 in_uv(const sampling *settings, vec2 step) {
    return (vec2){step.u * settings->per_width, step.v * settings->per_height};
}

ALWAYS_INLINE void spread(const sampling *settings, pattern *probes, vfloat count, vec2 step) {
    probes->count = truncated(count);
    probes->step = in_uv(settings, step);
    probes->first = added(probes->first, scaled(probes->step, (1 - count) * 0.5f));
}

#endif
