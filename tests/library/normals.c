#include "any_format.h"

static void check_mean(graze_format format, const double texels[8], const int expected[3]) {
    graze_texture_desc desc = {
        .width = 2, .height = 1, .format = format, .color = GRAZE_COLOR_NORMAL};
    double values[8];
    for (int i = 0; i < 8; i++)
        values[i] = texels[i] / 255;
    graze_texture *texture = texture_of_values(&desc, values);
    level_reader level = open_level(texture, &desc, 1);
    for (int c = 0; c < 3 && c < channels_of(format); c++)
        assert_near(255 * value_in(&level, 0, c), expected[c], 1e-9);
    graze_texture_destroy(texture);
}

TEST(known_means) {
    const double opposed_slopes[] = {218, 128, 218, 255, 37, 128, 218, 255};
    const double opposites[] = {255, 0, 100, 255, 0, 255, 155, 255};
    check_mean(GRAZE_FORMAT_RGBA8, opposed_slopes, (int[]){128, 128, 255});
    check_mean(GRAZE_FORMAT_RGBA8, opposites, (int[]){128, 128, 255});
    check_mean(GRAZE_FORMAT_BGRA8, opposites, (int[]){128, 128, 255});
    /* Flat beside upright is 45 degrees. The mean of x alone would be 191, or 30. */
    check_mean(GRAZE_FORMAT_RG8, (double[]){128, 128, 0, 0, 255, 128, 0, 0}, (int[]){218, 128, 0});
}

static void read_normal(const level_reader *level, uint32_t texel, double normal[3]) {
    double x = normal[0] = 2 * value_in(level, texel, 0) - 1;
    double y = normal[1] = 2 * value_in(level, texel, 1) - 1;
    normal[2] = channels_of(level->format) > 2 ? 2 * value_in(level, texel, 2) - 1
                                               : sqrt(fmax(0, 1 - x * x - y * y));
}

static double length_of(const double v[3]) {
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static void check_directions(const level_reader *above, const level_reader *level, double slack) {
    for (uint32_t i = 0; i < level->count; i++) {
        double sum[3] = {0}, normal[3];
        for (uint32_t k = 0; k < 4; k++) {
            read_normal(
                above, (i / level->width * 2 + k / 2) * above->width + i % level->width * 2 + k % 2,
                normal);
            for (int c = 0; c < 3; c++)
                sum[c] += normal[c];
        }
        read_normal(level, i, normal);
        for (int c = 0; c < 2; c++)
            assert_near(normal[c], sum[c] / length_of(sum), slack);
    }
}

TEST(every_level_has_unit_length_and_the_mean_direction) {
    static const graze_format FORMATS[] = {GRAZE_FORMAT_RGBA8,   GRAZE_FORMAT_RG8,
                                           GRAZE_FORMAT_BGRA8,   GRAZE_FORMAT_RGBA16,
                                           GRAZE_FORMAT_RGBA16F, GRAZE_FORMAT_RGBA32F};
    enum { SIDE = 32 };
    rng random = {1};
    for (uint32_t round = 0; round < COUNT_OF(FORMATS) * GRAZE_KERNEL_CUSTOM * 2; round++) {
        graze_texture_desc desc = {.width = SIDE - round % 2 * 3,
                                   .height = SIDE,
                                   .format = FORMATS[round / 2 % COUNT_OF(FORMATS)],
                                   .kernel = round / 2 / COUNT_OF(FORMATS),
                                   .color = GRAZE_COLOR_NORMAL};
        double values[4 * SIDE * SIDE];
        for (double *texel = values; texel < values + COUNT_OF(values); texel += 4) {
            double normal[3];
            for (int c = 0; c < 3; c++)
                normal[c] = between(&random, c == 2 ? 0.2f : -1, 1);
            for (int c = 0; c < 4; c++)
                texel[c] = c < 3 ? normal[c] / length_of(normal) / 2 + 0.5 : 1;
        }
        graze_texture *texture = texture_of_values(&desc, values);
        double slack = channel_bytes(desc.format) == 1 ? 0.004 : 0.0005;
        for (uint32_t number = 1; number < level_count_of(&desc); number++) {
            level_reader above = open_level(texture, &desc, number - 1),
                         level = open_level(texture, &desc, number);
            for (uint32_t i = 0; i < level.count; i++) {
                double normal[3];
                read_normal(&level, i, normal);
                assert_near(length_of(normal), 1, 2 * slack);
            }
            if (desc.kernel == GRAZE_KERNEL_BOX && desc.width == SIDE)
                check_directions(&above, &level, slack);
        }
        graze_texture_destroy(texture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_means),
        cmocka_unit_test(every_level_has_unit_length_and_the_mean_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
