/* What `graze` and `graze-smooth` promise at every N: `bilinear`'s bits where nothing is minified,
 * no lost line, no jump, and no more than N cells. */
#include "any_format.h"

enum { SIDE = 64, STEPS = 2048 };
/* Every test runs on each pyramid in turn. */
static graze_pyramid pyramid;
static graze_texture_desc noise_desc;

/* `nsample` shows that a test can fail, but reads only a mip chain. */
static bool has_rival(void) {
    return can_read(GRAZE_METHOD_NSAMPLE, pyramid);
}

/* A footprint, by the things that a camera changes. */
enum { LOG_MINOR, LOG_RATIO, TURN, ROLL, LOD, BIAS, TRAITS };
typedef struct shape {
    float traits[TRAITS];
} shape;

static shape random_shape(rng *random) {
    return (shape){{between(random, -2, 3.5f), between(random, -0.5f, 4.5f), between(random, 0, 7),
                    between(random, 0, 7), between(random, -0.5f, 4), 0}};
}

static pixel pixel_of(shape at) {
    float minor = exp2f(at.traits[LOG_MINOR]), major = minor * exp2f(at.traits[LOG_RATIO]);
    float c = cosf(at.traits[TURN]), s = sinf(at.traits[TURN]);
    pixel found = {.u = 0.37f, .v = 0.81f, .lod = at.traits[LOD]};
    for (int side = 0; side < 2; side++) {
        float roll = at.traits[ROLL] + (float)(side * M_PI_2);
        float *out = side ? found.dy : found.dx;
        out[0] = major * cosf(roll) * c - minor * sinf(roll) * s;
        out[1] = major * cosf(roll) * s + minor * sinf(roll) * c;
    }
    return found;
}

static graze_sampler random_sampler(rng *random, uint32_t round) {
    return (graze_sampler){.method = round % 2 ? GRAZE_METHOD_GRAZE_SMOOTH : GRAZE_METHOD_GRAZE,
                           .n = 1 + round / 2 % GRAZE_MAX_N,
                           .level_rule =
                               below(random, 6) ? GRAZE_LEVEL_LENGTH : GRAZE_LEVEL_EXPLICIT,
                           .min_lod = below(random, 6) ? 0 : between(random, 0, 2),
                           .max_lod = between(random, 2, 4),
                           .has_max_lod = below(random, 6) == 0};
}

/* One trait of a footprint changes, by `length` in all. */
typedef struct path {
    const graze_texture *texture;
    graze_sampler sampler;
    shape start;
    int trait;
    float length;
} path;

static rgba colour_at(const path *along, double share) {
    shape at = along->start;
    at.traits[along->trait] += (float)(share * along->length);
    pixel place = pixel_of(at);
    graze_sampler sampler = along->sampler;
    sampler.lod_bias = at.traits[BIAS];
    float sides[] = {place.dx[0] / SIDE, place.dx[1] / SIDE, place.dy[0] / SIDE,
                     place.dy[1] / SIDE};
    graze_coordinates coordinates = {&place.u,  &place.v,  sides,      sides + 1,
                                     sides + 2, sides + 3, &place.lod, {0}};
    uint16_t codes[4];
    assert_ok(graze_sample(along->texture, &sampler, &coordinates, 1, codes,
                           &(graze_execution){.backend = GRAZE_BACKEND_GOLDEN}));
    return (rgba){{codes[0], codes[1], codes[2], codes[3]}};
}

/* The mean over the channels, from 0 to 255. */
static double distance(rgba a, rgba b) {
    double sum = 0;
    for (int c = 0; c < 4; c++)
        sum += abs(a.code[c] - b.code[c]) / (4 * 257.0);
    return sum;
}

/* Narrows the path's largest step down. A slope then vanishes, and a jump stays. */
static double largest_jump(const path *along) {
    double from = 0, width = 1, largest = 0;
    for (int steps = STEPS; width > 1e-6; steps = 8) {
        double start = from;
        width /= steps;
        largest = 0;
        rgba before = colour_at(along, start);
        for (int i = 0; i < steps; i++) {
            rgba after = colour_at(along, start + (i + 1) * width);
            if (distance(before, after) > largest) {
                largest = distance(before, after);
                from = start + i * width;
            }
            before = after;
        }
    }
    return largest;
}

