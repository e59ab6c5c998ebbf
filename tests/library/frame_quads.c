/* Frames whose derivatives the `graze` filters find themselves, once for each quad. */
#include "fixtures.h"

enum { WIDTH = 150, HEIGHT = 22, PIXELS = WIDTH * HEIGHT, UNTOUCHED = 0x5a5a5a5a };

/* The horizon crosses its top left corner. */
static const float PLANE[9] = {0.011f, -0.004f, -0.3f, 0.003f, 0.02f, 0.7f, 0.01f, 0.09f, -0.33f};

typedef struct view {
    graze_texture *texture;
    graze_sampler sampler;
    graze_execution execution;
    float u[PIXELS], v[PIXELS];
} view;

static void draw(const view *seen, graze_frame frame, uint32_t *pixels) {
    for (int i = 0; i < PIXELS; i++)
        pixels[i] = UNTOUCHED;
    frame.stride = WIDTH * sizeof(float);
    frame.coverage.stride = WIDTH;
    assert_ok(graze_sample_frame(seen->texture, &seen->sampler, &frame,
                                 (graze_pixels){pixels, WIDTH * sizeof *pixels}, &seen->execution));
}

static void for_each_view(void (*check)(view *seen, rng *random)) {
    static view seen;
    rng random = {1};
    seen.texture = make_noise((graze_texture_desc){.width = 128, .height = 64}, &random);
    for (int smooth = 0; smooth < 2; smooth++)
        FOR_AVAILABLE_BACKENDS (backend) {
            seen.sampler =
                (graze_sampler){.method = smooth ? GRAZE_METHOD_GRAZE_SMOOTH : GRAZE_METHOD_GRAZE};
            seen.execution = (graze_execution){.backend = backend};
            check(&seen, &random);
        }
    graze_texture_destroy(seen.texture);
}

static graze_coordinates at_pixel(const float values[6]) {
    return (graze_coordinates){values,     values + 1, values + 2, values + 3,
                               values + 4, values + 5, NULL,       {0}};
}

static float project(float x, float y, float values[6]) {
    const float w = PLANE[6] * x + (PLANE[7] * y + PLANE[8]);
    for (ptrdiff_t axis = 0; axis < 2; axis++) {
        const float *row = PLANE + 3 * axis;
        values[axis] = (row[0] * x + (row[1] * y + row[2])) * (1 / w);
        values[2 + axis] = (row[0] - values[axis] * PLANE[6]) * (1 / w);
        values[4 + axis] = (row[1] - values[axis] * PLANE[7]) * (1 / w);
    }
    return w;
}

static void check_middles(view *seen, rng *random) {
    (void)random;
    uint32_t pixels[PIXELS];
    draw(seen, (graze_frame){.width = WIDTH, .height = HEIGHT, .plane = PLANE}, pixels);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            float own[6], shared[6];
            uint32_t expected = UNTOUCHED;
            bool is_in_front = project((float)x + 0.5f, (float)y + 0.5f, own) > 0;
            if (project((float)(x | 1), (float)(y | 1), shared) < 0.1f && is_in_front) {
                assert_int_not_equal(pixels[y * WIDTH + x], UNTOUCHED);
                continue;
            }
            memcpy(shared, own, 2 * sizeof(float));
            const graze_coordinates at = at_pixel(shared);
            if (is_in_front)
                assert_ok(graze_sample(seen->texture, &seen->sampler, &at, 1, &expected, NULL));
            assert_int_equal(pixels[y * WIDTH + x], expected);
        }
}

TEST(a_plane_has_the_footprint_at_each_quads_middle) {
    for_each_view(check_middles);
}

static void run_in_reverse(void *context, graze_task *task, void *job, uint32_t count) {
    (void)context;
    while (count-- > 0)
        task(job, count);
}

