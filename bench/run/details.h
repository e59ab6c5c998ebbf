/* The files behind the report's pictures and histograms. */
#ifndef BENCH_RUN_DETAILS_H
#define BENCH_RUN_DETAILS_H

#include "cases/case.h"
#include "film.h"
#include "results/output.h"

/* What a run writes beside results.csv. */
typedef struct details {
    GString *footprints, *build_levels, *sweep;
    /* The first input that is judged, and a case for each of its filters and mip kernels. */
    const bench_input *pictured;
    GPtrArray *pictured_cases;
    /* GBytes of each PNG: NULL until it is made, and empty for a dolly that was refused. */
    GPtrArray *pictures;
    film_set *film;
    GPtrArray *timings; /* Google Benchmark's JSON for each set of cases that was timed together */
    bool has_dense_filters;
} details;

/* With a NULL list nothing is judged, and so there are no pictures. */
void details_init(details *extras, const case_list *judged);
void details_clear(details *extras);
void details_stage(const details *extras, output_folder *folder);
/* Each keeps only what the figures need: one input's pictures, and an input's footprints. */
void note_frame(details *extras, const bench_case *item, const bench_workload *workload,
                const truth *exact);
void note_footprints(details *extras, const bench_case *item, const bench_workload *workload);
void note_build_levels(details *extras, const bench_case *item, const pyramid *chain,
                       const error_figures *levels);

/* Before the run, so that the pictures' names can be checked then. note_frame makes them. */
void choose_pictures(details *extras, const case_list *judged);
void stage_pictures(const details *extras, output_folder *folder);

#endif
