#include "tiling.h"

#include "core/parallel.h"

/* Below this many pixels a thread, waking it costs more than it saves. */
enum { MIN_PIXELS_PER_THREAD = 2048, TILES_PER_THREAD = 32 };
enum { ROWS_AHEAD = 2 };

static graze_status resolve_frame(const graze_frame *given, graze_frame *frame) {
    if (!given)
        return GRAZE_ERROR_NULL;
    *frame = *given;
    if (!RESERVED_IS_CLEAR(frame))
        return GRAZE_ERROR_OPTION;
    if (frame->width == 0 || frame->height == 0)
        return GRAZE_ERROR_EMPTY;
    if (frame->width > GRAZE_MAX_SIDE || frame->height > GRAZE_MAX_SIDE)
        return GRAZE_ERROR_TOO_LARGE;
    if (!frame->plane)
        RETURN_IF_ERROR(graze_check_coordinates(&frame->coordinates));
    if (frame->stride % (ptrdiff_t)sizeof(float) != 0)
        return GRAZE_ERROR_STRIDE;
    RETURN_IF_ERROR(resolve_stride(&frame->stride, (ptrdiff_t)(frame->width * sizeof(float))));
    return resolve_stride(&frame->coverage.stride, (ptrdiff_t)frame->width);
}

static const uint8_t *coverage_row(const graze_frame *frame, int y) {
    return (const uint8_t *)frame->coverage.data + y * frame->coverage.stride;
}

static bool is_covered(const graze_frame *frame, int x, int y) {
    return x >= 0 && y >= 0 && x < (int)frame->width && y < (int)frame->height &&
           (!frame->coverage.data || coverage_row(frame, y)[x]);
}

static bool is_covered_below(const graze_frame *frame, const span *pixels) {
    int below = pixels->y + 1;
    return below < (int)frame->height &&
           (!frame->coverage.data ||
            !memchr(coverage_row(frame, below) + pixels->x, 0, (size_t)pixels->count));
}

static void subtract(const float *from, const float *values, int count, float *restrict out) {
    for (int i = 0; i < count; i++)
        out[i] = from[i] - values[i];
}

/* Differences of one coordinate along x and y: forward, else backward, else 0. */
static void take_differences(const graze_frame *frame, const span *pixels, const float *values,
                             float *along_x, float *along_y) {
    ptrdiff_t pitch = frame->stride / (ptrdiff_t)sizeof(float);
    int last = pixels->count - 1;
    subtract(values + 1, values, last, along_x);
    along_x[last] =
        is_covered(frame, pixels->x + last + 1, pixels->y)   ? values[last + 1] - values[last]
        : is_covered(frame, pixels->x + last - 1, pixels->y) ? values[last] - values[last - 1]
                                                             : 0;
    /* A test at each pixel would cost more than half of a bilinear sample. */
    if (is_covered_below(frame, pixels)) {
        subtract(values + pitch, values, pixels->count, along_y);
        return;
    }
    for (int i = 0; i <= last; i++)
        along_y[i] = is_covered(frame, pixels->x + i, pixels->y + 1) ? values[i + pitch] - values[i]
                     : is_covered(frame, pixels->x + i, pixels->y - 1)
                         ? values[i] - values[i - pitch]
                         : 0;
}

static void visit_run(const frame_walk *walk, const graze_frame *frame, int x, int y, int count,
                      tally *totals) {
    span pixels;
    float differences[4][SPAN_PIXELS];
    if (frame->plane)
        pixels = (span){.count = count, .plane = frame->plane};
    else
        span_at(&frame->coordinates, y * (frame->stride / (ptrdiff_t)sizeof(float)) + x, count,
                &pixels);
    pixels.x = x;
    pixels.y = y;
    if (!frame->plane && !frame->coordinates.dudx) {
        take_differences(frame, &pixels, pixels.u, differences[0], differences[2]);
        take_differences(frame, &pixels, pixels.v, differences[1], differences[3]);
        pixels.dudx = differences[0];
        pixels.dvdx = differences[1];
        pixels.dudy = differences[2];
        pixels.dvdy = differences[3];
    }
    walk->visit(walk, &pixels, totals);
}

/* In the order of the samplers' own sums, so that they never divide by 0. */
static bool is_in_front(const float *plane, int x, int y) {
    return plane[6] * ((float)x + 0.5f) + (plane[7] * ((float)y + 0.5f) + plane[8]) > 0;
}

/* The horizon crosses a row once at most. */
static void clip_to_horizon(const float *plane, int y, int *x, int *end) {
    bool starts_in_front = is_in_front(plane, *x, y),
         ends_in_front = is_in_front(plane, *end - 1, y);
    if (!starts_in_front && !ends_in_front)
        *end = *x;
    while (!starts_in_front && ends_in_front && !is_in_front(plane, *x, y))
        ++*x;
    while (starts_in_front && !ends_in_front && !is_in_front(plane, *end - 1, y))
        --*end;
}

static void visit_row(const frame_walk *walk, const graze_frame *frame, int x, int end, int y,
                      tally *totals) {
    if (frame->plane)
        clip_to_horizon(frame->plane, y, &x, &end);
    if (!frame->coverage.data) {
        if (x < end)
            visit_run(walk, frame, x, y, end - x, totals);
        return;
    }
    const uint8_t *covered = coverage_row(frame, y);
    while (x < end) {
        if (!covered[x]) {
            x++;
            continue;
        }
        const uint8_t *gap = memchr(covered + x, 0, (size_t)(end - x));
        int run_end = gap ? (int)(gap - covered) : end;
        visit_run(walk, frame, x, y, run_end - x, totals);
        x = run_end;
    }
}

