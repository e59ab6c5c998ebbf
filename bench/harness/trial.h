/* A contender that is set up on its input, and ready to run. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "contenders.h"
#include "scene/workload.h"

typedef enum uv_source { UV_ARRAYS, UV_PLANE, UV_DIFFERENCES } uv_source;
extern const char *const UV_NAMES[];

typedef struct approach {
    const contender *who;
    uint32_t n; /* 0 where it does not apply */
    graze_backend backend;
    uint32_t threads;
    uint32_t batch; /* pixels a call; 0 for whole frames */
    uv_source uv;
} approach;

typedef struct trial trial;
struct trial {
    approach how;
    graze_execution execution;
    void (*run)(trial *self);
    /* Runs, and leaves the result in `output`. NULL where `run` does that. */
    void (*produce)(trial *self);
    void (*clear)(trial *self);
    uint8_t *output;
    size_t output_bytes, item_bytes;
    const workload *load; /* NULL for a build */
};

/* It paints load->canvas. */
trial *painter_new(const approach *how, workload *load);
trial *counter_new(const approach *how, workload *load);
/* It fills `chain`, whose own settings are not used. */
trial *builder_new(const approach *how, const graze_texture_desc *desc, pyramid *chain);
/* Gives a trial of `size` bytes that starts with a `trial`. */
void *trial_new(const approach *how, size_t size);
void trial_free(trial *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trial, trial_free)

/* Produces the output afresh, and returns its checksum. Fails if a plug-in left any unwritten. */
uint64_t trial_check(trial *self);
/* Paints load->canvas once. */
void paint(const approach *how, workload *load);
graze_work painter_work(const trial *base);
graze_plugin_job sampling_job(const approach *how, const view *seen, const pyramid *chain,
                              const graze_plugin_triangles *triangles);

/* Bends a frame's derivatives as a control does. The caller releases the result. */
float *bend_derivatives(task control, const view *seen, const graze_texture_desc *desc,
                        graze_frame *frame);
/* Averages an 8x8 grid of bilinear probes over each of `count` pixels. */
void supersample(const graze_texture *texture, const graze_execution *execution,
                 const double *light, const workload *load, size_t first_pixel, size_t count);

#endif
