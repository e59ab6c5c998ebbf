/* A sampler's swizzle and unwrapping, levels for one call, and the words of refusals. */
#include "any_format.h"

TEST(a_swizzle_moves_channels_in_every_format_and_output) {
    const double values[4] = {0.2, 0.4, 0.6, 0.8};
    const float u[8] = {0, 3, 0, 3}, v[8] = {0, 0, 1, 1};
    rng random = {1};
    for (int trial = 0; trial < 600; trial++) {
        const graze_texture_desc desc = {.width = 1, .height = 1, .format = trial % 8};
        const graze_output output = trial % 3;
        graze_texture *texture = texture_of_values(&desc, values);
        graze_sampler sampler = {.method = trial % 5 ? GRAZE_METHOD_GRAZE : GRAZE_METHOD_BILINEAR};
        double expected[4];
        for (int c = 0; c < 4; c++) {
            sampler.swizzle[c] = (uint8_t)below(&random, GRAZE_SWIZZLE_A + 1);
            const int from = sampler.swizzle[c] ? sampler.swizzle[c] - GRAZE_SWIZZLE_R : c;
            expected[c] = from < 0 ? sampler.swizzle[c] == GRAZE_SWIZZLE_ONE
                          : from < channels_of(desc.format) ? values[from]
                                                            : from == 3;
        }
        graze_prepared prepared;
        assert_ok(graze_prepare(texture, &sampler, output, NULL, &prepared));
        const graze_format format = output ? GRAZE_FORMAT_RGBA32F : desc.format;
        for (size_t count = 1; count <= 8; count *= 2) {
            float out[32];
            if (count == 1)
                graze_sample_pixel(&prepared, 0, 0, 3, 0, 0, 1, 0, out);
            else if (count == 2)
                graze_sample_run(&prepared, &(graze_coordinates){.u = u, .v = v}, count, out);
            else
                graze_sample_quads(&prepared, u, v, NULL, count / 4, out);
            for (size_t i = 0; i < count; i++)
                for (int c = 0; c < channels_of(format); c++)
                    assert_near(output == GRAZE_OUTPUT_PLANAR ? out[(size_t)c * count + i]
                                                              : get_value(format, out, i, c),
                                expected[c], 0.001);
        }
        graze_texture_destroy(texture);
    }
}

TEST(unwrapping_hides_the_jump_of_a_wrapped_coordinate) {
    enum { SIDE = 16, PIXELS = SIDE * SIDE };
    const graze_texture_desc desc = {.width = 32, .height = 32};
    graze_texture *texture = make_noise(desc, &(rng){2});
    float smooth[2][PIXELS], jumping[2][PIXELS];
    for (int i = 0; i < PIXELS; i++)
        for (int axis = 0; axis < 2; axis++) {
            smooth[axis][i] = 0.75f + (float)((axis ? i / SIDE : i % SIDE) + 1) / 16;
            jumping[axis][i] = smooth[axis][i] - floorf(smooth[axis][i]);
        }
    for (graze_method method = GRAZE_METHOD_GRAZE; method <= GRAZE_METHOD_TRILINEAR;
         method += GRAZE_METHOD_TRILINEAR)
        for (int axes = 0; axes < 4; axes++) {
            const graze_sampler sampler = {
                .method = method, .unwrap_u = axes & 1, .unwrap_v = axes & 2};
            uint32_t expected[PIXELS], found[PIXELS];
            graze_frame frame = {SIDE, SIDE, .coordinates = {.u = smooth[0], .v = smooth[1]}};
            assert_ok(graze_sample_frame(texture, &(graze_sampler){.method = method}, &frame,
                                         (graze_pixels){expected, 0}, NULL));
            frame.coordinates = (graze_coordinates){.u = jumping[0], .v = jumping[1]};
            assert_ok(
                graze_sample_frame(texture, &sampler, &frame, (graze_pixels){found, 0}, NULL));
            assert_int_equal(memcmp(found, expected, sizeof found) == 0, axes == 3);

            const float u[] = {0.9375f, 0, 0.9375f, 0}, v[] = {0.9375f, 0.9375f, 0, 0};
            graze_prepared prepared;
            assert_ok(graze_prepare(texture, &sampler, GRAZE_OUTPUT_TEXELS, NULL, &prepared));
            graze_sample_quad(&prepared, u, v, NULL, found);
            assert_int_equal(found[0] == expected[2 * SIDE + 2], axes == 3);
        }
    graze_texture_destroy(texture);
}

