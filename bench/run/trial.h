/* A contender that is set up on its input, and ready to run. */
#ifndef BENCH_RUN_TRIAL_H
#define BENCH_RUN_TRIAL_H

#include "cases/case.h"

typedef struct bench_trial bench_trial;
struct bench_trial {
    run_config config;
    graze_execution execution;
    void (*run)(bench_trial *self);
    /* Runs, and leaves the result in `output`. NULL where `run` does that. */
    void (*produce)(bench_trial *self);
    void (*clear)(bench_trial *self);
    uint8_t *output;
    size_t output_bytes, item_bytes;
    const bench_workload *workload; /* NULL for a build */
};

/* It paints load->canvas. */
bench_trial *sampler_trial_new(const run_config *config, bench_workload *workload);
bench_trial *level_count_trial_new(const run_config *config, bench_workload *workload);
/* It fills `chain`, whose own settings are not used. */
bench_trial *build_trial_new(const run_config *config, const graze_texture_desc *desc,
                             pyramid *chain);
/* Gives a trial of `size` bytes that starts with a `trial`. */
void *trial_new(const run_config *config, size_t size);
void trial_free(bench_trial *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(bench_trial, trial_free)

/* Produces the output afresh, and returns its checksum. Fails if a plug-in left any unwritten. */
uint64_t trial_check(bench_trial *self);
/* Paints load->canvas once. */
void render_once(const run_config *config, bench_workload *workload);
graze_work sampler_trial_work(const bench_trial *base);
graze_plugin_job sampling_job(const run_config *config, const uv_buffer *uvs, const pyramid *chain,
                              const graze_plugin_triangles *triangles);

/* Bends a frame's derivatives as a control does. The caller releases the result. */
float *distort_derivatives(task control, const uv_buffer *uvs, const graze_texture_desc *desc,
                           graze_frame *frame);
/* Averages an 8x8 grid of bilinear probes over each of `count` pixels. */
void supersample(const graze_texture *texture, const graze_execution *execution,
                 const double *linear, const bench_workload *workload, size_t first_pixel,
                 size_t count);

#endif
