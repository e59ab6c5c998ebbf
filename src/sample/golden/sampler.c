/* Golden's entry points: a pixel goes from inputs to footprint to pattern to texels. */
#include "feline.h"
#include "inputs.h"
#include "nsample.h"
#include "probes.h"
#include "ripmap.h"
#include "trilinear.h"
#include "vulkan.h"

#define plan_graze graze_golden_plan_graze
#define plan_ewa graze_golden_plan_ewa

typedef void span_planner(const sampling *settings, const footprint *pixels, int count,
                          pattern *probes);

/* Each filter gets a loop of its own, in which its plan is inline. */
#define ROW(constant, id, ...)                                                                     \
    static void plan_##constant(const sampling *settings, const footprint *pixels, int count,      \
                                pattern *restrict probes) {                                        \
        for (int i = 0; i < count; i++) {                                                          \
            plan_##id(settings, &pixels[i], &probes[i]);                                           \
            probes[i].snaps = false;                                                               \
            probes[i].layer = 0;                                                                   \
        }                                                                                          \
    }
FOR_EACH_METHOD(ROW)
#undef ROW

static span_planner *const PLANNERS[] = {
#define ROW(constant, ...) [GRAZE_METHOD_##constant] = plan_##constant,
    FOR_EACH_METHOD(ROW)
#undef ROW
};

static inline bool is_magnified(const sampling *settings, const footprint *pixel, float squared) {
    return biased_lod(settings, pixel, squared) - settings->lod_bias <= settings->magnified_lod;
}

static void plan_with_filter_modes(const sampling *settings, footprint pixel, pattern *probes) {
    bool magnified = is_magnified(settings, &pixel, isotropic_squared(settings, &pixel));
    if (magnified && settings->magnifies_one_probe)
        pixel.dx = pixel.dy = (vec2){0, 0};
    /* The specification chooses by the anisotropic level, so a long, thin pixel can be magnified.
     * It keeps its probes. */
    else if (settings->has_own_magnification)
        magnified = is_magnified(settings, &pixel, vulkan_squared(settings, &pixel));
    PLANNERS[settings->method](settings, &pixel, 1, probes);
    probes->snaps = magnified ? settings->snaps_magnified : settings->snaps_minified;
    if (settings->rounds_level) {
        probes->level += probes->blend > WEIGHT_ONE / 2;
        probes->blend = 0;
    }
}

/* A span is planned before it is read, or each pixel's reads would wait on its own level. */
static void plan_span(const sampling *settings, const span *pixels, footprint *restrict footprints,
                      pattern *restrict probes) {
    for (int i = 0; pixels->of_quads && i < pixels->count; i++)
        footprints[i] = quad_footprint_at(settings, pixels, i);
    for (int i = 0; !pixels->of_quads && i < pixels->count; i++)
        footprints[i] = footprint_at(settings, pixels, i);
    for (int i = 0; settings->has_filter_modes && i < pixels->count; i++)
        plan_with_filter_modes(settings, footprints[i], &probes[i]);
    if (!settings->has_filter_modes)
        PLANNERS[settings->method](settings, footprints, pixels->count, probes);
}

static read_function *const READERS[] = {
    [READ_PROBE] = graze_golden_read_line,      [READ_LINE] = graze_golden_read_line,
    [READ_CELLS] = graze_golden_read_cells,     [READ_BELL] = graze_golden_read_bell,
    [READ_TEXEL] = graze_golden_read_texel,     [READ_CUBIC] = graze_golden_read_cubic,
    [READ_ELLIPSE] = graze_golden_read_ellipse,
};

/* The plans of one probe a level are so short that storing their footprints would show. */
ALWAYS_INLINE void plan_lone_probes(graze_method method, const sampling *settings,
                                    const span *pixels, pattern *restrict probes) {
    sampling plain = *settings;
    plain.period_u = plain.period_v = 0; /* as they are already */
    for (int i = 0; i < pixels->count; i++) {
        const footprint pixel = footprint_at(&plain, pixels, i);
        (method == GRAZE_METHOD_RIPMAP ? plan_ripmap : plan_trilinear)(&plain, &pixel, &probes[i]);
        probes[i].snaps = false;
        probes[i].layer = 0;
    }
}

/* They are also read with no call. With no `planned`, there is no level to choose. */
ALWAYS_INLINE void read_lone_probes(texel_kind kind, const sampling *settings, reader read,
                                    const pattern *planned, const span *pixels,
                                    uint8_t *restrict out) {
    sampling plain = without_modes(settings);
    plain.period_u = plain.period_v = 0; /* as they are already */
    ptrdiff_t step = output_step(settings);
    for (int i = 0; i < pixels->count; i++) {
        pattern probe = {.snaps = false};
        if (planned) {
            probe = planned[i];
        } else {
            const footprint pixel = footprint_at(&plain, pixels, i);
            plan_finest_level(&plain, &pixel, &probe);
        }
        if (read == READ_TEXEL)
            read_texel(kind, &plain, &probe, out + i * step);
        else
            read_probe(kind, &plain, &probe, out + i * step);
    }
}

