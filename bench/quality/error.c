#include "error.h"

#include <math.h>

/* Below this, a difference is truth's own rounding in double precision. */
#define PERFECT 1e-9

error_figures figures_of(const error_sum *sum) {
    if (sum->count == 0)
        return NO_ERROR_FIGURES;
    if (sum->largest < PERFECT)
        return (error_figures){0, NAN, 0, 0, NAN, NAN};
    return (error_figures){sum->absolute / sum->count,
                           10 * log10(255.0 * 255 * sum->count / sum->squared),
                           sum->largest,
                           sum->total / sum->count,
                           NAN,
                           NAN};
}

error_figures measure_error(const image *picture, const truth *exact) {
    error_sum sum = {0};
    for (size_t i = 0; i < pixel_count(picture); i++)
        for (int c = 0; c < colour_count(picture->format) && !isnan(exact->rgba[i][0]); c++)
            add_error(&sum, value_of(picture, i, c) - exact->rgba[i][c]);
    return figures_of(&sum);
}

static bool has_alpha(bench_material *material) {
    const graze_texture_desc *desc = &material->desc;
    bool has_border = desc->wrap_u == GRAZE_WRAP_BORDER || desc->wrap_v == GRAZE_WRAP_BORDER;
    unsigned opaque = is_float(desc->format) ? UINT16_MAX : largest_code(desc->format);
    return has_alpha_channel(desc->format) &&
           ((has_border && desc->border[3] < opaque) || !material_is_opaque(material));
}

double measure_alpha_error(const bench_workload *workload, const truth *exact) {
    bool applies = false;
    for (size_t i = 0; i < workload->textured->material_count && !applies; i++)
        applies = workload->regions[i].count && has_alpha(&workload->textured->materials[i]);
    error_sum sum = {0};
    for (size_t i = 0; applies && i < pixel_count(workload->canvas); i++)
        if (!isnan(exact->rgba[i][0]))
            add_error(&sum, value_of(workload->canvas, i, 3) - exact->rgba[i][3]);
    return figures_of(&sum).mae;
}

double measure_flicker(const image *first, const truth *first_exact, const image *second,
                       const truth *second_exact) {
    error_sum sum = {0};
    for (size_t i = 0; i < pixel_count(first); i++)
        for (int c = 0; c < colour_count(first->format) &&
                        !isnan(first_exact->rgba[i][0] + second_exact->rgba[i][0]);
             c++)
            add_error(&sum, (value_of(second, i, c) - second_exact->rgba[i][c]) -
                                (value_of(first, i, c) - first_exact->rgba[i][c]));
    return figures_of(&sum).mae;
}
