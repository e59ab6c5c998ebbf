/* Sampling, on inputs whose right answers are known. */
#include "fixtures.h"

static const graze_texture_desc SQUARE = {.width = 64, .height = 64};

static int row_at(graze_wrap wrap, float u) {
    graze_texture_desc desc = {.width = 4, .height = 1, .wrap_u = wrap, .border = {200}};
    graze_texture *texture = make_grey(desc, (int[]){10, 20, 30, 40});
    rgba found = sample_at(texture, &desc, (graze_sampler){.method = GRAZE_METHOD_BILINEAR},
                           (pixel){.u = u, .v = 0.5f});
    graze_texture_destroy(texture);
    return found.code[0];
}

TEST(wrap_modes_fold_the_coordinate) {
    assert_int_equal(row_at(GRAZE_WRAP_MIRROR, -1.125f), 40);
    assert_int_equal(row_at(GRAZE_WRAP_REPEAT, -1e-9f), 25);
    assert_int_equal(row_at(GRAZE_WRAP_REPEAT, 1e30f), 25);
    assert_int_equal(row_at(GRAZE_WRAP_CLAMP, 1e30f), 40);
    assert_int_equal(row_at(GRAZE_WRAP_BORDER, 0), 105);
    assert_int_equal(row_at(GRAZE_WRAP_BORDER, 7), 200);
}

