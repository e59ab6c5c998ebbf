/* What each pixel should be: the weighted mean of bilinear level 0 over it, in double precision.
 * It shares no code with the library that it judges. */
#include "truth.h"

#include "transfer.h"

#include <math.h>
#include <omp.h>

const char *const REFERENCE_NAMES[] = {"box", "gaussian", NULL};

enum {
    MIN_SAMPLES_A_SIDE = 4,
    MAX_SAMPLES_A_SIDE = 4096,
    LARGE_FOOTPRINT = 1024,
    MAX_SAMPLES = 1 << 16,
    OUTSIDE = -1
};
/* Not a whole number, which would beat against the texel grid. */
#define SAMPLES_PER_TEXEL 1.15
/* The midpoint rule's error falls fourfold with each doubling, so the finer of two estimates that
 * are this close is within about a third of it, and most are far closer. */
#define TOLERANCE 0.3
#define GAUSSIAN_SIGMA 0.5
#define GAUSSIAN_REACH 1.5

/* A pixel's projective map, in texels, with texel centres at whole numbers. */
typedef struct pixel_map {
    const bench_material *material;
    const double *linear;
    reference weighting;
    double reach;
    double centre[2], dx[2], dy[2], slope[2];
} pixel_map;

static int64_t wrap_texel(int64_t index, int64_t side, graze_wrap wrap) {
    if (index >= 0 && index < side)
        return index;
    if (wrap == GRAZE_WRAP_BORDER)
        return OUTSIDE;
    if (wrap == GRAZE_WRAP_CLAMP)
        return index < 0 ? 0 : side - 1;
    int64_t period = wrap == GRAZE_WRAP_MIRROR ? 2 * side : side;
    index = index < 0 ? period - 1 - (-1 - index) % period : index % period;
    return index < side ? index : period - 1 - index;
}

typedef struct colour {
    double r, g, b, a;
} colour;

static inline colour mixed(colour from, colour to, double share) {
    return (colour){from.r + (to.r - from.r) * share, from.g + (to.g - from.g) * share,
                    from.b + (to.b - from.b) * share, from.a + (to.a - from.a) * share};
}

static colour wrapped_texel(const pixel_map *map, int64_t x, int64_t y) {
    const image *picture = map->material->picture;
    const graze_texture_desc *desc = &map->material->desc;
    int64_t column = wrap_texel(x, picture->width, desc->wrap_u);
    int64_t row = wrap_texel(y, picture->height, desc->wrap_v);
    unsigned codes[4];
    for (int c = 0; c < 4; c++)
        codes[c] = column == OUTSIDE || row == OUTSIDE
                       ? desc->border[c]
                       : get_code(picture, (size_t)(row * picture->width + column), c);
    return (colour){map->linear[codes[0]], map->linear[codes[1]], map->linear[codes[2]],
                    codes[3] / (largest_code(picture->format) / 255.0)};
}

static inline colour texel_of(const double *linear, const uint8_t *codes) {
    return (colour){linear[codes[0]], linear[codes[1]], linear[codes[2]], codes[3]};
}

static inline colour reconstruct(const pixel_map *map, double x, double y) {
    const image *picture = map->material->picture;
    int64_t left = (int64_t)x - (x < 0);
    int64_t top = (int64_t)y - (y < 0);
    double across = x - (double)left;
    double down = y - (double)top;
    if ((uint64_t)left >= picture->width - 1 || (uint64_t)top >= picture->height - 1 ||
        picture->format != GRAZE_FORMAT_RGBA8)
        return mixed(
            mixed(wrapped_texel(map, left, top), wrapped_texel(map, left + 1, top), across),
            mixed(wrapped_texel(map, left, top + 1), wrapped_texel(map, left + 1, top + 1), across),
            down);
    const uint8_t *above = picture->pixels + 4 * (top * picture->width + left);
    const uint8_t *below = above + 4 * (size_t)picture->width;
    return mixed(mixed(texel_of(map->linear, above), texel_of(map->linear, above + 4), across),
                 mixed(texel_of(map->linear, below), texel_of(map->linear, below + 4), across),
                 down);
}

static double offset_of(const pixel_map *map, int index, int count) {
    return map->reach * (2 * index + 1 - count) / count;
}

static double weight_of(const pixel_map *map, double offset) {
    return map->weighting == REFERENCE_BOX
               ? 1
               : exp(-offset * offset / (2 * GAUSSIAN_SIGMA * GAUSSIAN_SIGMA));
}

static void integrate(const pixel_map *map, int columns, int rows, double rgb[4]) {
    double offsets[MAX_SAMPLES_A_SIDE];
    double weights[MAX_SAMPLES_A_SIDE];
    double xs[MAX_SAMPLES_A_SIDE], ys[MAX_SAMPLES_A_SIDE];
    double across = 0;
    double down = 0;
    double sum[4] = {0};
    for (int i = 0; i < columns; i++) {
        offsets[i] = offset_of(map, i, columns);
        across += weights[i] = weight_of(map, offsets[i]);
    }
    for (int j = 0; j < rows; j++) {
        double t = offset_of(map, j, rows);
        double row_weight = weight_of(map, t);
        down += row_weight;
        for (int i = 0; i < columns; i++) {
            double s = offsets[i];
            double per_w = 1 / (1 + map->slope[0] * s + map->slope[1] * t);
            xs[i] = map->centre[0] + (map->dx[0] * s + map->dy[0] * t) * per_w;
            ys[i] = map->centre[1] + (map->dx[1] * s + map->dy[1] * t) * per_w;
        }
        for (int i = 0; i < columns; i++) {
            colour sample = reconstruct(map, xs[i], ys[i]);
            double weight = row_weight * weights[i];
            sum[0] += weight * sample.r;
            sum[1] += weight * sample.g;
            sum[2] += weight * sample.b;
            sum[3] += weight * sample.a;
        }
    }
    for (int c = 0; c < 3; c++)
        rgb[c] = encode_linear(sum[c] / (across * down), map->material->desc.color);
    rgb[3] = sum[3] / (across * down);
}

