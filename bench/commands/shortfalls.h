/* Notes on where a run's cases fall short of what its flags might lead one to expect. */
#ifndef BENCH_COMMANDS_SHORTFALLS_H
#define BENCH_COMMANDS_SHORTFALLS_H

#include "cases/select.h"

void note_shortfalls(const selection *wanted, const case_list *list);
/* For a scene whose differences the sampler itself takes. */
void note_wrapped_differences(const run_config *config, const bench_scene *scene);

#endif
