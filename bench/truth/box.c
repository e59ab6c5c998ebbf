/* A pixel's square is a quadrilateral in the texture, and its mean is the integral there of f W
 * over that of W, where f is bilinear level 0 and W is the screen area of a texel. By Green's
 * theorem,
 *
 *     the integral of f W dx dy  =  the integral round the outline of F dy,
 *
 * where F(x, y) is the integral of f W along the row up to x, from wherever that row likes to
 * start. With W linear, F is a polynomial in each cell between four texels, and the texels to its
 * left enter only through two running sums. So the outline is cut at every cell, and the inside is
 * only added up. */
#include "box.h"

/* W is not quite linear. It is taken so over parts of the pixel in which w changes by this much,
 * which misplaces less than 0.03% of the weight. */
#define LARGEST_SLOPE 0.025
/* Below this width, in texels, opposite sides' terms cancel to rounding error. */
#define LEAST_WIDTH 1e-4
enum { MAX_ROWS = 8192, LONGEST_RUN = 4096 };

/* A row's texels c[k] up to `column`: the sums of c[k] and of c[k] (column - k). */
typedef struct row_sums {
    quad sum, moment;
    int64_t column, row; /* `row` is wrapped */
    uint64_t part;       /* that they were started for */
} row_sums;

struct box_scratch {
    uint64_t part;
    row_sums rows[MAX_ROWS];
};

box_scratch *box_scratch_new(void) {
    return allocate(sizeof(box_scratch), "truth");
}

void box_scratch_free(box_scratch *scratch) {
    release(scratch);
}

/* The two sums over `count` texels from `first` on. */
INLINED void sum_texels(const texel_grid *texels, int64_t row, int64_t first, int64_t count,
                        quad *sum, quad *moment) {
    *sum = *moment = (quad){0};
    while (count > 0) {
        index_run run = run_from(first, texels->sides[0], texels->wraps[0]);
        int64_t length = MIN(MIN(run.length, count), LONGEST_RUN);
        const uint8_t *codes = codes_at(texels, run.first, row);
        int64_t step = row == OUTSIDE ? 0 : run.step * texels->texel_bytes;
        if (texels->codes_are_linear) {
            code_quad run_sum = {0};
            code_quad run_moment = {0};
#pragma GCC unroll 4
            for (int64_t k = 0; k < length; k++) {
                run_moment += run_sum;
                run_sum += bytes_at(codes + k * step);
            }
            *moment += *sum * (double)length + as_doubles(run_moment);
            *sum += as_doubles(run_sum);
        } else {
            for (int64_t k = 0; k < length; k++) {
                *moment += *sum;
                *sum += decoded(texels, codes + k * step);
            }
        }
        first += length;
        count -= length;
    }
}

/* `left` and `right` are the texels at `column` and after it, which serve for a single step. */
INLINED void move_sums(const texel_grid *texels, row_sums *sums, int64_t column, quad left,
                       quad right) {
    int64_t distance = column - sums->column;
    quad sum = distance > 0 ? left : right;
    quad moment = {0};
    if (distance == 0)
        return;
    if (distance > 1 || distance < -1)
        sum_texels(texels, sums->row, MIN(column, sums->column) + 1, ABS(distance), &sum, &moment);
    if (distance > 0) {
        sums->moment += sums->sum * (double)distance + moment;
        sums->sum += sum;
    } else {
        sums->sum -= sum;
        sums->moment += sums->sum * (double)distance - moment;
    }
    sums->column = column;
}

/* One part of a pixel, and the integrals so far. Points are measured from the texel `origin`. */
typedef struct outline_walk {
    const texel_grid *texels;
    box_scratch *scratch;
    int64_t origin[2], top_row;
    double w0, wx, wy; /* W = w0 + wx x + wy y */
    quad integral;
    double weight;
} outline_walk;

/* A row's sums start from nothing, wherever the walk first meets it. */
INLINED row_sums *sums_of_row(const outline_walk *walk, int64_t y, int64_t column) {
    row_sums *sums = &walk->scratch->rows[y - walk->top_row];
    if (sums->part != walk->scratch->part) {
        sums->sum = sums->moment = (quad){0};
        sums->column = column;
        sums->row = wrapped(walk->texels, 1, walk->origin[1] + y);
        sums->part = walk->scratch->part;
    }
    return sums;
}

