/* results.csv. */
#ifndef BENCH_RESULTS_COLUMNS_H
#define BENCH_RESULTS_COLUMNS_H

#include "cases/case.h"

enum { SCHEMA = 1 };

GString *results_csv(const case_list *list);

#endif
