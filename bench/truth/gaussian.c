/* In the texture the weight is bell(s, t) w^3, which is smooth, and so a lattice of a few nodes to
 * each sigma integrates it, however large the footprint is. Only the cut is not smooth: there the
 * weight steps from 1.1% of its peak to 0, and a node counts by the share of its cell inside. */
#include "gaussian.h"

#include "bell.h"
#include "sampled.h"

#define NODES_A_SIGMA 1.3
/* Points between texels are not low-passed, so more of them are needed. */
#define POINTS_A_NODE 1.3
/* Gauss's four points on an interval, and their weights. */
static const quad GAUSS_POINTS = {0.06943184420297371, 0.33000947820757187, 0.6699905217924281,
                                  0.9305681557970262};
static const quad GAUSS_WEIGHTS = {0.3478548451374538, 0.6521451548625461, 0.6521451548625461,
                                   0.3478548451374538};

void widest_spacing(const pixel_map *map, double density, double spacing[2]) {
    inverse_map back = inverse_of(map);
    /* Perspective narrows the weight on its near side. */
    double w = 2 - nearest_w(map, 1);
    for (int axis = 0; axis < 2; axis++) {
        const double pixels_a_texel[] = {back.s[axis], back.t[axis]};
        spacing[axis] =
            GAUSSIAN_SIGMA / (NODES_A_SIGMA * density * w * w * norm_of(pixels_a_texel));
    }
}

/* Along an axis, point k stands for the stretch around first + k spacing from the pixel's centre.
 */
typedef struct point_axis {
    double first, spacing;
} point_axis;

typedef struct weighting_plan {
    inverse_map back;
    point_axis axes[2];
    double reach[2];     /* in s and t, to where the softened cut ends */
    double sharpness[2]; /* 1 over its width */
    /* Each side of the cut bounds x, from above or from below, by start + slant y. */
    quad starts[2], slants[2];
    int64_t rows[2]; /* the first and the last */
} weighting_plan;

INLINED void points_between(const point_axis *axis, double low, double high, int64_t range[2]) {
    range[0] = whole_below((low - axis->first) * (1 / axis->spacing)) + 1;
    range[1] = whole_below((high - axis->first) * (1 / axis->spacing));
}

/* Fills in all but the axes. False if there are more than `most` points. */
INLINED bool plan_weighting(const pixel_map *map, double most, weighting_plan *plan) {
    const inverse_map *back = &plan->back;
    plan->back = inverse_of(map);
    for (int k = 0; k < 2; k++) {
        const double *gradient = k ? back->t : back->s;
        const double cell[] = {gradient[0] * plan->axes[0].spacing,
                               gradient[1] * plan->axes[1].spacing};
        plan->sharpness[k] = 1 / norm_of(cell);
        plan->reach[k] = GAUSSIAN_REACH + norm_of(cell) / 2;
    }
    double w = nearest_w(map, MAX(plan->reach[0], plan->reach[1]));
    double top = 0;
    double bottom = 0;
    for (int side = 0; side < 4; side++) {
        /* The side where s or t is its reach, or minus that: normal . p <= reach. */
        double sign = side % 2 ? -1 : 1;
        const double *gradient = side / 2 ? back->t : back->s;
        double reach = plan->reach[side / 2];
        const double normal[] = {sign * gradient[0] - reach * back->per_w[0],
                                 sign * gradient[1] - reach * back->per_w[1]};
        for (int is_upper = 0; is_upper < 2; is_upper++) {
            bool bounds = is_upper ? normal[0] > 1e-12 : normal[0] < -1e-12;
            plan->starts[is_upper][side] = bounds ? reach / normal[0] : is_upper ? 1e9 : -1e9;
            plan->slants[is_upper][side] = bounds ? -normal[1] / normal[0] : 0;
        }
        double corner[2];
        project(map, sign * plan->reach[0], side / 2 ? plan->reach[1] : -plan->reach[1], corner);
        top = MIN(top, corner[1]);
        bottom = MAX(bottom, corner[1]);
    }
    double area = 4 * plan->reach[0] * plan->reach[1] * fabs(area_of(map)) / (w * w);
    if (!(w > 0.01 &&
          (area / plan->axes[0].spacing + bottom - top) / plan->axes[1].spacing <= most))
        return false;
    points_between(&plan->axes[1], top, bottom, plan->rows);
    return true;
}

INLINED void span_of_row(const weighting_plan *plan, double y, int64_t columns[2]) {
    quad low = plan->starts[0] + plan->slants[0] * y;
    quad high = plan->starts[1] + plan->slants[1] * y;
    double from = MAX(MAX(low[0], low[1]), MAX(low[2], low[3]));
    double to = MIN(MIN(high[0], high[1]), MIN(high[2], high[3]));
    points_between(&plan->axes[0], from, MAX(from, to), columns);
}

/* Four times the share of a point's cell that lies within the cut. It is exactly 0 farther out,
 * where bell() means nothing. */
