/* Truth and the error figures, on which every published number rests. */
#include "quality/area.h"

#include "../library/fixtures.h"

typedef struct stage {
    bench_scene *scene;
    texture_source *texture;
    textured_scene *textured;
    bench_workload *workload;
} stage;

static stage stage_of(texture_source *texture, const char *scene_spec, bench_viewport viewport,
                      graze_color color) {
    stage made = {.scene = scene_open(scene_spec, false), .texture = texture};
    made.textured = textured_scene_new(made.scene, texture, &(graze_texture_desc){.color = color});
    made.workload = workload_new(made.textured, viewport, NULL);
    return made;
}

static void stage_clear(stage *made) {
    workload_free(made->workload);
    textured_scene_free(made->textured);
    texture_free(made->texture);
    scene_free(made->scene);
}

TEST(doubling_the_samples_hardly_moves_truth) {
    const char *const textures[] = {"noise:64", "checker:64", "zone-plate:64"};
    for (size_t i = 0; i < 2 * COUNT_OF(textures); i++) {
        stage made = stage_of(texture_open(textures[i / 2]), "floor-rolled",
                              (bench_viewport){.width = 64, .height = 36}, 0);
        g_autoptr(truth) usual = truth_new(made.workload, i % 2, 1);
        g_autoptr(truth) finer = truth_new(made.workload, i % 2, 2);
        error_sum moved = {0};
        for (size_t k = 0; k < uv_buffer_pixels(made.workload->uvs); k++)
            if (!isnan(usual->rgba[k][0] + finer->rgba[k][0]))
                add_error(&moved, usual->rgba[k][1] - finer->rgba[k][1]);
        assert_true(moved.count > 0.97 * 64 * 36);
        assert_near(figures_of(&moved).mae, 0.025, 0.0249);
        stage_clear(&made);
    }
}

static double truth_of_stripes(const char *plane, reference weighting, graze_color color) {
    image *stripes = image_new(2, 1, GRAZE_FORMAT_RGBA8);
    set_code(stripes, 0, 0, 255);
    stage made = stage_of(texture_from_image(g_strdup("stripes"), stripes), plane,
                          (bench_viewport){.width = 1, .height = 1}, color);
    g_autoptr(truth) exact = truth_new(made.workload, weighting, 8);
    stage_clear(&made);
    return exact->rgba[0][0];
}

TEST(truth_is_the_integral_over_the_pixel) {
    const char texel_for_pixel[] = "plane:0.5,0,0,0,1,0,0,0,1";
    assert_near(truth_of_stripes(texel_for_pixel, REFERENCE_BOX, 0), 0.75 * 255, 0.01);
    assert_near(truth_of_stripes(texel_for_pixel, REFERENCE_BOX, GRAZE_COLOR_SRGB), 224.61, 0.01);
    /* The triangle wave's first harmonic, damped by the Gaussian, with its tails cut. */
    assert_near(truth_of_stripes(texel_for_pixel, REFERENCE_GAUSSIAN, 0),
                127.5 + 1020 / (M_PI * M_PI) * exp(-M_PI * M_PI / 8), 0.1);
    /* u = x / 4 (1 + x), whose mean is (1 - ln 2) / 4, and not the 1/12 at the pixel's centre. */
    assert_near(truth_of_stripes("plane:0.25,0,0,0,1,0,1,0,1", REFERENCE_BOX, 0),
                127.5 * (2 - M_LN2), 0.01);
}

TEST(error_figures_follow_their_definitions) {
    double exact[][4] = {{3, 0, 0}, {NAN, 0, 0}};
    double shifted[][4] = {{0, 0, 0}, {0, 0, 0}};
    image picture = {2, 1, GRAZE_FORMAT_RGBA8, (uint8_t[]){0, 6, 0, 99, 200, 200, 200, 200}};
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
    image row = {5, 1, GRAZE_FORMAT_RGBA8, (uint8_t[20]){[16] = 254, 254, 254}};
    g_autoptr(pyramid) chain = pyramid_build(
        &row, &(graze_texture_desc){.rounding = GRAZE_ROUNDING_FLOOR}, GRAZE_PYRAMID_MIP, NULL);
    error_figures levels[3];
    measure_pyramid(chain, GRAZE_COLOR_LINEAR, levels);
    assert_near(levels[1].bias, (101 - 101.6) / 2, 1e-9);
    assert_near(levels[2].bias, 50 - 50.8, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(doubling_the_samples_hardly_moves_truth),
        cmocka_unit_test(truth_is_the_integral_over_the_pixel),
        cmocka_unit_test(error_figures_follow_their_definitions),
        cmocka_unit_test(a_pyramid_is_judged_against_area_means),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
