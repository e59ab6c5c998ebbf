/* A pixel's outline on a cube is curved and may cross faces, so its mean is taken from point
 * samples on the screen, each in the scene's exact direction. The Gaussian is cut at the edges of
 * pixels, so one pixel's samples serve all the 3x3 pixels whose weights reach it. */
#include "cube.h"

#include "bell.h"
#include "scene/directions.h"
#include "support/cube_faces.h"

enum { MOST_TAPS = 3 };

typedef struct cube_job {
    const texel_grid *faces;
    const uv_buffer *uvs;
    double density;
    int reach; /* how many pixels to each side have a part in a pixel's mean */
} cube_job;

/* In half texels from the middle of the cube, where a face lies `side` away. */
static quad texel_centred_on(const texel_grid *faces, vec3 centre) {
    int64_t side = faces->sides[0];
    int face = face_towards(centre);
    vec3 local = to_face(&CUBE_FACES[face], centre);
    return texel_at(faces, ((int64_t)local.x + side) / 2,
                    face * side + ((int64_t)local.y + side) / 2);
}

/* Vulkan's rule: a texel past an edge is its neighbour on the next face, and the one past a corner
 * is the mean of the three that meet there. */
static void texel_near_edge(const texel_grid *faces, int face, int64_t column, int64_t row,
                            quad *texel) {
    double side = (double)faces->sides[0], last = side - 1;
    double x = 2.0 * (double)column - last, y = 2.0 * (double)row - last;
    vec3 inside = {CLAMP(x, -last, last), CLAMP(y, -last, last), side};
    vec3 beside = {CLAMP(x, -side, side), inside.y, last};
    vec3 below = {inside.x, CLAMP(y, -side, side), last};
    bool is_beside = x != inside.x, is_below = y != inside.y;
    const vec3 centres[] = {inside, beside, below};
    const bool counts[] = {is_beside == is_below, is_beside, is_below};
    *texel = (quad){0};
    for (int i = 0; i < 3; i++)
        if (counts[i])
            *texel += texel_centred_on(faces, from_face(&CUBE_FACES[face], centres[i]));
    *texel /= is_beside && is_below ? 3 : 1;
}

INLINED quad bilinear_towards(const texel_grid *faces, vec3 direction) {
    int64_t side = faces->sides[0];
    int face = face_towards(direction);
    vec3 local = to_face(&CUBE_FACES[face], direction);
    double scale = 0.5 * (double)side / local.z, middle = 0.5 * (double)(side - 1);
    double x = local.x * scale + middle, y = local.y * scale + middle;
    int64_t left = whole_below(x), top = whole_below(y);
    quad texels[4];
    if (left >= 0 && top >= 0 && left + 1 < side && top + 1 < side) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            texels[i] = texel_at(faces, left + i % 2, face * side + top + i / 2);
    } else {
        for (int i = 0; i < 4; i++)
            texel_near_edge(faces, face, left + i % 2, top + i / 2, &texels[i]);
    }
    quad above = texels[0] + (texels[1] - texels[0]) * (x - (double)left);
    quad below = texels[2] + (texels[3] - texels[2]) * (x - (double)left);
    return above + (below - above) * (y - (double)top);
}

/* How many texels the pixel's longest line along each axis crosses, roughly. */
static void measure_spans(const cube_job *job, int x, int y, double spans[2]) {
    enum { POINTS = 4 };
    axis_terms across[POINTS], up[POINTS];
    vec3 on_cube[POINTS][POINTS];
    bool is_whole = true;
    for (int i = 0; i < POINTS; i++) {
        across[i] = terms_at(job->uvs, 0, x + i / (POINTS - 1.0));
        up[i] = terms_at(job->uvs, 1, y + i / (POINTS - 1.0));
    }
    for (int j = 0; j < POINTS; j++)
        for (int i = 0; i < POINTS; i++) {
            vec3 direction = direction_from(job->uvs->triangles.directions, across[i], up[j]);
            is_whole &= is_in_view(job->uvs->triangles.directions, across[i], up[j]);
            on_cube[j][i] =
                times(direction, 0.5 * (double)job->faces->sides[0] /
                                     dot(direction, CUBE_FACES[face_towards(direction)].normal));
        }
    spans[0] = spans[1] = 0;
    for (int j = 0; j < POINTS; j++)
        for (int i = 1; i < POINTS; i++) {
            spans[0] = MAX(spans[0], length_of(minus(on_cube[j][i], on_cube[j][i - 1])));
            spans[1] = MAX(spans[1], length_of(minus(on_cube[i][j], on_cube[i - 1][j])));
        }
    /* Directions change ever faster towards the ball's outline, however large the texels are. */
    const double least_on_outline = 32;
    for (int axis = 0; axis < 2; axis++)
        spans[axis] = MAX(spans[axis] * (POINTS - 1), is_whole ? 0 : least_on_outline);
}

