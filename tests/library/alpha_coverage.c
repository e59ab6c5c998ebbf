/* Coverage, as samplers of several kinds would find it. */
#include "any_format.h"

enum { SIDE = 128, MOST_TEXELS = 5 * SIDE * SIDE, SCATTERED_SAMPLES = 6000 };
static const graze_format WITH_ALPHA[] = {GRAZE_FORMAT_RGBA8, GRAZE_FORMAT_BGRA8,
                                          GRAZE_FORMAT_RGBA16, GRAZE_FORMAT_RGBA16F,
                                          GRAZE_FORMAT_RGBA32F};
static const graze_alpha MODES[] = {GRAZE_ALPHA_COVERAGE, GRAZE_ALPHA_WEIGHTED_COVERAGE,
                                    GRAZE_ALPHA_PREMULTIPLIED_COVERAGE};

static double values[4 * MOST_TEXELS];

/* White, which under a premultiplied mode is the alpha itself. */
static void set_alpha(const graze_texture_desc *desc, size_t texel, double alpha) {
    for (size_t c = 0; c < 4; c++)
        values[4 * texel + c] =
            c == 3 || desc->alpha == GRAZE_ALPHA_PREMULTIPLIED_COVERAGE ? alpha : 1;
}

typedef struct fence {
    int period, bar, offset;
    double angle;
    bool is_crossed;
} fence;

static graze_texture *make_fence(const graze_texture_desc *desc, fence shape) {
    for (uint32_t y = 0; y < desc->height; y++)
        for (uint32_t x = 0; x < desc->width; x++) {
            double start = shape.offset + 1000.0 * shape.period;
            double along = x * cos(shape.angle) + y * sin(shape.angle) + start;
            double across = y * cos(shape.angle) - x * sin(shape.angle) + start;
            set_alpha(desc, y * desc->width + x,
                      fmod(along, shape.period) < shape.bar ||
                          (shape.is_crossed && fmod(across, shape.period) < shape.bar));
        }
    return texture_of_values(desc, values);
}

static double bilinear_alpha(const graze_texture_desc *desc, const level_reader *level, double u,
                             double v) {
    double x = u * level->width - 0.5, y = v * level->height - 0.5, rows[2];
    int width = (int)level->width;
    for (int j = 0; j < 2; j++) {
        int row = wrapped((int)floor(y) + j, (int)level->height, desc->wrap_v) * width;
        double left = value_in(level, row + wrapped((int)floor(x), width, desc->wrap_u), 3);
        double right = value_in(level, row + wrapped((int)floor(x) + 1, width, desc->wrap_u), 3);
        rows[j] = left + (x - floor(x)) * (right - left);
    }
    return rows[0] + (y - floor(y)) * (rows[1] - rows[0]);
}

/* Halfway between two levels, which may be one and the same. */
static double blended_coverage(const graze_texture *texture, const graze_texture_desc *desc,
                               uint32_t finer, uint32_t coarser) {
    level_reader first = open_level(texture, desc, finer),
                 second = open_level(texture, desc, coarser);
    rng random = {1};
    double passing = 0;
    for (int i = 0; i < SCATTERED_SAMPLES; i++) {
        double u = (i + (double)between(&random, 0, 1)) / SCATTERED_SAMPLES;
        double v = fmod(i * 0.6180339887, 1);
        double alpha = bilinear_alpha(desc, &first, u, v);
        passing += (finer == coarser ? alpha : (alpha + bilinear_alpha(desc, &second, u, v)) / 2) >=
                   desc->alpha_cutoff;
    }
    return passing / SCATTERED_SAMPLES;
}

static double coverage(const graze_texture *texture, const graze_texture_desc *desc,
                       uint32_t level) {
    return blended_coverage(texture, desc, level, level);
}

static double coverage_on_grid(const graze_texture_desc *desc, const level_reader *level,
                               uint32_t parts, double phase, double cutoff) {
    uint32_t columns = parts * level->width, rows = parts * level->height;
    double passing = 0;
    for (uint32_t y = 0; y < rows; y++)
        for (uint32_t x = 0; x < columns; x++)
            passing +=
                bilinear_alpha(desc, level, (x + phase) / columns, (y + phase) / rows) > cutoff;
    return passing / columns / rows;
}

/* Checks every level of 64 texels or more, and destroys the texture. */
static void check_levels(graze_texture *texture, const graze_texture_desc *desc) {
    double wanted = coverage(texture, desc, 0);
    for (uint32_t level = 1; level < level_count_of(desc); level++)
        if (open_level(texture, desc, level).count >= 64)
            assert_near(coverage(texture, desc, level), wanted, 0.03);
    graze_texture_destroy(texture);
}