INLINED double both_points(quad lanes, int row) {
    return (lanes + (quad){lanes[1], lanes[0], lanes[3], lanes[2]})[2 * row];
}

/* A piece of the outline inside the cell whose upper left texel is `cell`, by Gauss's two points.
 * At u past column i, with V the value of W at that column, a row's F is
 *
 *     V sum - wx moment - c[i] (V (1 - u)^2 / 2 + wx (1/6 - u^2 / 2 + u^3 / 3))
 *                       + c[i + 1] (V u^2 / 2 + wx u^3 / 3).
 *
 * The four lanes are the two points, for the row above and then for the row below. */
INLINED void add_piece(outline_walk *walk, const int64_t cell[2], const double from[2],
                       const double to[2]) {
    const double early = 0.21132486540518713;
    const quad along = {early, 1 - early, early, 1 - early};
    double rise = to[1] - from[1];
    quad u = (from[0] - (double)cell[0]) + (to[0] - from[0]) * along;
    quad y = from[1] + rise * along;
    quad down = y - (double)cell[1];
    quad share = ((quad){1, 1, 0, 0} + (quad){-1, -1, 1, 1} * down) * (rise / 2);
    quad v = (walk->w0 + walk->wx * (double)cell[0] + walk->wy * y) * share;
    quad wx = walk->wx * share;
    quad half_square = 0.5 * u * u;
    quad on_right = half_square * (v + wx * u * (2.0 / 3));
    quad off_left = on_right + v * (0.5 - u) + wx * (1.0 / 6 - half_square);

    const texel_grid *texels = walk->texels;
    int64_t column = walk->origin[0] + cell[0];
    int64_t columns[] = {wrapped(texels, 0, column), wrapped(texels, 0, column + 1)};
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        row_sums *sums = sums_of_row(walk, cell[1] + k, column);
        quad left = texel_at(texels, columns[0], sums->row);
        quad right = texel_at(texels, columns[1], sums->row);
        move_sums(texels, sums, column, left, right);
        walk->integral += (sums->sum * both_points(v, k) - sums->moment * both_points(wx, k)) +
                          (right * both_points(on_right, k) - left * both_points(off_left, k));
    }
}

/* The same integral for f = 1, whose F is a quadratic along the whole side: Simpson's rule. */
INLINED void add_weight(outline_walk *walk, const double from[2], const double to[2]) {
    const quad along = {0, 0.5, 0.5, 1};
    quad x = from[0] + (to[0] - from[0]) * along;
    quad y = from[1] + (to[1] - from[1]) * along;
    quad terms = x * (walk->w0 + walk->wx / 2 * x + walk->wy * y);
    walk->weight += sum_of(terms * (quad){1, 2, 2, 1}) * (to[1] - from[1]) / 6;
}

/* A side's way through the cells along one axis. */
typedef struct crossings {
    int64_t cell, step, left;
    double next,
        pitch; /* as shares of the side: to the next line between cells, and between lines */
} crossings;

INLINED crossings crossings_of(double from, double to) {
    crossings way = {.cell = whole_below(from), .step = to > from ? 1 : -1};
    way.left = way.step * (whole_below(to) - way.cell);
    way.pitch = way.left ? 1 / fabs(to - from) : 0;
    way.next = way.left ? fabs((double)(way.cell + (way.step > 0)) - from) * way.pitch : INFINITY;
    return way;
}

INLINED void step_over(crossings *way) {
    way->cell += way->step;
    way->next = --way->left ? way->next + way->pitch : INFINITY;
}

