/* Jobs side by side, each in a process of its own. So a job may fail, or crash in a decoder, and
 * lose only itself; and all its memory is given back. */
#ifndef BENCH_SUPPORT_WORKERS_H
#define BENCH_SUPPORT_WORKERS_H

#include "support.h"

typedef struct job_list {
    size_t count;
    const char *const *names; /* that each one's messages start with */
    void (*run)(size_t index, const void *data);
    const void *data;
} job_list;

/* Prints what the jobs printed in their order, with the errors last, and returns how many failed.
 * A job's share of the cores is OpenMP's default team. OpenMP must have started no thread yet, as
 * its threads do not survive a fork. */
size_t run_jobs(const job_list *jobs, uint32_t cores);

#endif