TEST(a_level_for_one_call_is_that_of_an_explicit_sampler) {
    const graze_texture_desc desc = {.width = 64, .height = 48};
    rng random = {3};
    graze_texture *texture = make_noise(desc, &random);
    for (int trial = 0; trial < 2000; trial++) {
        graze_sampler sampler = {.method = below(&random, GRAZE_METHOD_FELINE + 1),
                                 .lod_bias = trial % 2 ? between(&random, -2, 2) : 0,
                                 .base_level = (uint8_t)below(&random, 2),
                                 .mag_filter = (uint8_t)below(&random, 3),
                                 .mip_filter = (uint8_t)below(&random, 4)};
        if (graze_check_sampler(texture, &sampler, GRAZE_OUTPUT_TEXELS, NULL))
            sampler.mag_filter = sampler.mip_filter = 0;
        graze_prepared prepared;
        if (graze_prepare(texture, &sampler, GRAZE_OUTPUT_TEXELS, NULL, &prepared))
            continue;
        if (trial >= 1500)
            assert_ok(graze_texture_drop_levels(texture, 2));
        const pixel at = {between(&random, -2, 2), between(&random, -2, 2),
                          .lod = between(&random, -1, 7)};
        uint8_t found[4];
        graze_sample_pixel_lod(&prepared, at.u, at.v, 0, at.lod, found);
        sampler.level_rule = GRAZE_LEVEL_EXPLICIT;
        if (graze_get_method_info(sampler.method)->anisotropic)
            sampler.method = GRAZE_METHOD_TRILINEAR;
        const rgba expected = sample_at(texture, &desc, sampler, at);
        for (int c = 0; c < 4; c++)
            assert_int_equal(found[c], expected.code[c]);
    }
    assert_int_equal(graze_texture_first_level(texture), 2);
    graze_texture_destroy(texture);
}

static void assert_names(const char *why, const char *field) {
    if (strncmp(why, field, strlen(field)) != 0)
        fail_msg("\"%s\" does not start with %s", why, field);
}

TEST(a_refused_descriptor_names_its_field) {
    static double block[2];
    const struct {
        const char *field;
        graze_texture_desc desc;
    } cases[] = {
        {"width", {0, 4, .format = 0}},
        {"height", {4, GRAZE_MAX_SIDE + 1, .format = 0}},
        {"format", {4, 4, .format = 99}},
        {"color", {4, 4, GRAZE_FORMAT_R32F, .color = GRAZE_COLOR_SRGB}},
        {"color", {4, 4, GRAZE_FORMAT_R8, .color = GRAZE_COLOR_NORMAL}},
        {"pyramid", {4, 4, .pyramid = GRAZE_PYRAMID_RIP, .is_cube = true}},
        {"wrap_v", {4, 4, .wrap_v = 4}},
        {"border", {4, 4, .border = {0, 256}}},
        {"kernel", {4, 4, .pyramid = GRAZE_PYRAMID_DENSE, .kernel = GRAZE_KERNEL_KAISER}},
        {"alpha_cutoff", {4, 4, .alpha_cutoff = NAN}},
        {"weights", {4, 4, .kernel = GRAZE_KERNEL_CUSTOM}},
        {"layer_count", {4, 4, .layer_count = GRAZE_MAX_LAYERS + 1}},
        {"layer_count", {4096, 4096, .layer_count = 96}},
        {"layer_count", {4, 4, .layer_count = 12, .is_cube = true}},
        {"width and height", {4, 2, .is_cube = true}},
        {"width", {16384, 16384, .is_cube = true}},
        {"source_format", {4, 4, .source_format = GRAZE_SOURCE_RGB32F}},
        {"source_format", {4, 4, GRAZE_FORMAT_R8, .source_format = GRAZE_SOURCE_GREY8}},
        {"source_format", {4, 4, .source_format = (graze_source_format)GRAZE_FORMAT_BGRA8}},
        {"format", {4, 4, .format = (graze_format)GRAZE_SOURCE_RGB565}},
        {"memory->block", {4, 4, .memory = &(graze_memory){.block = (char *)block + 1}}},
        {"memory->block_bytes",
         {4, 4, .memory = &(graze_memory){.block = block, .block_bytes = sizeof block}}},
        {"reserved", {4, 4, .reserved = {1}}}};
    const char *why;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        graze_texture *texture;
        const graze_status status = graze_check_desc(&cases[i].desc, &why);
        assert_int_not_equal(status, GRAZE_OK);
        assert_names(why, cases[i].field);
        assert_int_equal(
            graze_texture_create(&cases[i].desc, (graze_const_pixels){block, 0}, NULL, &texture),
            status);
    }
    assert_ok(graze_check_desc(&(graze_texture_desc){4096, 4096, .layer_count = 95}, &why));
    assert_names(why, "nothing");
}