ALWAYS_INLINE void sample_lone_probes(reader read, const sampling *settings, const span *pixels,
                                      uint8_t *out) {
    if (settings->short_route <= ONE_LEVEL) {
        SPECIALISE_READER(read_lone_probes, settings, read, NULL, pixels, out);
        return;
    }
    pattern probes[SPAN_PIXELS];
    if (read == READ_PROBE && settings->method == GRAZE_METHOD_RIPMAP)
        plan_lone_probes(GRAZE_METHOD_RIPMAP, settings, pixels, probes);
    else
        plan_lone_probes(GRAZE_METHOD_TRILINEAR, settings, pixels, probes);
    SPECIALISE_READER(read_lone_probes, settings, read, probes, pixels, out);
}

__attribute__((noinline)) static void sample_texels(const sampling *settings, const span *pixels,
                                                    uint8_t *out) {
    sample_lone_probes(READ_TEXEL, settings, pixels, out);
}

__attribute__((noinline)) static void sample_probes(const sampling *settings, const span *pixels,
                                                    uint8_t *out) {
    sample_lone_probes(READ_PROBE, settings, pixels, out);
}

__attribute__((noinline)) static void sample_patterns(const sampling *settings, const span *pixels,
                                                      uint8_t *out) {
    footprint footprints[SPAN_PIXELS];
    pattern probes[SPAN_PIXELS];
    plan_span(settings, pixels, footprints, probes);
    const ptrdiff_t step = output_step(settings);
    for (int i = 0; i < pixels->count; i++)
        for (int corner = 0; corner < (pixels->of_quads ? QUAD_PIXELS : 1); corner++, out += step) {
            if (pixels->of_quads)
                probes[i].first = quad_pixel_centre(settings, pixels, i, corner);
            if (pixels->w)
                probes[i].layer =
                    layer_of(settings, pixels->w[pixels->of_quads ? QUAD_PIXELS * i + corner : i]);
            READERS[settings->reader](settings, &probes[i], out);
        }
}

static void sample_interleaved(const sampling *settings, const span *pixels, uint8_t *out) {
    if (settings->reader > READ_PROBE || has_modes(settings))
        sample_patterns(settings, pixels, out);
    else
        (settings->reader == READ_TEXEL ? sample_texels : sample_probes)(settings, pixels, out);
}

static void sample_planar(const sampling *settings, const span *pixels, uint8_t *out) {
    sampling interleaved = *settings;
    interleaved.output = GRAZE_OUTPUT_FLOATS;
    float values[QUAD_PIXELS * SPAN_PIXELS][CHANNELS];
    sample_interleaved(&interleaved, pixels, (uint8_t *)values);
    int count = pixels->count * (pixels->of_quads ? QUAD_PIXELS : 1);
    for (int i = 0; i < count; i++, out += sizeof(float))
        for (int c = 0; c < CHANNELS; c++)
            memcpy(out + c * pixels->plane_bytes, &values[i][c], sizeof(float));
}

static void sample(const sampling *settings, const span *pixels, uint8_t *out) {
    if (settings->output == GRAZE_OUTPUT_PLANAR)
        sample_planar(settings, pixels, out);
    else
        sample_interleaved(settings, pixels, out);
}

static void find_levels(const sampling *settings, const span *pixels, int32_t *levels) {
    footprint footprints[SPAN_PIXELS];
    pattern probes[SPAN_PIXELS];
    plan_span(settings, pixels, footprints, probes);
    for (int i = 0; i < pixels->count; i++) {
        const footprint pixel = footprints[i];
        bool magnified =
            max_float(dot(pixel.dx, pixel.dx), dot(pixel.dy, pixel.dy)) < 1 - RATIO_SLACK;
        levels[i] = probes[i].level + (magnified ? MAGNIFIED_FLAG : 0);
    }
}

void graze_golden_count_work(const sampling *settings, const span *pixels, const uint8_t *covered,
                             graze_work *work) {
    bool is_bilinear = settings->reader != READ_TEXEL && settings->reader != READ_ELLIPSE;
    footprint footprints[SPAN_PIXELS];
    pattern probes[SPAN_PIXELS];
    plan_span(settings, pixels, footprints, probes);
    for (int i = 0; i < pixels->count; i++) {
        uint64_t sharers = pixels->of_quads ? covered_count(covered[i]) : 1;
        uint64_t reads = sharers * (uint64_t)READERS[settings->reader](settings, &probes[i], NULL);
        work->pixels += sharers;
        work->probes += reads;
        work->texels += is_bilinear && !probes[i].snaps ? 4 * reads : reads;
    }
}

graze_footprint graze_golden_footprint(uint32_t width, uint32_t height, float dudx, float dvdx,
                                       float dudy, float dvdy) {
    footprint pixel = {.dx = side_in_texels(dudx, dvdx, (float)width, (float)height),
                       .dy = side_in_texels(dudy, dvdy, (float)width, (float)height)};
    ellipse shape = ellipse_of(&pixel);
    return (graze_footprint){sqrtf(shape.major_squared), sqrtf(shape.minor_squared),
                             shape.direction.u, shape.direction.v};
}

static void choose_routes(sampling *settings) {
    settings->routes =
        (routes){sample, sample, graze_sample_span_of_one_quad, .pixel = graze_sample_span_of_one,
                 .choose_faces = graze_golden_choose_faces};
}

const span_functions graze_golden_span_functions = {choose_routes, find_levels};
