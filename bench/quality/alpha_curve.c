#include "alpha_curve.h"

#include <math.h>

/* Means and variances come from sums, and are only this exact. */
#define ROUNDING 1e-6

typedef struct line_sums line_sums;

static alpha_class class_of(double cutoff, double built) {
    return built <= 0       ? CLEAR_ALPHA
           : built >= 255   ? OPAQUE_ALPHA
           : built < cutoff ? FAILING_ALPHA
                            : PASSING_ALPHA;
}

void add_to_curve(alpha_curve *curve, double cutoff, double built, double mean) {
    line_sums *sums = &curve->classes[class_of(cutoff, built)];
    sums->count++;
    sums->built += built;
    sums->mean += mean;
    sums->built_squared += built * built;
    sums->product += built * mean;
}

/* The line never falls. */
static double mean_on_line(const line_sums *sums, double built) {
    double centre = sums->built / sums->count, average = sums->mean / sums->count;
    double variance = sums->built_squared / sums->count - centre * centre;
    double covariance = sums->product / sums->count - centre * average;
    return average + (variance > ROUNDING ? fmax(covariance / variance, 0) : 0) * (built - centre);
}

/* Of the first class after `from` that has texels, or else of `from`. */
static double average_of_next_class(const alpha_curve *curve, int from, int step) {
    int next = from + step;
    while (next >= 0 && next < ALPHA_CLASSES && curve->classes[next].count == 0)
        next += step;
    const line_sums *sums = &curve->classes[next >= 0 && next < ALPHA_CLASSES ? next : from];
    return sums->mean / sums->count;
}

double distance_from_curve(const alpha_curve *curve, double cutoff, double built, double mean) {
    /* Whatever the curve, what is wholly clear or opaque should stay so. */
    if (mean < ROUNDING || mean > 255 - ROUNDING)
        return fabs(built - mean);
    alpha_class class = class_of(cutoff, built);
    /* Where the curve is cut off, a texel need only be in order with the others. */
    if (class == CLEAR_ALPHA)
        return fmax(mean - average_of_next_class(curve, CLEAR_ALPHA, 1), 0);
    if (class == OPAQUE_ALPHA)
        return fmax(average_of_next_class(curve, OPAQUE_ALPHA, -1) - mean, 0);
    return fabs(mean - mean_on_line(&curve->classes[class], built));
}
