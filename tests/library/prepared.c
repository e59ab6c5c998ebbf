/* Prepared samplers: their calls, their life, and what they refuse. */
#include "fixtures.h"

enum { COUNT = 268, QUAD = 4, LARGEST_PIXEL = 4 * sizeof(float) };

/* Quads side by side, whose derivatives are their own differences. */
typedef struct quads {
    float u[COUNT], v[COUNT], dudx[COUNT], dvdx[COUNT], dudy[COUNT], dvdy[COUNT], lod[COUNT];
} quads;

static void take_quad_means(const float *t, float *along_x, float *along_y, int i) {
    const float *quad = t + (i & -QUAD);
    along_x[i] = ((quad[3] - quad[0]) + (quad[1] - quad[2])) / 2;
    along_y[i] = ((quad[3] - quad[0]) - (quad[1] - quad[2])) / 2;
}

static quads random_quads(rng *random, const graze_sampler *sampler) {
    quads at;
    for (int i = 0; i < COUNT; i += QUAD) {
        pixel centre = random_pixel(random, 1);
        float size = exp2f(between(random, -8, -2));
        for (int k = i; k < i + QUAD; k++) {
            at.u[k] = centre.u + between(random, -size, size);
            at.v[k] = centre.v + between(random, -size, size);
            at.lod[k] = between(random, -1, 5);
        }
    }
    for (int i = 0; i < COUNT; i++) {
        int left = i & ~1, right = i | 1, top = i & ~2, bottom = i | 2;
        at.dudx[i] = at.u[right] - at.u[left];
        at.dvdx[i] = at.v[right] - at.v[left];
        at.dudy[i] = at.u[bottom] - at.u[top];
        at.dvdy[i] = at.v[bottom] - at.v[top];
        if ((sampler->method == GRAZE_METHOD_GRAZE ||
             sampler->method == GRAZE_METHOD_GRAZE_SMOOTH) &&
            sampler->level_rule != GRAZE_LEVEL_EXPLICIT) {
            take_quad_means(at.u, at.dudx, at.dudy, i);
            take_quad_means(at.v, at.dvdx, at.dvdy, i);
        }
    }
    return at;
}

static graze_coordinates coordinates_in(const quads *at) {
    return (graze_coordinates){at->u, at->v, at->dudx, at->dvdx, at->dudy, at->dvdy, at->lod, {0}};
}

static void assert_same_pixels(const uint8_t *found, const uint8_t *expected, size_t count,
                               size_t size, graze_output output) {
    if (output != GRAZE_OUTPUT_PLANAR) {
        assert_memory_equal(found, expected, count * size);
        return;
    }
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0; c < 4; c++)
            assert_memory_equal(found + (c * count + i) * sizeof(float),
                                expected + i * size + c * sizeof(float), sizeof(float));
}

/* `expected` has pixels of `size` bytes, side by side. */
static void assert_every_call_gives(const graze_prepared *prepared, graze_output output,
                                    const quads *at, const uint8_t *expected, size_t size) {
    uint8_t found[COUNT * LARGEST_PIXEL];
    graze_coordinates coordinates = coordinates_in(at);
    const size_t run_counts[] = {1, 3, 21, COUNT};
    for (size_t k = 0; k < COUNT_OF(run_counts); k++) {
        graze_sample_run(prepared, &coordinates, run_counts[k], memset(found, 7, sizeof found));
        assert_same_pixels(found, expected, run_counts[k], size, output);
    }
    for (size_t i = 0; i < COUNT; i++) {
        graze_sample_pixel(prepared, at->u[i], at->v[i], at->dudx[i], at->dvdx[i], at->dudy[i],
                           at->dvdy[i], at->lod[i], found);
        assert_same_pixels(found, expected + i * size, 1, size, output);
    }
    for (size_t i = 0; i < COUNT; i += QUAD) {
        graze_sample_quad(prepared, at->u + i, at->v + i, at->lod + i, found);
        assert_same_pixels(found, expected + i * size, QUAD, size, output);
    }
    const size_t quad_counts[] = {0, 1, 2, 5, COUNT / QUAD};
    for (size_t k = 0; k < COUNT_OF(quad_counts); k++) {
        const size_t count = QUAD * quad_counts[k];
        graze_sample_quads(prepared, at->u, at->v, at->lod, quad_counts[k],
                           memset(found, 7, sizeof found));
        assert_same_pixels(found, expected, count, size, output);
        assert_true(count == COUNT || found[count * size] == 7);
    }
}

static void assert_samples_as(const graze_prepared *prepared, const graze_texture *texture,
                              const graze_sampler *sampler, size_t texel_size, rng *random) {
    quads at = random_quads(random, sampler);
    graze_coordinates coordinates = coordinates_in(&at);
    uint8_t expected[COUNT * LARGEST_PIXEL];
    assert_ok(graze_sample(texture, sampler, &coordinates, COUNT, expected, NULL));
    assert_every_call_gives(prepared, GRAZE_OUTPUT_TEXELS, &at, expected, texel_size);
}

