/* Truth, and the error figures against it. All values are on a scale of 0 to 255. */
#ifndef BENCH_QUALITY_H
#define BENCH_QUALITY_H

#include "scene/workload.h"

typedef enum reference { REFERENCE_BOX, REFERENCE_GAUSSIAN } reference;
extern const char *const REFERENCE_NAMES[];

/* From each code of the format to light, from 0 to 255. The caller frees it. */
double *linear_table(graze_format format, graze_color color);
double encode_linear(double linear, graze_color color);

typedef struct truth {
    double (*rgb)[3]; /* NaN where the pixel is not covered, or did not converge */
    size_t left_out;
} truth;

/* `density` multiplies the samples along each side; 1 is converged. */
truth *truth_new(const bench_workload *workload, reference weighting, double density);
void truth_free(truth *exact);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(truth, truth_free)
image *truth_image(const truth *exact, const uv_buffer *uvs);

/* NaN where a figure does not apply. */
typedef struct error_figures {
    double mae, psnr, max_error, bias;
} error_figures;

typedef struct error_sum {
    double count, absolute, squared, largest, total;
} error_sum;

static inline void add_error(error_sum *sum, double error) {
    sum->count++;
    sum->absolute += __builtin_fabs(error);
    sum->squared += error * error;
    sum->largest = MAX(sum->largest, __builtin_fabs(error));
    sum->total += error;
}

static inline double value_of(const image *picture, size_t pixel, int channel) {
    return get_code(picture, pixel, channel) /
           (picture->format == GRAZE_FORMAT_RGBA16 ? 257.0 : 1.0);
}

error_figures figures_of(const error_sum *sum);
error_figures measure_error(const image *picture, const truth *exact);
double measure_flicker(const image *first, const truth *first_exact, const image *second,
                       const truth *second_exact);
/* Adds the differences between two paintings of a workload. `by_material` may be NULL. */
void compare_frames(const bench_workload *workload, const image *first, const image *second,
                    error_sum *total, error_sum *by_material);
/* Each level against the exact area mean of level 0. Returns the figures with every level counting
 * equally, and fills `levels` from entry 1 on. */
error_figures measure_pyramid(const pyramid *chain, graze_color color, error_figures *levels);

#endif
