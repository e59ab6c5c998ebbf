/* The commands, their flags, and what the flags' text means. */
#ifndef BENCH_COMMANDS_H
#define BENCH_COMMANDS_H

#include "harness/cases.h"

/* As typed; NULL where a flag was not given. */
typedef struct flags {
    char **arguments, **operands, **benchmark;
    char **patterns, **textures, **scenes, **plugins;
    char *size, *isa, *threads, *batch, *uv, *reference, *out, *method, *n;
    char *wrap, *color, *format, *kernel, *rounding, *alpha;
    char *eye, *look_at, *up, *fov;
    char *threshold, *count, *path, *frames, *budget, *latency, *hysteresis, *milliseconds;
    gboolean list, quick, full, gate, no_quality, no_timing, version;
} flags;

typedef struct command {
    const char *name, *operands;
    size_t operand_count;
    const char *flag_names; /* each between spaces */
    const char *summary, *examples;
    int (*run)(const flags *given);
} command;

extern const command RUN, RENDER, MIPS, MEASURE, PAIR, COUNT;

#define TEXTURE_FLAGS " wrap color format kernel rounding alpha "
#define VIEW_FLAGS " texture scene size eye look-at up fov "
#define SET_FLAGS " filter list quick full threads batch uv "

void read_flags(const command *chosen, char **arguments, flags *given);

graze_texture_desc texture_settings(const flags *given, graze_wrap default_wrap);
bench_viewport frame_size(const flags *given, uint32_t default_width, uint32_t default_height);
/* The caller adds the contenders. */
selection selection_of(const flags *given, case_set default_set);
void selection_clear(selection *wanted);
void add_pattern(selection *wanted, const char *pattern);
const char *required_out(const flags *given, const char *what);

/* One sampler on one scene, as `render` and `measure` take them. */
typedef struct render_setup {
    GArray *contenders;
    run_config config;
    bench_scene *scene;
    texture_source *texture;
    textured_scene *textured;
    bench_viewport viewport;
    bench_camera camera;
} render_setup;

render_setup render_setup_of(const flags *given, const char *default_method,
                             bench_viewport viewport);
void render_setup_clear(render_setup *setup);

#endif