TEST(ellipses_have_their_known_axes) {
    const float cases[][8] = {{1, 0, 0, 0.125f, 1, 0.125f, 1, 0},
                              {3, 4, -0.8f, 0.6f, 5, 1, 0.6f, 0.8f},
                              {8, 1, 8, -1, 11.314f, 1.414f, 1, 0},
                              {1, 0, 0, 9, 9, 1, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const float *c = cases[i];
        graze_footprint shape = graze_get_footprint(1, 1, c[0], c[1], c[2], c[3]);
        assert_near(shape.major, c[4], 1e-3);
        assert_near(shape.minor, c[5], 1e-3);
        assert_near(fabsf(shape.direction_u * c[6] + shape.direction_v * c[7]), 1, 1e-5);
    }
    graze_footprint circle = graze_get_footprint(1, 1, 1, 0, 0, 1);
    assert_true(circle.major == 1 && circle.minor == 1);
    assert_near(hypotf(circle.direction_u, circle.direction_v), 1, 1e-5);
}

/* Level k is the constant 32 k, so that a sample shows its level of detail. */
static double lod_read(graze_sampler sampler, pixel at) {
    static uint8_t codes[7][4 * 64 * 64];
    graze_const_pixels levels[7];
    for (int level = 0; level < 7; level++)
        levels[level] = (graze_const_pixels){memset(codes[level], 32 * level, sizeof *codes), 0};
    graze_texture *texture;
    assert_ok(graze_texture_from_levels(&SQUARE, levels, &texture));
    rgba found = sample_at(texture, &SQUARE, sampler, at);
    graze_texture_destroy(texture);
    return found.code[0] / 32.0;
}

TEST(whole_levels_are_exact) {
    graze_sampler sampler = {.method = GRAZE_METHOD_MIP_NEAREST};
    assert_near(lod_read(sampler, (pixel){.dx = {1, 0}}), 0, 0);
    assert_near(lod_read(sampler, (pixel){.dx = {8, 0}}), 3, 0);
    assert_near(lod_read(sampler, (pixel){.dx = {nextafterf(8, 0), 0}}), 2, 0);
}

TEST(the_axis_rule_collapses_at_a_right_angle) {
    graze_sampler by_length = {.method = GRAZE_METHOD_TRILINEAR};
    graze_sampler by_axis = {.method = GRAZE_METHOD_TRILINEAR, .level_rule = GRAZE_LEVEL_AXIS};
    pixel upright = {.dx = {8, 0}, .dy = {0, 8}};
    pixel turned = {.dx = {0, 8}, .dy = {-8, 0}};
    assert_near(lod_read(by_axis, upright), 3, 0);
    assert_near(lod_read(by_length, turned), 3, 0);
    assert_near(lod_read(by_axis, turned), 0, 0);
}

TEST(bias_limits_and_explicit_levels_apply) {
    pixel at = {.dx = {4, 0}, .dy = {0, 4}, .lod = 4.25f};
    graze_sampler sampler = {.method = GRAZE_METHOD_TRILINEAR, .lod_bias = 1.5f};
    assert_near(lod_read(sampler, at), 3.5, 0);
    sampler.level_rule = GRAZE_LEVEL_EXPLICIT;
    assert_near(lod_read(sampler, at), 5.75, 0);
    for (graze_method method = 0; graze_get_method_info(method); method++) {
        if (graze_get_method_info(method)->pyramid != GRAZE_PYRAMID_MIP)
            continue;
        assert_near(lod_read((graze_sampler){.method = method, .min_lod = 5}, at), 5, 0);
        assert_near(lod_read((graze_sampler){.method = method, .has_max_lod = true}, at), 0, 0);
        assert_near(lod_read((graze_sampler){.method = method, .level_rule = GRAZE_LEVEL_EXPLICIT},
                             (pixel){.lod = 3}),
                    3, 0);
    }
}

TEST(graze_blends_levels_as_trilinear_does) {
    const graze_method methods[] = {GRAZE_METHOD_GRAZE, GRAZE_METHOD_GRAZE_SMOOTH};
    for (uint32_t round = 0; round < 2 * GRAZE_MAX_N; round++) {
        graze_sampler plain = {.method = methods[round % 2], .n = 1 + round / 2};
        graze_sampler given = plain, floored = plain, biased = plain;
        given.level_rule = GRAZE_LEVEL_EXPLICIT;
        given.lod_bias = 0.5f;
        floored.min_lod = 4.25f;
        biased.lod_bias = -1;
        pixel at = {.dx = {7, 2}, .dy = {-3, 12}, .lod = 1.75f};
        assert_near(lod_read(given, at), 2.25, 0);
        assert_near(lod_read(floored, at), 4.25, 0);
        at = (pixel){.dx = {14, 4}, .dy = {-6, 24}};
        assert_near(lod_read(biased, at), lod_read(plain, at) - 1, 0);
    }
}

TEST(a_constant_survives_any_input) {
    const float wild[] = {NAN, INFINITY, -INFINITY, 1e30f, -1e-40f, 0};
    for (graze_method method = 0; graze_get_method_info(method); method++)
        for (size_t i = 0; i < COUNT_OF(wild) * 64; i++) {
            graze_texture_desc desc = {.width = 7,
                                       .height = 16,
                                       .pyramid = graze_get_method_info(method)->pyramid,
                                       .wrap_u = i % 3,
                                       .wrap_v = i / 3 % 3,
                                       .color = i / 9 % 2};
            pixel at = {0.3f, 0.6f, {3, 1}, {6, 2}, 0};
            float *inputs[] = {&at.u, &at.v, at.dx, at.dx + 1, at.dy, at.dy + 1};
            for (size_t k = 0; k < COUNT_OF(inputs); k++)
                if (i >> k & 1)
                    *inputs[k] = wild[i / 64];
            graze_texture *texture = make_constant(desc, 77);
            assert_int_equal(
                sample_at(texture, &desc, (graze_sampler){.method = method}, at).code[1], 77);
            graze_texture_destroy(texture);
        }
}

TEST(a_nan_leaves_its_neighbours_alone) {
    enum { COUNT = 37, SPOILED = 18 };
    rng random = {4};
    graze_texture *texture = make_noise(SQUARE, &random);
    float values[6][COUNT];
    for (int i = 0; i < 6 * COUNT; i++)
        values[i / COUNT][i % COUNT] = between(&random, -0.2f, 0.2f);
    graze_coordinates at = {values[0], values[1], values[2], values[3],
                            values[4], values[5], NULL,      {0}};
    uint32_t before[COUNT], after[COUNT];
    assert_ok(graze_sample(texture, NULL, &at, COUNT, before, NULL));
    for (int k = 5; k >= 0; k--) {
        values[k][SPOILED] = k % 2 ? NAN : INFINITY;
        assert_ok(graze_sample(texture, NULL, &at, COUNT, after, NULL));
        after[SPOILED] = before[SPOILED];
        assert_memory_equal(before, after, sizeof before);
    }
    graze_texture_destroy(texture);
}

TEST(huge_footprints_read_the_last_level_at_bounded_cost) {
    rng random = {5};
    for (graze_method method = 0; graze_get_method_info(method); method++) {
        graze_texture_desc desc = SQUARE;
        desc.pyramid = graze_get_method_info(method)->pyramid;
        if (desc.pyramid == GRAZE_PYRAMID_NONE)
            continue;
        graze_texture *texture = make_noise(desc, &random);
        pixel at = {0.2f, 0.7f, {1e9f, 0}, {0, 1e9f}, 0};
        uint32_t last = desc.pyramid == GRAZE_PYRAMID_RIP ? 48 : 6;
        assert_int_equal(sample_at(texture, &desc, (graze_sampler){.method = method}, at).code[0],
                         code_at(texture, &desc, last, 0, 0, 0));
        assert_in_range(probes_at(texture, &desc, (graze_sampler){.method = method}, at), 1,
                        GRAZE_MAX_N);
        graze_texture_destroy(texture);
    }
}

TEST(vulkan_keeps_stripes_along_its_line) {
    static int rows[64 * 64];
    for (int i = 0; i < 64 * 64; i++)
        rows[i] = i / 64 % 2 ? 0 : 255;
    graze_texture *texture = make_grey(SQUARE, rows);
    pixel at = {0.5f, 10.5f / 64, {16, 0}, {0, 1}, 0};
    assert_int_equal(
        sample_at(texture, &SQUARE, (graze_sampler){.method = GRAZE_METHOD_VULKAN}, at).code[0],
        255);
    assert_in_range(
        sample_at(texture, &SQUARE, (graze_sampler){.method = GRAZE_METHOD_VULKAN, .n = 1}, at)
            .code[0],
        127, 128);
    graze_texture_destroy(texture);
}

/* The coordinates have few enough bits for the sums to be exact. */
TEST(whole_repeats_change_nothing) {
    rng random = {6};
    for (graze_method method = 0; graze_get_method_info(method); method++)
        for (uint32_t round = 0; round < 4; round++) {
            graze_texture_desc desc = {.width = 1024,
                                       .height = 23,
                                       .format = GRAZE_FORMAT_RGBA16,
                                       .pyramid = graze_get_method_info(method)->pyramid,
                                       .wrap_u = round % 2 ? GRAZE_WRAP_MIRROR : GRAZE_WRAP_REPEAT,
                                       .wrap_v = round / 2 ? GRAZE_WRAP_MIRROR : GRAZE_WRAP_REPEAT};
            graze_texture *texture = make_noise(desc, &random);
            for (int i = 0; i < 100; i++) {
                pixel near = {(float)below(&random, 512) / 256,
                              (float)below(&random, 512) / 256,
                              {between(&random, -9, 9), between(&random, -2, 2)},
                              {between(&random, -2, 2), between(&random, -2, 2)},
                              0};
                pixel far = near;
                far.u += i % 2 ? 30000 : -30000;
                far.v += 2 * (float)below(&random, 10000) - 10000;
                graze_sampler sampler = {.method = method};
                assert_memory_equal(sample_at(texture, &desc, sampler, near).code,
                                    sample_at(texture, &desc, sampler, far).code, sizeof(rgba));
            }
            graze_texture_destroy(texture);
        }
}

/* frame_quads.c has the filters that share a footprint over a quad. */
static const graze_sampler OWN_FOOTPRINTS = {.method = GRAZE_METHOD_VULKAN};

TEST(a_uv_buffer_gives_forward_then_backward_differences) {
    rng random = {7};
    graze_texture *texture = make_noise(SQUARE, &random);
    const float u[] = {0, 0.0625f, 0.25f, 9, 0.125f, 0.25f, 9, 9};
    const float v[] = {0, 0, 0, 9, 0.5f, 0.5f, 9, 9};
    const uint8_t covered[] = {1, 1, 1, 0, 1, 1, 0, 0};
    const pixel expected[] = {[0] = {0, 0, {4, 0}, {8, 32}, 0},
                              [2] = {0.25f, 0, {12, 0}, {0, 0}, 0},
                              [5] = {0.25f, 0.5f, {8, 0}, {12, 32}, 0}};
    uint8_t out[8][4];
    memset(out, 99, sizeof out);
    graze_frame frame = {
        .width = 4, .height = 2, .coordinates = {.u = u, .v = v}, .coverage = {covered, 0}};
    assert_ok(graze_sample_frame(texture, &OWN_FOOTPRINTS, &frame, (graze_pixels){out, 0}, NULL));
    for (int channel = 0; channel < 4; channel++) {
        for (int i = 0; i < 6; i += i ? 3 : 2)
            assert_int_equal(
                out[i][channel],
                sample_at(texture, &SQUARE, OWN_FOOTPRINTS, expected[i]).code[channel]);
        assert_int_equal(out[3][channel], 99);
    }
    graze_texture_destroy(texture);
}

static float difference_at(const float *value, ptrdiff_t step, int has_next, int has_previous) {
    return has_next ? value[step] - *value : has_previous ? *value - value[-step] : 0;
}

TEST(a_uv_buffer_samples_as_its_differences_do) {
    enum { WIDTH = 150, HEIGHT = 6, PIXELS = WIDTH * HEIGHT };
    rng random = {11};
    graze_texture *texture = make_noise(SQUARE, &random);
    const uint32_t holes_in_a_thousand[] = {0, 5, 30, 400};
    for (size_t trial = 0; trial < COUNT_OF(holes_in_a_thousand); trial++) {
        float uv[2][PIXELS], along_x[2][PIXELS], along_y[2][PIXELS];
        uint8_t covered[PIXELS], found[PIXELS][4] = {{0}}, expected[PIXELS][4] = {{0}};
        for (int i = 0; i < PIXELS; i++) {
            covered[i] = below(&random, 1000) >= holes_in_a_thousand[trial];
            uv[0][i] = between(&random, 0, 0.2f);
            uv[1][i] = between(&random, 0, 0.2f);
        }
        for (int axis = 0; axis < 2; axis++)
            for (int i = 0; i < PIXELS; i++) {
                along_x[axis][i] = difference_at(&uv[axis][i], 1, (i + 1) % WIDTH && covered[i + 1],
                                                 i % WIDTH && covered[i - 1]);
                along_y[axis][i] =
                    difference_at(&uv[axis][i], WIDTH, i + WIDTH < PIXELS && covered[i + WIDTH],
                                  i >= WIDTH && covered[i - WIDTH]);
            }
        graze_frame frame = {.width = WIDTH,
                             .height = HEIGHT,
                             .coordinates = {.u = uv[0], .v = uv[1]},
                             .coverage = {trial ? covered : NULL, 0}};
        assert_ok(
            graze_sample_frame(texture, &OWN_FOOTPRINTS, &frame, (graze_pixels){found, 0}, NULL));
        frame.coordinates.dudx = along_x[0];
        frame.coordinates.dvdx = along_x[1];
        frame.coordinates.dudy = along_y[0];
        frame.coordinates.dvdy = along_y[1];
        assert_ok(graze_sample_frame(texture, &OWN_FOOTPRINTS, &frame, (graze_pixels){expected, 0},
                                     NULL));
        assert_memory_equal(found, expected, sizeof found);
    }
    graze_texture_destroy(texture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrap_modes_fold_the_coordinate),
        cmocka_unit_test(ellipses_have_their_known_axes),
        cmocka_unit_test(whole_levels_are_exact),
        cmocka_unit_test(the_axis_rule_collapses_at_a_right_angle),
        cmocka_unit_test(bias_limits_and_explicit_levels_apply),
        cmocka_unit_test(graze_blends_levels_as_trilinear_does),
        cmocka_unit_test(a_constant_survives_any_input),
        cmocka_unit_test(a_nan_leaves_its_neighbours_alone),
        cmocka_unit_test(huge_footprints_read_the_last_level_at_bounded_cost),
        cmocka_unit_test(vulkan_keeps_stripes_along_its_line),
        cmocka_unit_test(whole_repeats_change_nothing),
        cmocka_unit_test(a_uv_buffer_gives_forward_then_backward_differences),
        cmocka_unit_test(a_uv_buffer_samples_as_its_differences_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