INLINED quad inside_cut(const weighting_plan *plan, int k, quad per_w, quad w) {
    quad depth = plan->reach[k] * plan->sharpness[k] - magnitude(per_w) * plan->sharpness[k] * w;
    quad twice = depth + magnitude(depth);
    return (twice + 2) - magnitude(twice - 2);
}

INLINED quad weights_at(const weighting_plan *plan, quad x, double y) {
    const inverse_map *back = &plan->back;
    quad w = 1 / (back->per_w[0] * x + (1 + back->per_w[1] * y));
    quad s_per_w = back->s[0] * x + back->s[1] * y;
    quad t_per_w = back->t[0] * x + back->t[1] * y;
    quad w2 = w * w;
    return bell((BELL_SCALE * (s_per_w * s_per_w + t_per_w * t_per_w)) * w2) *
           ((w2 * w) * (inside_cut(plan, 0, s_per_w, w) * inside_cut(plan, 1, t_per_w, w)));
}

INLINED quad sum_over_nodes(const lattice *grid, const weighting_plan *plan) {
    quad sum = {0};
    quad total = {0};
    for (int64_t row = plan->rows[0]; row <= plan->rows[1]; row++) {
        int64_t columns[2];
        double y = plan->axes[1].first + (double)row * plan->axes[1].spacing;
        span_of_row(plan, y, columns);
        const narrow_quad *nodes = row_of_nodes(grid, nodes_from(&grid->axes[1], row).first);
        index_run run = {0};
        quad x =
            plan->axes[0].first + ((double)columns[0] + (quad){0, 1, 2, 3}) * plan->axes[0].spacing;
        for (int64_t column = columns[0]; column <= columns[1]; column += 4) {
            quad values[4];
            if (run.length < 4)
                run = nodes_from(&grid->axes[0], column);
            if (run.length >= 4)
                for (int k = 0; k < 4; k++)
                    values[k] = widened(nodes[run.first + k * run.step]);
            else
                for (int k = 0; k < 4; k++)
                    values[k] = widened(nodes[nodes_from(&grid->axes[0], column + k).first]);
            quad weights = weights_at(plan, x, y);
            sum += (values[0] * weights[0] + values[1] * weights[1]) +
                   (values[2] * weights[2] + values[3] * weights[3]);
            total += weights;
            x += 4 * plan->axes[0].spacing;
            run.first += 4 * run.step;
            run.length -= 4;
        }
    }
    return sum / sum_of(total);
}

/* The four points among which is point `index`. */
INLINED quad gauss_points_of(const point_axis *axis, int64_t index) {
    return axis->first + ((double)(index & ~3) - 0.5 + 4 * GAUSS_POINTS) * axis->spacing;
}

/* Points come in Gauss's fours, and a whole number of fours fills a cell, so that none straddles a
 * kink of level 0. */
INLINED quad sum_over_points(const texel_grid *texels, const pixel_map *map,
                             const weighting_plan *plan) {
    quad sum = {0};
    quad total = {0};
    for (int64_t row = plan->rows[0]; row <= plan->rows[1]; row++) {
        int64_t columns[2];
        double y = gauss_points_of(&plan->axes[1], row)[row & 3];
        span_of_row(plan, y, columns);
        texel_line line = line_at(texels, map->centre[1] + y);
        quad shares = GAUSS_WEIGHTS * GAUSS_WEIGHTS[row & 3];
        quad x = gauss_points_of(&plan->axes[0], columns[0]);
        int64_t cell = whole_below(map->centre[0] + x[1]);
        quad left = on_line(texels, line, cell);
        quad right = on_line(texels, line, cell + 1);
        for (int64_t column = columns[0] & ~3; column <= columns[1]; column += 4) {
            if (map->centre[0] + x[1] > (double)(cell + 1)) {
                left = right;
                right = on_line(texels, line, ++cell + 1);
            }
            quad weights = weights_at(plan, x, y) * shares;
            sum += left * sum_of(weights) +
                   (right - left) * sum_of(weights * (x + (map->centre[0] - (double)cell)));
            total += weights;
            x += 4 * plan->axes[0].spacing;
        }
    }
    return sum / sum_of(total);
}

WIDE bool gaussian_mean(const texel_grid *texels, const lattice *grid, const pixel_map *map,
                        double density, quad *mean) {
    const double points_a_sample = 16; /* that cost the same */
    const double least_spacing = 1e-6;
    weighting_plan plan;
    double widest[2];
    widest_spacing(map, density, widest);
    if (!(widest[0] > least_spacing && widest[1] > least_spacing))
        return false;
    for (int a = 0; a < 2; a++) {
        double spacing =
            grid ? grid->axes[a].spacing : 0.25 / ceil(0.25 * POINTS_A_NODE / widest[a]);
        plan.axes[a] = (point_axis){.first = spacing / 2 - (grid ? 0.5 : 0) - map->centre[a],
                                    .spacing = spacing};
    }
    if (!plan_weighting(map, points_a_sample * least_samples(map, REFERENCE_GAUSSIAN, density),
                        &plan))
        return false;
    *mean = grid ? sum_over_nodes(grid, &plan) : sum_over_points(texels, map, &plan);
    return isfinite(sum_of(*mean));
}
