/* A frame that is given as a plane covers only the pixels in front of the camera. */
#include "fixtures.h"

enum { WIDTH = 150, HEIGHT = 64, UNTOUCHED = 7, GREY = 90 };

TEST(pixels_behind_the_camera_are_neither_written_nor_counted) {
    const graze_texture_desc desc = {.width = 8, .height = 8};
    graze_texture *texture = make_constant(desc, GREY);
    /* The horizon is level, leans each way, stands upright, and leaves all or nothing. */
    const float depths[][3] = {{0, 0.25f, -8},  {0.25f, 0.5f, -30}, {-0.25f, 0.5f, 9},
                               {-1, 0, 100.5f}, {0, 0, 1},          {0, 0, -1}};
    static uint8_t mask[HEIGHT][WIDTH], frame_out[HEIGHT][WIDTH][4];
    rng random = {1};
    fill_random(&random, mask, sizeof mask);
    for (size_t round = 0; round < 2 * COUNT_OF(depths); round++) {
        const float *w = depths[round / 2];
        const float plane[9] = {0.01f, 0, -0.32f, 0, 0, 0.3f, w[0], w[1], w[2]};
        const graze_frame frame = {.width = WIDTH,
                                   .height = HEIGHT,
                                   .plane = plane,
                                   .coverage.data = round % 2 ? mask : NULL};
        FOR_AVAILABLE_BACKENDS (backend) {
            const graze_execution execution = {.backend = backend};
            memset(frame_out, UNTOUCHED, sizeof frame_out);
            assert_ok(graze_sample_frame(texture, NULL, &frame, (graze_pixels){frame_out, 0},
                                         &execution));
            uint64_t covered = 0;
            for (int y = 0; y < HEIGHT; y++)
                for (int x = 0; x < WIDTH; x++) {
                    bool is_covered = w[0] * (x + 0.5) + w[1] * (y + 0.5) + w[2] > 0 &&
                                      (!frame.coverage.data || mask[y][x]);
                    assert_int_equal(frame_out[y][x][0], is_covered ? GREY : UNTOUCHED);
                    covered += is_covered;
                }
            graze_level_counts counts;
            assert_ok(graze_count_levels(&desc, NULL, &frame, &execution, &counts));
            assert_int_equal(counts.reference, covered);
        }
    }
    graze_texture_destroy(texture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_behind_the_camera_are_neither_written_nor_counted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
