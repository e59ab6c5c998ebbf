#include "traits.h"

#include <math.h>

/* Over the texels that are not clear, black or white, as an atlas's padding is. */
typedef struct vector_survey {
    double count, share; /* of all */
    double exact, near;  /* the shares of unit vectors: to a few codes, and roughly */
    double upward;       /* the share whose z is not negative */
    vec3 mean;
    double spread; /* the standard deviation of x and y, over the exact ones */
    bool is_grey, has_flat_red;
} vector_survey;

static vector_survey survey_vectors(const image *picture) {
    /* A prime step follows no column of a picture whose side is a power of two. */
    enum { ENOUGH = 1 << 13 };
    size_t step = pixel_count(picture) < 4 * ENOUGH
                      ? 1
                      : g_spaced_primes_closest((guint)(pixel_count(picture) / ENOUGH / 4));
    vector_survey found = {.is_grey = true, .has_flat_red = true};
    vec3 tilts = {0};
    double squares = 0, red = NAN;
    for (size_t i = 0; i < pixel_count(picture); i += step) {
        vec3 vector = get_normal(picture, i);
        double length = length_of(vector);
        double low = MIN(vector.x, MIN(vector.y, vector.z));
        double high = MAX(vector.x, MAX(vector.y, vector.z));
        if (high < -0.85 || low > 0.95 ||
            (get_finite(picture, i, 3) == 0 && fabs(length - 1) > 0.1))
            continue;
        found.count++;
        found.exact += fabs(length - 1) < 0.03;
        found.near += fabs(length - 1) < 0.2;
        found.upward += vector.z > -0.05;
        found.mean = plus(found.mean, vector);
        found.is_grey &= high - low < 0.04 || channel_count(picture->format) == 1;
        found.has_flat_red &= isnan(red) || red == vector.x;
        red = vector.x;
        vec3 tilt = times((vec3){vector.x, vector.y, 0}, fabs(length - 1) < 0.03);
        tilts = plus(tilts, tilt);
        squares += dot(tilt, tilt);
    }
    double exact = MAX(found.exact, 1);
    found.spread = sqrt(MAX(squares / exact - dot(tilts, tilts) / (exact * exact), 0));
    double share = 1 / MAX(found.count, 1);
    found.share = found.count * (double)step / (double)pixel_count(picture);
    found.exact *= share;
    found.near *= share;
    found.upward *= share;
    found.mean = times(found.mean, share);
    return found;
}

static double lean_of(const vector_survey *found) {
    return MAX(fabs(found->mean.x), fabs(found->mean.y));
}

/* A blue sky or a pale wall is near unit length too, but leans one way. Two channels are of unit
 * length wherever they lie within the circle, so only their mean tells. */
static bool are_plainly_normals(const vector_survey *found, graze_format format) {
    bool is_centred = found->near > 0.9 && lean_of(found) < 0.1 && found->spread > 1e-4;
    bool is_exact = found->exact > 0.95 && found->spread > 0.05 && found->mean.z > 0.3 &&
                    channel_count(format) > 2;
    return channel_count(format) > 1 && found->share > 0.25 && found->upward > 0.95 &&
           (is_centred || is_exact);
}

/* "Normal" is also a button's state, and a level of difficulty. */
static bool could_be_normals(const vector_survey *found, graze_format format) {
    return channel_count(format) > 1 && !found->is_grey &&
           (found->exact > 0.5 ||
            (lean_of(found) < 0.3 && (found->near > 0.4 || found->mean.z > 0.2)));
}

static bool has_opacities(const image *picture) {
    /* A resampled opacity rings a little. */
    for (size_t i = 0; i < pixel_count(picture); i++)
        if (fabs(get_finite(picture, i, 3) - 0.5) > 0.75)
            return false;
    return true;
}

/* Games keep gloss or specular strength in a wall's alpha. That is mostly low, follows the
 * brightness, and reaches the edges, where a sprite's opacity has faded. */
