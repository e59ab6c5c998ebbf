/* Cube maps, held to geometry that is worked out here from Vulkan's table of faces. */
#include "any_format.h"

enum { FACES = GRAZE_CUBE_FACES };

typedef struct ray {
    float at[3], dx[3], dy[3];
} ray;

/* `s` and `t` run from -1 to 1 across the face, and `out` is 1 on it. */
static void point_on(int face, double s, double t, double out, double xyz[3]) {
    const double points[FACES][3] = {{out, -t, -s}, {-out, -t, s}, {s, out, t},
                                     {s, -out, -t}, {s, -t, out},  {-s, -t, -out}};
    memcpy(xyz, points[face], sizeof points[face]);
}

static double inner(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static graze_texture_desc cube_desc(uint32_t side) {
    return (graze_texture_desc){
        .width = side, .height = side, .format = GRAZE_FORMAT_RGBA32F, .is_cube = true};
}

typedef void painter(const double unit[3], int face, float color[4]);

static void paint_direction(const double unit[3], int face, float color[4]) {
    for (int c = 0; c < 3; c++)
        color[c] = (float)unit[c];
    color[3] = (float)face;
}

static void paint_noise(const double unit[3], int face, float color[4]) {
    rng random = {(uint64_t)(int64_t)(1e9 * (unit[0] + 3.1 * unit[1] + 7.7 * unit[2]))};
    for (int c = 0; c < 3; c++)
        color[c] = between(&random, 0, 1);
    color[3] = (float)face / FACES;
}

static float *painted(uint32_t side, painter *paint) {
    float *texels = malloc(sizeof(float[FACES][4]) * side * side), *next = texels;
    for (int face = 0; face < FACES; face++)
        for (uint32_t i = 0; i < side * side; i++, next += 4) {
            const uint32_t x = i % side, y = i / side;
            double at[3];
            point_on(face, (2.0 * x + 1) / side - 1, (2.0 * y + 1) / side - 1, 1, at);
            const double length = sqrt(inner(at, at));
            paint((double[]){at[0] / length, at[1] / length, at[2] / length}, face, next);
        }
    return texels;
}

static graze_texture *painted_cube(graze_texture_desc desc, painter *paint) {
    float *texels = painted(desc.width, paint);
    graze_texture *cube;
    assert_ok(graze_texture_create(&desc, (graze_const_pixels){texels, 0}, NULL, &cube));
    free(texels);
    return cube;
}

static graze_prepared prepared_for(const graze_texture *cube, graze_sampler sampler) {
    graze_prepared prepared;
    assert_ok(graze_prepare(cube, &sampler, GRAZE_OUTPUT_FLOATS, NULL, &prepared));
    return prepared;
}

static linear_rgba seen_along(const graze_prepared *sky, ray look) {
    linear_rgba found;
    graze_sample_pixel_uvw(sky, look.at, look.dx, look.dy, 0, found.value);
    return found;
}

static double largest_step(linear_rgba a, linear_rgba b) {
    double step = 0;
    for (int c = 0; c < 4; c++)
        step = fmax(step, fabsf(a.value[c] - b.value[c]));
    return step;
}

/* On one of the 12 edges, and for a third of them near a corner. */
static ray ray_on_seam(rng *random, float longest_side, int *across) {
    ray look;
    const int along = (int)below(random, 3);
    const float thinness = below(random, 2) ? 1 : between(random, 0, 1);
    for (int axis = 0; axis < 3; axis++) {
        look.at[axis] = below(random, 2) ? 1 : -1;
        look.dx[axis] = between(random, -longest_side, longest_side);
        look.dy[axis] = between(random, -longest_side, longest_side) * thinness;
    }
    look.at[along] *=
        below(random, 3) ? between(random, 0, 1) : 1 - between(random, 0, longest_side);
    *across = (along + 1) % 3;
    return look;
}

#define FOR_CUBE_METHODS(method)                                                                   \
    for (graze_method method = 0; graze_get_method_info(method); (method)++)                       \
        if ((method) != GRAZE_METHOD_RIPMAP)

TEST(every_filter_finds_its_direction_at_any_length) {
    graze_texture *cube = painted_cube(cube_desc(128), paint_direction);
    FOR_CUBE_METHODS(method) {
        const graze_prepared sky = prepared_for(cube, (graze_sampler){.method = method});
        rng random = {method};
        for (int i = 0; i < 3000; i++) {
            int across;
            ray look = ray_on_seam(&random, 0.04f, &across);
            look.at[across] *= 1 + between(&random, -1, 1) * (i % 2 ? 0.03f : 0.9f);
            const double at[] = {look.at[0], look.at[1], look.at[2]};
            const float length = ldexpf(1, (int)below(&random, 60) - 30);
            for (int axis = 0; axis < 3; axis++) {
                look.at[axis] *= length;
                look.dx[axis] *= length;
                look.dy[axis] *= length;
            }
            const linear_rgba found = seen_along(&sky, look);
            for (int c = 0; c < 3; c++)
                assert_near(found.value[c], at[c] / sqrt(inner(at, at)),
                            method == GRAZE_METHOD_MIP_NEAREST ? 0.08 : 0.015);
        }
    }
    graze_texture_destroy(cube);
}

/* Alpha is flat on each face, so a probe that stayed on its own would miss the neighbour's. */
TEST(probes_cross_edges_and_corners) {
    graze_texture *cube = painted_cube(cube_desc(256), paint_direction);
    const graze_prepared sky = prepared_for(cube, (graze_sampler){0});
    rng random = {1};
    double total = 0;
    enum { TRIALS = 1500, STEPS = 32 };
    for (int i = 0; i < TRIALS; i++) {
        int across;
        ray look = ray_on_seam(&random, 0.05f, &across);
        look.at[across] += between(&random, -0.04f, 0.04f);
        double mean = 0;
        for (int k = 0; k < STEPS * STEPS; k++) {
            const int column = k % STEPS, row = k / STEPS;
            double at[3];
            int major = 0;
            for (int axis = 0; axis < 3; axis++) {
                at[axis] = look.at[axis] + look.dx[axis] * ((column + 0.5) / STEPS - 0.5) +
                           look.dy[axis] * ((row + 0.5) / STEPS - 0.5);
                major = fabs(at[axis]) > fabs(at[major]) ? axis : major;
            }
            mean += (2.0 * major + (at[major] < 0)) / (STEPS * STEPS);
        }
        total += fabs(seen_along(&sky, look).value[3] - mean);
    }
    assert_true(total / TRIALS < 0.03);
    graze_texture_destroy(cube);
}

static double worst_seam_step(const graze_texture *cube, graze_sampler sampler) {
    const graze_prepared sky = prepared_for(cube, sampler);
    rng random = {2};
    double worst = 0;
    for (int i = 0; i < 2000; i++) {
        int across;
        ray look = ray_on_seam(&random, ldexpf(1, -(int)below(&random, 9)), &across), beyond = look;
        look.at[across] *= 1 - 1e-6f;
        beyond.at[across] *= 1 + 1e-6f;
        const double step = largest_step(seen_along(&sky, look), seen_along(&sky, beyond));
        worst = fmax(worst, step);
    }
    return worst;
}

TEST(no_filter_steps_at_a_seam) {
    static const uint32_t SIDES[] = {64, 37};
    for (size_t i = 0; i < COUNT_OF(SIDES); i++) {
        graze_texture *cube = painted_cube(cube_desc(SIDES[i]), paint_noise);
        FOR_CUBE_METHODS(method)
        for (int bias = -1; bias <= 3; bias++) {
            if (method == GRAZE_METHOD_NEAREST || method == GRAZE_METHOD_MIP_NEAREST)
                continue;
            /* `nsample` has steps of its own, anywhere. */
            assert_near(
                worst_seam_step(cube, (graze_sampler){.method = method, .lod_bias = (float)bias}),
                0, method == GRAZE_METHOD_NSAMPLE ? 0.005 : 0.001);
        }
        graze_texture_destroy(cube);
    }
}

/* Prefiltered lighting: the levels are unrelated, and the last has one texel a face. */
TEST(given_levels_are_seamless_at_any_explicit_level) {
    graze_const_pixels levels[FACES][5];
    float *texels[5];
    for (size_t level = 0; level < 5; level++) {
        const size_t side = 16 >> level;
        texels[level] = painted((uint32_t)side, paint_noise);
        for (size_t face = 0; face < FACES; face++)
            levels[face][level] = (graze_const_pixels){texels[level] + 4 * face * side * side, 0};
    }
    graze_texture *cube;
    const graze_texture_desc desc = cube_desc(16);
    assert_ok(graze_texture_from_levels(&desc, levels[0], &cube));
    const graze_prepared sky = prepared_for(cube, (graze_sampler){0});
    rng random = {3};
    for (int i = 0; i < 3000; i++) {
        int across;
        ray look = ray_on_seam(&random, 0.1f, &across);
        const float lod = between(&random, 0, 4.5f);
        linear_rgba sides[2];
        for (int k = 0; k < 2; k++) {
            look.at[across] *= k ? 1 + 2e-6f : 1 - 1e-6f;
            graze_sample_pixel_lod(&sky, look.at[0], look.at[1], look.at[2], lod, sides[k].value);
        }
        assert_near(largest_step(sides[0], sides[1]), 0, 0.001);
    }
    linear_rgba found;
    graze_sample_pixel_lod(&sky, 0, -1, 0, 4, found.value);
    assert_near(found.value[0], texels[4][12], 1e-6);
    graze_sample_pixel_lod(&sky, 1, 1, 1, 4, found.value);
    assert_near(found.value[0], (texels[4][0] + texels[4][8] + texels[4][16]) / 3, 0.001);
    graze_texture_destroy(cube);
    for (int level = 0; level < 5; level++)
        free(texels[level]);
}

TEST(a_face_seen_at_its_own_size_is_copied) {
    enum { SIDE = 32 };
    static uint32_t texels[FACES][SIDE * SIDE], picture[SIDE * SIDE];
    fill_random(&(rng){4}, texels, sizeof texels);
    const graze_texture_desc desc = {
        .width = SIDE, .height = SIDE, .color = GRAZE_COLOR_SRGB, .is_cube = true};
    graze_texture *cube;
    assert_ok(graze_texture_create(&desc, (graze_const_pixels){texels, 0}, NULL, &cube));
    for (int face = 0; face < FACES; face++) {
        double columns[3][3];
        point_on(face, 2.0 / SIDE, 0, 0, columns[0]);
        point_on(face, 0, 2.0 / SIDE, 0, columns[1]);
        point_on(face, -1, -1, 1, columns[2]);
        float plane[9];
        for (int i = 0; i < 9; i++)
            plane[i] = (float)columns[i % 3][i / 3];
        static const graze_method METHODS[] = {GRAZE_METHOD_GRAZE, GRAZE_METHOD_TRILINEAR,
                                               GRAZE_METHOD_NEAREST};
        for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
            assert_ok(
                graze_sample_frame(cube, &(graze_sampler){.method = METHODS[i]},
                                   &(graze_frame){.width = SIDE, .height = SIDE, .plane = plane},
                                   (graze_pixels){picture, 0}, NULL));
            assert_memory_equal(picture, texels[face], sizeof picture);
        }
    }
    graze_texture_destroy(cube);
}

