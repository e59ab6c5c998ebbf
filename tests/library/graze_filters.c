/* What `graze` and `graze-smooth` promise at every N: no jump, and no more than N probes. */
#include "fixtures.h"

enum { SIDE = 64, STEPS = 2048 };
static const graze_texture_desc DESC = {
    .width = SIDE, .height = SIDE, .format = GRAZE_FORMAT_RGBA16};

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
                           .n = 2 + round / 2 % (GRAZE_MAX_N - 1),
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
    graze_texture *texture = make_noise(DESC, &random);
    int rival_jumps = 0;
    for (uint32_t round = 0; round < 420; round++) {
        path along = {texture, random_sampler(&random, round), random_shape(&random),
                      (int)below(&random, TRAITS), between(&random, 1, 2)};
        /* Through a circle, where the ellipse's axes swap. */
        if (round % 7 == 0) {
            along.trait = LOG_RATIO;
            along.start.traits[LOG_RATIO] = -0.5f;
        }
        /* A side's length is in steps of 1/256 texel, which move its ends by half of that. */
        assert_near(largest_jump(&along), 0, 0.25);
        along.sampler.method = GRAZE_METHOD_NSAMPLE;
        rival_jumps += round < 30 && largest_jump(&along) > 1;
    }
    assert_in_range(rival_jumps, 10, 30);
    graze_texture_destroy(texture);
}

TEST(a_pixel_takes_at_most_n_probes_and_one_when_magnified) {
    rng random = {6};
    graze_texture *texture = make_noise(DESC, &random);
    bool fills_budget[GRAZE_MAX_N + 1] = {false};
    for (uint32_t round = 0; round < 60000; round++) {
        graze_sampler sampler = random_sampler(&random, round);
        sampler.n = 1 + below(&random, GRAZE_MAX_N);
        shape at = random_shape(&random);
        at.traits[LOG_RATIO] *= round % 5 ? 1 : 4;
        uint64_t probes = probes_at(texture, &DESC, sampler, pixel_of(at));
        assert_in_range(probes, 1, sampler.n);
        fills_budget[sampler.n] |= probes == sampler.n;

        at.traits[LOG_MINOR] = -2 - fmaxf(at.traits[LOG_RATIO], 0);
        sampler = (graze_sampler){.n = sampler.n};
        assert_int_equal(probes_at(texture, &DESC, sampler, pixel_of(at)), 1);
    }
    for (int n = 1; n <= GRAZE_MAX_N; n++)
        assert_true(fills_budget[n]);
    graze_texture_destroy(texture);
}

/* With no area, only the length can choose the level. */
TEST(a_line_of_four_texels_a_probe_averages_stripes) {
    graze_texture_desc desc = {.width = 2, .height = 1};
    graze_texture *texture = make_grey(desc, (int[]){0, 255});
    rng random = {15};
    for (uint32_t round = 0; round < 2 * (GRAZE_MAX_N - 1); round++) {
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
        sum +=
            distance(sample_at(texture, &DESC, sampler, at), (rgba){{32768, 32768, 32768, 32768}});
    }
    return sum / 400;
}

TEST(each_quarter_of_a_level_softens) {
    rng random = {14};
    graze_texture *texture = make_noise(DESC, &random);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_change_of_footprint_level_or_bias_makes_a_jump),
        cmocka_unit_test(a_pixel_takes_at_most_n_probes_and_one_when_magnified),
        cmocka_unit_test(a_line_of_four_texels_a_probe_averages_stripes),
        cmocka_unit_test(each_quarter_of_a_level_softens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
