/* The steps of `bench mips`: where each texture goes, which levels it keeps, and its export. */
#ifndef BENCH_COMMANDS_MIPS_H
#define BENCH_COMMANDS_MIPS_H

#include "model/model.h"
#include "texture/relabel.h"

/* As --as has them, in export_kind's order, ending with NULL. */
extern const char *const EXPORT_NAMES[];

typedef struct export_settings {
    texture_request request;
    bool has_wrap;
    export_kind kind;
    bool asks_for_png;
    uint32_t first_level, most_levels;
    GArray *advice;  /* in place of `first_level`, or NULL */
    bool is_of_many; /* so the user has named neither this output nor this texture's last level */
} export_settings;

typedef struct export_job {
    const char *spec; /* a file or a built-in texture; for an embedded image, its title */
    const char *key; /* its absolute path, as it would be if it were a file; or a built-in's spec */
    model_image *used; /* NULL unless a model uses it */
    size_t use;        /* which of those uses */
    const char *out;
    char **
        layers; /* the textures that --cube or --array joins, of which `spec` is a title; or NULL */
    bool is_cube;
} export_job;

/* The export_jobs, of which no two have one output. They point into the array that `images` gains
 * for each model. Also has every input kept from being written over. */
GPtrArray *plan_exports(char **specs, const char *out, export_kind kind, GPtrArray *images);

/* `path` is a measurement's residency.csv, or its folder. */
GArray *read_advice(const char *path);
/* 0, with a note, for a texture that was not measured. `level0` and its hash are as its file has
 * them. */
uint32_t advised_first_level(const GArray *advice, const char *spec, const image *level0,
                             uint64_t hash);

typedef struct export_source {
    texture_file *file;
    texel_traits own;
    uint64_t hash;          /* of level 0, before any conversion */
    uint32_t advised_level; /* for joined layers: the finest that any of them needs */
} export_source;

/* A file or a built-in texture. Its notes gain what an export drops of it. */
texture_file *open_for_export(const char *spec);
/* One texture of the job's layers, in a format that holds them all. */
export_source join_layers(const export_job *job, const export_settings *settings);

/* Fails with nothing written, or prints a line. */
void export_chain(const export_job *job, const export_settings *settings);

#endif
