/* One material's share of a frame, and the calls that sample it. */
#ifndef BENCH_RUN_MATERIAL_DRAW_H
#define BENCH_RUN_MATERIAL_DRAW_H

#include "trial.h"

/* Neighbours in a row. */
typedef struct pixel_run {
    uint32_t first, count;
} pixel_run;

typedef struct material_draw {
    const bench_trial *trial;
    region area;
    uint8_t *own_mask;
    graze_frame frame;
    graze_pixels target;
    GArray *runs;
    pixel_quad *quads;
    float *quad_coordinates; /* for batches of quads: every u, and then every v */
    size_t quad_count;
    graze_plugin_triangles triangles;
    graze_plugin_vertex *own_vertices;
    contender_job job;
    void *state;
    bool has_state;
} material_draw;

/* Leaves a call, whose failure is a fault unless the trial may be refused. False if it failed. */
bool end_call(const material_draw *draw, const char *failure);
/* The call that is timed. */
void run_draw(const material_draw *draw);
/* Leaves a plug-in's pixels in the canvas, and fails if it wrote any others. */
void run_draw_between_guards(const material_draw *draw);

#endif
