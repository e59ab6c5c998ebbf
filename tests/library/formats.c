/* Each format is held to RGBA8 or RGBA16, which other tests hold to the formulas. */
#include "any_format.h"

#include <float.h>

enum { LONGEST = 40, MOST_VALUES = 4 * LONGEST * LONGEST };
static const graze_format FLOAT_FORMATS[] = {GRAZE_FORMAT_RGBA16F, GRAZE_FORMAT_RGBA32F,
                                             GRAZE_FORMAT_R32F};

static graze_texture_desc random_desc(rng *random, graze_method method) {
    graze_texture_desc desc = {.pyramid = method == GRAZE_METHOD_RIPMAP ? GRAZE_PYRAMID_RIP
                                                                        : GRAZE_PYRAMID_MIP};
    desc.width = below(random, 2) ? 32 : 1 + below(random, LONGEST);
    desc.height = below(random, 2) ? 16 : 1 + below(random, LONGEST);
    desc.wrap_u = below(random, 4);
    desc.wrap_v = below(random, 4);
    desc.kernel = below(random, 2) ? below(random, GRAZE_KERNEL_CUSTOM) : GRAZE_KERNEL_BOX;
    return desc;
}

static graze_sampler random_sampler(rng *random, graze_method method) {
    graze_sampler sampler = {.method = method};
    if (below(random, 3) == 0)
        sampler.address_u = GRAZE_ADDRESS_BORDER;
    for (int c = 0; c < 4; c++)
        sampler.border[c] = (float)below(random, 256) / 255;
    return sampler;
}

static graze_method method_of_round(uint32_t round) {
    return round % (GRAZE_METHOD_FELINE + 1);
}

/* The second's values are `scale` times the first's, to within `slack` of that. */
typedef struct twins {
    graze_texture_desc descs[2];
    graze_texture *textures[2];
    double scale, slack;
} twins;

static void compare_levels(const twins *pair) {
    for (uint32_t number = 0; number < level_count_of(pair->descs); number++) {
        level_reader known = open_level(pair->textures[0], &pair->descs[0], number);
        level_reader found = open_level(pair->textures[1], &pair->descs[1], number);
        for (uint32_t i = 0; i < known.count; i++)
            for (int c = 0; c < channels_of(found.format); c++)
                assert_near(value_in(&found, i, c) / pair->scale, value_in(&known, i, c),
                            pair->slack);
    }
}

static void compare_samples(const twins *pair, graze_sampler sampler, rng *random) {
    graze_sampler scaled = sampler;
    for (int c = 0; c < 4; c++)
        scaled.border[c] *= (float)pair->scale;
    for (int i = 0; i < 8; i++) {
        pixel at = random_pixel(random, 0.6f);
        linear_rgba known = floats_at(pair->textures[0], &pair->descs[0], sampler, at);
        linear_rgba found = floats_at(pair->textures[1], &pair->descs[1], scaled, at);
        for (int c = 0; c < 4; c++)
            if (c >= channels_of(pair->descs[1].format))
                assert_near(found.value[c], c == 3, 0);
            else
                assert_near(found.value[c] / pair->scale, known.value[c], pair->slack);
    }
}

static void destroy_twins(twins *pair) {
    graze_texture_destroy(pair->textures[0]);
    graze_texture_destroy(pair->textures[1]);
}

TEST(eight_bit_formats_give_the_bits_of_rgba8) {
    static const graze_format FORMATS[] = {GRAZE_FORMAT_R8, GRAZE_FORMAT_RG8, GRAZE_FORMAT_BGRA8};
    rng random = {1};
    for (uint32_t round = 0; round < 360; round++) {
        graze_texture_desc desc = random_desc(&random, method_of_round(round));
        desc.color = below(&random, 2);
        desc.rounding = below(&random, 2);
        /* RGBA8 alone halves sRGB in one step, which rounds a little differently. */
        if (desc.color && desc.kernel == GRAZE_KERNEL_BOX)
            desc.kernel = GRAZE_KERNEL_GAUSSIAN;
        for (int c = 0; c < 4; c++)
            desc.border[c] = (uint16_t)below(&random, 256);
        twins pair = {{desc, desc}, .scale = 1};
        pair.descs[1].format = FORMATS[round / 12 % 3];
        if (pair.descs[1].format == GRAZE_FORMAT_BGRA8) {
            pair.descs[0].alpha = pair.descs[1].alpha = below(&random, GRAZE_ALPHA_PREMULTIPLIED);
            if (below(&random, 3) == 0)
                pair.descs[0].color = pair.descs[1].color = GRAZE_COLOR_NORMAL;
        }
        double values[MOST_VALUES];
        for (size_t i = 0; i < MOST_VALUES; i++)
            values[i] = between(&random, 0, 1);
        for (int k = 0; k < 2; k++)
            pair.textures[k] = texture_of_values(&pair.descs[k], values);
        compare_levels(&pair);
        compare_samples(&pair, random_sampler(&random, method_of_round(round)), &random);
        destroy_twins(&pair);
    }
}

