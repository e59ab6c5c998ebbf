/* One pixel, one quad or up to four pixels of the `graze` filters. So few cannot hide each other's
 * latency, so the plan stays in registers, and the lanes share out the cells. */
#include "grid_plan.h"
#include "grid_runs.h"
#include "spans.h"

#if SERVES_FEW_GRIDS

typedef enum few_pixels { A_PIXEL, A_QUAD, FOUR_PIXELS } few_pixels;

ALWAYS_INLINE grid_cell take_cells(few_pixels shape, numbered_cells *cells, bool tapers) {
    return tapers ? take_numbered_cells(shape != FOUR_PIXELS, cells, true)
                  : take_numbered_cells(shape != FOUR_PIXELS, cells, false);
}

ALWAYS_INLINE void queue_few(few_pixels shape, tap_writer *writer, const cut_grids *grids,
                             const grid_counts *counts, int level, int count, vec2 centre) {
    const sampling *settings = writer->settings;
    const bool tapers = settings->grid.twice_taper;
    const unsigned cells_a_tap = shape == A_PIXEL ? LANES : GROUPS;
    numbered_cells cells = start_numbering(shape != FOUR_PIXELS, settings, grids, counts);
    vint table[CELL_ROWS], *row = table;
    grid_run run;
    run.cells = (cell_range){(const int32_t *)table, shape == A_QUAD ? GROUPS : LANES,
                             (int)(((unsigned)count + cells_a_tap - 1) / cells_a_tap)};
    _Pragma("GCC unroll 1") do list_cell(take_cells(shape, &cells, tapers), row++);
    while ((count -= shape == FOUR_PIXELS ? GROUPS : LANES) > 0)
        ;
    const cell_supply supply = shape == A_QUAD ? LISTED_BY_GROUP : LISTED;
    if (place_run(settings, level, centre, grids->reach_u, grids->reach_v, &run)) {
        vint starts;
        if (writer->layers) {
            starts = layer_starts(settings->texture, *writer->layers);
            if (shape == A_PIXEL)
                run.start += (uint32_t)starts[0];
            else
                spread_over_layers(&starts, &run);
        }
        queue_run(supply, writer, &run);
        return;
    }
    tap_writer copy = *writer; /* so that the usual way keeps its own in registers */
    KERNEL(queue_any_cells)
    (&copy, &(any_cells){grids->level, grids->weight, ints(0), centre, supply, run.cells});
    writer->next = copy.next;
    writer->run = copy.run;
}

ALWAYS_INLINE void queue_one_grid(few_pixels shape, tap_writer *writer, const pattern *probes,
                                  vint level, vint weight) {
    const sampling *settings = writer->settings;
    cut_grids grids;
    grids.level = level;
    grids.weight = weight;
    grid_counts counts = count_cells(settings->grid.tuning, probes, grids.level);
    measure_cells(settings, settings->grid.tuning, probes, &counts, &grids);
    queue_few(shape, writer, &grids, &counts, grids.is_oversized ? NO_SIMPLE_LEVEL : level[0],
              cell_count(&counts)[0], probes->first);
}

ALWAYS_INLINE void queue_four_grids(tap_writer *writer, const pattern *probes, int parity) {
    const sampling *settings = writer->settings;
    cut_grids grids;
    if (!choose_levels(probes, parity, ints(-1), &grids))
        return;
    grid_counts counts = count_cells(settings->grid.tuning, probes, grids.level);
    shrink_unused_grids(grids.weight, &counts);
    measure_cells(settings, settings->grid.tuning, probes, &counts, &grids);
    const lane_indices summaries = {summary_of(&grids, &counts)};
    const uint32_t summary = joined_summary(summaries.lanes, 4);
    queue_few(FOUR_PIXELS, writer, &grids, &counts, simple_level(&grids, summary),
              most_cells(summary), probes->first);
}

