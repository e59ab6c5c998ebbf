/* A level report on the terminal. */
#ifndef BENCH_MEASURE_REPORT_TABLES_H
#define BENCH_MEASURE_REPORT_TABLES_H

#include "level_report.h"

void print_level_report(const level_report *report);

#endif
