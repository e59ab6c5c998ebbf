/* Magnification, minification and mip filters, against the Vulkan specification's formulas. */
#include "fixtures.h"

enum { SIDE = 64, LAST_LEVEL = 6 };

static const graze_texture_desc SQUARE = {.width = SIDE, .height = SIDE};
static const graze_method ANISOTROPIC[] = {GRAZE_METHOD_VULKAN, GRAZE_METHOD_FELINE,
                                           GRAZE_METHOD_GRAZE, GRAZE_METHOD_GRAZE_SMOOTH};

/* Levels that have nothing in common, so that reading the wrong one shows. */
static graze_texture *make_unrelated_levels(rng *random) {
    static uint8_t codes[LAST_LEVEL + 1][SIDE * SIDE * 4];
    fill_random(random, codes, sizeof codes);
    graze_const_pixels levels[LAST_LEVEL + 1];
    for (int level = 0; level <= LAST_LEVEL; level++)
        levels[level] = (graze_const_pixels){codes[level], 0};
    graze_texture *texture;
    assert_ok(graze_texture_from_levels(&SQUARE, levels, &texture));
    return texture;
}

typedef struct query {
    const graze_texture *texture;
    graze_sampler sampler;
    graze_wrap wrap;
    pixel at;
    bool is_near_a_step; /* where rounding may fairly choose another filter, level or texel */
} query;

static int whole(query *q, double x) {
    q->is_near_a_step |= fabs(x - round(x)) < 0.002;
    return (int)floor(x);
}

static double texel(const query *q, int level, int x, int y) {
    x = wrapped(x, SIDE >> level, q->wrap);
    y = wrapped(y, SIDE >> level, q->wrap);
    return x < 0 || y < 0 ? 255.0 * q->sampler.border[0]
                          : code_at(q->texture, &SQUARE, (uint32_t)level, x, y, 0);
}

static double filter_level(query *q, graze_filter filter, int level) {
    double x = (double)q->at.u * (SIDE >> level), y = (double)q->at.v * (SIDE >> level);
    if (filter == GRAZE_FILTER_NEAREST)
        return texel(q, level, whole(q, x), whole(q, y));
    int i = (int)floor(x - 0.5), j = (int)floor(y - 0.5);
    double alpha = x - 0.5 - i, beta = y - 0.5 - j;
    return (1 - beta) * ((1 - alpha) * texel(q, level, i, j) + alpha * texel(q, level, i + 1, j)) +
           beta * ((1 - alpha) * texel(q, level, i, j + 1) + alpha * texel(q, level, i + 1, j + 1));
}

static double specified(query *q) {
    const graze_sampler *sampler = &q->sampler;
    double rho = fmaxf(hypotf(q->at.dx[0], q->at.dx[1]), hypotf(q->at.dy[0], q->at.dy[1]));
    double base = sampler->level_rule == GRAZE_LEVEL_EXPLICIT ? q->at.lod : log2(rho);
    double lambda = fmin(fmax(base + sampler->lod_bias, sampler->min_lod), sampler->max_lod);
    q->is_near_a_step |= fabs(base + sampler->lod_bias) < 0.002;
    graze_filter filter = lambda <= 0 ? sampler->mag_filter : sampler->min_filter;
    if (sampler->mip_filter == GRAZE_FILTER_NONE)
        return filter_level(q, filter, 0);
    double d = fmin(fmax(lambda, 0), LAST_LEVEL);
    if (sampler->mip_filter == GRAZE_FILTER_NEAREST)
        return filter_level(q, filter, -whole(q, -(d + 0.5)) - 1);
    double delta = d - floor(d);
    return (1 - delta) * filter_level(q, filter, (int)floor(d)) +
           delta * filter_level(q, filter, (int)ceil(d));
}

static void choose_query(rng *random, query *q) {
    q->at = random_pixel(random, 1);
    q->wrap = below(random, GRAZE_WRAP_BORDER + 1);
    q->is_near_a_step = false;
    graze_sampler *sampler = &q->sampler;
    sampler->address_u = sampler->address_v = (uint8_t)(GRAZE_ADDRESS_REPEAT + q->wrap);
    sampler->level_rule = below(random, 4) ? GRAZE_LEVEL_LENGTH : GRAZE_LEVEL_EXPLICIT;
    sampler->lod_bias = below(random, 2) ? 0 : between(random, -2, 2);
    sampler->min_lod = below(random, 2) ? 0 : between(random, -2, 1);
    sampler->max_lod = sampler->min_lod + (below(random, 4) ? 99 : between(random, 0, 2));
}

