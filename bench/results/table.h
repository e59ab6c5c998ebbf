/* The table that a run prints: a row for each filter or build, and a column for each execution. */
#ifndef BENCH_RESULTS_TABLE_H
#define BENCH_RESULTS_TABLE_H

#include "cases/case.h"

/* Filters have a table for each reference. With `by_texture`, each texture has a table of its
 * filters before that of their means. */
void print_tables(const case_list *list, bool by_texture);

#endif