ALWAYS_INLINE void prefetch_bytes(const void *start, ptrdiff_t count) {
    for (ptrdiff_t at = 0; at < count; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
    __builtin_prefetch((const char *)start + count - 1);
}

/* A tile's rows are too short for the hardware to see where the next one is. */
ALWAYS_INLINE void prefetch_row(const frame_walk *walk, const graze_frame *frame, int x, int count,
                                int y, ptrdiff_t target_bytes) {
    const graze_coordinates *at = &frame->coordinates;
    const float *const arrays[] = {at->u, at->v, at->dudx, at->dvdx, at->dudy, at->dvdy};
    for (size_t i = 0; i < COUNT_OF(arrays) && !frame->plane && arrays[i]; i++)
        prefetch_bytes((const char *)(arrays[i] + x) + y * frame->stride,
                       count * (ptrdiff_t)sizeof(float));
    if (target_bytes)
        prefetch_bytes((char *)walk->target.data + y * walk->target.stride + x * target_bytes,
                       count * target_bytes);
}

/* A tile's texels, at about 64 bytes a pixel, should fit the cache; but threads need enough tiles
 * to even out the horizon's cost. */
static int tile_height(const executor *run, const graze_frame *frame) {
    int by_cache = (int)(run->cache_bytes / 64 / SPAN_PIXELS);
    int tiles_across = divide_up((int)frame->width, SPAN_PIXELS);
    int by_balance = (int)frame->height * tiles_across / (TILES_PER_THREAD * run->threads);
    return max_int(1, min_int(by_cache, by_balance));
}

static void add_tally(tally *sum, const tally *part) {
    add_atomically(&sum->work.pixels, part->work.pixels);
    add_atomically(&sum->work.probes, part->work.probes);
    add_atomically(&sum->work.texels, part->work.texels);
    for (size_t i = 0; i < COUNT_OF(sum->levels); i++)
        if (part->levels[i])
            add_atomically(&sum->levels[i], part->levels[i]);
}

typedef struct tile_grid {
    frame_walk *walk;
    graze_frame frame;
    ptrdiff_t target_bytes;
    int tiles_across, tile_height;
} tile_grid;

static void visit_tiles(void *context, int first_tile, int end_tile, int thread) {
    (void)thread;
    const tile_grid *grid = context;
    const graze_frame *frame = &grid->frame;
    int height = (int)frame->height;
    tally totals = {0};
    for (int tile = first_tile; tile < end_tile; tile++) {
        int x = tile % grid->tiles_across * SPAN_PIXELS;
        int end = min_int(x + SPAN_PIXELS, (int)frame->width);
        int top = tile / grid->tiles_across * grid->tile_height;
        int bottom = min_int(top + grid->tile_height, height);
        for (int y = top; y < bottom; y++) {
            if (y + ROWS_AHEAD < height)
                prefetch_row(grid->walk, frame, x, end - x, y + ROWS_AHEAD, grid->target_bytes);
            visit_row(grid->walk, frame, x, end, y, &totals);
        }
    }
    if (!grid->target_bytes)
        add_tally(&grid->walk->totals, &totals);
}

graze_status graze_walk_frame(frame_walk *walk, const graze_frame *given, ptrdiff_t target_bytes) {
    tile_grid grid = {.walk = walk, .target_bytes = target_bytes};
    RETURN_IF_ERROR(resolve_frame(given, &grid.frame));
    int width = (int)grid.frame.width;
    int height = (int)grid.frame.height;
    if (target_bytes && !walk->target.data)
        return GRAZE_ERROR_NULL;
    RETURN_IF_ERROR(resolve_stride(&walk->target.stride, width * target_bytes));

    executor run = narrowed_to_shares(&walk->run, width * height / MIN_PIXELS_PER_THREAD);
    grid.tiles_across = divide_up(width, SPAN_PIXELS);
    grid.tile_height = tile_height(&run, &grid.frame);
    graze_parallel_for(&run, grid.tiles_across * divide_up(height, grid.tile_height), 1,
                       visit_tiles, &grid);
    return GRAZE_OK;
}

static void sample_span(const frame_walk *walk, const span *pixels, tally *totals) {
    (void)totals;
    ptrdiff_t size = texel_bytes(walk->settings.texture->kind);
    graze_span_functions(walk->run.backend)
        ->sample(&walk->settings, pixels, target_of(walk, pixels, size));
}

graze_status graze_sample_frame(const graze_texture *texture, const graze_sampler *sampler,
                                const graze_frame *frame, graze_pixels target,
                                const graze_execution *execution) {
    if (!texture)
        return GRAZE_ERROR_NULL;
    frame_walk walk = {.target = target, .visit = sample_span};
    RETURN_IF_ERROR(graze_prepare_sampling(&texture->shape, texture, sampler, &walk.settings));
    RETURN_IF_ERROR(graze_resolve_execution(execution, &walk.run));
    return graze_walk_frame(&walk, frame, texel_bytes(texture->kind));
}
