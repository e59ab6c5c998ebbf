/* Many curves from mean alpha to built alpha keep one coverage, so a build is held to its own, and
 * coverage_error judges the choice. Alphas run from 0 to 255. */
#ifndef BENCH_QUALITY_ALPHA_CURVE_H
#define BENCH_QUALITY_ALPHA_CURVE_H

typedef enum alpha_class {
    CLEAR_ALPHA,
    FAILING_ALPHA,
    PASSING_ALPHA,
    OPAQUE_ALPHA,
    ALPHA_CLASSES
} alpha_class;

/* For a least-squares line through each class of built alpha. It starts zeroed. */
typedef struct alpha_curve {
    struct line_sums {
        double count, built, mean, built_squared, product;
    } classes[ALPHA_CLASSES];
} alpha_curve;

void add_to_curve(alpha_curve *curve, double cutoff, double built, double mean);
/* For a texel that was added. It is in the mean's units, so a steep curve does not magnify it. */
double distance_from_curve(const alpha_curve *curve, double cutoff, double built, double mean);

#endif