/* A column or a row of samples, and its weight in the pixel before, its own and the one after. */
typedef struct sample_line {
    axis_terms terms;
    double weights[MOST_TAPS];
} sample_line;

/* Over many texels the errors of single samples cancel, so each texel needs fewer. They cancel
 * further in the Gaussian, which spans more pixels. */
static sample_line *sample_lines(const cube_job *job, int axis, int pixel, double span,
                                 int *count) {
    *count = (int)ceil(job->density * (3 + (job->reach ? 6 : 9) * sqrt(span) + 0.7 * span));
    sample_line *lines = g_new(sample_line, *count);
    for (int i = 0; i < *count; i++) {
        double offset = (i + 0.5) / *count - 0.5;
        quad away = {offset + 1, offset, offset - 1};
        quad weights = job->reach ? bell(BELL_SCALE * away * away) : (quad){1};
        lines[i].terms = terms_at(job->uvs, axis, pixel + 0.5 + offset);
        for (int k = 0; k < MOST_TAPS; k++)
            lines[i].weights[k] = weights[k] / *count;
    }
    return lines;
}

typedef struct weighted_sum {
    quad colour;
    double weight;
} weighted_sum;

INLINED void add_weighted(weighted_sum *sum, quad colour, double own_weight, double weight) {
    sum->colour += colour * weight;
    sum->weight += own_weight * weight;
}

/* What one pixel's samples give to each pixel round it, by row and column. */
typedef struct pixel_shares {
    weighted_sum to[MOST_TAPS][MOST_TAPS];
} pixel_shares;

/* The midpoint rule. Samples that miss the ball have no weight. */
WIDE static void sample_pixel(const cube_job *job, int x, int y, pixel_shares *shares) {
    const texel_grid faces = *job->faces;
    const graze_plugin_directions kind = job->uvs->triangles.directions;
    const int taps = 2 * job->reach + 1;
    double spans[2];
    measure_spans(job, x, y, spans);
    int columns, rows;
    g_autofree sample_line *across = sample_lines(job, 0, x, spans[0], &columns);
    g_autofree sample_line *down = sample_lines(job, 1, y, spans[1], &rows);
    *shares = (pixel_shares){0};
    for (int j = 0; j < rows; j++) {
        weighted_sum row[MOST_TAPS] = {0};
        for (int i = 0; i < columns; i++) {
            if (!is_in_view(kind, across[i].terms, down[j].terms))
                continue;
            quad colour =
                bilinear_towards(&faces, direction_from(kind, across[i].terms, down[j].terms));
            for (int k = 0; k < taps; k++)
                add_weighted(&row[k], colour, 1, across[i].weights[k]);
        }
        for (int m = 0; m < taps; m++)
            for (int k = 0; k < taps; k++)
                add_weighted(&shares->to[m][k], row[k].colour, row[k].weight, down[j].weights[m]);
    }
}

static bool reaches_covered_pixel(const cube_job *job, int x, int y) {
    const uv_buffer *uvs = job->uvs;
    for (int row = MAX(y - job->reach, 0); row <= MIN(y + job->reach, (int)uvs->height - 1); row++)
        for (int i = MAX(x - job->reach, 0); i <= MIN(x + job->reach, (int)uvs->width - 1); i++)
            if (uvs->objects[(size_t)row * uvs->width + (size_t)i] != NO_OBJECT)
                return true;
    return false;
}

void integrate_cube(const texel_grid *faces, const uv_buffer *uvs, reference weighting,
                    double density, truth *exact) {
    texel_grid inside = *faces;
    inside.never_wraps = true;
    const cube_job job = {&inside, uvs, density, weighting == REFERENCE_GAUSSIAN};
    const int margin = 2 * job.reach, taps = margin + 1, pitch = (int)uvs->width + margin;
    /* The last rows of the frame and its margin, in a ring. */
    g_autofree pixel_shares *ring = g_new(pixel_shares, taps * pitch);
    for (int row = 0; row < (int)uvs->height + margin; row++) {
        show_progress("truth, row", (size_t)row, uvs->height + (size_t)margin);
#pragma omp parallel for schedule(dynamic, 4)
        for (int i = 0; i < pitch; i++)
            if (reaches_covered_pixel(&job, i - job.reach, row - job.reach))
                sample_pixel(&job, i - job.reach, row - job.reach, &ring[row % taps * pitch + i]);
        for (int x = 0; row >= margin && x < (int)uvs->width; x++) {
            size_t pixel = (size_t)(row - margin) * uvs->width + (size_t)x;
            if (uvs->objects[pixel] == NO_OBJECT)
                continue;
            weighted_sum sum = {0};
            for (int m = 0; m < taps; m++)
                for (int k = 0; k < taps; k++) {
                    weighted_sum share = ring[(row - m) % taps * pitch + x + margin - k].to[m][k];
                    add_weighted(&sum, share.colour, share.weight, 1);
                }
            quad mean = sum.colour / sum.weight;
            store_mean(faces, &mean, exact->rgba[pixel]);
        }
    }
}