TEST(no_change_of_footprint_level_or_bias_makes_a_jump) {
    rng random = {12};
    graze_texture *texture = make_noise(noise_desc, &random);
    int rival_jumps = 0;
    for (uint32_t round = 0; round < 420; round++) {
        path along = {texture, random_sampler(&random, round), random_shape(&random),
                      (int)below(&random, TRAITS), between(&random, 1, 2)};
        if (along.sampler.level_rule != GRAZE_LEVEL_EXPLICIT && round % 3 == 0)
            along.sampler.mag_filter = GRAZE_FILTER_LINEAR;
        /* Through a circle, where the ellipse's axes swap. */
        if (round % 7 == 0) {
            along.trait = LOG_RATIO;
            along.start.traits[LOG_RATIO] = -0.5f;
        }
        /* A side's length is in steps of 1/256 texel, which move its ends by half of that. */
        assert_near(largest_jump(&along), 0, 0.25);
        along.sampler.method = GRAZE_METHOD_NSAMPLE;
        along.sampler.mag_filter = GRAZE_FILTER_METHOD;
        rival_jumps += has_rival() && round < 30 && largest_jump(&along) > 1;
    }
    assert_true(!has_rival() || rival_jumps >= 10);
    graze_texture_destroy(texture);
}

TEST(a_level_has_at_most_n_cells_and_a_magnified_pixel_one) {
    rng random = {6};
    graze_texture *texture = make_noise(noise_desc, &random);
    bool fills_budget[GRAZE_MAX_N + 1] = {false};
    for (uint32_t round = 0; round < 60000; round++) {
        graze_sampler sampler = random_sampler(&random, round);
        sampler.n = 1 + below(&random, GRAZE_MAX_N);
        shape at = random_shape(&random);
        at.traits[LOG_RATIO] *= round % 5 ? 1 : 4;
        assert_in_range(probes_at(texture, &noise_desc, sampler, pixel_of(at)), 1, 2 * sampler.n);
        sampler.mip_filter = GRAZE_FILTER_NEAREST;
        uint64_t probes = probes_at(texture, &noise_desc, sampler, pixel_of(at));
        assert_in_range(probes, 1, sampler.n);
        fills_budget[sampler.n] |= probes == sampler.n;

        at.traits[LOG_MINOR] = -2 - fmaxf(at.traits[LOG_RATIO], 0);
        sampler = (graze_sampler){.n = sampler.n};
        assert_int_equal(probes_at(texture, &noise_desc, sampler, pixel_of(at)), 1);
    }
    for (int n = 1; n <= GRAZE_MAX_N; n++)
        assert_true(fills_budget[n]);
    graze_texture_destroy(texture);
}

/* With no area, only the length can choose the level. */
TEST(a_line_of_four_texels_a_probe_averages_stripes) {
    graze_texture_desc desc = {.width = 2, .height = 1, .pyramid = pyramid};
    graze_texture *texture = make_grey(desc, (int[]){0, 255});
    rng random = {15};
    for (uint32_t round = 0; round < 2 * GRAZE_MAX_N; round++) {
        graze_sampler sampler = random_sampler(&random, round);
        sampler = (graze_sampler){.method = sampler.method, .n = sampler.n};
        pixel at = {.u = 0.25f, .v = 0.5f, .dx = {4 * (float)sampler.n, 0}};
        assert_int_equal(sample_at(texture, &desc, sampler, at).code[0], 128);
    }
    graze_texture_destroy(texture);
}

/* The contrast that is left of noise. */
static double spread_of(const graze_texture *texture, graze_sampler sampler, float lod) {
    rng random = {13};
    double sum = 0;
    for (int i = 0; i < 400; i++) {
        pixel at = {between(&random, 0, 1), between(&random, 0, 1), {2.4f, 1}, {-2, 5}, lod};
        sum += distance(sample_at(texture, &noise_desc, sampler, at),
                        (rgba){{32768, 32768, 32768, 32768}});
    }
    return sum / 400;
}

TEST(each_quarter_of_a_level_softens) {
    rng random = {14};
    graze_texture *texture = make_noise(noise_desc, &random);
    for (uint32_t round = 0; round < 8; round++) {
        graze_sampler sampler = {.method =
                                     round % 2 ? GRAZE_METHOD_GRAZE_SMOOTH : GRAZE_METHOD_GRAZE,
                                 .n = 2U << round / 2};
        double by_bias[9];
        for (int step = 0; step < 9; step++) {
            sampler.lod_bias = (float)step / 4 - 1;
            by_bias[step] = spread_of(texture, sampler, 0);
            assert_true(step == 0 || sampler.n < 8 || by_bias[step] < by_bias[step - 1]);
        }
        assert_true(by_bias[0] > 1.3 * by_bias[4] && by_bias[4] > 1.3 * by_bias[8]);
        sampler.lod_bias = 0;
        sampler.level_rule = GRAZE_LEVEL_EXPLICIT;
        assert_true(spread_of(texture, sampler, 3) > 1.1 * spread_of(texture, sampler, 3.5f));
    }
    graze_texture_destroy(texture);
}

