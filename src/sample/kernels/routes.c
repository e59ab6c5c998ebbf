/* One ISA's entry points, and the choice of its route for each size of call. */
#include "queue.h"

#ifdef HALF_WIDTH_ISA
#define HALF_WIDTH(name) EXPAND_NAME(HALF_WIDTH_ISA, name)
#else
#define HALF_WIDTH(name) KERNEL(name)
#endif

/* A small library leaves out the four-lane copy of the general route. */
#ifdef GRAZE_SMALL
#define NARROWEST HALF_WIDTH
#else
#define NARROWEST FOUR_LANES
#endif

span_function HALF_WIDTH(sample_patterns), HALF_WIDTH(sample_grids), NARROWEST(sample_patterns);
face_function NARROWEST(choose_faces);
void HALF_WIDTH(route_few_grids)(sampling *settings);

/* Unused lanes still cost a texel load, so short spans use a narrower kernel. */
ALWAYS_INLINE span_function *narrower(int pixels, span_function *half, span_function *whole) {
    return pixels <= LANES / 2 ? half : whole;
}

static void sample_patterns(const sampling *settings, const span *pixels, uint8_t *out) {
    span_function *wide =
        narrower(pixels->count, HALF_WIDTH(sample_patterns), KERNEL(sample_patterns));
    (pixels->count <= 4 ? NARROWEST(sample_patterns) : wide)(settings, pixels, out);
}

static void sample_grids(const sampling *settings, const span *pixels, uint8_t *out) {
    int count = pixels->count * (pixels->of_quads ? QUAD_PIXELS : 1);
    narrower(count, HALF_WIDTH(sample_grids), KERNEL(sample_grids))(settings, pixels, out);
}

static void sample_point_or_grid(const sampling *settings, float u, float v, float dudx, float dvdx,
                                 float dudy, float dvdy, float lod, uint8_t *out,
                                 size_t layer_start) {
    /* In double precision, where no float's square overflows. */
    double xu = dudx * settings->width, xv = dvdx * settings->height;
    double yu = dudy * settings->width, yv = dvdy * settings->height;
    double limit = settings->grid.sure_point_squared;
    if (xu * xu + xv * xv <= limit && yu * yu + yv * yv <= limit)
        settings->routes.point_pixel(settings, u, v, 0, 0, 0, 0, lod, out, layer_start);
    else
        settings->routes.grid_pixel(settings, u, v, dudx, dvdx, dudy, dvdy, lod, out, layer_start);
}

static uint64_t choose_faces(const sampling *settings, const span *directions, face_span *out) {
    if (directions->count <= 4)
        return NARROWEST(choose_faces)(settings, directions, out);
    return KERNEL(choose_faces)(settings, directions, out);
}

static void choose_routes(sampling *settings) {
    routes *chosen = &settings->routes;
#ifdef HAS_VBMI_SUMS
    settings->has_vbmi = cpu_runs(X86_AVX512_VBMI) && is_rgba8(settings->texture->kind);
#endif
    const bool has_grids = settings->reader == READ_CELLS;
    const short_route simplest = has_grids ? settings->grid.point_route : settings->short_route;
    pixel_function *pixel = FOUR_LANES(choose_pixel)(settings, simplest);
    span_function *four = FOUR_LANES(choose_four_pixels)(settings, simplest);
    span_function *narrowest = has_grids ? HALF_WIDTH(sample_grids) : NARROWEST(sample_patterns);
    chosen->choose_faces = choose_faces;
    chosen->any = has_grids ? sample_grids : sample_patterns;
    chosen->pixel = chosen->point_pixel = pixel ? pixel : graze_sample_span_of_one;
    chosen->four_pixels = chosen->four_points = four ? four : narrowest;
    if (!has_grids)
        return;
    chosen->pixel = sample_point_or_grid;
    chosen->grid_pixel = graze_sample_span_of_one;
    chosen->quad = graze_sample_span_of_one_quad;
    chosen->four_pixels = narrowest;
    /* Lanes that share a pixel would add these floats in another order than golden's. */
    const texel_kind kind = settings->texture->kind;
    const bool needs_one_lane = kind == SRGB16 || (is_float(kind) && settings->has_foreign_apron);
    if (!needs_one_lane && !may_snap(settings))
        HALF_WIDTH(route_few_grids)(settings);
}

const span_functions KERNEL(span_functions) = {choose_routes, KERNEL(find_levels)};
