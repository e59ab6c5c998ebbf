/* The weights of the mip kernels. Series stand in for libm, whose last bits differ by platform. */
#include "reduction.h"

#include "core/pyramids.h"

#include <math.h>

#define PI 3.14159265358979323846
#define GAUSSIAN_SIGMA 0.5
#define KAISER_ALPHA 4.0

typedef double double_pair __attribute__((vector_size(2 * sizeof(double))));

static double phase_of(double t) {
    return PI * (t - 2 * floor(t / 2 + 0.5));
}

/* Both series run side by side, as weights are half of a small update of an odd side. */
static double sinc_product(double a, double b) {
    double_pair x = {phase_of(a), phase_of(b)};
    double_pair term = x;
    double_pair sines = {0};
    for (int k = 2; k < 26; k += 2) {
        sines += term;
        term *= -x * x * (1.0 / (k * (k + 1)));
    }
    return (a == 0 ? 1 : sines[0] / (PI * a)) * (b == 0 ? 1 : sines[1] / (PI * b));
}

/* For x from 0 to 8. */
static double exponential(double x) {
    double term = 1;
    double sum = 0;
    for (int k = 1; k < 32; k++) {
        sum += term;
        term *= x * (1.0 / k);
    }
    return sum;
}

static double bessel_i0(double x) {
    double term = 1;
    double sum = 0;
    for (int k = 1; k < 16; k++) {
        sum += term;
        term *= x * x * (0.25 / (k * k));
    }
    return sum;
}

/* B = C = 1/3, times 18. */
static double mitchell(double t) {
    return t < 1 ? (21 * t - 36) * t * t + 16 : ((-7 * t + 36) * t - 60) * t + 32;
}

/* A dense pyramid's box is two of its own texels wide. docs/graze-filter.md says why. */
static uint32_t box_width(const graze_texture_desc *desc) {
    return PYRAMIDS[desc->pyramid].is_oversampled ? 2 : 1;
}

/* In target texels. */
static double kernel_radius(const graze_texture_desc *desc) {
    switch (desc->kernel) {
    case GRAZE_KERNEL_BOX:
        return box_width(desc) / 2.0;
    case GRAZE_KERNEL_GAUSSIAN:
    case GRAZE_KERNEL_MITCHELL:
        return 2;
    case GRAZE_KERNEL_CUSTOM:
        return desc->weight_count / 4.0;
    default:
        return 3;
    }
}

/* The area of a staircase of half-texel steps between two offsets, which suits any ratio. */
static double staircase_area(const float *steps, uint32_t count, double from, double to) {
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        double left = i / 2.0 - count / 4.0;
        double overlap = (to < left + 0.5 ? to : left + 0.5) - (from > left ? from : left);
        area += overlap > 0 ? overlap * steps[i] : 0;
    }
    return area;
}

/* The unnormalised weight of a source texel of this `width`, `offset` from the target's centre. */
static double kernel_weight(const graze_texture_desc *desc, double offset, double width) {
    static const float box[] = {1, 1, 1, 1};
    double from = offset - width / 2;
    double t = fabs(offset);
    if (desc->kernel == GRAZE_KERNEL_BOX)
        return staircase_area(box, 2 * box_width(desc), from, from + width);
    if (desc->kernel == GRAZE_KERNEL_CUSTOM)
        return staircase_area(desc->weights, desc->weight_count, from, from + width);
    if (t >= kernel_radius(desc))
        return 0;
    switch (desc->kernel) {
    case GRAZE_KERNEL_GAUSSIAN:
        return 1 / exponential(t * t / (2 * GAUSSIAN_SIGMA * GAUSSIAN_SIGMA));
    case GRAZE_KERNEL_LANCZOS:
        return sinc_product(t, t / 3);
    case GRAZE_KERNEL_KAISER:
        return sinc_product(t, 0) * bessel_i0(KAISER_ALPHA * sqrt(1 - t * t / 9));
    default:
        return mitchell(t);
    }
}

size_t graze_plan_weights(const graze_texture_desc *desc, int source_side, int target_side,
                          axis_weights *axis) {
    *axis = (axis_weights){.taps = 1, .pitch = 1};
    if (source_side == 1 || (source_side == target_side && box_width(desc) == 1))
        return 1;
    axis->halves = target_side < source_side;
    axis->varies = axis->halves && source_side % 2;
    /* Target t is centred at (t + 1/2) ratio, which for an odd side drifts by a source texel. */
    double ratio = (double)source_side / target_side;
    double reach = kernel_radius(desc) * ratio;
    double last_centre = (target_side - 0.5) * ratio - ((target_side - 1) << axis->halves);
    axis->first = (int)floor(ratio / 2 - reach + 1e-9);
    axis->taps = -(int)floor(1e-9 - last_centre - reach) - axis->first;
    axis->pitch = axis->varies ? divide_up(target_side, MAX_LANES) * MAX_LANES : 1;
    return (size_t)(axis->taps * axis->pitch);
}

void graze_fill_weights(const graze_texture_desc *desc, int source_side, int target_side, int first,
                        int end, const axis_weights *axis) {
    if (!axis->halves && axis->taps == 1) {
        axis->weights[0] = 1;
        return;
    }
    double ratio = (double)source_side / target_side;
    int count = axis->varies ? end - first : 1;
    for (int column = 0; column < count; column++) {
        int target = axis->varies ? first + column : 0;
        double weights[ROW_MARGIN];
        double sum = 0;
        for (int tap = 0; tap < axis->taps; tap++) {
            double offset = (tap_source(axis, target, tap) + 0.5) / ratio - (target + 0.5);
            weights[tap] = kernel_weight(desc, offset, 1 / ratio);
            sum += weights[tap];
        }
        for (int tap = 0; tap < axis->taps; tap++)
            axis->weights[tap * axis->pitch + column] = (float)(weights[tap] / sum);
    }
    for (int tap = 0; tap < axis->taps; tap++) {
        float *row = axis->weights + tap * axis->pitch;
        for (int column = count; column < axis->pitch; column++)
            row[column] = row[count - 1];
    }
}
