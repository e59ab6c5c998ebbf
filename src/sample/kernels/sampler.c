/* One ISA's entry points: a span goes from inputs to footprints to patterns to pixels. */
#include "footprints.h"
#include "grid_runs.h"
#include "prefetch.h"

static plan_function *const PLANS[] = {
#define ROW(constant, id, ...) [GRAZE_METHOD_##constant] = KERNEL(plan_##id),
    FOR_EACH_METHOD(ROW)
#undef ROW
};

static read_function *const READERS[] = {
#ifndef PLANS_GRIDS_ONLY
    [READ_CELLS] = KERNEL(read_cells),
#endif
    [READ_LINE] = KERNEL(read_line),       [READ_BELL] = KERNEL(read_bell),
    [READ_TEXEL] = KERNEL(read_texel),     [READ_CUBIC] = KERNEL(read_cubic),
    [READ_ELLIPSE] = KERNEL(read_ellipse),
};

/* Before the plan. Returns which pixels' probes snap. */
static vint choose_filters(const sampling *settings, footprint *pixel) {
    vint magnified = is_magnified(
        settings, biased_lod(settings, pixel, isotropic_squared(settings, pixel), false));
    if (settings->magnifies_one_probe) {
        pixel->dx = select_vec2(magnified, (vec2){0}, pixel->dx);
        pixel->dy = select_vec2(magnified, (vec2){0}, pixel->dy);
    }
    if (settings->method == GRAZE_METHOD_VULKAN)
        magnified |= is_magnified(
            settings, biased_lod(settings, pixel, vulkan_squared(settings, pixel), false));
    return snapping_of(settings, magnified);
}

static void plan_with_filter_modes(const sampling *settings, footprint *footprints, int vectors,
                                   pattern *probes) {
    for (int i = 0; i < vectors; i++)
        probes[i].snaps = choose_filters(settings, &footprints[i]);
    PLANS[settings->method](settings, footprints, vectors, probes);
    for (int i = 0; settings->rounds_level && i < vectors; i++) {
        probes[i].level -= probes[i].blend > WEIGHT_ONE / 2;
        probes[i].blend = ints(0);
    }
}

ALWAYS_INLINE int load_span(const sampling *settings, const span *pixels,
                            footprint *restrict footprints) {
    if (pixels->count < 1)
        __builtin_unreachable(); /* or GCC warns that nothing may be loaded */
    int vectors = (int)((unsigned)pixels->count / LANES);
    for (int i = 0; i < vectors; i++)
        load_footprint(settings, pixels, i * LANES, LANES, &footprints[i]);
    if (vectors * LANES < pixels->count) {
        load_footprint(settings, pixels, vectors * LANES, pixels->count % LANES,
                       &footprints[vectors]);
        vectors++;
    }
    return vectors;
}

ALWAYS_INLINE void plan_span(const sampling *settings, footprint *footprints, int vectors,
                             pattern *probes) {
    if (settings->has_filter_modes)
        plan_with_filter_modes(settings, footprints, vectors, probes);
    else
        PLANS[settings->method](settings, footprints, vectors, probes);
}

void KERNEL(sample_in_lanes)(const sampling *settings, const span *pixels, uint8_t *out) {
    footprint footprints[SPAN_VECTORS];
    pattern probes[SPAN_VECTORS];
    plan_span(settings, footprints, load_span(settings, pixels, footprints), probes);
    if (pixels->count > 4 && !is_cached(settings, settings->min_lod >> WEIGHT_BITS))
        for (int i = 0; i < pixels->count / LANES; i++)
            if (!is_cached(settings, probes[i].level[0]))
                prefetch_below(settings, &footprints[i], probes[i].level[0]);
    if (!settings->takes_lone_probes || !KERNEL(read_lone_probes)(settings, probes, pixels, out))
        READERS[settings->reader](settings, probes, pixels, out);
}

#if LANES == 4
int KERNEL(place_quad)(const sampling *settings, const span *pixels, quad_run placed[2],
                       uint8_t *out) {
    footprint pixel;
    pattern probes;
    grid_run runs[MAX_GRID_RUNS];
    load_quad(settings, pixels, &pixel);
    plan_span(settings, &pixel, 1, &probes);
    KERNEL(place_grids)(settings, &probes, 1, runs);
    const grid_run *end = next_vector(runs);
    if (!placed || needs_queue(runs, end)) {
        KERNEL(queue_cells)(settings, runs, pixels, 0, out);
        return 0;
    }
    for (const grid_run *run = runs; run < end; run++, placed++) {
        memcpy(placed->lanes, &run->grids, sizeof placed->lanes);
        placed->place = run->place;
        placed->wraps = run->wraps;
    }
    return (int)(end - runs);
}
#endif

#ifdef HALF_WIDTH_ISA
span_function EXPAND_NAME(HALF_WIDTH_ISA, sample);
#endif

/* Spare lanes still load texels. */
void KERNEL(sample)(const sampling *settings, const span *pixels, uint8_t *out) {
    span_function *narrowest = KERNEL(sample_in_lanes);
#ifdef HALF_WIDTH_ISA
    if (pixels->count <= LANES / 2)
        narrowest = EXPAND_NAME(HALF_WIDTH_ISA, sample);
#endif
#if LANES > 4
    if (pixels->count <= 4 && settings->reader != READ_CELLS)
        narrowest = FOUR_LANES(sample_in_lanes);
    else if (pixels->count <= 4 && FOLDS_QUADS)
        narrowest = KERNEL(sample_folded);
#endif
    narrowest(settings, pixels, out);
}

static void find_levels(const sampling *settings, const span *pixels, int32_t *levels) {
    footprint footprints[SPAN_VECTORS];
    pattern probes[SPAN_VECTORS];
    vint magnified[SPAN_VECTORS];
    int vectors = load_span(settings, pixels, footprints);
    for (int i = 0; i < vectors; i++) {
        const footprint *pixel = &footprints[i];
        magnified[i] =
            max_floats(dot(pixel->dx, pixel->dx), dot(pixel->dy, pixel->dy)) < 1 - RATIO_SLACK;
    }
    plan_span(settings, footprints, vectors, probes);
    for (ptrdiff_t i = 0; i < vectors; i++)
        store_lanes(levels + i * LANES, probes[i].level + (magnified[i] & MAGNIFIED_FLAG), LANES);
}

const span_functions KERNEL(span_functions) = {KERNEL(sample), find_levels,
                                               FOUR_LANES(choose_pixel), FOUR_LANES(choose_quad)};