static graze_texture_desc square(graze_format format, float cutoff) {
    return (graze_texture_desc){.width = SIDE,
                                .height = SIDE,
                                .format = format,
                                .alpha = GRAZE_ALPHA_WEIGHTED_COVERAGE,
                                .alpha_cutoff = cutoff};
}

static graze_texture_desc random_desc(rng *random) {
    graze_texture_desc desc =
        square(WITH_ALPHA[below(random, COUNT_OF(WITH_ALPHA))], (float)(1 + below(random, 9)) / 10);
    desc.width -= below(random, 2) ? 0 : below(random, 100);
    desc.height -= below(random, 2) ? 0 : below(random, 100);
    desc.color = !holds_floats(desc.format) && below(random, 2);
    desc.pyramid = below(random, 6) == 0;
    desc.wrap_u = below(random, 3);
    desc.wrap_v = below(random, 3);
    desc.kernel = below(random, 2) ? GRAZE_KERNEL_BOX : below(random, GRAZE_KERNEL_CUSTOM);
    desc.alpha = MODES[below(random, COUNT_OF(MODES))];
    return desc;
}

TEST(any_fence_keeps_its_coverage) {
    rng random = {1};
    for (int round = 0; round < 100; round++) {
        graze_texture_desc desc = random_desc(&random);
        fence shape = {.period = round % 2 ? 4 << round % 3 : 3 + round % 23, .offset = round % 3};
        shape.bar = 1 + (int)below(&random, (uint32_t)shape.period - 1);
        shape.angle = below(&random, 2) ? 0 : between(&random, 0, 3);
        shape.is_crossed = below(&random, 2);
        check_levels(make_fence(&desc, shape), &desc);
    }
}

TEST(soft_and_scattered_alpha_keeps_its_coverage) {
    rng random = {2};
    for (int round = 0; round < 30; round++) {
        graze_texture_desc desc = random_desc(&random);
        /* Some are wider than the runs that the library works in. */
        desc.width *= round % 3 ? 1 : 5;
        double alpha = 0.5, change = between(&random, 0.1f, 2);
        for (size_t i = 0; i < (size_t)desc.width * desc.height; i++) {
            alpha = fmin(fmax(alpha + change * between(&random, -1, 0.8f), 0), 1);
            set_alpha(&desc, i, alpha);
        }
        check_levels(texture_of_values(&desc, values), &desc);
    }
}

/* The bars of one level or another average to exactly the cut-off. */
TEST(a_thin_fence_holds_on_any_grid_and_under_any_rounding) {
    for (size_t round = 0; round < 2 * COUNT_OF(WITH_ALPHA); round++) {
        graze_texture_desc desc = square(WITH_ALPHA[round / 2], 0.5f);
        graze_texture *texture =
            make_fence(&desc, (fence){.period = 16, .bar = 2, .offset = (int)round % 2});
        for (uint32_t number = 1; number <= 4; number++) {
            level_reader level = open_level(texture, &desc, number);
            for (uint32_t parts = 4; parts <= 8; parts *= 2) {
                assert_near(coverage_on_grid(&desc, &level, parts, 0.5, 0.498), 0.125, 0.025);
                assert_near(coverage_on_grid(&desc, &level, parts, 0.5, 0.502), 0.125, 0.025);
                assert_near(coverage_on_grid(&desc, &level, parts, 0, 0.5), 0.125, 0.035);
            }
        }
        graze_texture_destroy(texture);
    }
}

static void check_distant_fence(graze_pyramid pyramid) {
    graze_texture_desc desc = square(GRAZE_FORMAT_RGBA8, 0.5f);
    desc.pyramid = pyramid;
    graze_texture *texture = make_fence(&desc, (fence){.period = 16, .bar = 2});
    rng random = {2};
    for (int round = 0; round < 4 * 12; round++) {
        graze_sampler sampler = {.method =
                                     round % 2 ? GRAZE_METHOD_GRAZE_SMOOTH : GRAZE_METHOD_GRAZE,
                                 .n = round % 4 < 2 ? 16 : 8};
        int quarter_octaves = round / 4;
        const float side = exp2f(1 + (float)quarter_octaves / 4) / SIDE, none = 0;
        double passing = 0;
        for (int i = 0; i < SCATTERED_SAMPLES; i++) {
            float u = between(&random, 0, 1), v = between(&random, 0, 1);
            graze_coordinates at = {
                .u = &u, .v = &v, .dudx = &side, .dvdx = &none, .dudy = &none, .dvdy = &side};
            uint8_t texel[4];
            assert_int_equal(graze_sample(texture, &sampler, &at, 1, texel, NULL), GRAZE_OK);
            passing += texel[3] >= 128;
        }
        /* Less passes where two levels are blended. */
        assert_near(passing / SCATTERED_SAMPLES, 0.09, 0.065);
    }
    graze_texture_destroy(texture);
}