TEST(every_combination_follows_the_specification) {
    enum { ROUNDS = 200 };
    rng random = {1};
    graze_texture *texture = make_unrelated_levels(&random);
    for (int modes = 0; modes < 3 * 3 * 4; modes++) {
        query q = {.texture = texture,
                   .sampler = {.method = GRAZE_METHOD_TRILINEAR,
                               .has_max_lod = true,
                               .border = {0.2f},
                               .mag_filter = modes % 3,
                               .min_filter = modes / 3 % 3,
                               .mip_filter = modes / 9}};
        int judged = 0;
        for (int round = 0; round < ROUNDS; round++) {
            choose_query(&random, &q);
            double expected = specified(&q);
            if (q.is_near_a_step)
                continue;
            assert_near(255 * floats_at(texture, &SQUARE, q.sampler, q.at).value[0], expected, 0.1);
            judged++;
        }
        assert_true(judged > ROUNDS * 9 / 10);
    }
    graze_texture_destroy(texture);
}

TEST(level_0_is_magnified_and_a_half_rounds_down) {
    rng random = {2};
    graze_texture *texture = make_unrelated_levels(&random);
    query q = {.texture = texture,
               .sampler = {.method = GRAZE_METHOD_TRILINEAR,
                           .level_rule = GRAZE_LEVEL_EXPLICIT,
                           .mag_filter = GRAZE_FILTER_LINEAR,
                           .min_filter = GRAZE_FILTER_NEAREST,
                           .mip_filter = GRAZE_FILTER_NEAREST},
               .at = {.u = 0.3f, .v = 0.6f}};
    const struct {
        float lod;
        graze_filter filter;
        int level;
    } cases[] = {{0, GRAZE_FILTER_LINEAR, 0},
                 {0.001f, GRAZE_FILTER_NEAREST, 0},
                 {1.5f, GRAZE_FILTER_NEAREST, 1},
                 {1.501f, GRAZE_FILTER_NEAREST, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        q.at.lod = cases[i].lod;
        assert_near(sample_at(texture, &SQUARE, q.sampler, q.at).code[0],
                    filter_level(&q, cases[i].filter, cases[i].level), 0.55);
    }
    graze_texture_destroy(texture);
}

TEST(an_anisotropic_filter_magnifies_with_one_probe_of_level_0) {
    rng random = {3};
    graze_texture *texture = make_unrelated_levels(&random);
    for (uint32_t round = 0; round < 400; round++) {
        bool snaps = round / 4 % 2;
        graze_sampler sampler = {.method = ANISOTROPIC[round % COUNT_OF(ANISOTROPIC)],
                                 .lod_bias = between(&random, -2, 2),
                                 .mag_filter = snaps ? GRAZE_FILTER_NEAREST : GRAZE_FILTER_LINEAR};
        graze_sampler alike = {.method = snaps ? GRAZE_METHOD_NEAREST : GRAZE_METHOD_BILINEAR};
        pixel at = random_pixel(&random, 0.5f);
        float longest = 0.99f * exp2f(-sampler.lod_bias);
        at = (pixel){at.u, at.v, {0.6f * longest, 0.8f * longest}, {0.05f, 0}, 0};
        assert_near(floats_at(texture, &SQUARE, sampler, at).value[0],
                    floats_at(texture, &SQUARE, alike, at).value[0], 2e-4);
        assert_int_equal(work_at(texture, &SQUARE, sampler, at).texels, snaps ? 1 : 4);

        at.dx[1] *= 3;
        at.dy[0] = 3 * longest;
        rgba minified = sample_at(texture, &SQUARE, sampler, at);
        sampler.mag_filter = GRAZE_FILTER_METHOD;
        assert_memory_equal(sample_at(texture, &SQUARE, sampler, at).code, &minified, sizeof(rgba));
    }
    graze_texture_destroy(texture);
}

/* The footprint lies along one row, off its centre, where a bilinear probe would mix in the next.
 */
TEST(an_anisotropic_filter_snaps_every_probe) {
    static int rows[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        rows[i] = i / SIDE % 2 ? 0 : 200;
    graze_texture_desc desc = SQUARE;
    desc.pyramid = GRAZE_PYRAMID_NONE;
    graze_texture *texture = make_grey(desc, rows);
    const pixel at = {0.5f, 10.75f / SIDE, {8, 0}, {0, 0.1f}, 0};
    for (size_t i = 0; i < COUNT_OF(ANISOTROPIC); i++) {
        graze_sampler sampler = {.method = ANISOTROPIC[i], .mip_filter = GRAZE_FILTER_NONE};
        assert_int_equal(sample_at(texture, &desc, sampler, at).code[0], 150);
        graze_work linear = work_at(texture, &desc, sampler, at);
        sampler.min_filter = GRAZE_FILTER_NEAREST;
        if (sampler.method == GRAZE_METHOD_VULKAN)
            sampler.mag_filter = GRAZE_FILTER_NEAREST;
        assert_int_equal(sample_at(texture, &desc, sampler, at).code[0], 200);
        graze_work snapped = work_at(texture, &desc, sampler, at);
        assert_true(linear.probes > 1 && linear.texels == 4 * linear.probes);
        assert_true(snapped.probes == linear.probes && snapped.texels == linear.probes);
    }
    graze_texture_destroy(texture);
}

/* Rows alternate, and the pixel is a quarter of a row from its own row's centre. */
TEST(vulkan_magnifies_by_its_anisotropic_level) {
    static int rows[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        rows[i] = i / SIDE % 2 ? 0 : 200;
    graze_texture *texture = make_grey(SQUARE, rows);
    graze_sampler sampler = {.method = GRAZE_METHOD_VULKAN,
                             .mag_filter = GRAZE_FILTER_NEAREST,
                             .min_filter = GRAZE_FILTER_LINEAR};
    pixel at = {0.5f, 10.75f / SIDE, {4, 0}, {0, 0.25f}, 0};
    assert_int_equal(sample_at(texture, &SQUARE, sampler, at).code[0], 200);
    assert_int_equal(probes_at(texture, &SQUARE, sampler, at), 16);
    sampler.mag_filter = GRAZE_FILTER_LINEAR;
    sampler.min_filter = GRAZE_FILTER_NEAREST;
    assert_int_equal(sample_at(texture, &SQUARE, sampler, at).code[0], 150);
    /* Two probes leave each a length of two texels, which is minified. */
    sampler.n = 2;
    assert_int_equal(work_at(texture, &SQUARE, sampler, at).texels, 2);
    graze_texture_destroy(texture);
}

static void assert_counted_at(graze_sampler sampler, pixel at, int level) {
    const float inputs[] = {at.dx[0] / SIDE, at.dx[1] / SIDE, at.dy[0] / SIDE, at.dy[1] / SIDE};
    const graze_frame frame = {
        .width = 1,
        .height = 1,
        .coordinates = {&at.u, &at.v, inputs, inputs + 1, inputs + 2, inputs + 3, &at.lod, {0}}};
    FOR_AVAILABLE_BACKENDS (backend) {
        const graze_execution execution = {.backend = backend};
        uint8_t mapped;
        assert_ok(
            graze_map_levels(&SQUARE, &sampler, &frame, &execution, (graze_pixels){&mapped, 0}));
        assert_int_equal(mapped, level);
        graze_level_counts counts;
        assert_ok(graze_count_levels(&SQUARE, &sampler, &frame, &execution, &counts));
        assert_int_equal(graze_first_level_to_keep(&counts, 0), level);
    }
}

/* Level k is the constant 32 k, so that a sample shows which levels it read. */
TEST(the_nearest_mip_filter_reads_one_level_and_the_counts_name_it) {
    static uint8_t codes[SIDE * SIDE * 4];
    graze_texture *texture = make_constant(SQUARE, 0);
    for (uint32_t level = 1; level <= LAST_LEVEL; level++)
        assert_ok(graze_texture_replace_level(
            texture, level, (graze_const_pixels){memset(codes, 32 * (int)level, sizeof codes), 0}));
    rng random = {4};
    for (uint32_t round = 0; round < 1000; round++) {
        graze_sampler sampler = {.method = round % 5 < 4 ? ANISOTROPIC[round % 5]
                                                         : GRAZE_METHOD_TRILINEAR};
        pixel at = random_pixel(&random, 1);
        double blended = floats_at(texture, &SQUARE, sampler, at).value[0] * 255.0 / 32;
        sampler.mip_filter = GRAZE_FILTER_NEAREST;
        int code = sample_at(texture, &SQUARE, sampler, at).code[0];
        assert_int_equal(code % 32, 0);
        assert_near(code / 32.0, blended, 0.501);
        assert_counted_at(sampler, at, code / 32);
        assert_in_range(probes_at(texture, &SQUARE, sampler, at), 1,
                        sampler.method == GRAZE_METHOD_TRILINEAR ? 1 : GRAZE_MAX_N);
        sampler.mip_filter = GRAZE_FILTER_NONE;
        assert_int_equal(sample_at(texture, &SQUARE, sampler, at).code[0], 0);
        assert_counted_at(sampler, at, 0);
    }
    graze_texture_destroy(texture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_combination_follows_the_specification),
        cmocka_unit_test(level_0_is_magnified_and_a_half_rounds_down),
        cmocka_unit_test(an_anisotropic_filter_magnifies_with_one_probe_of_level_0),
        cmocka_unit_test(an_anisotropic_filter_snaps_every_probe),
        cmocka_unit_test(vulkan_magnifies_by_its_anisotropic_level),
        cmocka_unit_test(the_nearest_mip_filter_reads_one_level_and_the_counts_name_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
