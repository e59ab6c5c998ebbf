/* A span goes from inputs to footprints to patterns to pixels. */
#include "prefetch.h"
#include "spans.h"

/* Four lanes that serve a wider back end take no grids, and count no levels. */
#ifdef SERVES_WIDER_ISA
#define graze_avx2x4_plan_graze NULL
#endif

static plan_function *const PLANS[] = {
#define ROW(constant, id, ...) [GRAZE_METHOD_##constant] = KERNEL(plan_##id),
    FOR_EACH_METHOD(ROW)
#undef ROW
};

/* grids.c has the `graze` filters' own route. */
static read_function *const READERS[] = {
    [READ_TEXEL] = KERNEL(read_texel), [READ_PROBE] = KERNEL(read_lone_probes),
    [READ_LINE] = KERNEL(read_line),   [READ_BELL] = KERNEL(read_bell),
    [READ_CUBIC] = KERNEL(read_cubic), [READ_ELLIPSE] = KERNEL(read_ellipse),
};

void KERNEL(plan_with_filter_modes)(const sampling *settings, plan_function *plan,
                                    footprint *footprints, int vectors, pattern *probes) {
    for (int i = 0; i < vectors; i++)
        probes[i].snaps = choose_filters(settings, &footprints[i]);
    plan(settings, footprints, vectors, probes);
    for (int i = 0; settings->rounds_level && i < vectors; i++)
        round_level(&probes[i]);
}

ALWAYS_INLINE int load_pixels(const sampling *settings, const span *pixels,
                              footprint *restrict footprints) {
    if (pixels->count < 1)
        __builtin_unreachable(); /* or GCC warns that nothing may be loaded */
    int vectors = (int)((unsigned)pixels->count / LANES);
    for (int i = 0; i < vectors; i++)
        load_footprint(pixels->plane, settings, pixels, i * LANES, LANES, &footprints[i]);
    if (vectors * LANES < pixels->count) {
        load_footprint(pixels->plane, settings, pixels, vectors * LANES, pixels->count % LANES,
                       &footprints[vectors]);
        vectors++;
    }
    return vectors;
}

void KERNEL(sample_patterns)(const sampling *settings, const span *pixels, uint8_t *out) {
    footprint footprints[SPAN_VECTORS];
    pattern probes[SPAN_VECTORS];
    plan_span(settings, PLANS[settings->method], footprints,
              load_pixels(settings, pixels, footprints), probes);
    if (pixels->count > 4 && has_uncached_levels(settings))
        for (int i = 0; i < pixels->count / LANES; i++)
            prefetch_below(settings, footprints[i].centre, footprints[i].dy,
                           load_layer_starts(settings, pixels, i * LANES), probes[i].level[0], 1,
                           1);
    READERS[settings->reader](settings, probes, pixels, out);
}

#ifndef SERVES_WIDER_ISA

int KERNEL(load_footprints)(const sampling *settings, const span *pixels,
                            footprint *restrict footprints) {
    if (!pixels->of_quads)
        return load_pixels(settings, pixels, footprints);
    int vectors = 0;
    for (; vectors * LANES < pixels->count; vectors++)
        load_quad_footprints(settings, pixels, vectors * LANES, &footprints[vectors]);
    return vectors;
}

void KERNEL(sample_points)(const sampling *settings, footprint *points, const span *pixels,
                           uint8_t *out) {
    const int vectors = divide_up(pixels->count, LANES);
    pattern probes[SPAN_VECTORS];
    if (settings->grid.point_route == ONE_LEVEL) {
        KERNEL(plan_finest_level)(settings, points, vectors, probes);
    } else {
        for (int i = 0; i < vectors; i++)
            points[i].dx = points[i].dy = (vec2){0};
        plan_span(settings, KERNEL(plan_trilinear), points, vectors, probes);
    }
    KERNEL(read_lone_probes)(settings, probes, pixels, out);
}

void KERNEL(find_levels)(const sampling *settings, const span *pixels, int32_t *levels) {
    footprint footprints[SPAN_VECTORS];
    pattern probes[SPAN_VECTORS];
    vint magnified[SPAN_VECTORS];
    int vectors = KERNEL(load_footprints)(settings, pixels, footprints);
    for (int i = 0; i < vectors; i++) {
        const footprint *pixel = &footprints[i];
        magnified[i] =
            max_floats(dot(pixel->dx, pixel->dx), dot(pixel->dy, pixel->dy)) < 1 - RATIO_SLACK;
    }
    plan_span(settings, PLANS[settings->method], footprints, vectors, probes);
    for (ptrdiff_t i = 0; i < vectors; i++)
        store_lanes(levels + i * LANES, probes[i].level + (magnified[i] & MAGNIFIED_FLAG), LANES);
}

#endif
