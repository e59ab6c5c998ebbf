/* Near a face's edges, a level is made in tiles. Each tile's sources are copied together from
 * whichever faces they lie on, so that the usual reducer serves. */
#include "core/cube.h"
#include "level_set.h"

enum {
    MOST_TILE_SIDE = MAX_LANES,
    /* The widest kernel, where three texels become one. */
    MOST_TAPS = 3 * GRAZE_MAX_WEIGHTS / 2 + 1,
    TILE_BYTES = sizeof(any_texel) * MOST_TAPS * MOST_TAPS,
    /* No less than the scratch_pitch of a tile's sources. */
    TILE_PITCH = 2 * MOST_TILE_SIDE + MOST_TAPS + 2 * ROW_MARGIN + 4 * MAX_LANES
};

typedef struct edge_reduction {
    const graze_texture_desc *desc;
    level_view sources[GRAZE_CUBE_FACES];
    reduction whole;   /* of one face */
    axis_weights axis; /* either one's, with no weights */
    reduce_rows *reduce;
} edge_reduction;

static int sources_under(const axis_weights *axis, int targets) {
    return ((targets - 1) << axis->halves) + axis->taps;
}

static void gather_tile(const edge_reduction *job, cube_point corner, const level_view *tile) {
    const ptrdiff_t size = texel_bytes(job->whole.kind);
    const int side = job->whole.source.width;
    for (int j = 0; j < tile->height; j++)
        for (int i = 0, count; i < tile->width; i += count) {
            const cube_point wanted = {corner.face, corner.x + i, corner.y + j};
            const bool is_inside =
                min_int(wanted.x, wanted.y) >= 0 && max_int(wanted.x, wanted.y) < side;
            const cube_point found = is_inside ? wanted : fold_texel(wanted, side);
            count = is_inside ? min_int(tile->width - i, side - wanted.x) : 1;
            memcpy(row_of(tile, j) + i * size,
                   row_of(&job->sources[found.face], found.y) + found.x * size,
                   (size_t)(count * size));
        }
}

static axis_weights tile_axis(const edge_reduction *job, int first, int count, float *weights) {
    axis_weights axis = job->axis;
    axis.weights = weights;
    axis.pitch = axis.varies ? MOST_TILE_SIDE : 1;
    graze_fill_weights(job->desc, job->whole.source.width, job->whole.target.width, first,
                       first + count, &axis);
    axis.first = 0;
    return axis;
}

static void reduce_tile(const edge_reduction *job, int face, texel_box box) {
    _Alignas(CACHE_LINE) uint8_t texels[TILE_BYTES];
    _Alignas(CACHE_LINE) float linear[2 * CHANNELS * TILE_PITCH] = {0};
    float across[MOST_TAPS * MOST_TILE_SIDE], down[MOST_TAPS * MOST_TILE_SIDE];
    const axis_weights *axis = &job->axis;
    reduction step = job->whole;
    const ptrdiff_t size = texel_bytes(step.kind);
    const int width = sources_under(axis, box.width);
    step.source = (level_view){texels, width * size, width, sources_under(axis, box.height)};
    step.source_margin = -axis->first;
    step.target = (level_view){row_of(&step.target, box.y) + box.x * size, step.target.stride,
                               box.width, box.height};
    step.end_column = box.width;
    step.across = tile_axis(job, box.x, box.width, across);
    step.down = tile_axis(job, box.y, box.height, down);
    gather_tile(job, (cube_point){face, tap_source(axis, box.x, 0), tap_source(axis, box.y, 0)},
                &step.source);
    for (int y = 0; y < box.height; y++)
        job->reduce(&step, y, y + 1, linear);
}

static void reduce_band(const edge_reduction *job, int face, texel_box band) {
    int side = MOST_TILE_SIDE;
    while (box_bytes((texel_box){0, 0, sources_under(&job->axis, min_int(side, band.width)),
                                 sources_under(&job->axis, min_int(side, band.height))},
                     job->whole.kind) > TILE_BYTES)
        side--;
    for (int y = 0; y < band.height; y += side)
        for (int x = 0; x < band.width; x += side)
            reduce_tile(job, face,
                        (texel_box){band.x + x, band.y + y, min_int(side, band.width - x),
                                    min_int(side, band.height - y)});
}

void graze_reduce_cube_edges(const level_set *levels, int level, graze_backend backend) {
    edge_reduction job = {.desc = levels->desc,
                          .reduce = graze_row_functions[backend]->reduce[REDUCE_SEPARABLE]};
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
        const texel_box bands[] = {{0, 0, side, near},
                                   {0, far, side, side - far},
                                   {0, near, near, far - near},
                                   {far, near, side - far, far - near}};
        for (size_t i = 0; i < COUNT_OF(bands); i++)
            reduce_band(&job, face, bands[i]);
    }
}