TEST(floats_of_any_size_and_sign_filter_as_rgba16_does) {
    static const double SCALES[] = {1, 4096, -64};
    rng random = {2};
    for (uint32_t round = 0; round < 324; round++) {
        graze_texture_desc desc = random_desc(&random, method_of_round(round));
        twins pair = {{desc, desc}, .scale = SCALES[round / 36 % 3]};
        pair.descs[0].format = GRAZE_FORMAT_RGBA16;
        pair.descs[1].format = FLOAT_FORMATS[round / 12 % 3];
        pair.slack = pair.descs[1].format == GRAZE_FORMAT_RGBA16F ? 1.5e-3 : 5e-5;
        for (int k = 0; k < 2; k++) {
            /* Away from the ends, where RGBA16 would clamp what rings. */
            rng same = {round};
            double values[MOST_VALUES];
            for (size_t i = 0; i < MOST_VALUES; i++)
                values[i] = between(&same, 0.3f, 0.7f) * (k ? pair.scale : 1);
            for (int c = 0; c < 4; c++)
                pair.descs[k].border[c] = pair.scale == 1 ? 32768 : 0;
            pair.textures[k] = texture_of_values(&pair.descs[k], values);
        }
        compare_levels(&pair);
        graze_sampler sampler = random_sampler(&random, method_of_round(round));
        for (int c = 0; c < 4; c++)
            sampler.border[c] = 0.4f + sampler.border[c] / 5;
        if (pair.scale != 1)
            sampler.address_u = sampler.address_v = GRAZE_ADDRESS_BORDER;
        compare_samples(&pair, sampler, &random);
        destroy_twins(&pair);
    }
}

TEST(a_nan_or_an_infinity_counts_as_0) {
    rng random = {3};
    for (uint32_t round = 0; round < 144; round++) {
        graze_texture_desc desc = random_desc(&random, method_of_round(round));
        desc.format = FLOAT_FORMATS[round / 12 % 3];
        desc.alpha = below(&random, 2) ? below(&random, GRAZE_ALPHA_PREMULTIPLIED_COVERAGE + 1) : 0;
        double clean[MOST_VALUES], spoilt[MOST_VALUES];
        for (size_t i = 0; i < MOST_VALUES; i++) {
            const double faults[] = {NAN, INFINITY, -INFINITY};
            clean[i] = below(&random, 20) ? between(&random, 0.1f, 1) : 0;
            spoilt[i] = clean[i] > 0 ? clean[i] : faults[below(&random, 3)];
        }
        twins pair = {{desc, desc},
                      {texture_of_values(&desc, clean), texture_of_values(&desc, spoilt)},
                      .scale = 1};
        compare_levels(&pair);
        compare_samples(&pair, random_sampler(&random, method_of_round(round)), &random);
        destroy_twins(&pair);
    }
}

TEST(the_largest_floats_do_not_overflow) {
    rng random = {4};
    for (uint32_t round = 0; round < 72; round++) {
        graze_texture_desc desc = random_desc(&random, method_of_round(round));
        desc.format = FLOAT_FORMATS[round / 12 % 3];
        double largest = desc.format == GRAZE_FORMAT_RGBA16F ? 65504 : FLT_MAX, values[MOST_VALUES];
        for (size_t i = 0; i < MOST_VALUES; i++)
            values[i] = round < 36 || below(&random, 2) ? largest : -largest;
        graze_texture *texture = texture_of_values(&desc, values);
        level_reader last = open_level(texture, &desc, level_count_of(&desc) - 1);
        assert_true(isfinite(value_in(&last, 0, 0)));
        if (round < 36 && desc.kernel == GRAZE_KERNEL_BOX)
            assert_near(value_in(&last, 0, 0) / largest, 1, 1e-6);
        for (int i = 0; i < 8; i++)
            assert_true(isfinite(floats_at(texture, &desc,
                                           (graze_sampler){.method = method_of_round(round)},
                                           random_pixel(&random, 1))
                                     .value[0]));
        graze_texture_destroy(texture);
    }
}

