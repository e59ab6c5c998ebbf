/* A sampler's base level, held to a texture that has only the levels from there on. */
#include "fixtures.h"

enum { BASE = 2, LEVELS = 7 };

static const graze_texture_desc WHOLE = {.width = 64, .height = 32};
static const graze_texture_desc REST = {.width = 64 >> BASE, .height = 32 >> BASE};

static graze_texture *without_finer_levels(const graze_texture *whole) {
    graze_const_pixels levels[LEVELS - BASE];
    for (uint32_t level = BASE; level < LEVELS; level++)
        assert_ok(graze_texture_get_level(whole, level, &levels[level - BASE]));
    graze_texture *rest;
    assert_ok(graze_texture_from_levels(&REST, levels, &rest));
    return rest;
}

static graze_sampler random_sampler(rng *random) {
    static const graze_method METHODS[] = {GRAZE_METHOD_NEAREST, GRAZE_METHOD_BILINEAR,
                                           GRAZE_METHOD_BICUBIC, GRAZE_METHOD_MIP_NEAREST,
                                           GRAZE_METHOD_TRILINEAR};
    graze_sampler sampler = {.method = METHODS[below(random, COUNT_OF(METHODS))]};
    sampler.level_rule = below(random, GRAZE_LEVEL_EXPLICIT + 1);
    sampler.lod_bias = between(random, -1, 1);
    sampler.min_lod = between(random, -2, 1);
    sampler.max_lod = sampler.min_lod + between(random, 0, 4);
    sampler.has_max_lod = below(random, 2);
    if (sampler.method == GRAZE_METHOD_TRILINEAR) {
        sampler.mag_filter = (uint8_t)below(random, GRAZE_FILTER_LINEAR + 1);
        sampler.min_filter = (uint8_t)below(random, GRAZE_FILTER_LINEAR + 1);
        sampler.mip_filter = (uint8_t)below(random, GRAZE_FILTER_NONE + 1);
    }
    return sampler;
}

TEST(it_gives_the_bits_of_a_texture_that_starts_there) {
    rng random = {1};
    graze_texture *whole = make_noise(WHOLE, &random), *rest = without_finer_levels(whole);
    for (int round = 0; round < 2000; round++) {
        graze_sampler sampler = random_sampler(&random);
        pixel at = {.u = between(&random, -1, 2)};
        at.v = between(&random, -1, 2);
        at.lod = between(&random, -2, 5);
        at.dx[0] = at.dy[1] = exp2f(between(&random, -2, 5));
        rgba expected = sample_at(rest, &REST, sampler, at);
        sampler.base_level = BASE;
        at.dx[0] = at.dy[1] *= 1 << BASE;
        rgba found = sample_at(whole, &WHOLE, sampler, at);
        assert_memory_equal(&found, &expected, sizeof found);
    }
    graze_texture_destroy(whole);
    graze_texture_destroy(rest);
}

TEST(no_filter_reads_a_finer_level) {
    graze_texture *texture = make_constant(WHOLE, 200);
    static const uint8_t BLACK[64 * 32][4];
    for (uint32_t level = 0; level < BASE; level++)
        assert_ok(graze_texture_replace_level(texture, level, (graze_const_pixels){BLACK, 0}));
    for (graze_method method = 0; graze_get_method_info(method); method++) {
        if (method == GRAZE_METHOD_RIPMAP)
            continue;
        graze_sampler sampler = {.method = method, .min_lod = -3, .base_level = BASE};
        pixel at = {.u = 0.3f, .v = 0.6f, .dx = {6, 1}, .dy = {0, 1}};
        assert_int_equal(sample_at(texture, &WHOLE, sampler, at).code[0], 200);
    }
    graze_texture_destroy(texture);
}

TEST(it_must_be_a_level_of_a_mip_chain) {
    for (graze_pyramid pyramid = 0; pyramid <= GRAZE_PYRAMID_NONE; pyramid++) {
        graze_texture_desc desc = WHOLE;
        desc.pyramid = pyramid;
        graze_texture *texture = make_constant(desc, 0);
        for (int level = 0; level <= LEVELS; level++) {
            graze_sampler sampler = {.method = GRAZE_METHOD_BILINEAR, .base_level = (uint8_t)level};
            graze_prepared prepared;
            bool exists = level < (pyramid == GRAZE_PYRAMID_MIP ? LEVELS : 1);
            assert_int_equal(graze_prepare(texture, &sampler, GRAZE_OUTPUT_TEXELS, NULL, &prepared),
                             exists ? GRAZE_OK : GRAZE_ERROR_LEVEL);
        }
        graze_texture_destroy(texture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_gives_the_bits_of_a_texture_that_starts_there),
        cmocka_unit_test(no_filter_reads_a_finer_level),
        cmocka_unit_test(it_must_be_a_level_of_a_mip_chain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
