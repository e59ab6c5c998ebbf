/* Texels that are converted as they are copied in. */
#include "any_format.h"

static level_reader converted(const graze_texture_desc *desc, const void *texels,
                              graze_backend backend, graze_texture **texture) {
    assert_ok(graze_texture_create(desc, (graze_const_pixels){texels, 0},
                                   &(graze_execution){.backend = backend}, texture));
    return open_level(*texture, desc, 0);
}

TEST(every_packed_value_becomes_its_nearest_code) {
    static const struct {
        graze_source_format format;
        int masks[4];
    } CASES[] = {{GRAZE_SOURCE_RGB565, {0xf800, 0x07e0, 0x001f, 0}},
                 {GRAZE_SOURCE_RGBA4444, {0xf000, 0x0f00, 0x00f0, 0x000f}},
                 {GRAZE_SOURCE_RGBA5551, {0xf800, 0x07c0, 0x003e, 0x0001}},
                 {GRAZE_SOURCE_ARGB4444, {0x0f00, 0x00f0, 0x000f, 0xf000}},
                 {GRAZE_SOURCE_ARGB1555, {0x7c00, 0x03e0, 0x001f, 0x8000}}};
    static uint16_t values[1 << 16];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = (uint16_t)i;
    FOR_AVAILABLE_BACKENDS (backend)
        for (size_t i = 0; i < 2 * COUNT_OF(CASES); i++) {
            const graze_texture_desc desc = {.width = 256,
                                             .height = 256,
                                             .format =
                                                 i % 2 ? GRAZE_FORMAT_BGRA8 : GRAZE_FORMAT_RGBA8,
                                             .source_format = CASES[i / 2].format};
            graze_texture *texture;
            const level_reader level = converted(&desc, values, backend, &texture);
            for (int value = 0; value < 1 << 16; value++)
                for (int c = 0; c < 4; c++) {
                    const int mask = CASES[i / 2].masks[c];
                    assert_near(value_in(&level, (uint32_t)value, c),
                                mask ? (double)(value & mask) / mask : 1, 0.5 / 255);
                }
            graze_texture_destroy(texture);
        }
}

TEST(bytes_go_to_their_channels_at_any_width) {
    static const struct {
        graze_source_format format;
        int bytes, places[4];
    } CASES[] = {{GRAZE_SOURCE_RGB8, 3, {0, 1, 2, -1}},
                 {GRAZE_SOURCE_BGR8, 3, {2, 1, 0, -1}},
                 {GRAZE_SOURCE_GREY8, 1, {0, 0, 0, -1}},
                 {GRAZE_SOURCE_GREY_ALPHA8, 2, {0, 0, 0, 1}}};
    rng random = {1};
    FOR_AVAILABLE_BACKENDS (backend)
        for (size_t i = 0; i < 2 * COUNT_OF(CASES); i++)
            for (uint32_t width = 1; width < 40; width++) {
                const graze_texture_desc desc = {.width = width,
                                                 .height = 2,
                                                 .format = i % 2 ? GRAZE_FORMAT_BGRA8
                                                                 : GRAZE_FORMAT_RGBA8,
                                                 .source_format = CASES[i / 2].format};
                const size_t size = (size_t)CASES[i / 2].bytes;
                uint8_t *bytes = malloc(size * 2 * width);
                fill_random(&random, bytes, size * 2 * width);
                graze_texture *texture;
                const level_reader level = converted(&desc, bytes, backend, &texture);
                for (uint32_t texel = 0; texel < level.count; texel++)
                    for (int c = 0; c < 4; c++) {
                        const int place = CASES[i / 2].places[c];
                        assert_near(value_in(&level, texel, c),
                                    place < 0 ? 1 : bytes[size * texel + (size_t)place] / 255.0, 0);
                    }
                graze_texture_destroy(texture);
                free(bytes);
            }
}

TEST(floats_gain_alpha_and_stay_finite) {
    const float given[3][3] = {{0.25f, -3, 1000}, {NAN, INFINITY, 1e6f}, {7, 0, -1e6f}};
    FOR_AVAILABLE_BACKENDS (backend)
        for (graze_format format = GRAZE_FORMAT_RGBA16F; format <= GRAZE_FORMAT_RGBA32F; format++) {
            const double most = format == GRAZE_FORMAT_RGBA16F ? 65504 : 1e6;
            const double expected[3][4] = {{0.25, -3, 1000, 1}, {0, 0, most, 1}, {7, 0, -most, 1}};
            const graze_texture_desc desc = {
                .width = 3, .height = 1, .format = format, .source_format = GRAZE_SOURCE_RGB32F};
            graze_texture *texture;
            const level_reader level = converted(&desc, given, backend, &texture);
            for (uint32_t i = 0; i < 12; i++)
                assert_near(value_in(&level, i / 4, (int)i % 4), expected[i / 4][i % 4], 0);
            graze_texture_destroy(texture);
        }
}

TEST(every_call_converts_but_from_the_texture_itself) {
    const graze_texture_desc desc = {
        .width = 2, .height = 1, .source_format = GRAZE_SOURCE_GREY_ALPHA8};
    const uint8_t dark[] = {10, 255, 30, 255}, light[] = {200, 51};
    graze_texture *texture;
    graze_const_pixels levels[] = {{dark, 0}, {light, 0}};
    assert_ok(graze_texture_from_levels(&desc, levels, &texture));
    assert_ok(graze_texture_get_level(texture, 0, &levels[0]));
    assert_ok(graze_texture_get_level(texture, 1, &levels[1]));
    assert_memory_equal(levels[1].data, ((uint8_t[]){200, 200, 200, 51}), 4);
    assert_ok(graze_texture_update(texture, NULL, levels[0], NULL));
    assert_memory_equal(levels[1].data, ((uint8_t[]){20, 20, 20, 255}), 4);
    assert_ok(graze_texture_replace_level(texture, 1, (graze_const_pixels){light, 0}));
    assert_memory_equal(levels[1].data, ((uint8_t[]){200, 200, 200, 51}), 4);
    graze_texture_destroy(texture);

    uint8_t out[8];
    assert_int_equal(
        graze_premultiply(&desc, (graze_const_pixels){out, 0}, (graze_pixels){out, 0}, NULL),
        GRAZE_ERROR_OPTION);
    assert_int_equal(graze_build(&desc, (graze_const_pixels){dark, 0},
                                 (graze_pixels[]){{NULL, 0}, {out, 0}}, NULL),
                     GRAZE_ERROR_NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_packed_value_becomes_its_nearest_code),
        cmocka_unit_test(bytes_go_to_their_channels_at_any_width),
        cmocka_unit_test(floats_gain_alpha_and_stay_finite),
        cmocka_unit_test(every_call_converts_but_from_the_texture_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
