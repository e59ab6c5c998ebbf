/* A span of the `graze` filters. One lane is one footprint until the cells are listed, and then one
 * pixel. In a span of quads, a vector of footprints serves four vectors of pixels. */
#include "grid_runs.h"
#include "prefetch.h"
#include "spans.h"

/* A vector of pixels, and where its footprints lie in theirs. */
typedef struct pixel_vector {
    const cut_grids *cuts;
    vint (*tables)[CELL_ROWS]; /* listed already for quads, and spare room for other pixels */
    int lane;
    vec2 centre;
} pixel_vector;

#define OF_PIXELS(supply, vector, field)                                                           \
    load_listed(supply, (const int32_t *)&(field) + (vector)->lane)

ALWAYS_INLINE bool is_snapped(cell_supply supply, const sampling *settings,
                              const pixel_vector *vector) {
    return may_snap(settings) && any(OF_PIXELS(supply, vector, vector->cuts->probes->snaps));
}

ALWAYS_INLINE uint32_t summary_at(cell_supply supply, const pixel_vector *vector, int i) {
    return joined_summary(vector->cuts[i].summaries.lanes + vector->lane,
                          supply > LISTED ? GROUPS : LANES);
}

ALWAYS_INLINE cell_range cells_at(const pixel_vector *vector, int i, uint32_t summary) {
    return (cell_range){(const int32_t *)vector->tables[i] + vector->lane, LANES,
                        most_cells(summary)};
}

ALWAYS_INLINE void queue_any_vector(cell_supply supply, tap_writer *writer,
                                    const pixel_vector *vector) {
    const sampling *settings = writer->settings;
    _Pragma("GCC unroll 1") for (int i = 0; i < cut_count(vector->cuts); i++) {
        const cut_grids *grids = &vector->cuts[i];
        uint32_t summary = summary_at(supply, vector, i);
        if (!summary)
            continue;
        if (supply == LISTED)
            KERNEL(list_cells)(settings, grids, most_cells(summary), vector->tables[i]);
        KERNEL(queue_any_cells)
        (writer, &(any_cells){OF_PIXELS(supply, vector, grids->level),
                              OF_PIXELS(supply, vector, grids->weight),
                              may_snap(settings) ? OF_PIXELS(supply, vector, grids->probes->snaps)
                                                 : ints(0),
                              vector->centre, supply, cells_at(vector, i, summary)});
    }
}

/* Reads the vector that starts at pixel `x`, whatever its levels and addresses. */
__attribute__((noinline)) static void read_any_vector(const sampling *settings,
                                                      const pixel_vector *vector,
                                                      const span *pixels, int x, uint8_t *out) {
    tap_queue queue;
    vint border_weight;
    tap_writer writer = start_queue(settings, any_addressing(settings), &queue, &border_weight);
    const vint layers = load_layers(settings, pixels->w, x, pixels->count - x);
    writer.layers = pixels->w ? &layers : NULL;
    if (pixels->of_quads)
        queue_any_vector(LISTED_BY_GROUP, &writer, vector);
    else
        queue_any_vector(LISTED, &writer, vector);
    end_vector(&writer, &queue);
    sums_for(settings)->sum_taps(settings, &queue, pixels, x, x + LANES, out);
}

ALWAYS_INLINE grid_centre centre_by_quads(grid_centre centre) {
    return (grid_centre){by_quads(centre.position), by_quads(centre.is_mirrored)};
}

/* A shorter run would wait for its first tap's addresses for most of its time. */
enum { FEWEST_FUSED_TAPS = 4 };

/* The sum_runs_function for short runs, and for the kinds that have none of their own. */
static void queue_runs(const sampling *settings, const grid_run *run, const span *pixels, int x,
                       int end, uint8_t *out) {
    tap_queue queue;
    while (x < end) {
        const int first = x;
        vint border_weight;
        tap_writer writer = start_queue(settings, REPEATING, &queue, &border_weight);
        do {
            do {
                if (pixels->of_quads) {
                    grid_run in_order = *run;
                    in_order.u = centre_by_quads(run->u);
                    in_order.v = centre_by_quads(run->v);
                    queue_run(LISTED_BY_GROUP, &writer, &in_order);
                } else if (settings->grid.twice_taper) {
                    queue_run(WALKED_TAPERED, &writer, run);
                } else {
                    queue_run(WALKED, &writer, run);
                }
            } while (!run++->ends_vector);
            end_vector(&writer, &queue);
            x += LANES;
        } while (x < end && !is_time_to_sum(&writer, &queue));
        sums_for(settings)->sum_taps(settings, &queue, pixels, first, x, out);
    }
}

