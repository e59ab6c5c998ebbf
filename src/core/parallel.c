#include "parallel.h"

#ifdef GRAZE_WITH_OPENMP
#include <omp.h>
#endif

typedef struct shared_loop {
    parallel_task *task;
    void *context;
    int count, grain;
    int next; /* the first item that no thread has taken */
} shared_loop;

/* Any one call can finish the loop, so a busy pool delays nothing but itself. */
static void take_ranges(void *job, uint32_t thread) {
    shared_loop *loop = job;
    int begin;
    while ((begin = __atomic_fetch_add(&loop->next, loop->grain, __ATOMIC_RELAXED)) < loop->count)
        loop->task(loop->context, begin, min_int(begin + loop->grain, loop->count), (int)thread);
}

bool graze_has_openmp(void) {
#ifdef GRAZE_WITH_OPENMP
    return true;
#else
    return false;
#endif
}

void graze_parallel_for(const executor *run, int count, int grain, parallel_task *task,
                        void *context) {
    if (run->threads == 1 || count <= grain) {
        task(context, 0, count, 0);
        return;
    }
    shared_loop loop = {task, context, count, grain, 0};
    if (run->pool) {
        int workers = min_int(run->threads, divide_up(count, grain));
        run->pool->run(run->pool->context, take_ranges, &loop, (uint32_t)workers);
        return;
    }
#ifdef GRAZE_WITH_OPENMP
#pragma omp parallel num_threads(run->threads)
    take_ranges(&loop, (uint32_t)omp_get_thread_num());
#endif
}
