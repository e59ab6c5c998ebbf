/* Where a texture's texels come from: a built-in pattern, or a file. */
#ifndef BENCH_TEXTURE_TEXTURES_H
#define BENCH_TEXTURE_TEXTURES_H

#include "image/pyramid.h"
#include "prepare.h"

typedef struct builtin_texture builtin_texture;

typedef struct texture_source {
    char *label;
    uint32_t width, height;
    bool is_cube;
    texel_traits own;
    uint32_t level_count;    /* that its file holds */
    const char *compression; /* as in texture_file */
    uint32_t block_bytes;
    /* What it can be made again from, if anything: one of these. */
    const builtin_texture *pattern;
    char *path;
    /* Made when first asked for. */
    texture_file *file;
    GHashTable *forms; /* level 0, under each of the settings; NULL where the file's serves */
    bool is_surveyed;
} texture_source;

/* A built-in name with an optional size, or a file. An array gives its first layer, with a note. */
texture_source *texture_open(const char *spec);
/* A whole built-in spec is one even where a file has that name. */
bool is_builtin_texture(const char *spec);
/* A built-in spec's texels, as a file would give them. */
texture_file *builtin_texture_file(const char *spec);
/* Takes the label and the file, and prints that file's notes. */
texture_source *texture_from_file(char *label, const char *name, texture_file *file);
const texture_file *texture_contents(texture_source *texture);
/* `settled` is as settle_request gives it. */
const image *texture_level0(texture_source *texture, const graze_texture_desc *settled);
/* The mip chain that a DDS or KTX2 brings. Its levels are converted as level 0 is. Any that it
 * lacks are built from its last. */
pyramid *file_chain(texture_source *texture, const graze_texture_desc *settled);
/* Prints what those settings lose of it, the first time that it is asked. */
void note_losses(texture_source *texture, const texture_request *request,
                 const graze_texture_desc *settled);
/* Frees what can be made again. */
void texture_trim(texture_source *texture);
void texture_free(texture_source *texture);
/* NULL past the last one. */
const char *builtin_texture_name(size_t index);

/* Smooth noise from 0 to 1 that repeats every `period` cells. */
double value_noise(double x, double y, uint32_t period, uint32_t seed);

#endif
