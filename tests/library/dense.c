/* The dense pyramid's shape and levels. graze_filters.c and sampling_formulas.c sample it. */
#include "any_format.h"

enum { MOST_SIDE = 140 };
static double values[4 * MOST_SIDE * MOST_SIDE];

static graze_texture_desc dense(uint32_t width, uint32_t height) {
    return (graze_texture_desc){.width = width, .height = height, .pyramid = GRAZE_PYRAMID_DENSE};
}

TEST(a_level_has_the_size_of_the_mip_level_before_it) {
    const uint32_t sizes[][2] = {{1, 1}, {32, 32}, {37, 5}, {1, 100}, {GRAZE_MAX_DENSE_SIDE, 9}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const graze_texture_desc desc = dense(sizes[i][0], sizes[i][1]);
        const graze_texture_desc mip = {.width = desc.width, .height = desc.height};
        assert_int_equal(level_count_of(&desc), level_count_of(&mip) + 1);
        assert_true(level_count_of(&desc) <= GRAZE_MAX_MIP_LEVELS);
        for (uint32_t level = 0; level < level_count_of(&desc); level++) {
            uint32_t found[2], expected[2];
            assert_ok(graze_get_level_size(&desc, level, found, found + 1));
            assert_ok(graze_get_level_size(&mip, level ? level - 1 : 0, expected, expected + 1));
            assert_memory_equal(found, expected, sizeof found);
        }
    }
    graze_layout layout;
    const graze_texture_desc square = dense(32, 32);
    assert_ok(graze_get_layout(&square, &layout));
    assert_int_equal(layout.payload_bytes, 4 * (1024 + 1365));
}

TEST(what_does_not_apply_is_refused) {
    graze_texture_desc desc = dense(GRAZE_MAX_DENSE_SIDE + 1, 1);
    assert_int_equal(graze_get_layout(&desc, &(graze_layout){0}), GRAZE_ERROR_TOO_LARGE);
    desc = dense(8, 8);
    desc.weights = (const float[]){1, 1};
    desc.weight_count = 2;
    for (desc.kernel = GRAZE_KERNEL_GAUSSIAN; desc.kernel <= GRAZE_KERNEL_CUSTOM; desc.kernel++)
        assert_int_equal(graze_get_layout(&desc, &(graze_layout){0}), GRAZE_ERROR_PYRAMID);
    assert_non_null(strstr(graze_status_text(GRAZE_ERROR_PYRAMID), "dense"));

    graze_texture *texture = make_constant(dense(8, 8), 7);
    for (graze_method method = 0; graze_get_method_info(method); method++) {
        const graze_method_info *info = graze_get_method_info(method);
        bool is_graze = method == GRAZE_METHOD_GRAZE || method == GRAZE_METHOD_GRAZE_SMOOTH;
        assert_int_equal(info->reads_dense, is_graze);
        assert_int_equal(graze_prepare(texture, &(graze_sampler){.method = method},
                                       GRAZE_OUTPUT_TEXELS, NULL, &(graze_prepared){0}),
                         is_graze || info->pyramid == GRAZE_PYRAMID_NONE ? GRAZE_OK
                                                                         : GRAZE_ERROR_PYRAMID);
    }
    graze_texture_destroy(texture);
}

/* The share of a target's box, which is two of its own texels wide, that a source texel covers. */
static double share_of(int source, uint32_t target, double ratio) {
    double from = (target - 0.5) * ratio, to = (target + 1.5) * ratio;
    return fmax(0, fmin(source + 1, to) - fmax(source, from)) / (to - from);
}

static double linear_value(const graze_texture_desc *desc, double value, int channel) {
    return desc->color == GRAZE_COLOR_SRGB ? to_linear(desc, channel, value * top_code(desc))
                                           : value;
}

static graze_wrap built_as(graze_wrap wrap) {
    return wrap == GRAZE_WRAP_BORDER ? GRAZE_WRAP_CLAMP : wrap;
}

