/* One state of a contender, and the calls that it gets: for a build, or for one material's share of
 * a frame. */
#ifndef BENCH_RUN_TRIAL_PART_H
#define BENCH_RUN_TRIAL_PART_H

#include "trial.h"

/* Neighbours in a row. */
typedef struct pixel_run {
    uint32_t first, count;
} pixel_run;

struct trial_part {
    const bench_trial *trial;
    contender_job job;
    /* The rest is a sampler's. */
    graze_frame frame;
    graze_pixels target;
    uint8_t *own_mask;
    GArray *runs;
    pixel_quad *quads;
    float *quad_coordinates; /* for batches of quads, and for a cube map's */
    size_t quad_count;
    graze_plugin_triangles triangles;
    graze_plugin_vertex *own_vertices;
};

/* From that quad on, where the part has `quad_coordinates`. */
graze_coordinates quad_coordinates_at(const trial_part *part, size_t quad);
/* For the functions that set trials up. This one adds `run`, and room for the parts. */
bench_trial *trial_new(bench_trial fields);
/* Its state is still to be created. */
trial_part *trial_add_part(bench_trial *self, pyramid *chain);
/* The call that is timed. */
void run_part(const trial_part *part);
/* Leaves its pixels or levels in the trial's output, and fails if a plug-in wrote any others. */
void produce_part(const trial_part *part);

#endif
