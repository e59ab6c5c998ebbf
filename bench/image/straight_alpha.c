#include "straight_alpha.h"

#include "support/cube_faces.h"
#include "transfer.h"

#include <math.h>

image *divided_by_alpha(const image *premultiplied, graze_color color) {
    image *straight = image_like(premultiplied, premultiplied->format);
    memcpy(straight->pixels, premultiplied->pixels, image_bytes(straight));
    g_autofree double *table = linear_table(straight->format, color);
#pragma omp parallel for if (is_worth_sharing(straight))
    for (size_t i = 0; i < pixel_count(straight); i++) {
        double alpha = get_finite(straight, i, 3);
        for (int c = 0; c < 3 && alpha > 0 && alpha < 1; c++)
            set_linear_unit(straight, color, i, c, linear_unit(straight, table, i, c) / alpha);
    }
    return straight;
}

bool has_additive_texels(const image *premultiplied, graze_color color, double most_alpha) {
    /* More than rounding adds. */
    const double slack = 1.5 / 255;
    g_autofree double *table = linear_table(premultiplied->format, color);
    for (size_t i = 0; i < pixel_count(premultiplied); i++) {
        double alpha = get_finite(premultiplied, i, 3);
        for (int c = 0; c < 3 && alpha <= most_alpha; c++)
            if (linear_unit(premultiplied, table, i, c) > alpha + slack)
                return true;
    }
    return false;
}

typedef struct bleeding {
    const graze_texture_desc *desc;
    const double *table;
} bleeding;

/* Colours times their alpha, and then alpha. */
typedef double weighted_sum[4];

static void add_texel(const bleeding *work, const image *level, size_t pixel, weighted_sum sum) {
    double alpha = get_finite(level, pixel, 3);
    for (int c = 0; c < 4 && alpha > 0; c++)
        sum[c] += c < 3 ? alpha * linear_unit(level, work->table, pixel, c) : alpha;
}

static void set_mean(const bleeding *work, image *level, size_t pixel, const weighted_sum sum) {
    for (int c = 0; c < 3; c++)
        set_linear_unit(level, work->desc->color, pixel, c, sum[c] / sum[3]);
}

/* No texel lies past a corner, so that gives the one past the edge in x. */
static size_t cube_neighbour(uint32_t side, uint32_t face, int64_t x, int64_t y) {
    if (x < 0 || x >= side)
        y = CLAMP(y, 0, side - 1);
    if (MIN(x, y) < 0 || MAX(x, y) >= side) {
        /* In texels from the cube's centre, folded over the edge. Halves are exact. */
        double half = side / 2.0, middle = half - 0.5;
        vec3 point =
            from_face(&CUBE_FACES[face], (vec3){CLAMP((double)x - middle, -half, half),
                                                CLAMP((double)y - middle, -half, half), middle});
        face = (uint32_t)face_towards(point);
        point = to_face(&CUBE_FACES[face], point);
        x = lround(point.x + middle);
        y = lround(point.y + middle);
    }
    return ((size_t)face * side + (size_t)y) * side + (size_t)x;
}

/* `x` and `y` may lie one texel outside the layer. */
static size_t neighbour_at(const bleeding *work, const image *level, uint32_t layer, int64_t x,
                           int64_t y) {
    if (level->is_cube)
        return cube_neighbour(level->width, layer, x, y);
    return wrapped_neighbour(y, level->height, work->desc->wrap_v) * level->width +
           wrapped_neighbour(x, level->width, work->desc->wrap_u);
}

/* A texel with no visible neighbour takes the colour of the one above it, which is filled. */
static void bleed_row(const bleeding *work, image *level, const image *above,
                      const bool *is_visible, uint32_t row) {
    size_t texel_bytes = pixel_bytes(level->format);
    uint32_t layer = row / level->height, y = row % level->height;
    const uint8_t *fill =
        pixels_at(above, 0, layer * above->height + MIN(y / 2, above->height - 1)).data;
    for (uint32_t x = 0; x < level->width; x++) {
        size_t pixel = (size_t)row * level->width + x;
        if (is_visible[pixel])
            continue;
        weighted_sum sum = {0};
        for (int64_t i = -1; i <= 1; i++)
            for (int64_t j = -1; j <= 1; j++) {
                size_t neighbour = neighbour_at(work, level, layer, x + i, y + j);
                if (is_visible[neighbour])
                    add_texel(work, level, neighbour, sum);
            }
        if (sum[3] > 0)
            set_mean(work, level, pixel, sum);
        else
            memcpy(level->pixels + pixel * texel_bytes,
                   fill + MIN(x / 2, above->width - 1) * texel_bytes, texel_bytes / 4 * 3);
    }
}

static void bleed_level(const bleeding *work, image *level, const image *above) {
    bool *is_visible = allocate(pixel_count(level), "a level");
#pragma omp parallel for if (is_worth_sharing(level))
    for (size_t i = 0; i < pixel_count(level); i++)
        is_visible[i] = get_finite(level, i, 3) > 0;
#pragma omp parallel for schedule(dynamic, 16) if (is_worth_sharing(level))
    for (uint32_t row = 0; row < level->height * layers_in(level); row++)
        bleed_row(work, level, above, is_visible, row);
    release(is_visible);
}

/* The levels are those of one layer, or of a whole cube map. */
static void bleed_levels(const bleeding *work, image *levels, uint32_t last) {
    /* A sparse cut-out's alpha rounds to 0 in its last levels. */
    weighted_sum whole = {0};
    for (uint32_t level = last + 1; level-- > 0 && whole[3] == 0;)
        for (size_t i = 0; i < pixel_count(&levels[level]); i++)
            add_texel(work, &levels[level], i, whole);
    if (whole[3] == 0 || last == 0)
        return;
    for (size_t i = 0; i < pixel_count(&levels[last]); i++)
        if (get_finite(&levels[last], i, 3) <= 0)
            set_mean(work, &levels[last], i, whole);
    for (uint32_t level = last - 1; level > 0; level--)
        bleed_level(work, &levels[level], &levels[level + 1]);
}

void bleed_into_clear_texels(pyramid *chain) {
    g_autofree double *table = linear_table(chain->desc.format, chain->desc.color);
    const bleeding work = {&chain->desc, table};
    uint32_t last = chain->layout.level_count - 1;
    if (chain->desc.is_cube) {
        bleed_levels(&work, chain->levels, last);
        return;
    }
    for (uint32_t layer = 0; layer < layers_in(chain->levels); layer++) {
        image levels[GRAZE_MAX_MIP_LEVELS];
        for (uint32_t level = 0; level <= last; level++)
            levels[level] = image_layer(&chain->levels[level], layer);
        bleed_levels(&work, levels, last);
    }
}
