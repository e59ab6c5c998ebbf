#include "conversion.h"

#include "transfer.h"

#include <math.h>

/* An infinity is a value that overflowed, as a sun's does in a half. */
static double overflow_of(const image *source) {
    double largest = LARGEST_HALF;
    for (size_t i = 0;
         FORMATS[source->format].channel_bytes == sizeof(float) && i < pixel_count(source); i++)
        for (int c = 0; c < colour_count(source->format); c++)
            largest = MAX(largest, get_finite(source, i, c));
    return largest;
}

static double sound_value(const image *source, size_t pixel, int channel, double overflow) {
    double value = get_unit(source, pixel, channel);
    return isfinite(value) ? value : !(value > 0) ? 0 : channel < 3 ? overflow : 1;
}

image *convert_texels(const image *source, graze_format format, graze_color color) {
    image *converted = image_like(source, format);
    bool is_srgb = color == GRAZE_COLOR_SRGB;
    bool encodes = is_srgb && is_float(source->format) && !is_float(format);
    bool gains_z = color == GRAZE_COLOR_NORMAL && channel_count(source->format) == 2;
    g_autofree double *decoded = is_srgb && !is_float(source->format) && is_float(format)
                                     ? linear_table(source->format, color)
                                     : NULL;
    double overflow = overflow_of(source);
#pragma omp parallel for if (is_worth_sharing(source))
    for (size_t i = 0; i < pixel_count(source); i++)
        for (int c = 0; c < channel_count(format); c++) {
            double value = decoded && c < 3    ? decoded[get_code(source, i, c)] / 255
                           : gains_z && c == 2 ? (get_normal(source, i).z + 1) / 2
                                               : sound_value(source, i, c, overflow);
            if (encodes && c < 3)
                value = encode_portably(255 * CLAMP(value, 0, 1), color) / 255;
            set_unit(converted, i, c, value);
        }
    return converted;
}

image *viewable_image(const image *picture, graze_color color, size_t *clipped) {
    /* Less than half a code outside is a filter's rounding, and changes nothing. */
    const double slack = 0.5 / 255;
    image *shown = image_like(picture, GRAZE_FORMAT_RGBA8);
    int channels = channel_count(picture->format);
    bool holds_normals = color == GRAZE_COLOR_NORMAL;
    bool encodes = is_float(picture->format) && !holds_normals;
    size_t outside = 0;
    for (size_t i = 0; i < pixel_count(picture); i++)
        for (int c = 0; c < 4; c++) {
            double value = holds_normals && c == 2
                               ? (get_normal(picture, i).z + 1) / 2
                               : get_finite(picture, i, channels == 1 && c < 3 ? 0 : c);
            outside += c < channels && (value < -slack || value > 1 + slack);
            if (encodes && c < 3)
                value = encode_portably(255 * CLAMP(value, 0, 1), GRAZE_COLOR_SRGB) / 255;
            set_unit(shown, i, c, value);
        }
    if (clipped)
        *clipped = outside;
    return shown;
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static size_t survey_floats(const image *source, graze_format format, GPtrArray *notes) {
    double high = !is_float(format) ? 1 : format == GRAZE_FORMAT_RGBA16F ? LARGEST_HALF : INFINITY;
    double low = is_float(format) ? -high : 0;
    int channels = MIN(channel_count(source->format), channel_count(format));
    size_t unsound = 0, above = 0, below = 0;
#pragma omp parallel for reduction(+ : unsound, above, below) if (is_worth_sharing(source))
    for (size_t i = 0; i < pixel_count(source); i++)
        for (int c = 0; c < channels; c++) {
            double value = get_unit(source, i, c);
            unsound += !isfinite(value);
            above += isfinite(value) && value > high;
            below += isfinite(value) && value < low;
        }
    if (unsound)
        add_note(notes,
                 "it has %zu value%s that %s not finite: infinity becomes the largest half, or its "
                 "brightest value, and the others become 0",
                 unsound, plural(unsound), unsound == 1 ? "is" : "are");
    if (above)
        add_note(notes, "%s holds nothing above %g, which clamps %zu value%s", FORMAT_NAMES[format],
                 high, above, plural(above));
    if (below)
        add_note(notes, "%s holds nothing below %g, which clamps %zu value%s", FORMAT_NAMES[format],
                 low, below, plural(below));
    return unsound;
}

/* A colour is redundant if it is a copy of red or is all 0, and a normal's z if none is negative.
 */
static bool is_redundant(const image *source, int channel, graze_color color) {
    if (channel == 3)
        return is_opaque(source);
    bool is_z = color == GRAZE_COLOR_NORMAL;
    bool is_copy = !is_z, is_zero = !is_z;
    for (size_t i = 0; i < pixel_count(source) && (is_z || is_copy || is_zero); i++) {
        double value = get_finite(source, i, channel);
        is_z = is_z && value >= 127 / 255.0;
        is_copy = is_copy && value == get_finite(source, i, 0);
        is_zero = is_zero && value == 0;
    }
    return is_z || is_copy || is_zero;
}

static void note_dropped_channels(const image *source, graze_format format, graze_color color,
                                  GPtrArray *notes) {
    static const char *const NAMES[] = {"red", "green", "blue", "alpha"};
    g_autoptr(GPtrArray) lost = g_ptr_array_new();
    for (int c = channel_count(format); c < (int)G_N_ELEMENTS(NAMES); c++)
        if (c < channel_count(source->format) && !is_redundant(source, c, color))
            g_ptr_array_add(
                lost, (char *)(c == 2 && color == GRAZE_COLOR_NORMAL ? "negative z" : NAMES[c]));
    g_autofree char *names = first_few(lost);
    if (lost->len)
        add_note(notes, "%s drops its %s", FORMAT_NAMES[format], names);
}

void note_stray_normals(const image *source, GPtrArray *notes) {
    /* Well past what rounding and block compression do to a map of true normals. */
    const double tolerance = 0.2, most_share = 0.1;
    size_t strays = 0;
#pragma omp parallel for reduction(+ : strays) if (is_worth_sharing(source))
    for (size_t i = 0; i < pixel_count(source); i++)
        strays += fabs(length_of(get_normal(source, i)) - 1) > tolerance;
    double share = (double)strays / (double)pixel_count(source);
    if (share > most_share)
        add_note(notes,
                 "%.0f%% of its texels are far from unit length; --color=normal takes vectors "
                 "with -1 to 1 stored as 0 to 1",
                 100 * share);
}

bool survey_conversion(const image *source, graze_format format, graze_color color,
                       GPtrArray *notes) {
    if (notes)
        note_dropped_channels(source, format, color, notes);
    return is_float(source->format) && survey_floats(source, format, notes) > 0;
}
