#include "any_format.h"

enum { SIDE = 128, TEXELS = SIDE * SIDE };
static const graze_format WITH_ALPHA[] = {GRAZE_FORMAT_RGBA8, GRAZE_FORMAT_BGRA8,
                                          GRAZE_FORMAT_RGBA16, GRAZE_FORMAT_RGBA16F,
                                          GRAZE_FORMAT_RGBA32F};
static const graze_kernel KERNELS[] = {GRAZE_KERNEL_BOX, GRAZE_KERNEL_LANCZOS,
                                       GRAZE_KERNEL_MITCHELL};
enum { ROUNDS = COUNT_OF(WITH_ALPHA) * COUNT_OF(KERNELS) };

static double values[4 * TEXELS];

static graze_texture_desc desc_of_round(size_t round, graze_alpha alpha) {
    return (graze_texture_desc){.width = SIDE,
                                .height = SIDE,
                                .format = WITH_ALPHA[round % COUNT_OF(WITH_ALPHA)],
                                .kernel = KERNELS[round / COUNT_OF(WITH_ALPHA)],
                                .alpha = alpha};
}

/* White on clear black, which is the same premultiplied. */
static void scatter_leaves(uint64_t seed, uint32_t one_in) {
    rng random = {seed};
    for (size_t i = 0; i < TEXELS; i++) {
        values[4 * i] = below(&random, one_in) == 0;
        values[4 * i + 1] = values[4 * i + 2] = values[4 * i + 3] = values[4 * i];
    }
}

TEST(leaves_keep_their_colour_under_coverage) {
    for (size_t round = 0; round < (size_t)2 * ROUNDS; round++) {
        bool premultiplied = round >= ROUNDS;
        graze_texture_desc desc =
            desc_of_round(round % ROUNDS, premultiplied ? GRAZE_ALPHA_PREMULTIPLIED_COVERAGE
                                                        : GRAZE_ALPHA_WEIGHTED_COVERAGE);
        desc.alpha_cutoff = round % 2 ? 0.5f : 0.3f;
        scatter_leaves(round, 4);
        graze_texture *texture = texture_of_values(&desc, values);
        level_reader level = open_level(texture, &desc, 3);
        for (uint32_t i = 0; i < level.count; i++)
            assert_near(value_in(&level, i, 1), premultiplied ? value_in(&level, i, 3) : 1, 0.003);
        graze_texture_destroy(texture);
    }
}

TEST(what_is_solid_or_clear_stays_so) {
    static const float CUTOFFS[] = {0.02f, 0.1f, 0.5f, 0.9f};
    for (size_t i = 0; i < TEXELS; i++)
        values[4 * i + 3] = hypot((double)(i % SIDE) - 63.5, floor((double)i / SIDE) - 63.5) < 44;
    for (size_t round = 0; round < ROUNDS * COUNT_OF(CUTOFFS); round++) {
        graze_texture_desc desc = desc_of_round(round % ROUNDS, GRAZE_ALPHA_COVERAGE);
        desc.alpha_cutoff = CUTOFFS[round / ROUNDS];
        graze_texture *texture = texture_of_values(&desc, values);
        for (uint32_t number = 1; number <= 3; number++) {
            level_reader level = open_level(texture, &desc, number);
            assert_near(value_in(&level, (level.count + level.width) / 2, 3), 1, 1e-4);
            assert_near(value_in(&level, 0, 3), 0, 0.02);
        }
        graze_texture_destroy(texture);
    }
}

TEST(lobes_that_cancel_alpha_leave_the_colour) {
    graze_texture_desc desc = {.width = 4,
                               .height = 1,
                               .alpha = GRAZE_ALPHA_WEIGHTED,
                               .kernel = GRAZE_KERNEL_CUSTOM,
                               .weight_count = 4,
                               .weights = (float[]){-1, 5, 5, -1}};
    graze_texture *texture = make_texture(
        desc, (int[]){255, 255, 255, 0, 255, 255, 255, 51, 255, 255, 255, 255, 255, 255, 255, 0});
    assert_int_equal(code_at(texture, &desc, 1, 0, 0, 0), 255);
    assert_int_equal(code_at(texture, &desc, 1, 0, 0, 3), 0);
    graze_texture_destroy(texture);
}

