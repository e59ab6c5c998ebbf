/* run.json and benchmark.json. */
#ifndef BENCH_RESULTS_RUN_JSON_H
#define BENCH_RESULTS_RUN_JSON_H

#include "support/support.h"

/* `repetitions` is 0 where nothing was timed. */
char *describe_run(uint32_t repetitions, char **arguments);
/* Google Benchmark's JSON, less the host's name and the program's path. */
char *benchmark_json(void);
/* The compiler, its flags and the libraries that decide how many instructions a kernel takes. */
char *describe_toolchain(void);

#endif