INLINED void add_side(outline_walk *walk, const double from[2], const double to[2]) {
    enum { ROWS_AHEAD = 8 };
    if (from[1] == to[1])
        return;
    add_weight(walk, from, to);
    crossings x = crossings_of(from[0], to[0]);
    crossings y = crossings_of(from[1], to[1]);
    const int64_t ahead[] = {
        walk->origin[0] +
            (y.left > ROWS_AHEAD ? (int64_t)((to[0] - from[0]) * y.pitch * ROWS_AHEAD) : 0),
        walk->origin[1] + y.step * ROWS_AHEAD};
    double start[] = {from[0], from[1]};
    for (;;) {
        double share = MIN(MIN(x.next, y.next), 1);
        const double end[] = {from[0] + (to[0] - from[0]) * share,
                              from[1] + (to[1] - from[1]) * share};
        add_piece(walk, (const int64_t[]){x.cell, y.cell}, start, end);
        start[0] = end[0];
        start[1] = end[1];
        if (x.next < y.next) {
            step_over(&x);
        } else if (y.left) {
            step_over(&y);
            if (y.left > ROWS_AHEAD)
                __builtin_prefetch(codes_at(walk->texels,
                                            wrapped(walk->texels, 0, ahead[0] + x.cell),
                                            wrapped(walk->texels, 1, ahead[1] + y.cell)));
        } else {
            return;
        }
    }
}

/* The mean over the part of the pixel that lies within `half` of `middle` each way. */
INLINED bool mean_of_part(const texel_grid *texels, const pixel_map *map, const double middle[2],
                          const double half[2], box_scratch *scratch, quad *mean) {
    outline_walk walk = {.texels = texels, .scratch = scratch};
    double anchor[2];
    double corners[4][2];
    project(map, middle[0], middle[1], anchor);
    for (int k = 0; k < 4; k++)
        project(map, middle[0] + (k == 1 || k == 2 ? half[0] : -half[0]),
                middle[1] + (k >= 2 ? half[1] : -half[1]), corners[k]);
    double spans[2];
    double low[2];
    for (int axis = 0; axis < 2; axis++) {
        walk.origin[axis] = whole_below(map->centre[axis] + anchor[axis]);
        double shift = map->centre[axis] - (double)walk.origin[axis];
        double high = low[axis] = anchor[axis] += shift;
        for (int k = 0; k < 4; k++) {
            corners[k][axis] += shift;
            low[axis] = MIN(low[axis], corners[k][axis]);
            high = MAX(high, corners[k][axis]);
        }
        spans[axis] = high - low[axis];
    }
    /* W is w^3, here relative to its value at the anchor. */
    inverse_map back = inverse_of(map);
    double w = 1 + map->slope[0] * middle[0] + map->slope[1] * middle[1];
    walk.wx = -3 * w * back.per_w[0];
    walk.wy = -3 * w * back.per_w[1];
    walk.w0 = 1 - walk.wx * anchor[0] - walk.wy * anchor[1];
    /* Two points are exact but for a term in W's gradient, which is steep across a sliver. */
    double piece = MIN(1, MAX(spans[0], spans[1]));
    if (MAX(spans[0], spans[1]) > MAX_ROWS - 4 || (fabs(walk.wx) + fabs(walk.wy)) * piece > 1)
        return false;
    walk.top_row = whole_below(low[1]);
    scratch->part++;
    for (int k = 0; k < 4; k++)
        add_side(&walk, corners[k], corners[(k + 1) % 4]);
    *mean = walk.integral / walk.weight;
    return true;
}

WIDE bool box_mean(const texel_grid *texels, const pixel_map *map, double density,
                   box_scratch *scratch, quad *mean) {
    if (!(fabs(area_of(map)) > LEAST_WIDTH * MAX(norm_of(map->dx), norm_of(map->dy))))
        return false;
    const int most_parts = 64;
    int parts[2];
    double half[2];
    for (int axis = 0; axis < 2; axis++) {
        double change = density * fabs(map->slope[axis]) / nearest_w(map, 0.5);
        parts[axis] = (int)MIN(1 + change / LARGEST_SLOPE, most_parts * density + 1);
        half[axis] = 0.5 / parts[axis];
    }
    quad sum = {0};
    for (int j = 0; j < parts[1]; j++)
        for (int i = 0; i < parts[0]; i++) {
            const double middle[] = {(2 * i + 1) * half[0] - 0.5, (2 * j + 1) * half[1] - 0.5};
            quad part;
            if (!mean_of_part(texels, map, middle, half, scratch, &part))
                return false;
            sum += part;
        }
    *mean = sum / (double)(parts[0] * parts[1]);
    return true;
}