/* Two sides of at most `longest` texels, a quarter of them exactly that long along an axis. */
static void choose_short_sides(rng *random, const graze_texture_desc *desc, float longest,
                               float sides[4]) {
    for (ptrdiff_t i = 0; i < 2; i++) {
        bool is_whole = below(random, 4) == 0;
        float length = is_whole ? longest : between(random, 0, 0.999f * longest);
        float turn = between(random, 0, 7);
        float side[] = {is_whole ? length * (float)(1 - i) : length * cosf(turn),
                        is_whole ? length * (float)i : length * sinf(turn)};
        const uint32_t sizes[] = {desc->width, desc->height};
        for (int axis = 0; axis < 2; axis++) {
            float in_uv = side[axis] / (float)sizes[axis];
            bool rounded_up = fabsf(in_uv * (float)sizes[axis]) > longest;
            sides[2 * i + axis] = rounded_up ? nextafterf(in_uv, 0) : in_uv;
        }
    }
}

static graze_texture *random_texture(rng *random, graze_texture_desc *desc) {
    static const uint32_t sides[] = {1, 2, 3, 7, 16, 64, 100, 255};
    do
        *desc = (graze_texture_desc){.width = sides[below(random, COUNT_OF(sides))],
                                     .height = sides[below(random, COUNT_OF(sides) - 2)],
                                     .format = below(random, GRAZE_FORMAT_R32F + 1),
                                     .color = below(random, GRAZE_COLOR_SRGB + 1),
                                     .pyramid = pyramid,
                                     .wrap_u = below(random, GRAZE_WRAP_BORDER + 1),
                                     .wrap_v = below(random, GRAZE_WRAP_BORDER + 1),
                                     .border = {10, 200, 30, 99},
                                     .layout = below(random, GRAZE_LAYOUT_FAST + 1)};
    while (graze_get_layout(desc, &(graze_layout){0}) != GRAZE_OK);
    static double values[255 * 64 * 4];
    for (size_t i = 0; i < 4UL * desc->width * desc->height; i++)
        values[i] = between(random, 0, 1);
    return texture_of_values(desc, values);
}

TEST(where_no_side_is_longer_than_a_texel_the_bits_are_bilinears) {
    enum { COUNT = 70 };
    rng random = {16};
    for (uint32_t round = 0; round < 1500; round++) {
        graze_texture_desc desc;
        graze_texture *texture = random_texture(&random, &desc);
        graze_sampler sampler = {
            .method = GRAZE_METHOD_BILINEAR,
            .address_u = (uint8_t)below(&random, GRAZE_ADDRESS_MIRROR_ONCE + 1),
            .address_v = (uint8_t)below(&random, GRAZE_ADDRESS_MIRROR_ONCE + 1),
            .border = {0.3f, 0.6f, 0.1f, 1},
            .base_level = desc.width > 1 && below(&random, 4) == 0};
        float at[6][COUNT];
        for (int i = 0; i < COUNT; i++) {
            float sides[4], reach = i % 2 ? 0.01f : 3;
            choose_short_sides(&random, &desc, (float)(1 << sampler.base_level), sides);
            for (int k = 0; k < 6; k++)
                at[k][i] = k < 2 ? between(&random, -reach, reach) : sides[k - 2];
        }
        const graze_coordinates inputs = {at[0], at[1], at[2], at[3], at[4], at[5], NULL, {0}};
        size_t count = 1 + below(&random, round % 3 ? COUNT : 4);
        graze_output output = below(&random, GRAZE_OUTPUT_PLANAR + 1);
        uint32_t expected[COUNT][4] = {{0}}, found[COUNT][4] = {{0}};
        graze_prepared prepared;
        assert_ok(graze_prepare(texture, &sampler, output, NULL, &prepared));
        graze_sample_run(&prepared, &inputs, count, expected);

        sampler.method = round % 2 ? GRAZE_METHOD_GRAZE_SMOOTH : GRAZE_METHOD_GRAZE;
        sampler.n = 1 + round / 2 % GRAZE_MAX_N;
        sampler.mag_filter = below(&random, 3) ? GRAZE_FILTER_METHOD : GRAZE_FILTER_LINEAR;
        FOR_AVAILABLE_BACKENDS (backend) {
            const graze_execution execution = {.backend = backend};
            assert_ok(graze_prepare(texture, &sampler, output, &execution, &prepared));
            graze_sample_run(&prepared, &inputs, count, found);
            assert_memory_equal(found, expected, sizeof found);
        }
        graze_texture_destroy(texture);
    }
}

