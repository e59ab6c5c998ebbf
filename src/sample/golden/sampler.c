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

ALWAYS_INLINE void plan_by_method(graze_method method, const sampling *settings,
                                  const footprint *pixel, pattern *probes) {
#define ROW(constant, id, ...)                                                                     \
    if (method == GRAZE_METHOD_##constant) {                                                       \
        plan_##id(settings, pixel, probes);                                                        \
        return;                                                                                    \
    }
    FOR_EACH_METHOD(ROW)
#undef ROW
    __builtin_unreachable();
}

static inline bool is_magnified(const sampling *settings, const footprint *pixel, float squared) {
    return biased_lod(settings, pixel, squared) - settings->lod_bias <= settings->magnified_lod;
}

ALWAYS_INLINE void plan(graze_method method, const sampling *settings, footprint pixel,
                        pattern *probes) {
    bool magnified = settings->has_filter_modes &&
                     is_magnified(settings, &pixel, isotropic_squared(settings, &pixel));
    if (magnified && settings->magnifies_one_probe)
        pixel.dx = pixel.dy = (vec2){0, 0};
    /* The specification chooses by the anisotropic level, so a long, thin pixel can be magnified.
     * It keeps its probes. */
    else if (settings->has_filter_modes && settings->has_own_magnification)
        magnified = is_magnified(settings, &pixel, vulkan_squared(settings, &pixel));
    plan_by_method(method, settings, &pixel, probes);
    probes->snaps = settings->has_filter_modes &&
                    (magnified ? settings->snaps_magnified : settings->snaps_minified);
    if (settings->has_filter_modes && settings->rounds_level) {
        probes->level += probes->blend > WEIGHT_ONE / 2;
        probes->blend = 0;
    }
}

static read_function *const READERS[] = {
    [READ_PROBE] = graze_golden_read_line,      [READ_LINE] = graze_golden_read_line,
    [READ_CELLS] = graze_golden_read_cells,     [READ_BELL] = graze_golden_read_bell,
    [READ_TEXEL] = graze_golden_read_texel,     [READ_CUBIC] = graze_golden_read_cubic,
    [READ_ELLIPSE] = graze_golden_read_ellipse,
};

/* A span is planned before it is read, or each pixel's reads would wait on its own level. */
ALWAYS_INLINE void plan_span(graze_method method, const sampling *settings, const span *pixels,
                             pattern *restrict probes) {
    for (int i = 0; i < pixels->count; i++)
        plan(method, settings, footprint_at(settings, pixels, i), &probes[i]);
}

ALWAYS_INLINE void sample_patterns(graze_method method, reader read, const sampling *settings,
                                   const span *pixels, uint8_t *out) {
    pattern probes[SPAN_PIXELS];
    plan_span(method, settings, pixels, probes);
    ptrdiff_t step = output_step(settings);
    for (int i = 0; i < pixels->count; i++)
        READERS[read](settings, &probes[i], out + i * step);
}

/* The same, for a filter of one probe a level, with no modes and no call. */
ALWAYS_INLINE void sample_lone_probes(texel_kind kind, const sampling *settings,
                                      graze_method method, reader read, bool chooses_levels,
                                      const span *pixels, uint8_t *restrict out) {
    sampling plain = without_modes(settings);
    plain.period_u = plain.period_v = 0; /* as they are already */
    pattern planned[SPAN_PIXELS];
    if (chooses_levels)
        plan_span(method, &plain, pixels, planned);
    ptrdiff_t step = output_step(settings);
    for (int i = 0; i < pixels->count; i++) {
        pattern probe;
        if (chooses_levels)
            probe = planned[i];
        else
            plan(method, &plain, footprint_at(&plain, pixels, i), &probe);
        if (read == READ_TEXEL)
            read_texel(kind, &plain, &probe, out + i * step);
        else
            read_probe(kind, &plain, &probe, out + i * step);
    }
}

/* Each filter gets a loop of its own, in which its plan and its reader are constants. */
#define ROW(constant, id, name, pyramid, read, ...)                                                \
    static void sample_##constant(const sampling *settings, const span *pixels, uint8_t *out) {    \
        if (((read) == READ_PROBE || (read) == READ_TEXEL) && !has_modes(settings))                \
            SPECIALISE_READER(sample_lone_probes, settings, GRAZE_METHOD_##constant, read,         \
                              GRAZE_PYRAMID_##pyramid != GRAZE_PYRAMID_NONE, pixels, out);         \
        else                                                                                       \
            sample_patterns(GRAZE_METHOD_##constant, read, settings, pixels, out);                 \
    }
FOR_EACH_METHOD(ROW)
#undef ROW

static span_function *const SAMPLERS[] = {
#define ROW(constant, ...) [GRAZE_METHOD_##constant] = sample_##constant,
    FOR_EACH_METHOD(ROW)
#undef ROW
};

/* Out of line, for what is not timed, or is done once a quad. */
static void plan_footprint(const sampling *settings, footprint pixel, pattern *probes) {
    plan(settings->method, settings, pixel, probes);
}

static footprint any_footprint_at(const sampling *settings, const span *pixels, int i) {
    return pixels->of_quads ? quad_footprint_at(settings, pixels, i)
                            : footprint_at(settings, pixels, i);
}

static void sample_quads(const sampling *settings, const span *quads, uint8_t *out) {
    for (int quad = 0; quad < quads->count; quad++) {
        pattern probes;
        plan_footprint(settings, quad_footprint_at(settings, quads, quad), &probes);
        for (int corner = 0; corner < QUAD_PIXELS; corner++, out += output_step(settings)) {
            probes.first = quad_pixel_centre(settings, quads, quad, corner);
            READERS[settings->reader](settings, &probes, out);
        }
    }
}

static void sample_interleaved(const sampling *settings, const span *pixels, uint8_t *out) {
    (pixels->of_quads ? sample_quads : SAMPLERS[settings->method])(settings, pixels, out);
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
    for (int i = 0; i < pixels->count; i++) {
        footprint pixel = pixels->of_quads ? quad_footprint_at(settings, pixels, i)
                                           : footprint_at(settings, pixels, i);
        pattern probes;
        plan(settings->method, settings, pixel, &probes);
        bool magnified =
            max_float(dot(pixel.dx, pixel.dx), dot(pixel.dy, pixel.dy)) < 1 - RATIO_SLACK;
        levels[i] = probes.level + (magnified ? MAGNIFIED_FLAG : 0);
    }
}

void graze_golden_count_work(const sampling *settings, const span *pixels, const uint8_t *covered,
                             graze_work *work) {
    bool is_bilinear = settings->reader != READ_TEXEL && settings->reader != READ_ELLIPSE;
    for (int i = 0; i < pixels->count; i++) {
        pattern probes;
        plan_footprint(settings, any_footprint_at(settings, pixels, i), &probes);
        uint64_t sharers = pixels->of_quads ? covered_count(covered[i]) : 1;
        uint64_t reads = sharers * (uint64_t)READERS[settings->reader](settings, &probes, NULL);
        work->pixels += sharers;
        work->probes += reads;
        work->texels += is_bilinear && !probes.snaps ? 4 * reads : reads;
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
        (routes){sample, sample, graze_sample_span_of_one_quad, .pixel = graze_sample_span_of_one};
}

const span_functions graze_golden_span_functions = {choose_routes, find_levels};