/* One step past an edge, the surface turns inwards. */
static float unfolded_texel(const float *texels, int side, int face, int x, int y) {
    const double s = (2.0 * x + 1) / side - 1, t = (2.0 * y + 1) / side - 1;
    double at[3];
    point_on(face, fmin(fmax(s, -1), 1), fmin(fmax(t, -1), 1), fmin(2 - fmax(fabs(s), fabs(t)), 1),
             at);
    for (int found = 0; found < FACES; found++) {
        double axes[3][3];
        for (int k = 0; k < 3; k++)
            point_on(found, k == 0, k == 1, k == 2, axes[k]);
        if (inner(at, axes[2]) == 1)
            return texels[(ptrdiff_t)4 *
                          ((found * side + (int)((inner(at, axes[1]) + 1) / 2 * side)) * side +
                           (int)((inner(at, axes[0]) + 1) / 2 * side))];
    }
    return NAN;
}

TEST(mip_kernels_reach_across_seams) {
    enum { SIDE = 80, HALF = SIDE / 2, TAPS = 6 };
    static const float WEIGHTS[TAPS] = {1, 2, 4, 5, 3, 1};
    graze_texture_desc desc = cube_desc(SIDE);
    desc.kernel = GRAZE_KERNEL_CUSTOM;
    desc.weight_count = TAPS;
    desc.weights = WEIGHTS;
    float *texels = painted(SIDE, paint_noise);
    graze_texture *cube = painted_cube(desc, paint_noise);
    for (int face = 0; face < FACES; face++) {
        level_reader level = {desc.format, .width = HALF, .count = HALF * HALF};
        assert_ok(graze_texture_get_layer_level(cube, (uint32_t)face, 1, &level.pixels));
        for (int i = 0; i < HALF * HALF; i++) {
            const int x = i % HALF, y = i / HALF;
            if (x % (HALF - 1) == 0 && y % (HALF - 1) == 0)
                continue; /* no face lies beyond a corner */
            double sum = 0;
            for (int k = 0; k < TAPS * TAPS; k++)
                sum +=
                    WEIGHTS[k % TAPS] * WEIGHTS[k / TAPS] / 256 *
                    unfolded_texel(texels, SIDE, face, 2 * x - 2 + k % TAPS, 2 * y - 2 + k / TAPS);
            assert_near(value_in(&level, (uint32_t)i, 0), sum, 1e-5);
        }
    }
    graze_texture_destroy(cube);
    free(texels);
}

TEST(a_cube_needs_all_of_a_direction) {
    graze_texture *cube = painted_cube(cube_desc(2), paint_noise);
    const float one = 1;
    float out[4];
    graze_coordinates at = {.u = &one, .v = &one};
    assert_int_equal(graze_sample(cube, NULL, &at, 1, out, NULL), GRAZE_ERROR_NULL);
    at.w = at.dudx = at.dvdx = at.dudy = at.dvdy = &one;
    assert_int_equal(graze_sample(cube, NULL, &at, 1, out, NULL), GRAZE_ERROR_NULL);
    at.dwdx = at.dwdy = &one;
    assert_ok(graze_sample(cube, NULL, &at, 1, out, NULL));
    graze_texture_destroy(cube);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_filter_finds_its_direction_at_any_length),
        cmocka_unit_test(probes_cross_edges_and_corners),
        cmocka_unit_test(no_filter_steps_at_a_seam),
        cmocka_unit_test(given_levels_are_seamless_at_any_explicit_level),
        cmocka_unit_test(a_face_seen_at_its_own_size_is_copied),
        cmocka_unit_test(mip_kernels_reach_across_seams),
        cmocka_unit_test(a_cube_needs_all_of_a_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
