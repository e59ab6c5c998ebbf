#include "area.h"

#include "alpha_curve.h"
#include "area_means.h"
#include "coverage.h"
#include "image/transfer.h"
#include "quality/truth/quad.h"

#include <math.h>

typedef struct level_tally {
    error_sum colour, alpha;
    alpha_curve curve;
} level_tally;

typedef struct pyramid_judge {
    const pyramid *chain;
    graze_color color;
    bool has_alpha;
    double cutoff;
    double *values; /* of each code; NULL for floats */
    level_tally levels[GRAZE_MAX_LEVELS];
} pyramid_judge;

static image row_of_level(const pyramid_judge *self, uint32_t level, uint32_t row) {
    const image *texels = &self->chain->levels[level];
    return image_view(texels->width, 1, texels->format, pixels_at(texels, 0, row).data);
}

INLINED double built_value(const pyramid_judge *self, const image *built, uint32_t x, int channel) {
    return is_float(built->format) ? value_of(built, x, channel)
                                   : self->values[get_code(built, x, channel)];
}

static void fit_alpha_curve(void *data, uint32_t level, uint32_t row, const rgba *means) {
    pyramid_judge *self = data;
    const image built = row_of_level(self, level, row);
    for (uint32_t x = 0; x < built.width; x++)
        add_to_curve(&self->levels[level].curve, self->cutoff, built_value(self, &built, x, 3),
                     CLAMP(means[x][3], 0, 255));
}

INLINED double alpha_error(const pyramid_judge *self, const level_tally *tally, double built,
                           double mean) {
    if (keeps_coverage(self->chain->desc.alpha))
        return distance_from_curve(&tally->curve, self->cutoff, built, CLAMP(mean, 0, 255));
    return built - (self->values ? MIN(mean, 255) : compress_range(mean));
}

static void normalise(double colour[3]) {
    /* Shorter than this, a mean is its own rounding error. */
    const double least_length = 1e-9;
    vec3 mean = {colour[0] / 127.5 - 1, colour[1] / 127.5 - 1, colour[2] / 127.5 - 1};
    vec3 direction = length_of(mean) > least_length ? unit(mean) : (vec3){0, 0, 1};
    colour[0] = 127.5 * (direction.x + 1);
    colour[1] = 127.5 * (direction.y + 1);
    colour[2] = 127.5 * (direction.z + 1);
}

/* On the scale of errors. False where any colour is right: under no alpha at all, there is no
 * weighted mean. */
INLINED bool find_right_colour(const pyramid_judge *self, const rgba mean, double built_alpha,
                               double colour[3]) {
    const graze_texture_desc *desc = &self->chain->desc;
    bool is_weighted = weights_by_alpha(desc->alpha);
    if (is_weighted && mean[3] <= 0)
        return false;
    for (int c = 0; c < 3; c++)
        colour[c] = is_weighted ? mean[c] / mean[3] : mean[c];
    /* Premultiplied colours follow their alpha wherever coverage takes it. */
    for (int c = 0; c < 3 && desc->alpha == GRAZE_ALPHA_PREMULTIPLIED_COVERAGE && mean[3] > 0; c++)
        colour[c] *= expand_range(built_alpha) / mean[3];
    if (self->color == GRAZE_COLOR_NORMAL)
        normalise(colour);
    for (int c = 0; c < 3 && self->color == GRAZE_COLOR_SRGB; c++)
        colour[c] = encode_linear(colour[c], self->color);
    for (int c = 0; c < 3 && is_float(desc->format); c++)
        colour[c] = compress_range(colour[c]);
    return true;
}

INLINED void judge_texels(const pyramid_judge *self, const image built, const rgba *means,
                          level_tally *tally) {
    error_sum colour = tally->colour;
    for (uint32_t x = 0; x < built.width; x++) {
        double alpha = built_value(self, &built, x, 3);
        double right[3];
        if (find_right_colour(self, means[x], alpha, right))
            for (int c = 0; c < colour_count(built.format); c++)
                add_error(&colour, built_value(self, &built, x, c) - right[c]);
        if (self->has_alpha)
            add_error(&tally->alpha, alpha_error(self, tally, alpha, means[x][3]));
    }
    tally->colour = colour;
}

static void judge_row(void *data, uint32_t level, uint32_t row, const rgba *means) {
    pyramid_judge *self = data;
    const image built = row_of_level(self, level, row);
    /* The usual format is spelled out, so that the compiler drops the tests for the others. */
    if (built.format == GRAZE_FORMAT_RGBA8)
        judge_texels(self, image_view(built.width, 1, GRAZE_FORMAT_RGBA8, built.pixels), means,
                     &self->levels[level]);
    else
        judge_texels(self, built, means, &self->levels[level]);
}

static void add_level(error_sum *all, const error_sum *level) {
    if (level->count > 0)
        *all = (error_sum){all->count + 1, all->absolute + level->absolute / level->count,
                           all->squared + level->squared / level->count,
                           fmax(all->largest, level->largest),
                           all->total + level->total / level->count};
}

error_figures measure_pyramid(const pyramid *chain, graze_color color, error_figures *levels) {
    const image *source = &chain->levels[0];
    g_autofree double *values = linear_table(source->format, GRAZE_COLOR_LINEAR);
    pyramid_judge self = {.chain = chain,
                          .color = color,
                          .has_alpha = !is_opaque(source),
                          .cutoff = alpha_cutoff_of(chain),
                          .values = values};
    if (self.has_alpha && keeps_coverage(chain->desc.alpha))
        visit_area_means(chain, color, false, fit_alpha_curve, &self);
    visit_area_means(chain, color, weights_by_alpha(chain->desc.alpha), judge_row, &self);
    double share = self.has_alpha ? filtered_coverage(chain, 0) : NAN;
    error_sum colour = {0}, alpha = {0}, coverage = {0};
    for (uint32_t level = 1; level < chain->layout.level_count; level++) {
        const level_tally *tally = &self.levels[level];
        levels[level] = figures_of(&tally->colour);
        levels[level].alpha_mae = figures_of(&tally->alpha).mae;
        add_level(&colour, &tally->colour);
        add_level(&alpha, &tally->alpha);
        if (self.has_alpha) {
            levels[level].coverage_error = coverage_error(chain, level, share);
            add_error(&coverage, levels[level].coverage_error);
        }
    }
    error_figures all = figures_of(&colour);
    all.alpha_mae = figures_of(&alpha).mae;
    all.coverage_error = figures_of(&coverage).mae;
    return all;
}
