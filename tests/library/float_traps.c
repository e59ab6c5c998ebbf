/* Finite input raises no exception that a host might trap, not even in lanes that are not used. */
#include "any_format.h"

#include <fenv.h>
#include <stdio.h>

enum { TRAPPED = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW, WIDEST = 100, PIXELS = 37 };

static void assert_nothing_raised(const char *call, uint32_t round, graze_backend backend) {
    if (fetestexcept(TRAPPED))
        fail_msg("%s raised %#x in round %u, on %s", call, fetestexcept(TRAPPED), round,
                 graze_backend_name(backend));
}

static graze_texture_desc random_desc(rng *random) {
    static const uint32_t sides[] = {1, 2, 5, 16, 33, 64, WIDEST};
    static const float weights[] = {-0.125f, 0.625f, 0.625f, -0.125f};
    static const graze_pyramid pyramids[] = {GRAZE_PYRAMID_MIP,   GRAZE_PYRAMID_MIP,
                                             GRAZE_PYRAMID_MIP,   GRAZE_PYRAMID_RIP,
                                             GRAZE_PYRAMID_DENSE, GRAZE_PYRAMID_DENSE};
    graze_texture_desc desc;
    do
        desc = (graze_texture_desc){
            .width = sides[below(random, COUNT_OF(sides))],
            .height = sides[below(random, COUNT_OF(sides))],
            .format = below(random, GRAZE_FORMAT_R32F + 1),
            .color = below(random, GRAZE_COLOR_NORMAL + 1),
            .pyramid = pyramids[below(random, COUNT_OF(pyramids))],
            .wrap_u = below(random, GRAZE_WRAP_BORDER + 1),
            .wrap_v = below(random, GRAZE_WRAP_BORDER + 1),
            .kernel = below(random, 2) ? GRAZE_KERNEL_BOX : below(random, GRAZE_KERNEL_CUSTOM + 1),
            .alpha = below(random, GRAZE_ALPHA_PREMULTIPLIED_COVERAGE + 1),
            .alpha_cutoff = below(random, 4) ? 0.5f : 1,
            .is_cube = below(random, 3) > 0, /* of which only the square ones are kept */
            .weights = weights,
            .weight_count = COUNT_OF(weights),
            .layout = below(random, GRAZE_LAYOUT_FAST + 1)};
    while (graze_get_layout(&desc, &(graze_layout){0}) != GRAZE_OK);
    return desc;
}

/* All clear and black, all opaque and white, normals of no length, noise, or a mixture. */
static void *random_texels(rng *random, const graze_texture_desc *desc) {
    static double values[GRAZE_CUBE_FACES * WIDEST * WIDEST * 4];
    graze_texture_desc stacked = *desc;
    stacked.height *= desc->is_cube ? GRAZE_CUBE_FACES : 1;
    uint32_t style = below(random, 5);
    for (size_t i = 0; i < 4UL * stacked.width * stacked.height; i++) {
        const double choices[] = {0, 1, 0.5, between(random, 0, 1)};
        values[i] = choices[style < COUNT_OF(choices) ? style : below(random, COUNT_OF(choices))];
    }
    return pack_values(&stacked, values);
}

/* Footprints that are points, lines, tiny, ordinary and vast; and a plane whose horizon passes
 * through pixels' centres. */
static void sample_every_way(rng *random, const graze_texture *texture,
                             const graze_sampler *sampler, const graze_execution *execution) {
    static const float scales[] = {0, 0, 1e-12f, 0.01f, 0.2f, 1e4f};
    float at[10][PIXELS], out[4 * PIXELS][4];
    for (int k = 0; k < 10; k++) {
        float scale = scales[below(random, COUNT_OF(scales))];
        for (int i = 0; i < PIXELS; i++)
            at[k][i] = between(random, -1, 1) * scale;
    }
    const graze_coordinates inputs = {at[0], at[1], at[2], at[3],
                                      at[4], at[5], at[6], {at[7], at[8], at[9]}};
    graze_prepared prepared;
    assert_ok(graze_prepare(texture, sampler, below(random, GRAZE_OUTPUT_PLANAR + 1), execution,
                            &prepared));
    graze_sample_run(&prepared, &inputs, 1 + below(random, PIXELS), out);
    graze_sample_quad(&prepared, at[0], at[1], at[6], out);
    graze_sample_quads(&prepared, at[0], at[1], at[6], below(random, PIXELS / 4 + 1), out);
    graze_sample_pixel(&prepared, *at[0], *at[1], *at[2], *at[3], *at[4], *at[5], *at[6], out);
    graze_sample_quads_uvw(&prepared, at[0], at[1], at[7], at[6], below(random, PIXELS / 4 + 1),
                           out);
    graze_sample_pixel_uvw(&prepared, at[7], at[8], at[9], *at[6], out);
    const float plane[9] = {0.01f, 0, 0, 0, 0, 0.3f, -1, 1, 20};
    assert_ok(graze_sample_frame(texture, sampler,
                                 &(graze_frame){.width = PIXELS, .height = 4, .plane = plane},
                                 (graze_pixels){out, 0}, execution));
}

TEST(no_build_update_or_sample_raises_one) {
    rng random = {1};
    for (uint32_t round = 0; round < 1200; round++) {
        const graze_texture_desc desc = random_desc(&random);
        void *texels = random_texels(&random, &desc);
        const graze_const_pixels level0 = {texels, 0};
        graze_sampler sampler = {.n = below(&random, GRAZE_MAX_N + 1),
                                 .level_rule = below(&random, GRAZE_LEVEL_EXPLICIT + 1)};
        do
            sampler.method = below(&random, GRAZE_METHOD_FELINE + 1);
        while (!can_read(sampler.method, desc.pyramid));
        const uint64_t seed = next_bits(&random);
        FOR_AVAILABLE_BACKENDS (backend) {
            const graze_execution execution = {.backend = backend};
            graze_texture *texture;
            feclearexcept(TRAPPED);
            assert_ok(graze_texture_create(&desc, level0, &execution, &texture));
            assert_nothing_raised("a build", round, backend);
            const graze_rect corner = {0, 0, (desc.width + 2) / 3, (desc.height + 2) / 3};
            assert_ok(graze_texture_update(texture, &corner, level0, &execution));
            assert_nothing_raised("an update", round, backend);
            sample_every_way(&(rng){seed}, texture, &sampler, &execution);
            assert_nothing_raised(graze_get_method_info(sampler.method)->name, round, backend);
            graze_texture_destroy(texture);
        }
        free(texels);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_build_update_or_sample_raises_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