TEST(a_sun_has_no_black_or_negative_ring) {
    enum { SIDE = 32 };
    for (uint32_t round = 0; round < 9; round++) {
        graze_texture_desc desc = {.width = SIDE,
                                   .height = SIDE,
                                   .format = FLOAT_FORMATS[round % 3],
                                   .kernel = GRAZE_KERNEL_LANCZOS + round / 3};
        double values[4 * SIDE * SIDE];
        for (size_t i = 0; i < COUNT_OF(values); i++)
            values[i] = i / 4 == 15 * SIDE + 15 ? 50000 : 0.5;
        graze_texture *texture = texture_of_values(&desc, values);
        for (uint32_t number = 1; number < level_count_of(&desc); number++) {
            level_reader level = open_level(texture, &desc, number);
            for (uint32_t i = 0; i < level.count; i++)
                assert_true(value_in(&level, i, 0) > 0);
            if (number == 1)
                assert_true(value_in(&level, 7 * SIDE / 2 + 7, 0) > 5000);
        }
        graze_texture_destroy(texture);
    }
}

/* Every finite half beside the next one up, so that each mean is a tie. */
TEST(halves_round_to_even) {
    enum { FINITE = 0x7c00, COUNT = 2 * FINITE };
    graze_texture_desc desc = {.width = COUNT / 4,
                               .height = 2,
                               .format = GRAZE_FORMAT_RGBA16F,
                               .pyramid = GRAZE_PYRAMID_RIP};
    static uint16_t source[2][COUNT], made[COUNT];
    for (int i = 0; i < COUNT; i++) {
        source[0][i] = (uint16_t)(i % FINITE | i / FINITE << 15);
        source[1][i] = source[0][i] + (i % FINITE < FINITE - 1);
    }
    graze_layout layout;
    assert_ok(graze_get_layout(&desc, &layout));
    static uint16_t spare[4 * COUNT];
    graze_pixels levels[GRAZE_MAX_LEVELS];
    for (uint32_t level = 1, used = 0, width, height; level < layout.level_count; level++) {
        assert_ok(graze_get_level_size(&desc, level, &width, &height));
        levels[level] = (graze_pixels){level == layout.levels_u ? made : spare + used, 0};
        used += 4 * width * height;
    }
    FOR_AVAILABLE_BACKENDS (backend) {
        memset(made, 0xff, sizeof made);
        assert_ok(graze_build(&desc, (graze_const_pixels){source, 0}, levels,
                              &(graze_execution){.backend = backend}));
        for (int i = 0; i < COUNT; i++)
            assert_int_equal(made[i], source[source[0][i] & 1][i]);
    }
}

TEST(what_a_format_cannot_mean_is_refused) {
    const graze_texture_desc refused[] = {
        {.format = GRAZE_FORMAT_RGBA16F, .color = GRAZE_COLOR_SRGB},
        {.format = GRAZE_FORMAT_R32F, .color = GRAZE_COLOR_NORMAL},
        {.format = GRAZE_FORMAT_R8, .color = GRAZE_COLOR_NORMAL},
        {.color = GRAZE_COLOR_NORMAL, .alpha = GRAZE_ALPHA_PREMULTIPLIED},
        {.format = GRAZE_FORMAT_R32F + 1},
        {.alpha = GRAZE_ALPHA_PREMULTIPLIED_COVERAGE + 1}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        graze_texture_desc desc = refused[i];
        desc.width = desc.height = 4;
        assert_int_equal(graze_get_layout(&desc, &(graze_layout){0}), GRAZE_ERROR_OPTION);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_bit_formats_give_the_bits_of_rgba8),
        cmocka_unit_test(floats_of_any_size_and_sign_filter_as_rgba16_does),
        cmocka_unit_test(a_nan_or_an_infinity_counts_as_0),
        cmocka_unit_test(the_largest_floats_do_not_overflow),
        cmocka_unit_test(a_sun_has_no_black_or_negative_ring),
        cmocka_unit_test(halves_round_to_even),
        cmocka_unit_test(what_a_format_cannot_mean_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
