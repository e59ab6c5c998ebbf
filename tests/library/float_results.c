/* Results as linear floats. */
#include "fixtures.h"

enum { KINDS = 4 };

static graze_texture_desc desc_for(graze_method method, uint32_t kind) {
    return (graze_texture_desc){.width = 37,
                                .height = 32,
                                .format = kind % 2,
                                .color = kind / 2,
                                .pyramid = graze_get_method_info(method)->pyramid};
}

TEST(every_code_decodes_to_its_linear_value) {
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        graze_texture_desc desc = desc_for(GRAZE_METHOD_NEAREST, kind);
        desc.width = 256;
        desc.height = 1;
        int codes[256][4];
        for (int i = 0; i < 256 * 4; i++)
            codes[i / 4][i % 4] = i / 4 * (top_code(&desc) / 255);
        graze_texture *texture = make_texture(desc, &codes[0][0]);
        for (int x = 0; x < 256; x++) {
            pixel at = {.u = ((float)x + 0.5f) / 256, .v = 0.5f};
            linear_rgba found =
                floats_at(texture, &desc, (graze_sampler){.method = GRAZE_METHOD_NEAREST}, at);
            linear_rgba probed =
                floats_at(texture, &desc, (graze_sampler){.method = GRAZE_METHOD_BILINEAR}, at);
            assert_memory_equal(&found, &probed, sizeof found);
            for (int c = 0; c < 4; c++)
                assert_near(to_code(&desc, c, found.value[c]), codes[x][c], 0.1);
        }
        graze_texture_destroy(texture);
    }
}

static double bilinear(const graze_texture *texture, const graze_texture_desc *desc, pixel at,
                       int channel) {
    double x = (double)at.u * desc->width - 0.5, y = (double)at.v * desc->height - 0.5;
    double sum = 0;
    for (int j = (int)floor(y); j <= (int)floor(y) + 1; j++)
        for (int i = (int)floor(x); i <= (int)floor(x) + 1; i++) {
            int code = code_at(texture, desc, 0, wrapped(i, (int)desc->width, desc->wrap_u),
                               wrapped(j, (int)desc->height, desc->wrap_v), channel);
            sum += (1 - fabs(x - i)) * (1 - fabs(y - j)) * to_linear(desc, channel, code);
        }
    return sum;
}

/* Rounding to an 8-bit texel first would be out by up to 2e-3, or 4e-3 in sRGB. */
TEST(floats_keep_what_lies_between_codes) {
    rng random = {1};
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        graze_texture_desc desc = desc_for(GRAZE_METHOD_BILINEAR, kind);
        graze_texture *texture = make_noise(desc, &random);
        bool is_srgb8 = desc.color == GRAZE_COLOR_SRGB && desc.format == GRAZE_FORMAT_RGBA8;
        for (int round = 0; round < 500; round++) {
            pixel at = random_pixel(&random, 1);
            linear_rgba found =
                floats_at(texture, &desc, (graze_sampler){.method = GRAZE_METHOD_BILINEAR}, at);
            for (int c = 0; c < 4; c++)
                assert_near(found.value[c], bilinear(texture, &desc, at, c),
                            is_srgb8 ? 7e-4 : 1.5e-4);
        }
        graze_texture_destroy(texture);
    }
}

/* sampling_formulas.c holds the texels to each filter's definition. */
TEST(every_filters_texels_are_its_floats_rounded) {
    rng random = {2};
    for (graze_method method = 0; graze_get_method_info(method); method++)
        for (uint32_t kind = 0; kind < KINDS; kind++) {
            graze_texture_desc desc = desc_for(method, kind);
            graze_texture *texture = make_noise(desc, &random);
            for (int round = 0; round < 60; round++) {
                pixel at = random_pixel(&random, 1);
                graze_sampler sampler = {.method = method};
                linear_rgba floats = floats_at(texture, &desc, sampler, at);
                rgba texel = sample_at(texture, &desc, sampler, at);
                for (int c = 0; c < 4; c++) {
                    assert_true(floats.value[c] >= 0 && floats.value[c] <= 1);
                    assert_near(to_code(&desc, c, floats.value[c]), texel.code[c], 0.6);
                }
            }
            graze_texture_destroy(texture);
        }
}

/* Shaders test alpha against 1, and multiply by masks. */
TEST(black_is_0_and_white_is_1_exactly) {
    rng random = {3};
    for (graze_method method = 0; graze_get_method_info(method); method++)
        for (uint32_t round = 0; round < 2 * KINDS; round++) {
            graze_texture_desc desc = desc_for(method, round / 2);
            int level = (int)round % 2;
            graze_texture *texture = make_constant(desc, level * top_code(&desc));
            for (int i = 0; i < 60; i++) {
                linear_rgba found = floats_at(texture, &desc, (graze_sampler){.method = method},
                                              random_pixel(&random, 1));
                for (int c = 0; c < 4; c++)
                    assert_near(found.value[c], level, 0);
            }
            graze_texture_destroy(texture);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_code_decodes_to_its_linear_value),
        cmocka_unit_test(floats_keep_what_lies_between_codes),
        cmocka_unit_test(every_filters_texels_are_its_floats_rounded),
        cmocka_unit_test(black_is_0_and_white_is_1_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
