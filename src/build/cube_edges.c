/* Near a face's edges, a level is made in tiles. Each tile's sources are copied together from
 * whichever faces they lie on, so that the usual reducer serves. */
#include "core/cube.h"
#include "level_set.h"

enum {
    MOST_TILE_SIDE = MAX_LANES,
    /* The widest kernel, where three texels become one. */
    MOST_TAPS = 3 * GRAZE_MAX_WEIGHTS / 2 + 1,
    /* Of those, no more lie within FACES_AROUND. Past that, the reducer's clamp repeats the last.
     */
    MOST_GATHERED_TAPS = GRAZE_MAX_WEIGHTS + 6,
    TILE_BYTES = sizeof(any_texel) * MOST_GATHERED_TAPS * MOST_GATHERED_TAPS,
    /* No less than the scratch_pitch of a tile's sources. */
    TILE_PITCH = 2 * MOST_TILE_SIDE + MOST_TAPS + 2 * ROW_MARGIN + 4 * MAX_LANES,
    /* Holds the largest tile, and the reducer's scratch for one row. Smaller tiles leave it more.
     */
    ROOM_FLOATS = TILE_BYTES / sizeof(float) + 2 * CHANNELS * TILE_PITCH
};

typedef struct edge_reduction {
    _Alignas(CACHE_LINE) float room[ROOM_FLOATS];
    uint8_t *tile; /* in that room, after the scratch */
    const graze_texture_desc *desc;
    level_view sources[GRAZE_CUBE_FACES];
    reduction whole;   /* of one face */
    axis_weights axis; /* either one's, with no weights */
    reduce_rows *reduce;
    int tile_side, rows_at_once;
    float across[MOST_TAPS * MOST_TILE_SIDE], down[MOST_TAPS * MOST_TILE_SIDE];
} edge_reduction;

static int sources_under(const edge_reduction *job, int targets) {
    return min_int(((targets - 1) << job->axis.halves) + job->axis.taps,
                   (2 * FACES_AROUND + 1) * job->whole.source.width);
}

static int first_source(const edge_reduction *job, int target) {
    return max_int(tap_source(&job->axis, target, 0), -FACES_AROUND * job->whole.source.width);
}

static const uint8_t *source_texel(const edge_reduction *job, cube_point wanted) {
    const cube_point found = fold_texel(wanted, job->whole.source.width);
    return row_of(&job->sources[found.face], found.y) + found.x * texel_bytes(job->whole.kind);
}

/* How many texels from this one rightwards lie in a line on its own face, or on a neighbour. */
static int texels_in_line(cube_point at, int side) {
    const bool is_beside = at.y >= 0 && at.y < side && at.x >= -side && at.x < 2 * side;
    const bool is_above = at.x >= 0 && at.x < side && at.y >= -side && at.y < 2 * side;
    return is_beside || is_above ? side - (at.x + side) % side : 1;
}

ALWAYS_INLINE void copy_line(ptrdiff_t size, const uint8_t *from, ptrdiff_t step, int count,
                             uint8_t *to) {
    for (int i = 0; i < count; i++)
        memcpy(to + i * size, from + i * step, (size_t)size);
}

static void gather_tile(const edge_reduction *job, cube_point corner, const level_view *tile) {
    const ptrdiff_t size = texel_bytes(job->whole.kind);
    for (int j = 0; j < tile->height; j++)
        for (int i = 0, count; i < tile->width; i += count) {
            const cube_point first = {corner.face, corner.x + i, corner.y + j};
            count = min_int(tile->width - i, texels_in_line(first, job->whole.source.width));
            const uint8_t *from = source_texel(job, first);
            const ptrdiff_t step =
                count > 1 ? source_texel(job, (cube_point){first.face, first.x + 1, first.y}) - from
                          : size;
            uint8_t *to = row_of(tile, j) + i * size;
            if (step == size)
                memcpy(to, from, (size_t)(count * size));
            else if (size == sizeof(uint32_t))
                copy_line(sizeof(uint32_t), from, step, count, to);
            else
                copy_line(size, from, step, count, to);
        }
}

