/* A level report's files, and its table. */
#ifndef BENCH_MEASURE_REPORT_TABLES_H
#define BENCH_MEASURE_REPORT_TABLES_H

#include "level_report.h"
#include "results/output.h"

void write_level_report(const level_report *report, const char *description, output_folder *folder);
void print_level_report(const level_report *report);

#endif
