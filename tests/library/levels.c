/* Counting levels, deciding which to keep, and scheduling that across frames. */
#include "fixtures.h"

TEST(the_threshold_picks_the_known_level) {
    graze_level_counts counts = {
        .reference = 13000, .fragments = {0, 650, 10530, 13000}, .level_count = 4};
    assert_int_equal(graze_first_level_to_keep(&counts, 0.15), 2);
    assert_int_equal(graze_first_level_to_keep(&counts, 0.05), 1);
    assert_int_equal(graze_first_level_to_keep(&counts, 0), 1);
    assert_int_equal(graze_first_level_to_keep(&(graze_level_counts){.level_count = 10}, 0), 9);
}

TEST(counts_are_cumulative_over_covered_pixels) {
    const graze_texture_desc desc = {.width = 8, .height = 8};
    const float zeros[5] = {0};
    const float steps[] = {0.5f / 8, 1.0f / 8, 3.0f / 8, 100, 100};
    const uint8_t covered[] = {1, 1, 1, 1, 0};
    graze_frame frame = {.width = 5,
                         .height = 1,
                         .coverage = {covered, 0},
                         .coordinates = {zeros, zeros, steps, zeros, zeros, steps, NULL, {0}}};
    graze_level_counts counts;
    assert_ok(graze_count_levels(&desc, &(graze_sampler){.method = GRAZE_METHOD_TRILINEAR}, &frame,
                                 NULL, &counts));
    assert_true(counts.reference == 4 && counts.magnified == 1 && counts.level_count == 4);
    assert_memory_equal(counts.fragments, ((uint64_t[]){2, 3, 3, 4}), 4 * sizeof(uint64_t));
}

TEST(dropping_at_a_threshold_of_0_changes_no_pixel) {
    const graze_texture_desc desc = {.width = 256, .height = 200};
    rng random = {1};
    uint32_t levels_dropped = 0;
    for (uint32_t round = 0; round < 200; round++) {
        graze_sampler sampler = {.method = round % (GRAZE_METHOD_EWA + 1),
                                 .n = 1 + below(&random, GRAZE_MAX_N)};
        float plane[9] = {[7] = 0.02f, [8] = 1};
        for (int i = 0; i < 6; i++)
            plane[i] = between(&random, -0.3f, 0.3f);
        if (sampler.method == GRAZE_METHOD_RIPMAP)
            continue;
        graze_frame frame = {.width = 24, .height = 24, .plane = plane};
        graze_texture *texture = make_noise(desc, &random);
        graze_level_counts counts;
        uint32_t before[24 * 24], after[24 * 24];
        assert_ok(graze_sample_frame(texture, &sampler, &frame, (graze_pixels){before, 0}, NULL));
        assert_ok(graze_count_levels(&desc, &sampler, &frame, NULL, &counts));
        assert_ok(graze_texture_drop_levels(texture, graze_first_level_to_keep(&counts, 0)));
        assert_ok(graze_sample_frame(texture, &sampler, &frame, (graze_pixels){after, 0}, NULL));
        assert_memory_equal(before, after, sizeof before);
        levels_dropped += graze_texture_first_level(texture);
        graze_texture_destroy(texture);
    }
    assert_true(levels_dropped > 100);
}

/* Objects 0 and 1 share texture 0. */
static graze_residency *three_objects(uint32_t budget, bool prioritize, uint32_t drop_delay) {
    graze_residency_desc desc = {.object_count = 3,
                                 .texture_count = 2,
                                 .object_textures = (uint32_t[]){0, 0, 1},
                                 .level_counts = (uint32_t[]){8, 8},
                                 .budget = budget,
                                 .prioritize = prioritize,
                                 .drop_delay = drop_delay};
    graze_residency *residency;
    assert_ok(graze_residency_create(&desc, &residency));
    return residency;
}

static uint32_t measure_next(graze_residency *residency, uint32_t answer) {
    uint32_t object;
    assert_int_equal(graze_residency_begin_frame(residency, &object), 1);
    assert_ok(graze_residency_report(residency, object, answer));
    return object;
}

TEST(round_robin_takes_turns_and_ignores_hints) {
    graze_residency *residency = three_objects(1, false, 0);
    for (uint32_t frame = 0; frame < 9; frame++) {
        assert_ok(graze_residency_hint(residency, 2, 100));
        assert_int_equal(measure_next(residency, 0), frame % 3);
    }
    graze_residency_destroy(residency);
}

TEST(urgent_objects_go_first_but_none_starves) {
    graze_residency *residency = three_objects(1, true, 0);
    uint32_t turns[3] = {0};
    for (uint32_t frame = 0; frame < 60; frame++) {
        assert_ok(graze_residency_hint(residency, 2, 8));
        turns[measure_next(residency, 0)]++;
    }
    assert_true(turns[2] > 40 && turns[0] > 3 && turns[1] > 3);
    graze_residency_destroy(residency);
}