static double samples_along(const pixel_map *map, const double side[2]) {
    double least = MIN_SAMPLES_A_SIDE * (map->weighting == REFERENCE_BOX ? 1 : 2);
    return MAX(least,
               SAMPLES_PER_TEXEL * 2 * map->reach * sqrt(side[0] * side[0] + side[1] * side[1]));
}

/* Doubles the samples until two estimates agree. False if they do not within the cap. */
static bool converge(const pixel_map *map, double density, double rgb[4]) {
    double nearest_w = 1 - map->reach * (fabs(map->slope[0]) + fabs(map->slope[1]));
    double columns = samples_along(map, map->dx);
    double rows = samples_along(map, map->dy);
    /* Over many texels the errors of single samples cancel, and a sparser start will do. */
    double sparseness = columns * rows > LARGE_FOOTPRINT ? 0.5 : 1;
    columns = density * ceil(columns * sparseness);
    rows = density * ceil(rows * sparseness);
    double cap = MAX_SAMPLES * density * density * 2 * map->reach;
    if (!(nearest_w > 0.01) || !isfinite(map->centre[0] + map->centre[1]))
        return false;
    for (bool is_first = true; 4 * columns * rows <= cap && 2 * columns <= MAX_SAMPLES_A_SIDE &&
                               2 * rows <= MAX_SAMPLES_A_SIDE;
         is_first = false) {
        if (is_first)
            integrate(map, (int)columns, (int)rows, rgb);
        const double coarse[] = {rgb[0], rgb[1], rgb[2]};
        columns *= 2;
        rows *= 2;
        integrate(map, (int)columns, (int)rows, rgb);
        if (fmax(fmax(fabs(rgb[0] - coarse[0]), fabs(rgb[1] - coarse[1])),
                 fabs(rgb[2] - coarse[2])) <= TOLERANCE)
            return true;
    }
    return false;
}

static void place_pixel(const uv_buffer *uvs, size_t pixel, pixel_map *map) {
    const graze_texture_desc *desc = &map->material->desc;
    for (int axis = 0; axis < 2; axis++) {
        double side = axis ? desc->height : desc->width;
        graze_wrap wrap = axis ? desc->wrap_v : desc->wrap_u;
        double t = uvs->at[AT_U + axis][pixel];
        double period = wrap == GRAZE_WRAP_MIRROR ? 2 : 1;
        t = wrap == GRAZE_WRAP_REPEAT || wrap == GRAZE_WRAP_MIRROR ? t - period * floor(t / period)
                                                                   : CLAMP(t, -1e9, 1e9);
        map->centre[axis] = t * side - 0.5;
        map->dx[axis] = uvs->at[AT_DUDX + axis][pixel] * side;
        map->dy[axis] = uvs->at[AT_DUDY + axis][pixel] * side;
        map->slope[axis] = uvs->at[AT_SLOPE_X + axis][pixel];
    }
}

truth *truth_new(const bench_workload *workload, reference weighting, double density) {
    const uv_buffer *uvs = workload->uvs;
    truth *exact = g_new(truth, 1);
    exact->rgba = allocate(uv_buffer_pixels(uvs) * sizeof *exact->rgba, "truth");
    g_autofree double *linear =
        linear_table(workload->textured->format, workload->textured->materials[0].desc.color);
    size_t left_out = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : left_out)
    for (size_t y = 0; y < uvs->height; y++) {
        if (omp_get_thread_num() == 0)
            show_progress("truth, row", y, uvs->height);
        for (size_t i = y * uvs->width; i < (y + 1) * uvs->width; i++) {
            pixel_map map = {.material = material_at(workload, i),
                             .linear = linear,
                             .weighting = weighting,
                             .reach = weighting == REFERENCE_BOX ? 0.5 : GAUSSIAN_REACH};
            if (map.material)
                place_pixel(uvs, i, &map);
            if (map.material && converge(&map, density, exact->rgba[i]))
                continue;
            exact->rgba[i][0] = NAN;
            left_out += map.material != NULL;
        }
    }
    exact->left_out = left_out;
    return exact;
}

truth *truth_cached(const bench_workload *workload, reference weighting) {
    return truth_new(workload, weighting, 1);
}

void truth_free(truth *exact) {
    release(exact->rgba);
    g_free(exact);
}

image *truth_image(const truth *exact, const uv_buffer *uvs) {
    image *picture = image_new(uvs->width, uvs->height, GRAZE_FORMAT_RGBA8);
    for (size_t i = 0; i < uv_buffer_pixels(uvs); i++)
        for (int c = 0; c < 4 && !isnan(exact->rgba[i][0]); c++)
            set_code(picture, i, c, (unsigned)(exact->rgba[i][c] + 0.5));
    return picture;
}
