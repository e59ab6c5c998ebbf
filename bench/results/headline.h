/* A few filters' times side by side, in each of the ways that renderers sample. */
#ifndef BENCH_RESULTS_HEADLINE_H
#define BENCH_RESULTS_HEADLINE_H

#include "cases/case.h"

/* Prints nothing unless the run has timed some filter in two of them. */
void print_headline(const case_list *list);

#endif