/* Returns the end of the vector's runs, or NULL if it makes no simple ones. */
ALWAYS_INLINE grid_run *place_vector(bool of_quads, const sampling *settings,
                                     const pixel_vector *vector, grid_run *run) {
    const cell_supply supply = of_quads ? LISTED_BY_CORNER : LISTED;
    if (is_snapped(supply, settings, vector))
        return NULL;
    vec2 centre = vector->centre;
    if (of_quads)
        centre = (vec2){(vfloat)by_corners((vint)centre.u), (vfloat)by_corners((vint)centre.v)};
    _Pragma("GCC unroll 1") for (int i = 0; i < cut_count(vector->cuts); i++) {
        uint32_t summary = summary_at(supply, vector, i);
        if (!summary)
            continue;
        run->grids = &vector->cuts[i];
        run->cells = cells_at(vector, i, summary);
        if (!place_run(settings, simple_level(run->grids, summary), centre,
                       OF_PIXELS(supply, vector, run->grids->reach_u),
                       OF_PIXELS(supply, vector, run->grids->reach_v), run))
            return NULL;
        run++->ends_vector = false;
    }
    run[-1].ends_vector = true;
    return run;
}

/* Moves the runs of the vector that starts at pixel `x` to its layers. `starts` must outlast them.
 */
ALWAYS_INLINE void enter_layers(bool is_by_corners, const sampling *settings, const span *pixels,
                                int x, vint *starts, grid_run *run) {
    const vint found = load_layer_starts(settings, pixels, x);
    const bool is_shared = !any_bit(found ^ found[0]);
    *starts = is_by_corners ? by_corners(found) : found;
    do {
        if (is_shared)
            run->start += (uint32_t)found[0];
        else
            spread_over_layers(starts, run);
    } while (!run++->ends_vector);
}

/* Reading fewer cells takes too little time to pay for it, unless the level is large. */
enum { FEWEST_PREFETCHED_CELLS = 7 };

ALWAYS_INLINE void prefetch_vector(cell_supply supply, const sampling *settings,
                                   const pixel_vector *vector, const footprint *footprints,
                                   const span *pixels, int x) {
    const int level = vector->cuts->probes->level[vector->lane];
    if (has_fewer_cells(vector->cuts->summaries.lanes[vector->lane], FEWEST_PREFETCHED_CELLS) &&
        bytes_from(settings->texture, level) < WHOLLY_PREFETCHED_BYTES)
        return;
    const vec2 dy = {(vfloat)OF_PIXELS(supply, vector, footprints->dy.u),
                     (vfloat)OF_PIXELS(supply, vector, footprints->dy.v)};
    /* A dense level has twice the rows under a pixel, so half as many pixels fill the cache. */
    const bool is_dense = settings->grid.unhalved_levels && level > 0;
    prefetch_below(settings, vector->centre, is_dense ? scaled(dy, floats(0.5f)) : dy,
                   load_layer_starts(settings, pixels, x), level, MAX_GRID_ROWS, 1 + is_dense);
}

/* Placing a run is a chain of dependent steps, so several are placed before any is summed. */
enum { VECTORS_PLACED = QUAD_PIXELS };

