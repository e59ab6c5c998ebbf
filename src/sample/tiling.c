#include "tiling.h"

#include "core/parallel.h"

/* Below this many pixels a thread, waking it costs more than it saves. */
enum { MIN_PIXELS_PER_THREAD = 2048, TILES_PER_THREAD = 32 };
enum { ROWS_AHEAD = 2 };

static graze_status resolve_frame(const sampling *settings, const graze_frame *given,
                                  graze_frame *frame) {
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
        RETURN_IF_ERROR(graze_check_coordinates(settings, &frame->coordinates));
    /* Where nothing reads it, it need not have been set. */
    if (!settings->has_layers || (settings->is_cube && frame->plane))
        frame->coordinates.w = NULL;
    if (frame->stride % (ptrdiff_t)sizeof(float) != 0)
        return GRAZE_ERROR_STRIDE;
    RETURN_IF_ERROR(resolve_stride(&frame->stride, (ptrdiff_t)(frame->width * sizeof(float))));
    return resolve_stride(&frame->coverage.stride, (ptrdiff_t)frame->width);
}

ALWAYS_INLINE void prefetch_bytes(const void *start, ptrdiff_t count) {
    for (ptrdiff_t at = 0; at < count; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
    __builtin_prefetch((const char *)start + count - 1);
}

/* A tile's rows are too short for the hardware to see where the next one is. */
ALWAYS_INLINE void prefetch_row(const frame_walk *walk, const graze_frame *frame, int x, int count,
                                int y) {
    const ptrdiff_t target_bytes = walk->target_bytes;
    const graze_coordinates *at = &frame->coordinates;
    const float *const arrays[] = {at->u, at->v, at->dudx, at->dvdx, at->dudy, at->dvdy};
    for (size_t i = 0; i < COUNT_OF(arrays) && !frame->plane && arrays[i]; i++)
        prefetch_bytes((const char *)(arrays[i] + x) + y * frame->stride,
                       count * (ptrdiff_t)sizeof(float));
    const float *const more[] = {at->w, at->dwdx, at->dwdy};
    for (size_t i = 0; i < COUNT_OF(more) && more[i]; i++)
        prefetch_bytes((const char *)(more[i] + x) + y * frame->stride,
                       count * (ptrdiff_t)sizeof(float));
    if (target_bytes)
        prefetch_bytes((char *)walk->target.data + y * walk->target.stride + x * target_bytes,
                       count * target_bytes);
}

/* A tile's texels, at about 64 bytes a pixel, should fit the cache; but threads need enough tiles
 * to even out the horizon's cost. */
static int tile_height(const executor *run, const graze_frame *frame, int tile_width) {
    int by_cache = (int)(run->cache_bytes / 64 / tile_width);
    int tiles_across = divide_up((int)frame->width, tile_width);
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
    int step; /* from one footprint to the next, each way: 2 for quads, or 1 */
    int tiles_across, tile_width, tile_height;
} tile_grid;

static void visit_tiles(void *context, int first_tile, int end_tile, int thread) {
    (void)thread;
    const tile_grid *grid = context;
    const graze_frame *frame = &grid->frame;
    int height = (int)frame->height;
    row_visitor *visit_row = grid->step == 2 ? graze_visit_quad_row : graze_visit_pixel_row;
    tally totals = {0};
    for (int tile = first_tile; tile < end_tile; tile++) {
        int x = tile % grid->tiles_across * grid->tile_width;
        int end = min_int(x + grid->tile_width, (int)frame->width);
        int top = tile / grid->tiles_across * grid->tile_height;
        int bottom = min_int(top + grid->tile_height, height);
        for (int y = top; y < bottom; y += grid->step) {
            for (int ahead = y + ROWS_AHEAD; ahead < min_int(y + ROWS_AHEAD + grid->step, height);
                 ahead++)
                prefetch_row(grid->walk, frame, x, end - x, ahead);
            visit_row(grid->walk, frame, x, end, y, &totals);
        }
    }
    if (grid->walk->count)
        add_tally(&grid->walk->totals, &totals);
}

graze_status graze_walk_frame(frame_walk *walk, const graze_frame *given, ptrdiff_t target_bytes) {
    tile_grid grid = {.walk = walk};
    walk->target_bytes = target_bytes;
    RETURN_IF_ERROR(resolve_frame(&walk->settings, given, &grid.frame));
    int width = (int)grid.frame.width;
    int height = (int)grid.frame.height;
    if (target_bytes && !walk->target.data)
        return GRAZE_ERROR_NULL;
    RETURN_IF_ERROR(resolve_stride(&walk->target.stride, width * target_bytes));

    executor run = narrowed_to_shares(&walk->run, width * height / MIN_PIXELS_PER_THREAD);
    bool has_own_derivatives = !grid.frame.plane && grid.frame.coordinates.dudx;
    grid.step = walk->settings.plans_quads && !has_own_derivatives ? 2 : 1;
    grid.tile_width = grid.step * SPAN_PIXELS;
    grid.tiles_across = divide_up(width, grid.tile_width);
    /* Quads start at even pixels, whatever the tiles. */
    grid.tile_height =
        divide_up(tile_height(&run, &grid.frame, grid.tile_width), grid.step) * grid.step;
    graze_parallel_for(&run, grid.tiles_across * divide_up(height, grid.tile_height), 1,
                       visit_tiles, &grid);
    return GRAZE_OK;
}

static void sample_span(const frame_walk *walk, const span *pixels, uint8_t *out) {
    walk->settings.entries.any(&walk->settings, pixels, out);
}

graze_status graze_sample_frame(const graze_texture *texture, const graze_sampler *sampler,
                                const graze_frame *frame, graze_pixels target,
                                const graze_execution *execution) {
    if (!texture)
        return GRAZE_ERROR_NULL;
    frame_walk walk = {.target = target, .write = sample_span};
    RETURN_IF_ERROR(graze_prepare_sampling(&texture->shape, texture, sampler, GRAZE_OUTPUT_TEXELS,
                                           &walk.settings));
    RETURN_IF_ERROR(graze_resolve_execution(execution, &walk.run));
    choose_routes_of(walk.run.backend, &walk.settings);
    return graze_walk_frame(&walk, frame, texel_bytes(texture->kind));
}
