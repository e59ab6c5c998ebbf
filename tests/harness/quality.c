/* The error figures, on which every published number rests. */
#include "quality/area.h"

#include "../library/fixtures.h"

TEST(error_figures_follow_their_definitions) {
    double exact[][4] = {{3, 0, 0}, {NAN, 0, 0}};
    double shifted[][4] = {{0, 0, 0}, {0, 0, 0}};
    image picture =
        image_view(2, 1, GRAZE_FORMAT_RGBA8, (uint8_t[]){0, 6, 0, 99, 200, 200, 200, 200});
    error_figures found = measure_error(&picture, &(truth){.rgba = exact});
    assert_near(found.mae, 3, 1e-12);
    assert_near(found.bias, 1, 1e-12);
    assert_near(found.max_error, 6, 0);
    assert_near(found.psnr, 10 * log10(255.0 * 255 / 15), 1e-9);
    assert_near(
        measure_flicker(&picture, &(truth){.rgba = exact}, &picture, &(truth){.rgba = shifted}), 1,
        1e-12);
}

TEST(a_pyramid_is_judged_against_area_means) {
    image row = image_view(5, 1, GRAZE_FORMAT_RGBA8, (uint8_t[20]){[16] = 254, 254, 254});
    g_autoptr(pyramid) chain = pyramid_build(
        &row, &(graze_texture_desc){.rounding = GRAZE_ROUNDING_FLOOR}, GRAZE_PYRAMID_MIP, NULL);
    error_figures levels[3];
    measure_pyramid(chain, GRAZE_COLOR_LINEAR, levels);
    assert_near(levels[1].bias, (101 - 101.6) / 2, 1e-9);
    assert_near(levels[2].bias, 50 - 50.8, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(error_figures_follow_their_definitions),
        cmocka_unit_test(a_pyramid_is_judged_against_area_means),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