static double box_mean(const graze_texture_desc *desc, const level_reader *source,
                       const level_reader *target, uint32_t texel, int channel) {
    const uint32_t column = texel % target->width, row = texel / target->width;
    const double across = (double)source->width / target->width,
                 down = (double)source->height / target->height;
    double sum = 0, total = 0;
    for (int y = (int)(row * down) - 2; y < (row + 1.5) * down; y++)
        for (int x = (int)(column * across) - 2; x < (column + 1.5) * across; x++) {
            uint32_t at = (uint32_t)(wrapped(y, (int)source->height, built_as(desc->wrap_v)) *
                                         (int)source->width +
                                     wrapped(x, (int)source->width, built_as(desc->wrap_u)));
            double weight = share_of(x, column, across) * share_of(y, row, down);
            if (desc->alpha == GRAZE_ALPHA_WEIGHTED && channel != 3)
                weight *= value_in(source, at, 3);
            sum += weight * linear_value(desc, value_in(source, at, channel), channel);
            total += weight;
        }
    return desc->color == GRAZE_COLOR_SRGB ? to_code(desc, channel, sum / total) / top_code(desc)
                                           : sum / total;
}

static graze_texture_desc random_desc(rng *random) {
    graze_texture_desc desc;
    do {
        uint32_t unit = 1U << below(random, 3);
        desc = dense(unit * (1 + below(random, MOST_SIDE / unit)), unit * (1 + below(random, 6)));
        desc.format = below(random, 3) ? below(random, GRAZE_FORMAT_R32F + 1) : GRAZE_FORMAT_RGBA8;
        desc.color = below(random, 2);
        desc.wrap_u = below(random, 4);
        desc.wrap_v = below(random, 4);
    } while (graze_get_layout(&desc, &(graze_layout){0}) != GRAZE_OK);
    return desc;
}

/* Rounding, of which linear 8-bit level 1 has two passes; and the precision of sRGB's curves. */
static double slack_of(const graze_texture_desc *desc, uint32_t level) {
    if (holds_floats(desc->format))
        return channel_bytes(desc->format) == 2 ? 0x1p-11 : 1e-6;
    if (channel_bytes(desc->format) == 2)
        return (desc->color ? 1.5 : 0.52) / 65535;
    return (desc->color ? 0.6 : level == 1 ? 0.88 : 0.501) / 255;
}

TEST(each_texel_is_the_mean_of_a_square_twice_its_width) {
    rng random = {29};
    for (int round = 0; round < 300; round++) {
        graze_texture_desc desc = random_desc(&random);
        desc.alpha = channels_of(desc.format) == 4 && below(&random, 3) == 0;
        for (size_t i = 0; i < 4UL * desc.width * desc.height; i++)
            values[i] = between(&random, i % 4 == 3 ? 0.01f : 0, 1);
        graze_texture *texture = texture_of_values(&desc, values);
        for (uint32_t level = 1; level < level_count_of(&desc); level++) {
            const level_reader source = open_level(texture, &desc, level - 1),
                               target = open_level(texture, &desc, level);
            for (uint32_t i = 0; i < target.count; i++)
                for (int c = 0; c < channels_of(desc.format); c++)
                    assert_near(value_in(&target, i, c), box_mean(&desc, &source, &target, i, c),
                                slack_of(&desc, level));
        }
        graze_texture_destroy(texture);
    }
}

static double mean_of(const level_reader *level, int channel) {
    double sum = 0;
    for (uint32_t i = 0; i < level->count; i++)
        sum += value_in(level, i, channel);
    return sum / level->count;
}

TEST(rounding_does_not_drift) {
    rng random = {30};
    const graze_texture_desc desc = dense(128, 128);
    graze_texture *texture = make_noise(desc, &random);
    const level_reader level0 = open_level(texture, &desc, 0);
    for (uint32_t level = 1; level < 4; level++) {
        const level_reader made = open_level(texture, &desc, level);
        for (int c = 0; c < 4; c++)
            assert_near(255 * mean_of(&made, c), 255 * mean_of(&level0, c), 0.03);
    }
    graze_texture_destroy(texture);
}

