/* The life of a texture, and what the library refuses. */
#include "fixtures.h"

static const graze_texture_desc SMALL = {.width = 16, .height = 8};
static const uint8_t BLANK[4 * 16 * 8];

TEST(bad_descriptors_name_their_cause) {
    const struct {
        graze_texture_desc desc;
        graze_status status;
    } cases[] = {
        {{.height = 4}, GRAZE_ERROR_EMPTY},
        {{.width = GRAZE_MAX_SIDE + 1, .height = 1}, GRAZE_ERROR_TOO_LARGE},
        {{.width = 1, .height = GRAZE_MAX_RIPMAP_SIDE + 1, .pyramid = GRAZE_PYRAMID_RIP},
         GRAZE_ERROR_TOO_LARGE},
        {{.width = 4, .height = 4, .format = 99}, GRAZE_ERROR_OPTION},
        {{.width = 4, .height = 4, .color = 99}, GRAZE_ERROR_OPTION},
        {{.width = 4, .height = 4, .wrap_v = 4}, GRAZE_ERROR_OPTION},
        {{.width = 4, .height = 4, .border = {256}}, GRAZE_ERROR_OPTION},
        {{.width = 4, .height = 4, .alpha_cutoff = NAN}, GRAZE_ERROR_OPTION},
        {{.width = 4, .height = 4, .reserved = {[6] = 1}}, GRAZE_ERROR_OPTION},
        {{.width = 4, .height = 4, .kernel = GRAZE_KERNEL_CUSTOM}, GRAZE_ERROR_WEIGHTS},
        {{.width = 4,
          .height = 4,
          .kernel = GRAZE_KERNEL_CUSTOM,
          .weight_count = 2,
          .weights = (float[]){1, -1}},
         GRAZE_ERROR_WEIGHTS},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        graze_texture *texture;
        assert_int_equal(
            graze_texture_create(&cases[i].desc, (graze_const_pixels){BLANK, 0}, NULL, &texture),
            cases[i].status);
        assert_null(texture);
        assert_string_not_equal(graze_status_text(cases[i].status), graze_status_text(99));
    }
}

TEST(a_refused_texture_is_null) {
    const graze_const_pixels whole[5] = {
        {BLANK, 0}, {BLANK, 0}, {BLANK, 0}, {BLANK, 0}, {BLANK, 0}};
    const struct {
        const graze_texture_desc *desc;
        const graze_const_pixels *levels;
    } cases[] = {{&SMALL, NULL},
                 {NULL, whole},
                 {&SMALL, (graze_const_pixels[5]){{0}}},
                 {&SMALL, (graze_const_pixels[5]){{BLANK, 1}}}};
    graze_texture *earlier = make_constant(SMALL, 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        graze_texture *copied = earlier, *built = earlier;
        assert_int_not_equal(graze_texture_from_levels(cases[i].desc, cases[i].levels, &copied),
                             GRAZE_OK);
        graze_const_pixels level0 = cases[i].levels ? cases[i].levels[0] : (graze_const_pixels){0};
        assert_int_not_equal(graze_texture_create(cases[i].desc, level0, NULL, &built), GRAZE_OK);
        assert_true(!copied && !built);
    }
    graze_texture_destroy(earlier);
}

TEST(a_refused_build_writes_nothing) {
    uint8_t out[4][4 * 8 * 4];
    memset(out, 7, sizeof out);
    graze_pixels levels[] = {{0}, {out[0], 0}, {out[1], 0}, {out[2], 0}, {out[3], 3}};
    assert_int_equal(graze_build(&SMALL, (graze_const_pixels){BLANK, 0}, levels, NULL),
                     GRAZE_ERROR_STRIDE);
    levels[4].data = NULL;
    assert_int_equal(graze_build(&SMALL, (graze_const_pixels){BLANK, 0}, levels, NULL),
                     GRAZE_ERROR_NULL);
    assert_int_equal(out[0][0], 7);
}

TEST(bad_samplers_name_their_cause) {
    graze_texture *texture = make_constant(SMALL, 1);
    const float zero = 0;
    graze_coordinates at = {.u = &zero, .v = &zero};
    uint32_t out;
    assert_int_equal(graze_sample(texture, &(graze_sampler){.n = 17}, &at, 1, &out, NULL),
                     GRAZE_ERROR_OPTION);
    assert_int_equal(
        graze_sample(texture, &(graze_sampler){.method = GRAZE_METHOD_RIPMAP}, &at, 1, &out, NULL),
        GRAZE_ERROR_PYRAMID);
    graze_execution lacking = {.backend = graze_backend_available(GRAZE_BACKEND_NEON)
                                              ? GRAZE_BACKEND_AVX2
                                              : GRAZE_BACKEND_NEON};
    assert_int_equal(graze_sample(texture, NULL, &at, 1, &out, &lacking), GRAZE_ERROR_BACKEND);
    at.dudx = &zero;
    assert_int_equal(graze_sample(texture, NULL, &at, 1, &out, NULL), GRAZE_ERROR_NULL);
    assert_ok(graze_sample(texture, NULL, NULL, 0, NULL, NULL));
    graze_texture_destroy(texture);
}