static void check_parts(view *seen, rng *random) {
    static const graze_thread_pool pool = {.run = run_in_reverse};
    uint32_t whole[PIXELS], part[PIXELS];
    uint8_t mask[PIXELS];
    draw(seen, (graze_frame){.width = WIDTH, .height = HEIGHT, .plane = PLANE}, whole);
    for (int round = 0; round < 20; round++) {
        graze_frame frame = {
            .width = 1 + below(random, WIDTH), .height = 1 + below(random, HEIGHT), .plane = PLANE};
        for (int i = 0; i < PIXELS; i++)
            mask[i] = round % 2 || below(random, 3);
        frame.coverage.data = round % 4 == 1 ? NULL : mask;
        seen->execution.cache_bytes = 256U << below(random, 10);
        seen->execution.threads = 1 + below(random, 3);
        seen->execution.pool = &pool;
        draw(seen, frame, part);
        uint64_t drawn = 0;
        for (uint32_t i = 0; i < PIXELS; i++) {
            bool is_covered = mask[i] && i % WIDTH < frame.width && i / WIDTH < frame.height;
            assert_int_equal(part[i], is_covered ? whole[i] : UNTOUCHED);
            drawn += part[i] != UNTOUCHED;
        }
        frame.coverage.stride = WIDTH;
        graze_work work;
        graze_level_counts counts;
        assert_ok(graze_count_work(seen->texture, &seen->sampler, &frame, &work));
        assert_ok(graze_count_levels(&(graze_texture_desc){.width = 128, .height = 64},
                                     &seen->sampler, &frame, &seen->execution, &counts));
        assert_int_equal(work.pixels, drawn);
        assert_int_equal(counts.reference, drawn);
    }
}

TEST(sizes_masks_tiles_and_threads_change_no_bit_of_a_plane) {
    for_each_view(check_parts);
}

static void check_differences(view *seen, rng *random) {
    for (int i = 0; i < PIXELS; i++) {
        seen->u[i] = between(random, 0.4f, 0.45f);
        seen->v[i] = between(random, -0.1f, 0.1f);
    }
    uint32_t pixels[PIXELS];
    draw(seen,
         (graze_frame){
             .width = WIDTH, .height = HEIGHT, .coordinates = {.u = seen->u, .v = seen->v}},
         pixels);
    graze_prepared prepared;
    assert_ok(graze_prepare(seen->texture, &seen->sampler, GRAZE_OUTPUT_TEXELS, NULL, &prepared));
    for (int y = 0; y < HEIGHT; y += 2)
        for (int x = 0; x < WIDTH; x += 2) {
            const int first = y * WIDTH + x,
                      at[] = {first, first + 1, first + WIDTH, first + WIDTH + 1};
            float u[4], v[4];
            uint32_t quad[4];
            for (int i = 0; i < 4; i++) {
                u[i] = seen->u[at[i]];
                v[i] = seen->v[at[i]];
            }
            graze_sample_quad(&prepared, u, v, NULL, quad);
            for (int i = 0; i < 4; i++)
                assert_int_equal(pixels[at[i]], quad[i]);
        }
}

TEST(a_frames_differences_are_those_of_its_quads) {
    for_each_view(check_differences);
}

/* The steps are powers of two, so that every difference is exact. */
static void check_outlines(view *seen, rng *random) {
    float values[6] = {0, 0, 0x1p-5f, 0x1p-7f, -0x1p-8f, 0x1p-4f};
    uint8_t mask[PIXELS];
    for (int y = 0, i = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++, i++) {
            /* Blocks of 3x3, so that each pixel has a neighbour each way, and many quads are cut.
             */
            mask[i] = x % 3 || y % 3 ? mask[i - x % 3 - y % 3 * WIDTH]
                                     : y + 3 < HEIGHT && below(random, 2);
            seen->u[i] = mask[i] ? (float)x * values[2] + (float)y * values[4] : NAN;
            seen->v[i] = mask[i] ? (float)x * values[3] + (float)y * values[5] : 1e9f;
        }
    uint32_t pixels[PIXELS];
    draw(seen,
         (graze_frame){.width = WIDTH,
                       .height = HEIGHT,
                       .coordinates = {.u = seen->u, .v = seen->v},
                       .coverage = {mask, 0}},
         pixels);
    for (int i = 0; i < PIXELS; i++) {
        uint32_t expected = UNTOUCHED;
        values[0] = seen->u[i];
        values[1] = seen->v[i];
        const graze_coordinates at = at_pixel(values);
        if (mask[i])
            assert_ok(graze_sample(seen->texture, &seen->sampler, &at, 1, &expected, NULL));
        assert_int_equal(pixels[i], expected);
    }
}

TEST(an_outline_keeps_its_footprint_and_reads_no_uncovered_value) {
    for_each_view(check_outlines);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plane_has_the_footprint_at_each_quads_middle),
        cmocka_unit_test(sizes_masks_tiles_and_threads_change_no_bit_of_a_plane),
        cmocka_unit_test(a_frames_differences_are_those_of_its_quads),
        cmocka_unit_test(an_outline_keeps_its_footprint_and_reads_no_uncovered_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