static graze_prepared prepare(const graze_texture *texture, const graze_sampler *sampler,
                              graze_output output, graze_backend backend) {
    graze_prepared prepared;
    assert_ok(
        graze_prepare(texture, sampler, output, &(graze_execution){.backend = backend}, &prepared));
    return prepared;
}

TEST(pixels_quads_and_runs_give_the_results_of_a_batch) {
    rng random = {1};
    for (graze_method method = 0; graze_get_method_info(method); method++)
        for (uint32_t round = 0; round < 12; round++) {
            graze_texture_desc desc = {.width = 50,
                                       .height = 32,
                                       .format = round % 2,
                                       .color = round / 2 % 2,
                                       .pyramid = graze_get_method_info(method)->pyramid};
            graze_sampler sampler = {.method = method, .level_rule = round / 4};
            sampler.address_u = (uint8_t)below(&random, GRAZE_ADDRESS_CLAMP + 1);
            graze_texture *texture = make_noise(desc, &random);
            quads at = random_quads(&random, &sampler);
            graze_coordinates coordinates = coordinates_in(&at);
            uint8_t floats[COUNT * LARGEST_PIXEL];
            graze_prepared golden =
                prepare(texture, &sampler, GRAZE_OUTPUT_FLOATS, GRAZE_BACKEND_GOLDEN);
            graze_sample_run(&golden, &coordinates, COUNT, floats);
            FOR_AVAILABLE_BACKENDS (backend) {
                graze_prepared prepared = prepare(texture, &sampler, GRAZE_OUTPUT_TEXELS, backend);
                assert_samples_as(&prepared, texture, &sampler, desc.format ? 8 : 4, &random);
                for (graze_output output = GRAZE_OUTPUT_FLOATS; output <= GRAZE_OUTPUT_PLANAR;
                     output++) {
                    prepared = prepare(texture, &sampler, output, backend);
                    assert_every_call_gives(&prepared, output, &at, floats, LARGEST_PIXEL);
                }
            }
            graze_texture_destroy(texture);
        }
}

TEST(missing_inputs_count_as_0_and_an_empty_run_writes_nothing) {
    rng random = {2};
    graze_texture *texture = make_noise((graze_texture_desc){.width = 32, .height = 32}, &random);
    const graze_sampler sampler = {.level_rule = GRAZE_LEVEL_EXPLICIT, .lod_bias = 1.5f};
    const quads at = random_quads(&random, &sampler);
    const float zeros[QUAD] = {0};
    FOR_AVAILABLE_BACKENDS (backend) {
        graze_prepared prepared = prepare(texture, &sampler, GRAZE_OUTPUT_TEXELS, backend);
        uint32_t found[QUAD], expected[QUAD];
        graze_sample_quad(&prepared, at.u, at.v, NULL, found);
        graze_sample_quad(&prepared, at.u, at.v, zeros, expected);
        assert_memory_equal(found, expected, sizeof found);

        graze_coordinates points = {.u = at.u, .v = at.v};
        graze_sample_run(&prepared, &points, QUAD, found);
        for (int i = 0; i < QUAD; i++)
            graze_sample_pixel(&prepared, at.u[i], at.v[i], 0, 0, 0, 0, 0, &expected[i]);
        assert_memory_equal(found, expected, sizeof found);

        points.u = at.v;
        graze_sample_run(&prepared, &points, 0, found);
        assert_memory_equal(found, expected, sizeof found);
    }
    graze_texture_destroy(texture);
}

static void check_life(graze_method method, graze_backend backend, rng *random) {
    const graze_texture_desc desc = {
        .width = 32, .height = 32, .color = below(random, 2), .layout = GRAZE_LAYOUT_FAST};
    graze_texture *texture = make_noise(desc, random);
    const graze_sampler sampler = {.method = method};
    graze_sampler given = sampler;
    graze_prepared *original = malloc(sizeof *original);
    assert_ok(graze_prepare(texture, &given, GRAZE_OUTPUT_TEXELS,
                            &(graze_execution){.backend = backend}, original));
    const graze_prepared copy = *original;
    memset(original, 0xff, sizeof *original);
    memset(&given, 0xff, sizeof given);
    assert_samples_as(&copy, texture, &sampler, 4, random);
    free(original);

    uint8_t codes[32 * 32][4];
    for (uint32_t level = 0; level < 3; level++) {
        fill_random(random, codes, sizeof codes);
        assert_ok(graze_texture_replace_level(texture, level, (graze_const_pixels){codes, 0}));
        assert_samples_as(&copy, texture, &sampler, 4, random);
        assert_ok(graze_texture_drop_levels(texture, level + 1));
        assert_samples_as(&copy, texture, &sampler, 4, random);
    }
    graze_texture_destroy(texture);
}

TEST(a_copy_stands_alone_and_follows_its_texture) {
    rng random = {3};
    for (graze_method method = 0; graze_get_method_info(method); method++)
        FOR_AVAILABLE_BACKENDS (backend) {
            if (graze_get_method_info(method)->pyramid != GRAZE_PYRAMID_RIP)
                check_life(method, backend, &random);
        }
}

