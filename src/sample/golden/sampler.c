/* Golden's entry points: a pixel goes from inputs to footprint to pattern to texels. */
#include "address.h"

static plan_function *const PLANS[] = {
#define ROW(constant, id, ...) [GRAZE_METHOD_##constant] = graze_golden_plan_##id,
    FOR_EACH_METHOD(ROW)
#undef ROW
};

static read_function *const READERS[] = {
    [READ_LINE] = graze_golden_read_line,   [READ_CELLS] = graze_golden_read_cells,
    [READ_BELL] = graze_golden_read_bell,   [READ_TEXEL] = graze_golden_read_texel,
    [READ_CUBIC] = graze_golden_read_cubic, [READ_ELLIPSE] = graze_golden_read_ellipse,
};

static float bounded(float x, float limit) {
    return fabsf(x) <= limit ? x : isnan(x) ? 0 : copysignf(limit, x);
}

static vec2 side_in_texels(float du, float dv, float width, float height) {
    return (vec2){bounded(du * width, MAX_DERIVATIVE), bounded(dv * height, MAX_DERIVATIVE)};
}

ALWAYS_INLINE footprint raw_inputs(const span *pixels, int i) {
    const float *p = pixels->plane;
    if (!p)
        return (footprint){{pixels->u[i], pixels->v[i]},
                           {pixels->dudx[i], pixels->dvdx[i]},
                           {pixels->dudy[i], pixels->dvdy[i]},
                           pixels->lod[i]};
    float x = (float)(pixels->x + i) + 0.5f;
    float y = (float)pixels->y + 0.5f;
    float per_w = 1 / (p[6] * x + (p[7] * y + p[8]));
    float u = (p[0] * x + (p[1] * y + p[2])) * per_w;
    float v = (p[3] * x + (p[4] * y + p[5])) * per_w;
    return (footprint){{u, v},
                       {(p[0] - u * p[6]) * per_w, (p[3] - v * p[6]) * per_w},
                       {(p[1] - u * p[7]) * per_w, (p[4] - v * p[7]) * per_w},
                       0};
}

static float without_repeats(float t, int period) {
    return period == 0 ? t : period == 1 ? t - whole_part(t) : t - 2 * whole_part(t * 0.5f);
}

static void plan_with_filter_modes(const sampling *settings, footprint pixel, pattern *probes) {
    int lod = biased_lod(settings, &pixel, isotropic_squared(settings, &pixel));
    bool is_magnified = lod - settings->lod_bias <= settings->magnified_lod;
    if (is_magnified && settings->magnifies_one_probe)
        pixel.dx = pixel.dy = (vec2){0, 0};
    PLANS[settings->method](settings, &pixel, probes);
    if (settings->rounds_level) {
        probes->level += probes->blend > WEIGHT_ONE / 2;
        probes->blend = 0;
    }
    probes->snaps = is_magnified ? settings->snaps_magnified : settings->snaps_minified;
}

/* Stage by stage: with a pixel's stages back to back, each would wait on the last one's stores. */
static void plan_span(const sampling *settings, const span *pixels, footprint *footprints,
                      pattern *probes) {
    for (int i = 0; i < pixels->count; i++) {
        footprint raw = raw_inputs(pixels, i);
        footprints[i] = (footprint){
            {bounded(raw.centre.u, MAX_COORDINATE), bounded(raw.centre.v, MAX_COORDINATE)},
            side_in_texels(raw.dx.u, raw.dx.v, settings->width, settings->height),
            side_in_texels(raw.dy.u, raw.dy.v, settings->width, settings->height),
            bounded(raw.lod, MAX_LOD)};
    }
    if (settings->period_u || settings->period_v)
        for (int i = 0; i < pixels->count; i++)
            footprints[i].centre =
                (vec2){without_repeats(footprints[i].centre.u, settings->period_u),
                       without_repeats(footprints[i].centre.v, settings->period_v)};
    for (int i = 0; i < pixels->count; i++) {
        probes[i].snaps = false;
        if (settings->has_filter_modes)
            plan_with_filter_modes(settings, footprints[i], &probes[i]);
        else
            PLANS[settings->method](settings, &footprints[i], &probes[i]);
    }
}

static void sample(const sampling *settings, const span *pixels, uint8_t *out) {
    footprint footprints[SPAN_PIXELS];
    pattern probes[SPAN_PIXELS];
    plan_span(settings, pixels, footprints, probes);
    ptrdiff_t step = output_step(settings);
    for (int i = 0; i < pixels->count; i++, out += step) {
        bool is_planar = settings->output == GRAZE_OUTPUT_PLANAR;
        uint8_t channels[CHANNELS][sizeof(float)];
        READERS[settings->reader](settings, &probes[i], is_planar ? (uint8_t *)channels : out);
        for (int c = 0; is_planar && c < CHANNELS; c++)
            memcpy(out + c * pixels->plane_bytes, channels[c], sizeof(float));
    }
}

static void find_levels(const sampling *settings, const span *pixels, int32_t *levels) {
    footprint footprints[SPAN_PIXELS];
    pattern probes[SPAN_PIXELS];
    plan_span(settings, pixels, footprints, probes);
    for (int i = 0; i < pixels->count; i++) {
        const footprint *pixel = &footprints[i];
        bool magnified =
            max_float(dot(pixel->dx, pixel->dx), dot(pixel->dy, pixel->dy)) < 1 - RATIO_SLACK;
        levels[i] = probes[i].level + (magnified ? MAGNIFIED_FLAG : 0);
    }
}

void graze_golden_count_work(const sampling *settings, const span *pixels, graze_work *work) {
    bool reads_quads = settings->reader != READ_TEXEL && settings->reader != READ_ELLIPSE;
    footprint footprints[SPAN_PIXELS];
    pattern probes[SPAN_PIXELS];
    plan_span(settings, pixels, footprints, probes);
    for (int i = 0; i < pixels->count; i++) {
        uint64_t reads = (uint64_t)READERS[settings->reader](settings, &probes[i], NULL);
        work->pixels++;
        work->probes += reads;
        work->texels += reads_quads && !probes[i].snaps ? 4 * reads : reads;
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

const span_functions graze_golden_span_functions = {sample, find_levels, NULL};