TEST(the_longest_sides_build_and_sample) {
    static int ramp[GRAZE_MAX_SIDE];
    for (int i = 0; i < GRAZE_MAX_SIDE; i++)
        ramp[i] = 2 * i;
    for (uint32_t side = GRAZE_MAX_SIDE - 1; side <= GRAZE_MAX_SIDE; side++) {
        graze_texture_desc desc = {
            .width = side, .height = 1, .format = GRAZE_FORMAT_RGBA16, .wrap_u = GRAZE_WRAP_CLAMP};
        graze_texture *texture = make_grey(desc, ramp);
        assert_near(sample_at(texture, &desc, (graze_sampler){0}, (pixel){.u = 1}).code[0],
                    2.0 * side - 2, 0);
        assert_near(sample_at(texture, &desc, (graze_sampler){0}, (pixel){.dx = {1e9f, 0}}).code[0],
                    side - 1, 4);
        graze_texture_destroy(texture);
    }
}

TEST(a_replaced_level_wraps_like_the_rest) {
    graze_texture *texture = make_constant(SMALL, 200);
    graze_sampler sampler = {.method = GRAZE_METHOD_TRILINEAR, .level_rule = GRAZE_LEVEL_EXPLICIT};
    assert_ok(graze_texture_replace_level(texture, 1, (graze_const_pixels){BLANK, 0}));
    for (int level = 0; level < 3; level++)
        assert_int_equal(sample_at(texture, &SMALL, sampler, (pixel){.lod = (float)level}).code[0],
                         level == 1 ? 0 : 200);
    assert_int_equal(graze_texture_replace_level(texture, 5, (graze_const_pixels){BLANK, 0}),
                     GRAZE_ERROR_LEVEL);
    graze_texture_destroy(texture);
}

TEST(dropped_levels_are_freed_and_never_read) {
    const graze_texture_desc desc = {.width = 300, .height = 256};
    graze_texture *whole = make_noise(desc, &(rng){1});
    graze_texture *dropped = make_noise(desc, &(rng){1});
    assert_ok(graze_texture_drop_levels(dropped, 2));
    assert_int_equal(graze_texture_first_level(dropped), 2);
    assert_true(graze_texture_bytes(dropped) < graze_texture_bytes(whole) / 14);
    assert_int_equal(graze_texture_get_level(dropped, 1, &(graze_const_pixels){0}),
                     GRAZE_ERROR_LEVEL);
    assert_int_equal(graze_texture_drop_levels(dropped, 1), GRAZE_ERROR_LEVEL);
    for (graze_method method = 0; graze_get_method_info(method); method++)
        for (int size = 1; size < 64 && graze_get_method_info(method)->pyramid == GRAZE_PYRAMID_MIP;
             size *= 3) {
            pixel at = {0.999f, 0.3f, {(float)size, 1}, {-1, 2.0f * (float)size}, 0};
            rgba expected =
                sample_at(whole, &desc, (graze_sampler){.method = method, .min_lod = 2}, at);
            rgba found = sample_at(dropped, &desc, (graze_sampler){.method = method}, at);
            assert_memory_equal(&found, &expected, sizeof found);
        }
    graze_texture_destroy(whole);
    graze_texture_destroy(dropped);
}

TEST(the_compact_layout_takes_no_more_than_release_0_1) {
    const struct {
        graze_texture_desc desc;
        uint64_t bytes;
    } cases[] = {
        {{.width = 1, .height = 1}, 120},
        {{.width = 300, .height = 256, .color = GRAZE_COLOR_SRGB, .kernel = GRAZE_KERNEL_LANCZOS},
         418640},
        {{.width = 64,
          .height = 33,
          .format = GRAZE_FORMAT_RGBA16,
          .pyramid = GRAZE_PYRAMID_RIP,
          .alpha = GRAZE_ALPHA_COVERAGE},
         86304},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        graze_texture *texture = make_constant(cases[i].desc, 1);
        assert_in_range(graze_texture_bytes(texture), 1, cases[i].bytes);
        graze_texture_destroy(texture);
    }
}