/* Many probes of a finer level would give every pixel the fence's mean alpha, which fails. */
TEST(the_graze_filters_keep_a_fence_at_any_distance) {
    check_distant_fence(GRAZE_PYRAMID_MIP);
    check_distant_fence(GRAZE_PYRAMID_DENSE);
}

/* Level 1 is only clear and opaque, so no curve alone could change it. */
TEST(hard_edges_move_for_a_far_cut_off_and_keep_their_colour) {
    static const float CUTOFFS[] = {0.1f, 0.9f, 1};
    for (size_t round = 0; round < COUNT_OF(CUTOFFS) * COUNT_OF(WITH_ALPHA); round++) {
        graze_texture_desc desc = square(WITH_ALPHA[round / 3], CUTOFFS[round % 3]);
        desc.alpha = GRAZE_ALPHA_PREMULTIPLIED_COVERAGE;
        graze_texture *texture = make_fence(&desc, (fence){.period = 16, .bar = 6});
        level_reader level = open_level(texture, &desc, 1);
        for (uint32_t i = 0; i < level.count; i++) {
            assert_near(value_in(&level, i, 0), value_in(&level, i, 3), 0.005);
            if (i % 4 == 1)
                assert_near(value_in(&level, i, 3), i % 8 == 1, 0);
        }
        check_levels(texture, &desc);
    }
}

TEST(dithered_levels_keep_most_of_their_coverage_when_blended) {
    graze_texture_desc desc = square(GRAZE_FORMAT_RGBA8, 0.5f);
    graze_texture *texture = make_fence(&desc, (fence){.period = 4, .bar = 1});
    for (uint32_t level = 2; level <= 4; level++)
        assert_near(blended_coverage(texture, &desc, level, level + 1), 0.25, 0.045);
    graze_texture_destroy(texture);
}

TEST(the_last_texel_takes_the_nearer_side) {
    for (int round = 0; round < 14; round++) {
        graze_texture_desc desc = square(GRAZE_FORMAT_RGBA8, round % 2 ? 0.2f : 0.8f);
        graze_texture *texture = make_fence(&desc, (fence){.period = 8, .bar = 1 + round / 2});
        assert_near(coverage(texture, &desc, 7), coverage(texture, &desc, 0) > 0.5, 0);
        graze_texture_destroy(texture);
    }
}

TEST(colours_and_levels_that_need_no_change_are_left_alone) {
    for (size_t round = 0; round < 2 * COUNT_OF(WITH_ALPHA); round++) {
        bool is_gradient = round % 2;
        rng random = {round};
        for (size_t i = 0; i < (size_t)4 * SIDE * SIDE; i++)
            values[i] =
                i % 4 == 3 && is_gradient ? (double)(i / 4 % SIDE) / SIDE : between(&random, 0, 1);
        graze_texture_desc desc = square(WITH_ALPHA[round / 2], 0.3f);
        desc.wrap_u = GRAZE_WRAP_CLAMP;
        graze_texture *kept = texture_of_values(&desc, values);
        desc.alpha = GRAZE_ALPHA_WEIGHTED;
        graze_texture *plain = texture_of_values(&desc, values);
        level_reader one = open_level(kept, &desc, 2), other = open_level(plain, &desc, 2);
        for (uint32_t i = 0; i < one.count; i++)
            for (int c = 0; c < 3 + is_gradient; c++)
                assert_near(value_in(&one, i, c), value_in(&other, i, c), 0);
        graze_texture_destroy(kept);
        graze_texture_destroy(plain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_fence_keeps_its_coverage),
        cmocka_unit_test(soft_and_scattered_alpha_keeps_its_coverage),
        cmocka_unit_test(a_thin_fence_holds_on_any_grid_and_under_any_rounding),
        cmocka_unit_test(the_graze_filters_keep_a_fence_at_any_distance),
        cmocka_unit_test(hard_edges_move_for_a_far_cut_off_and_keep_their_colour),
        cmocka_unit_test(dithered_levels_keep_most_of_their_coverage_when_blended),
        cmocka_unit_test(the_last_texel_takes_the_nearer_side),
        cmocka_unit_test(colours_and_levels_that_need_no_change_are_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