TEST(late_answers_are_awaited_and_a_shared_texture_keeps_the_finest) {
    graze_residency *residency = three_objects(2, false, 0);
    uint32_t objects[2];
    for (uint32_t left = 3; left-- > 0;)
        assert_int_equal(graze_residency_begin_frame(residency, objects), left);
    assert_ok(graze_residency_report(residency, 0, 5));
    assert_int_equal(graze_residency_first_level(residency, 0), 0);
    assert_ok(graze_residency_report(residency, 1, 3));
    assert_int_equal(graze_residency_first_level(residency, 0), 3);
    assert_int_equal(graze_residency_report(residency, 2, 8), GRAZE_ERROR_LEVEL);
    assert_int_equal(graze_residency_report(residency, 3, 0), GRAZE_ERROR_OPTION);
    graze_residency_destroy(residency);
}

TEST(hysteresis_drops_slowly_and_sharpens_at_once) {
    graze_residency *residency = three_objects(1, false, 6);
    for (uint32_t frame = 1; frame <= 9; frame++) {
        measure_next(residency, frame == 6 ? 3 : 4);
        assert_int_equal(graze_residency_first_level(residency, 1), frame < 9 ? 0 : 3);
    }
    assert_ok(graze_residency_report(residency, 2, 1));
    assert_int_equal(graze_residency_first_level(residency, 1), 1);
    graze_residency_destroy(residency);
}

enum { MANY_OBJECTS = 300 };

/* The scheduling rule, by a plain search for each place in turn. */
typedef struct queue_model {
    double claims[MANY_OBJECTS];
    uint32_t turns[MANY_OBJECTS], last_turn;
    bool in_flight[MANY_OBJECTS];
} queue_model;

static uint32_t take_next(queue_model *model, uint32_t frame) {
    uint32_t best = MANY_OBJECTS;
    for (uint32_t i = 0; i < MANY_OBJECTS; i++)
        if (!model->in_flight[i] &&
            (best == MANY_OBJECTS || model->claims[i] > model->claims[best] ||
             (model->claims[i] == model->claims[best] && model->turns[i] < model->turns[best])))
            best = i;
    if (best < MANY_OBJECTS) {
        model->claims[best] = -(double)frame;
        model->turns[best] = ++model->last_turn;
        model->in_flight[best] = true;
    }
    return best;
}

static graze_residency *objects_of_one_texture(uint32_t count, uint32_t budget) {
    uint32_t *textures = calloc(count, sizeof *textures);
    graze_residency_desc desc = {.object_count = count,
                                 .texture_count = 1,
                                 .object_textures = textures,
                                 .level_counts = (uint32_t[]){8},
                                 .budget = budget,
                                 .prioritize = true};
    graze_residency *residency;
    assert_ok(graze_residency_create(&desc, &residency));
    free(textures);
    return residency;
}

TEST(any_budget_takes_the_strongest_claims_in_order) {
    static const uint32_t BUDGETS[] = {1, 2, 7, 64, MANY_OBJECTS - 1, UINT32_MAX};
    rng random = {1};
    for (size_t b = 0; b < COUNT_OF(BUDGETS); b++) {
        graze_residency *residency = objects_of_one_texture(MANY_OBJECTS, BUDGETS[b]);
        queue_model model = {0};
        for (uint32_t frame = 1, chosen[MANY_OBJECTS]; frame <= 40; frame++) {
            uint32_t count = graze_residency_begin_frame(residency, chosen);
            for (uint32_t i = 0; i < count; i++)
                assert_int_equal(chosen[i], take_next(&model, frame));
            assert_true(count == BUDGETS[b] || take_next(&model, frame) == MANY_OBJECTS);
            for (uint32_t i = 0; i < MANY_OBJECTS; i++) {
                /* Whole numbers, so that many claims tie. */
                int urgency = (int)between(&random, 0, 3);
                assert_ok(graze_residency_hint(residency, i, (float)urgency));
                model.claims[i] += urgency;
                if (model.in_flight[i] && between(&random, 0, 1) < 0.5f) {
                    assert_ok(graze_residency_report(residency, i, 0));
                    model.in_flight[i] = false;
                }
            }
        }
        graze_residency_destroy(residency);
    }
}

/* A search for each place would take 10^11 steps here, and several minutes. */
TEST(a_large_budget_costs_no_search_for_each_object) {
    enum { COUNT = 1 << 20, BUDGET = 1 << 17 };
    static uint32_t chosen[BUDGET];
    graze_residency *residency = objects_of_one_texture(COUNT, BUDGET);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_ok(graze_residency_hint(residency, i, (float)i));
    assert_int_equal(graze_residency_begin_frame(residency, chosen), BUDGET);
    for (uint32_t i = 0; i < BUDGET; i++)
        assert_int_equal(chosen[i], COUNT - 1 - i);
    graze_residency_destroy(residency);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_threshold_picks_the_known_level),
        cmocka_unit_test(counts_are_cumulative_over_covered_pixels),
        cmocka_unit_test(dropping_at_a_threshold_of_0_changes_no_pixel),
        cmocka_unit_test(round_robin_takes_turns_and_ignores_hints),
        cmocka_unit_test(urgent_objects_go_first_but_none_starves),
        cmocka_unit_test(late_answers_are_awaited_and_a_shared_texture_keeps_the_finest),
        cmocka_unit_test(hysteresis_drops_slowly_and_sharpens_at_once),
        cmocka_unit_test(any_budget_takes_the_strongest_claims_in_order),
        cmocka_unit_test(a_large_budget_costs_no_search_for_each_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