TEST(a_refused_sampler_names_its_field) {
    const struct {
        const char *field;
        graze_sampler sampler;
    } cases[] = {{"method", {.method = 99}},
                 {"method", {.method = GRAZE_METHOD_RIPMAP}},
                 {"n ", {.n = 17}},
                 {"lod_bias", {.lod_bias = NAN}},
                 {"max_lod", {.min_lod = 2, .max_lod = 1, .has_max_lod = true}},
                 {"address_v", {.address_v = 6}},
                 {"mag_filter", {.method = GRAZE_METHOD_EWA, .mag_filter = GRAZE_FILTER_LINEAR}},
                 {"base_level", {.base_level = 3}},
                 {"swizzle", {.swizzle = {7}}},
                 {"swizzle", {.swizzle = {GRAZE_SWIZZLE_A}}}};
    graze_texture *texture =
        make_constant((graze_texture_desc){4, 4, .color = GRAZE_COLOR_SRGB}, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *why;
        graze_prepared prepared;
        const graze_status status =
            graze_check_sampler(texture, &cases[i].sampler, GRAZE_OUTPUT_TEXELS, &why);
        assert_int_not_equal(status, GRAZE_OK);
        assert_names(why, cases[i].field);
        assert_int_equal(
            graze_prepare(texture, &cases[i].sampler, GRAZE_OUTPUT_TEXELS, NULL, &prepared),
            status);
    }
    assert_ok(graze_check_sampler(texture, &(graze_sampler){.swizzle = {GRAZE_SWIZZLE_A}},
                                  GRAZE_OUTPUT_FLOATS, NULL));
    graze_texture_destroy(texture);
}

TEST(the_safe_spellings_of_a_wrap_mode_agree) {
    const graze_sampler sampler = {GRAZE_WRAP_U(CLAMP), GRAZE_WRAP_V(BORDER)};
    assert_int_equal(sampler.address_u, GRAZE_ADDRESS_CLAMP);
    assert_int_equal(sampler.address_u, graze_address_of(GRAZE_WRAP_CLAMP));
    assert_int_equal(sampler.address_v, graze_address_of(GRAZE_WRAP_BORDER));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_swizzle_moves_channels_in_every_format_and_output),
        cmocka_unit_test(unwrapping_hides_the_jump_of_a_wrapped_coordinate),
        cmocka_unit_test(a_level_for_one_call_is_that_of_an_explicit_sampler),
        cmocka_unit_test(a_refused_descriptor_names_its_field),
        cmocka_unit_test(a_refused_sampler_names_its_field),
        cmocka_unit_test(the_safe_spellings_of_a_wrap_mode_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