/* One white column of a black texture, under a pixel `scale` texels wide. */
TEST(a_line_fades_smoothly_as_it_is_first_minified) {
    const graze_texture_desc desc = {.width = 16, .height = 1, .pyramid = pyramid};
    graze_texture *texture = make_grey(desc, (int[16]){[8] = 255});
    for (uint32_t round = 0; round < 8 * GRAZE_MAX_N; round++) {
        const graze_sampler sampler = {
            .method = round % 2 ? GRAZE_METHOD_GRAZE_SMOOTH : GRAZE_METHOD_GRAZE,
            .mag_filter = round / 2 % 2 ? GRAZE_FILTER_LINEAR : GRAZE_FILTER_METHOD,
            .level_rule = round / 4 % 2 ? GRAZE_LEVEL_AXIS : GRAZE_LEVEL_LENGTH,
            .n = 1 + round / 8};
        int before = 255;
        for (int step = 0; step < 300; step++) {
            float scale = 1 + 0.002f * (float)step;
            const pixel at = {8.5f / 16, 0.5f, {0, scale}, {scale, 0}, 0};
            int code = sample_at(texture, &desc, sampler, at).code[0];
            assert_near(code, before, step ? 3 : 0);
            before = code;
        }
        assert_true(sampler.n < 4 || before < 200);
    }
    graze_texture_destroy(texture);
}

/* The least share of a white column's light that a row of pixels finds, at any phase. */
static double least_share(const graze_texture *texture, const graze_sampler *sampler, int side,
                          int column, double across, double along) {
    enum { PHASES = 24, PIXELS = 48 };
    double least = 1;
    for (int phase = 0; phase < PHASES; phase++) {
        double start = column - across * (PIXELS / 2.0 + (double)phase / PHASES);
        const float plane[9] = {
            (float)(across / side), 0, (float)(start / side), 0, (float)(along / side), 0, 0, 0, 1};
        float row[PIXELS];
        assert_ok(graze_sample_frame(texture, sampler,
                                     &(graze_frame){.width = PIXELS, .height = 1, .plane = plane},
                                     (graze_pixels){row, 0}, NULL));
        double sum = 0;
        for (int i = 0; i < PIXELS; i++)
            sum += row[i];
        least = fmin(least, sum * across);
    }
    return least;
}

/* Further than `dropout` looks: on coarser levels, at greater anisotropy, and at every N. */
TEST(no_thin_line_is_lost) {
    enum { WIDE = 1024, COLUMN = 517 };
    static float texels[WIDE][WIDE];
    for (int y = 0; y < WIDE; y++)
        texels[y][COLUMN] = 1;
    const graze_texture_desc desc = {.width = WIDE,
                                     .height = WIDE,
                                     .format = GRAZE_FORMAT_R32F,
                                     .pyramid = pyramid,
                                     .wrap_u = GRAZE_WRAP_CLAMP};
    graze_texture *texture;
    assert_ok(graze_texture_create(&desc, (graze_const_pixels){texels, 0}, NULL, &texture));
    rng random = {17};
    int rival_losses = 0;
    for (uint32_t round = 0; round < 4000; round++) {
        graze_sampler sampler = {.method =
                                     round % 2 ? GRAZE_METHOD_GRAZE_SMOOTH : GRAZE_METHOD_GRAZE,
                                 .n = 4 + round / 2 % (GRAZE_MAX_N - 3)};
        double across = exp2f(between(&random, 0, 6));
        double along = fmin(across * exp2f(between(&random, -7, 3)), 64);
        assert_near(least_share(texture, &sampler, WIDE, COLUMN, across, along), 1, 1 / 3.0);
        sampler.method = GRAZE_METHOD_NSAMPLE;
        rival_losses += has_rival() && round < 100 &&
                        least_share(texture, &sampler, WIDE, COLUMN, across, along) < 0.5;
    }
    assert_true(!has_rival() || rival_losses >= 20);
    graze_texture_destroy(texture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_change_of_footprint_level_or_bias_makes_a_jump),
        cmocka_unit_test(a_level_has_at_most_n_cells_and_a_magnified_pixel_one),
        cmocka_unit_test(a_line_of_four_texels_a_probe_averages_stripes),
        cmocka_unit_test(each_quarter_of_a_level_softens),
        cmocka_unit_test(where_no_side_is_longer_than_a_texel_the_bits_are_bilinears),
        cmocka_unit_test(a_line_fades_smoothly_as_it_is_first_minified),
        cmocka_unit_test(no_thin_line_is_lost),
    };
    int failures = 0;
    for (int is_dense = 0; is_dense < 2; is_dense++) {
        pyramid = is_dense ? GRAZE_PYRAMID_DENSE : GRAZE_PYRAMID_MIP;
        noise_desc = (graze_texture_desc){
            .width = SIDE, .height = SIDE, .format = GRAZE_FORMAT_RGBA16, .pyramid = pyramid};
        failures += cmocka_run_group_tests_name(is_dense ? "dense" : "mip", tests, NULL, NULL);
    }
    return failures;
}
