#include "parallel.h"

#include <omp.h>

void graze_parallel_for(const executor *run, int count, int grain, parallel_task *task,
                        void *context) {
    if (run->threads == 1) {
        task(context, 0, count, 0);
        return;
    }
#pragma omp parallel for num_threads(run->threads) schedule(dynamic)
    for (int begin = 0; begin < count; begin += grain)
        task(context, begin, min_int(begin + grain, count), omp_get_thread_num());
}
