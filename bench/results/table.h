/* The table that a run prints: a row for each filter or build, and a column for each execution. */
#ifndef BENCH_RESULTS_TABLE_H
#define BENCH_RESULTS_TABLE_H

#include "cases/case.h"

void print_table(const case_list *list);

#endif