ALWAYS_INLINE void read_grids(bool of_quads, const sampling *restrict settings, const span *shared,
                              const footprint *footprints, const cut_grids *cuts, uint8_t *out) {
    const span pixels = {.count = shared->count * (of_quads ? QUAD_PIXELS : 1),
                         .of_quads = of_quads,
                         .w = shared->w,
                         .plane_bytes = shared->plane_bytes};
    sum_runs_function *const fused = sums_for(settings)->sum_runs;
    sum_runs_function *const sum_runs =
        fused && settings->n >= FEWEST_FUSED_TAPS ? fused : queue_runs;
    const bool is_large = has_uncached_levels(settings);
    const span given = *shared;
    vint tables[2][CELL_ROWS];
    for (int x = 0; x < pixels.count;) {
        vec2 quad_centres[VECTORS_PLACED];
        for (int i = 0; of_quads && i < VECTORS_PLACED && x + i * LANES < pixels.count; i++)
            quad_centres[i] = load_quad_centres(settings, &given, x + i * LANES);
        for (int i = 0; of_quads && i < cut_count(cuts); i++)
            KERNEL(list_cells)
        (settings, &cuts[i], most_cells(joined_summary(cuts[i].summaries.lanes, LANES)), tables[i]);
        grid_run runs[2 * VECTORS_PLACED], *next = runs;
        vint starts[VECTORS_PLACED];
        int first = x;
        for (int i = 0; i < VECTORS_PLACED && x < pixels.count; i++, x += LANES) {
            const pixel_vector vector =
                of_quads ? (pixel_vector){cuts, tables, i * GROUPS, quad_centres[i]}
                         : (pixel_vector){cuts, tables, 0, cuts->probes->first};
            if (is_large)
                prefetch_vector(of_quads ? LISTED_BY_GROUP : LISTED, settings, &vector, footprints,
                                &pixels, x);
            if (!of_quads || i == QUAD_PIXELS - 1) {
                cuts += cut_count(cuts);
                footprints++;
            }
            grid_run *end = place_vector(of_quads, settings, &vector, next);
            if (end) {
                if (pixels.w)
                    enter_layers(of_quads && sum_runs == fused, settings, &pixels, x, &starts[i],
                                 next);
                next = end;
                continue;
            }
            if (first < x)
                sum_runs(settings, runs, &pixels, first, x, out);
            const pixel_vector copy = vector; /* so that the usual way keeps it in registers */
            read_any_vector(settings, &copy, &pixels, x, out);
            first = x + LANES;
            next = runs;
        }
        if (first < x)
            sum_runs(settings, runs, &pixels, first, x, out);
    }
}

static bool are_points(const sampling *settings, const footprint *pixels, int vectors) {
    for (int i = 0; i < vectors; i++)
        if (!is_surely_points(settings, &pixels[i]))
            return false;
    return true;
}

__attribute__((noinline)) static void sample_quads_of_points(const sampling *settings,
                                                             const span *quads, uint8_t *out) {
    for (int x = 0; x < QUAD_PIXELS * quads->count; x += SPAN_PIXELS) {
        const span pixels = {.count = min_int(QUAD_PIXELS * quads->count - x, SPAN_PIXELS),
                             .w = quads->w ? quads->w + x : NULL,
                             .plane_bytes = quads->plane_bytes};
        footprint points[SPAN_VECTORS];
        for (int i = 0; i * LANES < pixels.count; i++)
            points[i].centre = load_quad_centres(settings, quads, x + i * LANES);
        KERNEL(sample_points)(settings, points, &pixels, out + x * output_step(settings));
    }
}

__attribute__((noinline)) static void sample_through(const sampling *settings, const span *pixels,
                                                     footprint *restrict footprints,
                                                     pattern *restrict probes,
                                                     cut_grids *restrict cuts, uint8_t *out) {
    int vectors = KERNEL(load_footprints)(settings, pixels, footprints);
    if (are_points(settings, footprints, vectors)) {
        if (pixels->of_quads)
            sample_quads_of_points(settings, pixels, out);
        else
            KERNEL(sample_points)(settings, footprints, pixels, out);
        return;
    }
    plan_span(settings, KERNEL(plan_graze), footprints, vectors, probes);
    KERNEL(cut_span)(settings, probes, pixels->count, cuts);
    if (pixels->of_quads)
        read_grids(true, settings, pixels, footprints, cuts, out);
    else
        read_grids(false, settings, pixels, footprints, cuts, out);
}

/* Apart, so that a call of a pixel or a quad has no whole span's plans on its stack. */
__attribute__((noinline)) static void sample_vectors(const sampling *settings, const span *pixels,
                                                     uint8_t *out) {
    footprint footprints[SPAN_VECTORS];
    pattern probes[SPAN_VECTORS];
    cut_grids cuts[MOST_CUTS(SPAN_VECTORS)];
    sample_through(settings, pixels, footprints, probes, cuts, out);
}

__attribute__((noinline)) static void sample_vector(const sampling *settings, const span *pixels,
                                                    uint8_t *out) {
    footprint footprints;
    pattern probes;
    cut_grids cuts[MOST_CUTS(1)];
    sample_through(settings, pixels, &footprints, &probes, cuts, out);
}

void KERNEL(sample_grids)(const sampling *settings, const span *pixels, uint8_t *out) {
    (pixels->count > LANES ? sample_vectors : sample_vector)(settings, pixels, out);
}