TEST(cut_outs_get_no_wild_colour_from_lobes) {
    for (size_t round = 0; round < ROUNDS; round++) {
        graze_texture_desc desc = desc_of_round(round, GRAZE_ALPHA_WEIGHTED);
        rng random = {round};
        for (size_t i = 0; i < TEXELS; i++) {
            values[4 * i] = between(&random, 0.45f, 0.55f);
            values[4 * i + 3] = below(&random, 30) ? 0 : between(&random, 0, 1);
        }
        graze_texture *texture = texture_of_values(&desc, values);
        level_reader level = open_level(texture, &desc, 1);
        for (uint32_t i = 0; i < level.count; i++) {
            assert_near(value_in(&level, i, 0), 0.5, 0.2);
            assert_near(value_in(&level, i, 3), 0.5, 0.5);
        }
        graze_texture_destroy(texture);
    }
}

TEST(a_premultiplied_texture_has_no_fringe) {
    uint8_t texels[] = {255, 255, 255, 255, 0, 255, 0, 0};
    graze_texture_desc desc = {.width = 2, .height = 1, .alpha = GRAZE_ALPHA_PREMULTIPLIED};
    assert_ok(
        graze_premultiply(&desc, (graze_const_pixels){texels, 0}, (graze_pixels){texels, 0}, NULL));
    graze_texture *texture;
    assert_ok(graze_texture_create(&desc, (graze_const_pixels){texels, 0}, NULL, &texture));
    rgba halfway = sample_at(texture, &desc, (graze_sampler){.method = GRAZE_METHOD_BILINEAR},
                             (pixel){.u = 0.5f, .v = 0.5f});
    for (int c = 0; c < 4; c++) {
        assert_int_equal(halfway.code[c], 128);
        assert_int_equal(code_at(texture, &desc, 1, 0, 0, c), 128);
    }
    graze_texture_destroy(texture);
}

TEST(premultiplying_is_done_in_linear_light) {
    rng random = {5};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = between(&random, 0, 1);
    for (size_t round = 0; round < 2 * COUNT_OF(WITH_ALPHA); round++) {
        graze_texture_desc desc = desc_of_round(round, GRAZE_ALPHA_PREMULTIPLIED);
        desc.color = round < COUNT_OF(WITH_ALPHA) && !holds_floats(desc.format);
        void *straight = pack_values(&desc, values), *made = pack_values(&desc, values);
        memset(made, 0, TEXELS);
        assert_ok(graze_premultiply(&desc, (graze_const_pixels){straight, 0},
                                    (graze_pixels){made, 0},
                                    &(graze_execution){.threads = 2, .cache_bytes = 256}));
        const graze_texture_desc curve = {.color = desc.color};
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            int c = (int)(i % 4);
            double alpha = c == 3 ? 1 : get_value(desc.format, straight, i / 4, 3);
            double linear = to_linear(&curve, c, 255 * get_value(desc.format, straight, i / 4, c));
            assert_near(255 * get_value(desc.format, made, i / 4, c),
                        to_code(&curve, c, linear * alpha),
                        channel_bytes(desc.format) == 1 ? 0.6 : 0.07);
        }
        free(straight);
        free(made);
    }
}

TEST(premultiplied_colours_never_ring_above_their_alpha) {
    rng random = {6};
    for (size_t i = 0; i < TEXELS; i++) {
        values[4 * i + 3] = below(&random, 2);
        values[4 * i] = values[4 * i + 3] * below(&random, 2);
    }
    graze_texture_desc desc = {.width = SIDE,
                               .height = SIDE,
                               .kernel = GRAZE_KERNEL_CUSTOM,
                               .weight_count = 4,
                               .weights = (float[]){-1, 3, 3, -1},
                               .alpha = GRAZE_ALPHA_PREMULTIPLIED};
    graze_texture *texture = texture_of_values(&desc, values);
    level_reader level = open_level(texture, &desc, 1);
    for (uint32_t i = 0; i < level.count; i++)
        assert_true(value_in(&level, i, 0) <= value_in(&level, i, 3));
    graze_texture_destroy(texture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaves_keep_their_colour_under_coverage),
        cmocka_unit_test(what_is_solid_or_clear_stays_so),
        cmocka_unit_test(lobes_that_cancel_alpha_leave_the_colour),
        cmocka_unit_test(cut_outs_get_no_wild_colour_from_lobes),
        cmocka_unit_test(a_premultiplied_texture_has_no_fringe),
        cmocka_unit_test(premultiplying_is_done_in_linear_light),
        cmocka_unit_test(premultiplied_colours_never_ring_above_their_alpha),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
