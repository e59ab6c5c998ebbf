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
    texture_request request;
    bool has_file_levels;
    bench_viewport viewport;
    bench_camera camera;
} render_setup;

/* Rendering has truth as one more method, and measuring reads every map of a model. */
typedef enum setup_purpose { FOR_RENDERING, FOR_MEASURING } setup_purpose;

render_setup render_setup_of(const flags *given, setup_purpose purpose, bench_viewport viewport);
void render_setup_clear(render_setup *setup);
/* Fails unless the contender can take such a texture in the scene. */
void require_no_obstacle(const render_setup *setup, const graze_texture_desc *desc);
/* With the one format that a frame has. */
textured_scene *dress_for_rendering(render_setup *setup, const flags *given);

#endif
