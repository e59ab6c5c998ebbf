/* A level report's files. */
#ifndef BENCH_MEASURE_REPORT_FILES_H
#define BENCH_MEASURE_REPORT_FILES_H

#include "level_report.h"
#include "results/output.h"

void write_level_report(const level_report *report, const char *description, output_folder *folder);

#endif