static void assert_refused(const graze_texture *texture, const graze_sampler *sampler,
                           graze_output output, const graze_execution *execution,
                           graze_status status) {
    graze_prepared prepared, before;
    fill_random(&(rng){4}, &prepared, sizeof prepared);
    before = prepared;
    assert_int_equal(graze_prepare(texture, sampler, output, execution, &prepared), status);
    assert_memory_equal(&prepared, &before, sizeof before);
}

TEST(a_refusal_names_its_cause_and_writes_nothing) {
    const graze_texture_desc desc = {.width = 4, .height = 4};
    graze_texture *texture = make_constant(desc, 9);
    const struct {
        graze_sampler sampler;
        graze_status status;
    } cases[] = {
        {{.method = 99}, GRAZE_ERROR_OPTION},
        {{.n = GRAZE_MAX_N + 1}, GRAZE_ERROR_OPTION},
        {{.level_rule = GRAZE_LEVEL_EXPLICIT + 1}, GRAZE_ERROR_OPTION},
        {{.lod_bias = NAN}, GRAZE_ERROR_OPTION},
        {{.min_lod = NAN}, GRAZE_ERROR_OPTION},
        {{.has_max_lod = true, .max_lod = NAN}, GRAZE_ERROR_OPTION},
        {{.has_max_lod = true, .min_lod = 2, .max_lod = 1}, GRAZE_ERROR_OPTION},
        {{.border = {[3] = NAN}}, GRAZE_ERROR_OPTION},
        {{.address_u = GRAZE_ADDRESS_MIRROR_ONCE + 1}, GRAZE_ERROR_OPTION},
        {{.address_v = GRAZE_ADDRESS_MIRROR_ONCE + 1}, GRAZE_ERROR_OPTION},
        {{.mag_filter = GRAZE_FILTER_NONE}, GRAZE_ERROR_OPTION},
        {{.min_filter = GRAZE_FILTER_NONE}, GRAZE_ERROR_OPTION},
        {{.mip_filter = GRAZE_FILTER_NONE + 1}, GRAZE_ERROR_OPTION},
        {{.method = GRAZE_METHOD_BILINEAR, .mag_filter = GRAZE_FILTER_NEAREST}, GRAZE_ERROR_OPTION},
        {{.method = GRAZE_METHOD_NSAMPLE, .min_filter = GRAZE_FILTER_LINEAR}, GRAZE_ERROR_OPTION},
        {{.method = GRAZE_METHOD_EWA, .mip_filter = GRAZE_FILTER_NONE}, GRAZE_ERROR_OPTION},
        {{.reserved = {1}}, GRAZE_ERROR_OPTION},
        {{.base_level = 3}, GRAZE_ERROR_LEVEL},
        {{.method = GRAZE_METHOD_RIPMAP}, GRAZE_ERROR_PYRAMID},
    };
    const float zero = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(texture, &cases[i].sampler, GRAZE_OUTPUT_FLOATS, NULL, cases[i].status);
        uint32_t out = 77;
        assert_int_equal(graze_sample(texture, &cases[i].sampler,
                                      &(graze_coordinates){.u = &zero, .v = &zero}, 1, &out, NULL),
                         cases[i].status);
        assert_int_equal(out, 77);
    }
    assert_refused(NULL, NULL, GRAZE_OUTPUT_TEXELS, NULL, GRAZE_ERROR_NULL);
    assert_int_equal(graze_prepare(texture, NULL, GRAZE_OUTPUT_TEXELS, NULL, NULL),
                     GRAZE_ERROR_NULL);
    assert_refused(texture, NULL, GRAZE_OUTPUT_PLANAR + 1, NULL, GRAZE_ERROR_OPTION);
    assert_refused(texture, NULL, GRAZE_OUTPUT_TEXELS, &(graze_execution){.reserved = {1}},
                   GRAZE_ERROR_OPTION);
    graze_backend lacking =
        graze_backend_available(GRAZE_BACKEND_NEON) ? GRAZE_BACKEND_SSE4 : GRAZE_BACKEND_NEON;
    assert_refused(texture, NULL, GRAZE_OUTPUT_TEXELS, &(graze_execution){.backend = lacking},
                   GRAZE_ERROR_BACKEND);
    graze_texture_destroy(texture);

    texture = make_constant(
        (graze_texture_desc){.width = 4, .height = 4, .pyramid = GRAZE_PYRAMID_NONE}, 9);
    assert_refused(texture, &(graze_sampler){.mip_filter = GRAZE_FILTER_NEAREST},
                   GRAZE_OUTPUT_TEXELS, NULL, GRAZE_ERROR_PYRAMID);
    graze_texture_destroy(texture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_quads_and_runs_give_the_results_of_a_batch),
        cmocka_unit_test(missing_inputs_count_as_0_and_an_empty_run_writes_nothing),
        cmocka_unit_test(a_copy_stands_alone_and_follows_its_texture),
        cmocka_unit_test(a_refusal_names_its_cause_and_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
