/* Builds, on inputs whose right answers are known. */
#include "fixtures.h"

static graze_layout layout_of(graze_texture_desc desc) {
    graze_layout layout;
    assert_ok(graze_get_layout(&desc, &layout));
    return layout;
}

static int reduced(graze_texture_desc desc, const int *greys, uint32_t level, int x) {
    graze_texture *texture = make_grey(desc, greys);
    int code = code_at(texture, &desc, level, x, 0, 0);
    graze_texture_destroy(texture);
    return code;
}

TEST(pyramids_have_their_known_sizes) {
    graze_texture_desc desc = {.width = 32, .height = 32};
    assert_int_equal(layout_of(desc).level_count, 6);
    assert_int_equal(layout_of(desc).payload_bytes, 4 * 1365);
    desc.pyramid = GRAZE_PYRAMID_RIP;
    assert_int_equal(layout_of(desc).level_count, 36);
    assert_int_equal(layout_of(desc).payload_bytes, 4 * 3969);
    desc.width = desc.height = 16;
    assert_int_equal(layout_of(desc).payload_bytes, 4 * 961);
    uint32_t width, height;
    assert_ok(graze_get_level_size(&desc, 3 * layout_of(desc).levels_u, &width, &height));
    assert_true(width == 16 && height == 2);
    assert_ok(graze_get_level_size(&desc, 3, &width, &height));
    assert_true(width == 2 && height == 16);
    desc = (graze_texture_desc){.width = 24000, .height = 24000};
    assert_int_equal(layout_of(desc).payload_bytes, 3071998156);
}

TEST(large_textures_allocate_little_beyond_their_payload) {
    for (uint32_t side = 1024; side <= 16384; side *= 2)
        for (graze_pyramid kind = GRAZE_PYRAMID_MIP; kind <= GRAZE_PYRAMID_RIP; kind++) {
            graze_layout layout =
                layout_of((graze_texture_desc){.width = side, .height = side, .pyramid = kind});
            assert_in_range(layout.texture_bytes, layout.payload_bytes,
                            layout.payload_bytes * 105 / 100);
        }
}

TEST(odd_sides_drop_no_texel) {
    const int row[] = {0, 0, 0, 0, 255};
    graze_texture_desc desc = {.width = 5, .height = 1};
    assert_int_equal(reduced(desc, row, 1, 0), 0);
    assert_int_equal(reduced(desc, row, 1, 1), 102);
    assert_int_equal(reduced(desc, row, 2, 0), 51);
    desc = (graze_texture_desc){.width = 1, .height = 8};
    assert_int_equal(layout_of(desc).level_count, 4);
    assert_int_equal(reduced(desc, (int[]){0, 32, 64, 96, 128, 160, 192, 224}, 3, 0), 112);
}

TEST(ties_go_to_even_and_floor_rounds_down) {
    graze_texture_desc desc = {.width = 2, .height = 2};
    assert_int_equal(reduced(desc, (int[]){0, 1, 1, 1}, 1, 0), 1);
    assert_int_equal(reduced(desc, (int[]){0, 0, 0, 1}, 1, 0), 0);
    assert_int_equal(reduced(desc, (int[]){2, 3, 3, 2}, 1, 0), 2);
    assert_int_equal(reduced(desc, (int[]){3, 4, 4, 3}, 1, 0), 4);
    desc.rounding = GRAZE_ROUNDING_FLOOR;
    assert_int_equal(reduced(desc, (int[]){0, 1, 1, 1}, 1, 0), 0);
    desc = (graze_texture_desc){.width = 2, .height = 1, .format = GRAZE_FORMAT_RGBA16};
    assert_int_equal(reduced(desc, (int[]){256, 258}, 1, 0), 257);
}

TEST(a_ripmap_reduces_along_u_first) {
    /* The rows' means round to 0 and 2; the columns' would round to 0 and 1, and end at 0. */
    graze_texture_desc desc = {.width = 2, .height = 2, .pyramid = GRAZE_PYRAMID_RIP};
    assert_int_equal(reduced(desc, (int[]){0, 0, 1, 2}, 3, 0), 1);
}