/* Apart, so that a pixel that is in no fade keeps nothing for a second level. */
__attribute__((noinline)) static void queue_fade(few_pixels shape, tap_writer *writer,
                                                 const pattern *probes) {
    _Pragma("GCC unroll 1") for (int next = 0; next < 2; next++) {
        const vint level = probes->level + next,
                   weight = next ? probes->blend : WEIGHT_ONE - probes->blend;
        if (shape == A_PIXEL)
            queue_one_grid(A_PIXEL, writer, probes, level, weight);
        else
            queue_one_grid(A_QUAD, writer, probes, level, weight);
    }
}

/* Every group of lanes holds the same four centres. But for FOUR_PIXELS, every lane has the same
 * sides. */
ALWAYS_INLINE void sample_few(few_pixels shape, const sampling *settings, footprint pixel,
                              const vint *layers, const span *pixels, uint8_t *out) {
    pattern probes;
    if (settings->magnifies_one_probe)
        choose_filters(settings, &pixel);
    plan_grids(settings, &pixel, 1, &probes);
    if (settings->rounds_level)
        round_level(&probes);

    tap_queue queue;
    vint border_weight;
    tap_writer writer = start_queue(settings, any_addressing(settings), &queue, &border_weight);
    writer.layers = layers;
    if (shape == FOUR_PIXELS) {
        _Pragma("GCC unroll 1") for (int parity = 0; parity < 2; parity++)
            queue_four_grids(&writer, &probes, parity);
    } else if (__builtin_expect(any(probes.blend > 0), 0)) {
        const pattern copy = {.level = probes.level,
                              .blend = probes.blend,
                              .first = probes.first,
                              .along_x = probes.along_x,
                              .along_y = probes.along_y,
                              .most_density = probes.most_density};
        tap_writer both = writer;
        queue_fade(shape, &both, &copy);
        writer.next = both.next;
        writer.run = both.run;
    } else {
        queue_one_grid(shape, &writer, &probes, probes.level, ints(WEIGHT_ONE));
    }
    end_vector(&writer, &queue);
    queue.lanes = shape == A_PIXEL ? ONE_PIXEL : FOUR_PIXELS_A_GROUP;
    sums_for(settings)->sum_taps(settings, &queue, pixels, 0, 1, out);
}

/* These two have the queue on their stack, so they are called with none under them. */
__attribute__((noinline)) static void sample_four(const sampling *settings, const footprint *pixel,
                                                  const vint *layers, const span *pixels,
                                                  uint8_t *out) {
    sample_few(FOUR_PIXELS, settings, *pixel, layers, pixels, out);
}

static const span ONE = {.count = 1, .plane_bytes = sizeof(float)};
static const span FOUR = {.count = QUAD_PIXELS, .plane_bytes = QUAD_PIXELS * sizeof(float)};

__attribute__((noinline)) static void sample_quad_grid(const sampling *settings, vfloat u, vfloat v,
                                                       vfloat dudx, vfloat dvdx, vfloat dudy,
                                                       vfloat dvdy, const vint *layers,
                                                       uint8_t *out) {
    sample_few(A_QUAD, settings, (footprint){{u, v}, {dudx, dvdx}, {dudy, dvdy}, floats(0)}, layers,
               &FOUR, out);
}

ALWAYS_INLINE footprint pixel_footprint(const sampling *settings, float u, float v, float dudx,
                                        float dvdx, float dudy, float dvdy, float lod) {
    footprint pixel = {{floats(u), floats(v)},
                       {floats(dudx), floats(dvdx)},
                       {floats(dudy), floats(dvdy)},
                       floats(0)};
    settle_footprint(settings, pixel, &pixel);
    if (settings->level_rule == GRAZE_LEVEL_EXPLICIT)
        pixel.lod = bounded(floats(lod), MAX_LOD);
    return pixel;
}

static void sample_pixel(const sampling *settings, float u, float v, float dudx, float dvdx,
                         float dudy, float dvdy, float lod, uint8_t *out, size_t layer_start) {
    const vint layers = ints(layer_from_start(settings, layer_start));
    sample_few(A_PIXEL, settings, pixel_footprint(settings, u, v, dudx, dvdx, dudy, dvdy, lod),
               layer_start ? &layers : NULL, &ONE, out);
}

