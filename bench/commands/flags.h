/* The commands, and their flags as typed. */
#ifndef BENCH_COMMANDS_FLAGS_H
#define BENCH_COMMANDS_FLAGS_H

#include "support/support.h"

/* As typed; NULL where a flag was not given. */
typedef struct flags {
    char **arguments, **operands, **benchmark;
    char **patterns, **textures, **scenes, **plugins, **kernels, **references, **layouts,
        **pyramids;
    char *size, *isa, *threads, *batch, *uv, *lod_bias, *out, *method, *n;
    char *wrap, *color, *format, *rounding, *alpha;
    char *camera, *eye, *look_at, *up, *fov, *map;
    char *threshold, *count, *path, *frames, *budget, *latency, *hysteresis, *milliseconds;
    char *shard, *revision, *cases, *shrink, *first_level, *levels, *as;
    gboolean list, quick, full, gate, no_quality, no_timing, no_sweep, version;
    gboolean only_plugins, resume, by_texture, details, csv, no_check, dump, drop_unseen;
    gboolean cube, array;
} flags;

typedef struct command {
    const char *name, *operands;
    size_t operand_count;
    bool takes_more_operands;
    const char *flag_names; /* each between spaces */
    const char *summary, *examples;
    int (*run)(const flags *given);
} command;

extern const command RUN, SUMMARY, RENDER, MIPS, MEASURE, PAIR, COUNT, STORE;

#define TEXTURE_FLAGS " wrap color format pyramid kernel rounding alpha "
#define VIEW_FLAGS " texture scene size camera eye look-at up fov map lod-bias "
#define SET_FLAGS " filter list quick full threads batch uv layout "

void read_flags(const command *chosen, char **arguments, flags *given);
/* `name` has no dashes before it. */
void note_repeated_flag(const char *name, const char *earlier, const char *later);

#endif
