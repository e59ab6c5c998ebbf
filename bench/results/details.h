/* The files behind the report's pictures and histograms. */
#ifndef BENCH_RESULTS_DETAILS_H
#define BENCH_RESULTS_DETAILS_H

#include "cases/case.h"

/* What a run writes beside results.csv. */
typedef struct details {
    GString *frames, *footprints, *build_levels, *sweep;
    GHashTable *pictures; /* from a file's name to its GBytes */
    const bench_input *pictured;
} details;

void details_init(details *extras);
void details_clear(details *extras);
void details_stage(const details *extras, const char *folder);
/* Each keeps only what the figures need: one input's frames, and each input's footprints once. */
void note_frame(details *extras, const bench_case *item, const bench_workload *workload,
                const truth *exact);
void note_footprints(details *extras, const bench_case *item, const bench_workload *workload);
void note_build_levels(details *extras, const bench_case *item, const pyramid *chain,
                       const error_figures *levels);

#endif
