/* Notes for the flags that the chosen cases ignore. */
#ifndef BENCH_CASES_UNUSED_FLAGS_H
#define BENCH_CASES_UNUSED_FLAGS_H

#include "select.h"

void note_unused_flags(const selection *wanted, const case_list *list);

#endif
