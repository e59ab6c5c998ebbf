/* Builds against their definitions in double precision, so that golden and the kernels cannot be
 * wrong together. */
#include "fixtures.h"

static double sinc(double t) {
    return t == 0 ? 1 : sin(M_PI * t) / (M_PI * t);
}

static double bessel_i0(double x) {
    double sum = 0;
    for (int i = 0; i < 32; i++)
        sum += cosh(x * cos(M_PI * (i + 0.5) / 32)) / 32;
    return sum;
}

static double mitchell(double t) {
    const double b = 1.0 / 3, c = 1.0 / 3;
    if (t < 1)
        return (12 - 9 * b - 6 * c) * t * t * t + (-18 + 12 * b + 6 * c) * t * t + 6 - 2 * b;
    return (-b - 6 * c) * t * t * t + (6 * b + 30 * c) * t * t + (-12 * b - 48 * c) * t + 8 * b +
           24 * c;
}

static double weight_of(graze_kernel kernel, int source, int target, double ratio) {
    double t = fabs((source + 0.5) / ratio - (target + 0.5));
    if (ratio == 1)
        return source == target;
    switch (kernel) {
    case GRAZE_KERNEL_GAUSSIAN:
        return t < 2 ? exp(-2 * t * t) : 0;
    case GRAZE_KERNEL_LANCZOS:
        return t < 3 ? sinc(t) * sinc(t / 3) : 0;
    case GRAZE_KERNEL_KAISER:
        return t < 3 ? sinc(t) * bessel_i0(4 * sqrt(1 - t * t / 9)) : 0;
    case GRAZE_KERNEL_MITCHELL:
        return t < 2 ? mitchell(t) : 0;
    default:
        return fmax(0, fmin(source + 1, (target + 1) * ratio) - fmax(source, target * ratio));
    }
}

static double expected_code(const graze_texture *texture, const graze_texture_desc *desc, int x,
                            int y, int channel) {
    enum { REACH = 12 };
    int width = (int)desc->width, height = (int)desc->height;
    double ratio_u = width / fmax(1, floor(width / 2.0));
    double ratio_v = height / fmax(1, floor(height / 2.0));
    double sum = 0, total = 0, unsigned_sum = 0, unsigned_total = 0, gain = 0, net = 0;
    for (int j = 2 * y - REACH; j <= 2 * y + REACH; j++) {
        double down = weight_of(desc->kernel, j, y, ratio_v);
        for (int i = 2 * x - REACH; i <= 2 * x + REACH && down != 0; i++) {
            int column = wrapped(i, width, desc->wrap_u), row = wrapped(j, height, desc->wrap_v);
            double weight = down * weight_of(desc->kernel, i, x, ratio_u);
            gain += fabs(weight);
            net += weight;
            if (desc->alpha == GRAZE_ALPHA_WEIGHTED && channel != 3)
                weight *= code_at(texture, desc, 0, column, row, 3) + 1e-9;
            double linear =
                to_linear(desc, channel, code_at(texture, desc, 0, column, row, channel));
            sum += weight * linear;
            total += weight;
            unsigned_sum += fabs(weight) * linear;
            unsigned_total += fabs(weight);
        }
    }
    bool lobes_cancel = total / net < unsigned_total / gain / 2;
    return to_code(desc, channel, lobes_cancel ? unsigned_sum / unsigned_total : sum / total);
}

TEST(level_1_is_the_rounded_weighted_mean) {
    rng random = {3};
    for (uint32_t round = 0; round < 400; round++) {
        graze_texture_desc desc = {.kernel = round % 5,
                                   .format = round / 5 % 2,
                                   .color = round / 10 % 2,
                                   .rounding = round / 20 % 2};
        desc.width = 2 + below(&random, 11);
        desc.height = 1 + below(&random, 8);
        desc.wrap_u = below(&random, 3);
        desc.wrap_v = below(&random, 3);
        desc.alpha = below(&random, 2);
        bool is_exact = desc.kernel == GRAZE_KERNEL_BOX && !desc.color && !desc.alpha;
        double slack = 0.5 + (is_exact ? 1e-9 : !desc.color ? 0.1 : desc.format ? 0.5 : 0.25);
        graze_texture *texture = make_noise(desc, &random);
        uint32_t width, height;
        assert_ok(graze_get_level_size(&desc, 1, &width, &height));
        for (uint32_t i = 0; i < 4 * width * height; i++) {
            int x = (int)(i / 4 % width), y = (int)(i / 4 / width), channel = (int)(i % 4);
            assert_near(code_at(texture, &desc, 1, x, y, channel),
                        expected_code(texture, &desc, x, y, channel) - 0.5 * desc.rounding, slack);
        }
        graze_texture_destroy(texture);
    }
}

TEST(custom_weights_apply_in_order) {
    graze_texture_desc desc = {.width = 8,
                               .height = 1,
                               .kernel = GRAZE_KERNEL_CUSTOM,
                               .weight_count = 4,
                               .weights = (float[]){-1, 6, 4, 1}};
    graze_texture *texture = make_grey(desc, (int[]){100, 50, 200, 0, 0, 0, 0, 30});
    assert_int_equal(code_at(texture, &desc, 1, 0, 0, 0), (-30 + 6 * 100 + 4 * 50 + 200) / 10);
    assert_int_equal(code_at(texture, &desc, 1, 1, 0, 0), (-50 + 6 * 200) / 10);
    graze_texture_destroy(texture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(level_1_is_the_rounded_weighted_mean),
        cmocka_unit_test(custom_weights_apply_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
