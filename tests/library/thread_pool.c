/* A caller's own threads, in place of OpenMP's. */
#include "fixtures.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 256, LEVELS = 9, THREADS = 5, CALLS = 7 };

typedef struct worker {
    pthread_t thread;
    graze_task *task;
    void *job;
    uint32_t index;
} worker;

static void *work(void *argument) {
    const worker *self = argument;
    self->task(self->job, self->index);
    return NULL;
}

/* The context counts the pool's runs. */
static void run_on_new_threads(void *context, graze_task *task, void *job, uint32_t count) {
    assert_in_range(count, 2, THREADS);
    ++*(int *)context;
    worker workers[THREADS];
    for (uint32_t i = 0; i < count; i++) {
        workers[i] = (worker){.task = task, .job = job, .index = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (uint32_t i = 0; i < count; i++)
        pthread_join(workers[i].thread, NULL);
}

static int runs;
static const graze_thread_pool POOL = {.run = run_on_new_threads, .context = &runs};
/* A small cache makes a small texture worth sharing. */
static const graze_execution ON_POOL = {.threads = THREADS, .cache_bytes = 256, .pool = &POOL};

typedef struct outcome {
    uint8_t levels[LEVELS][SIDE * SIDE * 4], frame[SIDE * SIDE * 4], map[SIDE * SIDE];
    graze_level_counts counts;
} outcome;

static outcome alone, shared;
static int runs_by_call[CALLS];

/* Makes every call that takes threads. Lanczos needs scratch for each. */
static void call_everything(const graze_execution *execution, outcome *out) {
    static const float plane[] = {0.02f, 0, 0, 0, 0.05f, 0, 0, 0.01f, 0.2f};
    const graze_texture_desc desc = {.width = SIDE,
                                     .height = SIDE,
                                     .kernel = GRAZE_KERNEL_LANCZOS,
                                     .alpha = GRAZE_ALPHA_PREMULTIPLIED_COVERAGE};
    const graze_frame frame = {.width = SIDE, .height = SIDE, .plane = plane};
    const graze_sampler sampler = {0};
    memset(out, 0, sizeof *out);
    fill_random(&(rng){7}, out->levels[0], sizeof out->levels[0]);
    graze_const_pixels level0 = {out->levels[0], 0};
    graze_pixels levels[LEVELS];
    for (int level = 0; level < LEVELS; level++)
        levels[level] = (graze_pixels){out->levels[level], 0};
    graze_texture *texture;
    int call = 0;
#define COUNTING_RUNS(status) (runs = 0, assert_ok(status), runs_by_call[call++] = runs)
    COUNTING_RUNS(graze_premultiply(&desc, level0, levels[0], execution));
    COUNTING_RUNS(graze_build(&desc, level0, levels, execution));
    COUNTING_RUNS(graze_texture_create(&desc, level0, execution, &texture));
    COUNTING_RUNS(graze_texture_update(texture, &(graze_rect){9, 9, 200, 200}, level0, execution));
    COUNTING_RUNS(
        graze_sample_frame(texture, &sampler, &frame, (graze_pixels){out->frame, 0}, execution));
    COUNTING_RUNS(graze_count_levels(&desc, &sampler, &frame, execution, &out->counts));
    COUNTING_RUNS(
        graze_map_levels(&desc, &sampler, &frame, execution, (graze_pixels){out->map, 0}));
#undef COUNTING_RUNS
    graze_texture_destroy(texture);
}

TEST(every_call_uses_the_pool_and_keeps_its_bits) {
    call_everything(NULL, &alone);
    FOR_AVAILABLE_BACKENDS (backend) {
        graze_execution execution = ON_POOL;
        execution.backend = backend;
        call_everything(&execution, &shared);
        assert_memory_equal(&shared, &alone, sizeof alone);
        for (int call = 0; call < CALLS; call++)
            assert_true(runs_by_call[call] > 0);
    }
}

TEST(one_thread_leaves_the_pool_alone) {
    graze_execution execution = ON_POOL;
    execution.threads = 1;
    call_everything(&execution, &shared);
    assert_memory_equal(runs_by_call, (int[CALLS]){0}, sizeof runs_by_call);
}

/* There, a loop of libgomp's would wait for threads that the child lacks. */
TEST(a_child_that_is_forked_after_openmp_has_run_can_use_a_pool) {
    call_everything(&(graze_execution){.threads = 2, .cache_bytes = 256}, &alone);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        call_everything(&ON_POOL, &shared);
        _exit(memcmp(shared.frame, alone.frame, sizeof alone.frame) != 0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static graze_status build_with(graze_thread_pool pool, uint32_t threads) {
    uint8_t texel[4] = {0};
    return graze_build(&(graze_texture_desc){.width = 1, .height = 1},
                       (graze_const_pixels){texel, 0}, NULL,
                       &(graze_execution){.threads = threads, .pool = &pool});
}

TEST(a_pool_that_cannot_work_is_refused) {
    assert_ok(build_with(POOL, 1));
    assert_int_equal(build_with(POOL, 0), GRAZE_ERROR_OPTION);
    assert_int_equal(build_with((graze_thread_pool){0}, 2), GRAZE_ERROR_NULL);
    assert_int_equal(build_with((graze_thread_pool){.run = POOL.run, .reserved = {&runs}}, 2),
                     GRAZE_ERROR_OPTION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_uses_the_pool_and_keeps_its_bits),
        cmocka_unit_test(one_thread_leaves_the_pool_alone),
        cmocka_unit_test(a_child_that_is_forked_after_openmp_has_run_can_use_a_pool),
        cmocka_unit_test(a_pool_that_cannot_work_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