TEST(srgb_is_averaged_in_linear_light) {
    graze_texture_desc desc = {.width = 2, .height = 2, .color = GRAZE_COLOR_SRGB};
    assert_int_equal(reduced(desc, (int[]){0, 255, 255, 0}, 1, 0), 188);
    assert_int_equal(reduced(desc, (int[]){0, 255, 0, 0}, 1, 0), 137);
    graze_texture *texture = make_texture(desc, (int[16]){[3] = 255, [7] = 255});
    assert_int_equal(code_at(texture, &desc, 1, 0, 0, 3), 128);
    graze_texture_destroy(texture);
}

static void check_constant(graze_texture_desc desc, int value) {
    graze_texture *texture = make_constant(desc, value);
    uint32_t width, height;
    for (uint32_t level = 1; graze_get_level_size(&desc, level, &width, &height) == GRAZE_OK;
         level++)
        for (uint32_t i = 0; i < 4 * width * height; i++)
            assert_int_equal(code_at(texture, &desc, level, i / 4 % width, i / 4 / width, i % 4),
                             value);
    graze_texture_destroy(texture);
}

TEST(a_constant_stays_constant) {
    static const float sharpen[] = {-1, 5, 5, -1};
    rng random = {1};
    for (uint32_t i = 0; i < 81 * 6 * 4 * 4; i++) {
        graze_texture_desc desc = {.width = 1 + i % 9,
                                   .height = 1 + i / 9 % 9,
                                   .kernel = i / 81 % 6,
                                   .wrap_u = i / 486 % 4,
                                   .wrap_v = i / 486 % 4,
                                   .format = i / 1944 % 2,
                                   .color = i / 3888,
                                   .weights = sharpen,
                                   .weight_count = 4};
        desc.pyramid = below(&random, 2);
        desc.rounding = below(&random, 2);
        desc.alpha = below(&random, 3);
        check_constant(desc, (int)below(&random, (uint32_t)top_code(&desc) + 1));
    }
    for (int i = 0; i < 4 * 256; i++)
        check_constant((graze_texture_desc){.width = 2 + i / 512,
                                            .height = 2,
                                            .color = GRAZE_COLOR_SRGB,
                                            .rounding = i / 256 % 2},
                       i % 256);
}

static void check_pair(graze_alpha alpha, const int texels[8], const int expected[4]) {
    graze_texture_desc desc = {.width = 2, .height = 1, .alpha = alpha};
    graze_texture *texture = make_texture(desc, texels);
    for (int channel = 0; channel < 4; channel++)
        assert_int_equal(code_at(texture, &desc, 1, 0, 0, channel), expected[channel]);
    graze_texture_destroy(texture);
}

TEST(weighted_alpha_hides_transparent_colours) {
    const int red_and_clear_green[] = {255, 0, 0, 255, 0, 255, 0, 0};
    check_pair(GRAZE_ALPHA_WEIGHTED, red_and_clear_green, (int[]){255, 0, 0, 128});
    check_pair(GRAZE_ALPHA_INDEPENDENT, red_and_clear_green, (int[]){128, 128, 0, 128});
    check_pair(GRAZE_ALPHA_WEIGHTED, (int[]){200, 0, 40, 0, 100, 20, 40, 0},
               (int[]){150, 10, 40, 0});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pyramids_have_their_known_sizes),
        cmocka_unit_test(large_textures_allocate_little_beyond_their_payload),
        cmocka_unit_test(odd_sides_drop_no_texel),
        cmocka_unit_test(ties_go_to_even_and_floor_rounds_down),
        cmocka_unit_test(a_ripmap_reduces_along_u_first),
        cmocka_unit_test(srgb_is_averaged_in_linear_light),
        cmocka_unit_test(a_constant_stays_constant),
        cmocka_unit_test(weighted_alpha_hides_transparent_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
