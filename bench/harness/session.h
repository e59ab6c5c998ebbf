/* Checks, judges and times the cases of a run. */
#ifndef BENCH_SESSION_H
#define BENCH_SESSION_H

#include "stock.h"

/* What a run writes beside results.csv. */
typedef struct details {
    GString *frames, *footprints, *build_levels, *sweep;
    GHashTable *pictures; /* from a file's name to its GBytes */
    const bench_input *pictured;
} details;

typedef struct bench_run {
    case_list *list;
    bool with_quality, with_timing;
    reference weighting;
    uint32_t repetitions;
    details extras;
    size_t mismatches;
} bench_run;

void run_cases(bench_run *run);

void details_init(details *extras);
void details_clear(details *extras);
void details_stage(const details *extras, const char *folder);
/* Each keeps only what the figures need: one input's frames, and each input's footprints once. */
void note_frame(details *extras, const bench_case *item, const input_cache *cache);
void note_footprints(details *extras, const bench_case *item, const bench_workload *workload);
void note_build_levels(details *extras, const bench_case *item, const pyramid *chain,
                       const error_figures *levels);
/* The error of each selected filter against rotation and anisotropy. */
void run_sweep(bench_run *run);

char *results_csv(const case_list *list);
char *describe_run(const bench_run *run, char **arguments);
/* Google Benchmark's JSON, less the host's name and the program's path. */
char *benchmark_json(void);
void print_table(const case_list *list);
/* The compiler, its flags and the libraries that decide how many instructions a kernel takes. */
char *describe_toolchain(void);

#endif