static uint64_t bytes_in(graze_texture_desc desc, graze_texel_layout layout) {
    desc.layout = layout;
    graze_layout promised;
    assert_ok(graze_get_layout(&desc, &promised));
    graze_texture *texture = make_constant(desc, 1);
    assert_int_equal(graze_texture_bytes(texture), promised.texture_bytes);
    graze_texture_destroy(texture);
    return promised.texture_bytes;
}

TEST(the_fast_layout_spends_memory_on_8_bit_srgb_alone) {
    for (graze_format format = GRAZE_FORMAT_RGBA8; format <= GRAZE_FORMAT_RGBA16; format++)
        for (graze_color color = GRAZE_COLOR_LINEAR; color <= GRAZE_COLOR_SRGB; color++) {
            graze_texture_desc desc = {
                .width = 100, .height = 90, .format = format, .color = color};
            bool decodes = format == GRAZE_FORMAT_RGBA8 && color == GRAZE_COLOR_SRGB;
            assert_near((double)bytes_in(desc, GRAZE_LAYOUT_FAST) /
                            (double)bytes_in(desc, GRAZE_LAYOUT_COMPACT),
                        decodes ? 3 : 1, decodes ? 0.01 : 0);
        }
}

static void assert_same_samples(graze_texture *const pair[2], const graze_texture_desc *desc,
                                rng *random) {
    graze_sampler sampler = {.method = GRAZE_METHOD_TRILINEAR, .level_rule = GRAZE_LEVEL_EXPLICIT};
    for (int i = 0; i < 100; i++) {
        pixel at = {.u = between(random, -0.1f, 1.1f)};
        at.v = between(random, -0.1f, 1.1f);
        at.lod = between(random, 0, 4);
        rgba compact = sample_at(pair[0], desc, sampler, at);
        rgba fast = sample_at(pair[1], desc, sampler, at);
        assert_memory_equal(&fast, &compact, sizeof fast);
    }
}

TEST(both_layouts_sample_alike_through_a_textures_life) {
    rng random = {1};
    uint8_t noise[sizeof BLANK + 8];
    fill_random(&random, noise, sizeof noise);
    const graze_const_pixels levels[] = {
        {noise, 0}, {noise + 1, 0}, {noise + 2, 0}, {noise + 3, 0}, {noise + 4, 0}};
    for (graze_wrap wrap = GRAZE_WRAP_REPEAT; wrap <= GRAZE_WRAP_BORDER; wrap++) {
        graze_texture_desc desc = {.width = SMALL.width,
                                   .height = SMALL.height,
                                   .color = GRAZE_COLOR_SRGB,
                                   .wrap_u = wrap,
                                   .wrap_v = GRAZE_WRAP_BORDER - wrap,
                                   .border = {9, 99, 199, 50}};
        graze_texture *pair[2];
        for (desc.layout = GRAZE_LAYOUT_COMPACT; desc.layout <= GRAZE_LAYOUT_FAST; desc.layout++)
            assert_ok(graze_texture_from_levels(&desc, levels, &pair[desc.layout]));
        desc.layout = GRAZE_LAYOUT_COMPACT;
        assert_same_samples(pair, &desc, &random);
        for (int i = 0; i < 2; i++)
            assert_ok(graze_texture_replace_level(pair[i], 2, (graze_const_pixels){noise + 8, 0}));
        assert_same_samples(pair, &desc, &random);
        uint64_t bytes = graze_texture_bytes(pair[1]);
        for (int i = 0; i < 2; i++)
            assert_ok(graze_texture_drop_levels(pair[i], 1));
        assert_same_samples(pair, &desc, &random);
        assert_true(graze_texture_bytes(pair[1]) < bytes / 2);
        for (int i = 0; i < 2; i++)
            graze_texture_destroy(pair[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_descriptors_name_their_cause),
        cmocka_unit_test(a_refused_texture_is_null),
        cmocka_unit_test(a_refused_build_writes_nothing),
        cmocka_unit_test(bad_samplers_name_their_cause),
        cmocka_unit_test(the_longest_sides_build_and_sample),
        cmocka_unit_test(a_replaced_level_wraps_like_the_rest),
        cmocka_unit_test(dropped_levels_are_freed_and_never_read),
        cmocka_unit_test(the_compact_layout_takes_no_more_than_release_0_1),
        cmocka_unit_test(the_fast_layout_spends_memory_on_8_bit_srgb_alone),
        cmocka_unit_test(both_layouts_sample_alike_through_a_textures_life),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