static axis_weights tile_axis(const edge_reduction *job, int first, int count, bool is_filled,
                              float *weights) {
    axis_weights axis = job->axis;
    axis.weights = weights;
    axis.pitch = axis.varies ? MOST_TILE_SIDE : 1;
    if (axis.varies || !is_filled)
        graze_fill_weights(job->desc, job->whole.source.width, job->whole.target.width, first,
                           first + count, &axis);
    axis.margin = (first << axis.halves) - first_source(job, first);
    axis.first += axis.margin;
    return axis;
}

static void reduce_tile(edge_reduction *job, int face, texel_box box) {
    const bool has_weights = face > 0 || box.x > 0 || box.y > 0;
    reduction step = job->whole;
    const ptrdiff_t size = texel_bytes(step.kind);
    const int width = sources_under(job, box.width);
    step.source = (level_view){job->tile, width * size, width, sources_under(job, box.height)};
    step.target = (level_view){row_of(&step.target, box.y) + box.x * size, step.target.stride,
                               box.width, box.height};
    step.end_column = box.width;
    step.across = tile_axis(job, box.x, box.width, has_weights, job->across);
    step.down = tile_axis(job, box.y, box.height, has_weights, job->down);
    gather_tile(job, (cube_point){face, first_source(job, box.x), first_source(job, box.y)},
                &step.source);
    /* The kernels' spare lanes read past what they wrote. */
    memset(job->room, 0, (size_t)(job->tile - (uint8_t *)job->room));
    for (int y = 0; y < box.height; y += job->rows_at_once)
        job->reduce(&step, y, min_int(y + job->rows_at_once, box.height), job->room);
}

static void reduce_band(edge_reduction *job, int face, texel_box band) {
    const int side = job->tile_side;
    for (int y = 0; y < band.height; y += side)
        for (int x = 0; x < band.width; x += side)
            reduce_tile(job, face,
                        (texel_box){band.x + x, band.y + y, min_int(side, band.width - x),
                                    min_int(side, band.height - y)});
}

/* For bands of this depth. */
static void share_room(edge_reduction *job, int depth) {
    int64_t bytes;
    for (job->tile_side = MOST_TILE_SIDE;; job->tile_side--) {
        bytes = box_bytes((texel_box){0, 0, sources_under(job, job->tile_side),
                                      sources_under(job, min_int(job->tile_side, depth))},
                          job->whole.kind);
        if (bytes <= TILE_BYTES)
            break;
    }
    const int row_floats = scratch_rows(&job->whole) * TILE_PITCH;
    job->rows_at_once =
        min_int((ROOM_FLOATS - divide_up((int)bytes, sizeof(float))) / row_floats, CONVOLVED_ROWS);
    job->tile = (uint8_t *)(job->room + (ptrdiff_t)job->rows_at_once * row_floats);
}

void graze_reduce_cube_edges(const level_set *levels, int level, graze_backend backend) {
    edge_reduction job; /* too large to zero */
    job.desc = levels->desc;
    job.reduce = graze_row_functions[backend]->reduce[REDUCE_SEPARABLE];
    for (int face = 0; face < GRAZE_CUBE_FACES; face++)
        job.sources[face] = view_in(levels, face, level - 1);
    const int side = view_in(levels, 0, level).width;
    graze_plan_weights(job.desc, job.sources[0].width, side, &job.axis);
    const int ratio = 1 << job.axis.halves;
    const int reach = max_int(-job.axis.first, job.axis.first + job.axis.taps - ratio);
    const int near = min_int(divide_up(reach, ratio), side), far = max_int(side - near, near);
    for (int face = 0; face < GRAZE_CUBE_FACES; face++) {
        const level_view target = view_in(levels, face, level);
        graze_plan_reduction(job.desc, &job.sources[face], &target, &job.whole);
        if (face == 0)
            share_room(&job, max_int(near, 1));
        const texel_box bands[] = {{0, 0, side, near},
                                   {0, far, side, side - far},
                                   {0, near, near, far - near},
                                   {far, near, side - far, far - near}};
        for (size_t i = 0; i < COUNT_OF(bands); i++)
            reduce_band(&job, face, bands[i]);
    }
}
