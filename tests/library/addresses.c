/* A sampler's own wrap modes and border. */
#include "fixtures.h"

static uint8_t address_for(graze_wrap wrap) {
    const uint8_t addresses[] = {[GRAZE_WRAP_REPEAT] = GRAZE_ADDRESS_REPEAT,
                                 [GRAZE_WRAP_CLAMP] = GRAZE_ADDRESS_CLAMP,
                                 [GRAZE_WRAP_MIRROR] = GRAZE_ADDRESS_MIRROR,
                                 [GRAZE_WRAP_BORDER] = GRAZE_ADDRESS_BORDER};
    return addresses[wrap];
}

static void choose_wraps(rng *random, graze_texture_desc *desc) {
    desc->wrap_u = below(random, GRAZE_WRAP_BORDER + 1);
    desc->wrap_v = below(random, GRAZE_WRAP_BORDER + 1);
    for (int c = 0; c < 4; c++)
        desc->border[c] = (uint16_t)below(random, (uint32_t)top_code(desc) + 1);
}

static void compare_with_a_texture_made_so(graze_method method, uint32_t kind, rng *random) {
    graze_texture_desc own = {
        .format = kind % 2, .color = kind / 2, .pyramid = graze_get_method_info(method)->pyramid};
    own.width = 1 + below(random, 20);
    own.height = 1 + below(random, 20);
    own.layout = below(random, GRAZE_LAYOUT_FAST + 1);
    graze_texture_desc wanted = own;
    choose_wraps(random, &own);
    choose_wraps(random, &wanted);
    graze_texture *texture = make_noise(own, random), *made_so = make_copy(texture, wanted);
    graze_sampler sampler = {.method = method,
                             .address_u = address_for(wanted.wrap_u),
                             .address_v = address_for(wanted.wrap_v)};
    for (int c = 0; c < 4; c++)
        sampler.border[c] = (float)to_linear(&wanted, c, wanted.border[c]);
    /* 16-bit sRGB is summed in floats, and takes a sampler's border in another order. */
    bool may_round_apart =
        own.format == GRAZE_FORMAT_RGBA16 && own.color == GRAZE_COLOR_SRGB &&
        (wanted.wrap_u == GRAZE_WRAP_BORDER || wanted.wrap_v == GRAZE_WRAP_BORDER);
    for (int i = 0; i < 12; i++) {
        pixel at = random_pixel(random, i % 2 ? 0.7f : 3);
        rgba found = sample_at(texture, &own, sampler, at);
        rgba expected = sample_at(made_so, &wanted, (graze_sampler){.method = method}, at);
        for (int c = 0; c < 4; c++)
            assert_near(found.code[c], expected.code[c], may_round_apart);
    }
    graze_texture_destroy(texture);
    graze_texture_destroy(made_so);
}

TEST(a_samplers_wrap_equals_a_texture_made_with_it) {
    rng random = {1};
    for (graze_method method = 0; graze_get_method_info(method); method++)
        for (uint32_t round = 0; round < 60; round++)
            compare_with_a_texture_made_so(method, round % 4, &random);
}

static rgba row_at(graze_texture_desc desc, graze_sampler sampler, float u, float v) {
    desc.width = 4;
    desc.height = 1;
    sampler.method = GRAZE_METHOD_BILINEAR;
    graze_texture *texture = make_grey(desc, (int[]){0, 20, 30, 40});
    rgba found = sample_at(texture, &desc, sampler, (pixel){.u = u, .v = v});
    graze_texture_destroy(texture);
    return found;
}

TEST(a_border_is_linear_and_blends_so_in_srgb) {
    const graze_texture_desc srgb = {.color = GRAZE_COLOR_SRGB};
    const graze_sampler sampler = {.address_u = GRAZE_ADDRESS_BORDER,
                                   .border = {0.2f, 7, -1, 0.2f}};
    assert_memory_equal(row_at(srgb, sampler, -3, 0.5f).code, ((int[]){124, 255, 0, 51}),
                        sizeof(rgba));
    /* Half way to an opaque black texel. */
    assert_memory_equal(row_at(srgb, sampler, 0, 0.5f).code, ((int[]){89, 188, 0, 153}),
                        sizeof(rgba));
}

TEST(the_textures_border_holds_until_the_sampler_asks_for_one) {
    const graze_texture_desc desc = {.wrap_v = GRAZE_WRAP_BORDER, .border = {200}};
    graze_sampler sampler = {.address_u = GRAZE_ADDRESS_CLAMP, .border = {0.2f}};
    assert_int_equal(row_at(desc, sampler, 5, 0.5f).code[0], 40);
    assert_int_equal(row_at(desc, sampler, 5, 5).code[0], 200);
    sampler.address_u = GRAZE_ADDRESS_BORDER;
    assert_int_equal(row_at(desc, sampler, 0.5f, 5).code[0], 51);
}

TEST(mirror_once_reflects_about_0_and_then_clamps) {
    const graze_sampler sampler = {.address_u = GRAZE_ADDRESS_MIRROR_ONCE};
    const float cases[][2] = {{0, 0},      {0.25f, 10},    {-0.25f, 10}, {-0.625f, 30},
                              {-1, 40},    {-1.875f, 40},  {1, 40},      {1.875f, 40},
                              {1e30f, 40}, {-INFINITY, 40}};
    for (graze_wrap wrap = 0; wrap <= GRAZE_WRAP_BORDER; wrap++)
        for (size_t i = 0; i < COUNT_OF(cases); i++)
            assert_near(
                row_at((graze_texture_desc){.wrap_u = wrap}, sampler, cases[i][0], 0.5f).code[0],
                cases[i][1], 0);
}

/* To within a code, as the two may place a probe a bit apart. */
TEST(mirror_once_is_mirror_near_0_and_clamp_past_1_for_every_filter) {
    rng random = {2};
    for (graze_method method = 0; graze_get_method_info(method); method++) {
        graze_texture_desc desc = {
            .width = 64, .height = 64, .pyramid = graze_get_method_info(method)->pyramid};
        graze_texture *texture = make_noise(desc, &random);
        for (int round = 0; round < 200; round++) {
            pixel at = random_pixel(&random, 0.2f);
            at.u += round % 2 ? 0.5f : -0.5f;
            at.v += round / 2 % 2 ? 0.5f : -0.5f;
            graze_sampler once = {.method = method,
                                  .address_u = GRAZE_ADDRESS_MIRROR_ONCE,
                                  .address_v = GRAZE_ADDRESS_MIRROR_ONCE};
            graze_sampler alike = {
                .method = method,
                .address_u = round % 2 ? GRAZE_ADDRESS_CLAMP : GRAZE_ADDRESS_MIRROR,
                .address_v = round / 2 % 2 ? GRAZE_ADDRESS_CLAMP : GRAZE_ADDRESS_MIRROR};
            assert_near(sample_at(texture, &desc, once, at).code[0],
                        sample_at(texture, &desc, alike, at).code[0], 1);
        }
        graze_texture_destroy(texture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_samplers_wrap_equals_a_texture_made_with_it),
        cmocka_unit_test(a_border_is_linear_and_blends_so_in_srgb),
        cmocka_unit_test(the_textures_border_holds_until_the_sampler_asks_for_one),
        cmocka_unit_test(mirror_once_reflects_about_0_and_then_clamps),
        cmocka_unit_test(mirror_once_is_mirror_near_0_and_clamp_past_1_for_every_filter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
