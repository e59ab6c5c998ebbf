/* Puts frames that are no part of a case's view to every kind of entry, which may refuse them. */
#ifndef BENCH_RUN_LONE_FRAMES_H
#define BENCH_RUN_LONE_FRAMES_H

#include "quality/samples.h"
#include "trial.h"

typedef struct lone_renderer {
    run_config config;
    bench_material *material;
    size_t frames;
    /* Once a frame is refused, what the entry was given and what it said. The caller frees it. */
    char *refusal;
} lone_renderer;

/* Each takes a lone_renderer: for a plane, and for a frame of lone samples. */
frame_renderer render_plane, render_samples;

#endif
