/* The one sampler, scene and camera that `render` and `measure` take from their flags. */
#ifndef BENCH_COMMANDS_RENDER_SETUP_H
#define BENCH_COMMANDS_RENDER_SETUP_H

#include "cases/case.h"
#include "flags.h"

typedef struct render_setup {
    GArray *contenders;
    run_config config; /* with no contender for truth */
    bench_scene *scene;
    texture_source *texture;
    textured_scene *textured;
    bench_viewport viewport;
    bench_camera camera;
} render_setup;

/* With `offers_truth`, that is one more method. */
render_setup render_setup_of(const flags *given, const char *default_method, bool offers_truth,
                             bench_viewport viewport);
void render_setup_clear(render_setup *setup);

#endif