TEST(a_sun_darkens_no_sky_and_keeps_its_light) {
    const graze_format formats[] = {GRAZE_FORMAT_RGBA32F, GRAZE_FORMAT_RGBA16F, GRAZE_FORMAT_RGBA8};
    for (uint32_t round = 0; round < 4 * COUNT_OF(formats); round++) {
        graze_texture_desc desc = dense(64 - round % 2, 32 + round / 2 % 2);
        desc.format = formats[round / 4];
        const bool is_float = holds_floats(desc.format);
        desc.color = is_float ? GRAZE_COLOR_LINEAR : GRAZE_COLOR_SRGB;
        for (size_t i = 0; i < 4UL * desc.width * desc.height; i++)
            values[i] = i / 4 == 11 * desc.width + 21 ? (is_float ? 30000 : 1) : 0.25;
        graze_texture *texture = texture_of_values(&desc, values);
        const level_reader level0 = open_level(texture, &desc, 0);
        for (uint32_t level = 1; level < level_count_of(&desc); level++) {
            const level_reader made = open_level(texture, &desc, level);
            for (uint32_t i = 0; i < made.count; i++)
                assert_true(value_in(&made, i, 0) > 0.9999 * value_in(&level0, 0, 0));
            assert_near(mean_of(&made, 0) / mean_of(&level0, 0), 1, is_float ? 0.002 : 0.02);
        }
        graze_texture_destroy(texture);
    }
}

TEST(a_cut_out_keeps_its_colour_to_its_edge) {
    rng random = {31};
    for (uint32_t round = 0; round < 40; round++) {
        graze_texture_desc desc = dense(30 + round, 24);
        desc.color = round % 2;
        desc.alpha = round % 4 < 2 ? GRAZE_ALPHA_WEIGHTED : GRAZE_ALPHA_WEIGHTED_COVERAGE;
        for (size_t i = 0; i < (size_t)desc.width * desc.height; i++) {
            bool is_leaf = below(&random, 5) == 0;
            for (size_t c = 0; c < 4; c++)
                values[4 * i + c] = !is_leaf ? 0 : c == 3 ? 1 : 0.8;
        }
        graze_texture *texture = texture_of_values(&desc, values);
        for (uint32_t level = 1; level < level_count_of(&desc); level++) {
            const level_reader made = open_level(texture, &desc, level);
            for (uint32_t i = 0; i < made.count; i++)
                assert_true(value_in(&made, i, 3) == 0 || value_in(&made, i, 0) == 0.8);
        }
        graze_texture_destroy(texture);
    }
}

TEST(dropping_levels_is_a_least_level) {
    rng random = {32};
    const graze_texture_desc desc = dense(48, 64);
    graze_texture *whole = make_noise(desc, &random), *dropped = make_copy(whole, desc);
    for (uint32_t first = 1; first < level_count_of(&desc); first++) {
        uint64_t before = graze_texture_bytes(dropped);
        assert_ok(graze_texture_drop_levels(dropped, first));
        assert_true(graze_texture_bytes(dropped) < before);
        for (int i = 0; i < 50; i++) {
            const pixel at = random_pixel(&random, 1);
            const rgba found = sample_at(dropped, &desc, (graze_sampler){0}, at),
                       expected =
                           sample_at(whole, &desc, (graze_sampler){.min_lod = (float)first}, at);
            assert_memory_equal(&found, &expected, sizeof found);
        }
    }
    graze_texture_destroy(whole);
    graze_texture_destroy(dropped);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_has_the_size_of_the_mip_level_before_it),
        cmocka_unit_test(what_does_not_apply_is_refused),
        cmocka_unit_test(each_texel_is_the_mean_of_a_square_twice_its_width),
        cmocka_unit_test(rounding_does_not_drift),
        cmocka_unit_test(a_sun_darkens_no_sky_and_keeps_its_light),
        cmocka_unit_test(a_cut_out_keeps_its_colour_to_its_edge),
        cmocka_unit_test(dropping_levels_is_a_least_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