static bool has_gloss_in_alpha(const image *picture) {
    enum { GRID = 64 };
    if (MIN(picture->width, picture->height) < GRID)
        return false;
    double alpha = 0, light = 0, alphas_squared = 0, lights_squared = 0, products = 0;
    double clear = 0, opaque = 0, at_edges = 0;
    const double share = 1.0 / (GRID * GRID);
    for (uint32_t y = 0; y < GRID; y++)
        for (uint32_t x = 0; x < GRID; x++) {
            size_t i = (size_t)(y * (picture->height - 1) / (GRID - 1)) * picture->width +
                       x * (picture->width - 1) / (GRID - 1);
            double a = get_finite(picture, i, 3), grey = get_finite(picture, i, 1);
            alpha += share * a;
            light += share * grey;
            alphas_squared += share * a * a;
            lights_squared += share * grey * grey;
            products += share * a * grey;
            clear += share * (a == 0);
            opaque += share * (a == 1);
            at_edges += x % (GRID - 1) && y % (GRID - 1) ? 0 : a / (4 * (GRID - 1));
        }
    double variances = (alphas_squared - alpha * alpha) * (lights_squared - light * light);
    bool follows_light = variances > 1e-12 && products - alpha * light > 0.2 * sqrt(variances);
    return follows_light && alpha < 0.4 && clear < 0.25 && opaque < 0.05 && at_edges > alpha / 3;
}

/* One layer that is a cut-out needs its alpha taken for an opacity. */
static bool has_only_gloss_in_alpha(const image *picture) {
    for (uint32_t k = 0; k < layers_in(picture); k++) {
        image layer = image_layer(picture, k);
        if (!has_gloss_in_alpha(&layer) && !is_opaque(&layer))
            return false;
    }
    return true;
}

static texel_traits taken_as(texel_traits own, graze_color color, bool holds_data,
                             const char *reason) {
    own.color = color;
    own.holds_data = holds_data;
    own.reason = reason;
    return own;
}

static texel_traits by_evidence(texel_traits own, const texture_file *file, const char *name) {
    vector_survey found = survey_vectors(file->levels[0]);
    own.has_normal_texels = are_plainly_normals(&found, own.format);
    own.has_gloss_in_alpha =
        !own.is_opaque && own.alpha == STRAIGHT_ALPHA && has_only_gloss_in_alpha(file->levels[0]);
    name_hint hint = hint_in_name(name, found.is_grey && own.is_opaque);
    if (own.names_color && own.named_color == GRAZE_COLOR_SRGB)
        return taken_as(own, GRAZE_COLOR_SRGB, false, "its file says so");
    if (is_float(own.format))
        return taken_as(own, GRAZE_COLOR_LINEAR,
                        hint != HINT_NONE || !has_opacities(file->levels[0]), "it holds floats");
    if (own.has_normal_texels)
        return taken_as(own, GRAZE_COLOR_NORMAL, true, "its texels are unit vectors");
    if (hint == HINT_NORMALS && could_be_normals(&found, own.format))
        return taken_as(own, GRAZE_COLOR_NORMAL, true, "its name is a normal map's");
    if (own.names_color)
        return taken_as(own, GRAZE_COLOR_LINEAR, true, "its file says so");
    if (channel_count(own.format) < 3)
        return taken_as(own, GRAZE_COLOR_LINEAR, true, "it has fewer than three channels");
    /* Heights go by that name too, and so do normals whose x has moved from red to alpha. */
    if (hint == HINT_DATA ||
        (hint == HINT_NORMALS && (found.is_grey || (found.has_flat_red && !own.is_opaque))))
        return taken_as(own, GRAZE_COLOR_LINEAR, true, "its name is a data map's");
    if (file->color_source == COLOR_TAGGED)
        return taken_as(own, file->color, false, "it is tagged so");
    return is_16bit(own.format) ? taken_as(own, GRAZE_COLOR_LINEAR, false, "it is a 16-bit image")
                                : taken_as(own, GRAZE_COLOR_SRGB, false, "it is an 8-bit image");
}

texel_traits traits_of_file(const texture_file *file, const char *name) {
    bool names_color = file->color_source == COLOR_NAMED;
    texel_traits own = {.format = file->levels[0]->format,
                        .names_color = names_color,
                        .named_color = names_color ? file->color : GRAZE_COLOR_LINEAR,
                        .is_opaque = is_opaque(file->levels[0]),
                        .is_grey_and_alpha = file->is_grey_and_alpha,
                        .alpha = file->labels.alpha};
    return name ? by_evidence(own, file, name) : own;
}

texel_traits traits_in_use(texel_traits own, const image_use *use) {
    bool has_vectors = channel_count(own.format) > 1;
    if (use->content == CONTENT_UNKNOWN)
        return own;
    if (use->content == CONTENT_COLOR)
        return taken_as(own, GRAZE_COLOR_SRGB, false, "the model uses it for colour");
    if (use->content == CONTENT_NORMALS
            ? has_vectors
            : use->content == CONTENT_BUMPS && own.color == GRAZE_COLOR_NORMAL)
        return taken_as(own, GRAZE_COLOR_NORMAL, true, "the model uses it for normals");
    return taken_as(own, GRAZE_COLOR_LINEAR, true, "the model uses it for data");
}