/* Floats must be added in golden's order, which only FOUR_PIXELS keeps. */
static void sample_float_pixel(const sampling *settings, float u, float v, float dudx, float dvdx,
                               float dudy, float dvdy, float lod, uint8_t *out,
                               size_t layer_start) {
    const vint layers = ints(layer_from_start(settings, layer_start));
    const footprint pixel = pixel_footprint(settings, u, v, dudx, dvdx, dudy, dvdy, lod);
    sample_four(settings, &pixel, &layers, &ONE, out);
}

ALWAYS_INLINE void sample_points(const sampling *settings, int count, const float *u,
                                 const float *v, const float *w, const float *lod,
                                 ptrdiff_t plane_bytes, uint8_t *out) {
    const float *none = graze_zeros;
    const span points = {
        count, false, u, v, none, none, none, none, lod, w, .plane_bytes = plane_bytes};
    settings->routes.four_points(settings, &points, out);
}

static void sample_quad(const sampling *settings, const float u[QUAD_PIXELS],
                        const float v[QUAD_PIXELS], const float *w, uint8_t *out) {
    footprint pixel = {.centre = {(vfloat)load_in_every_group(u), (vfloat)load_in_every_group(v)}};
    vec2 corners[QUAD_PIXELS];
    UNROLL
    for (int i = 0; i < QUAD_PIXELS; i++)
        corners[i] = (vec2){(vfloat)spread_lane((vint)pixel.centre.u, i),
                            (vfloat)spread_lane((vint)pixel.centre.v, i)};
    take_quad_differences(corners, &pixel);
    settle_footprint(settings, pixel, &pixel);
    vint four_layers;
    const vint *layers = w ? &four_layers : NULL;
    if (w)
        four_layers = layers_from(settings, (vfloat)load_in_every_group(w));
    if (is_surely_points(settings, &pixel))
        sample_points(settings, QUAD_PIXELS, u, v, w, graze_zeros, FOUR.plane_bytes, out);
    else if (is_float(settings->texture->kind))
        sample_four(settings, &(footprint){pixel.centre, pixel.dx, pixel.dy, floats(0)}, layers,
                    &FOUR, out);
    else
        sample_quad_grid(settings, pixel.centre.u, pixel.centre.v, pixel.dx.u, pixel.dx.v,
                         pixel.dy.u, pixel.dy.v, layers, out);
}

ALWAYS_INLINE vfloat load_few(const float *values, int count) {
    if (count == 4)
        return (vfloat)load_in_every_group(values);
    vint few = {0};
    UNROLL
    for (int i = 0; i < 4; i++)
        few[i] = ((vint)floats(values[i < count ? i : 0]))[0];
    return (vfloat)PICK(few, few, FOR_GROUPS(FIRST_GROUP));
}

static void sample_four_pixels(const sampling *settings, const span *pixels, uint8_t *out) {
    const int count = pixels->count;
    footprint pixel = {{load_few(pixels->u, count), load_few(pixels->v, count)},
                       {load_few(pixels->dudx, count), load_few(pixels->dvdx, count)},
                       {load_few(pixels->dudy, count), load_few(pixels->dvdy, count)},
                       floats(0)};
    settle_footprint(settings, pixel, &pixel);
    if (settings->level_rule == GRAZE_LEVEL_EXPLICIT)
        pixel.lod = bounded(load_few(pixels->lod, count), MAX_LOD);
    vint layers;
    if (pixels->w)
        layers = layers_from(settings, load_few(pixels->w, count));
    if (is_surely_points(settings, &pixel))
        sample_points(settings, count, pixels->u, pixels->v, pixels->w, pixels->lod,
                      pixels->plane_bytes, out);
    else
        sample_four(settings, &pixel, pixels->w ? &layers : NULL, pixels, out);
}

void KERNEL(route_few_grids)(sampling *settings) {
    settings->routes.grid_pixel =
        is_float(settings->texture->kind) ? sample_float_pixel : sample_pixel;
    settings->routes.quad = sample_quad;
    settings->routes.four_pixels = sample_four_pixels;
}

#endif
