/* Where a texture's level 0 comes from: a built-in pattern, or a file. */
#ifndef BENCH_SCENE_TEXTURES_H
#define BENCH_SCENE_TEXTURES_H

#include "image/texture_file.h"

typedef struct builtin_texture builtin_texture;

typedef struct texture_source {
    char *label;
    uint32_t width, height;
    graze_format format; /* its own */
    /* What it can be made again from, if anything: one of these. */
    const builtin_texture *pattern;
    char *path;
    image *images[FORMAT_COUNT]; /* by format, made when first asked for */
} texture_source;

/* A built-in name with an optional size, or a file. */
texture_source *texture_open(const char *spec);
/* A whole built-in spec is one even where a file has that name. */
bool is_builtin_texture(const char *spec);
/* A built-in spec's texels, as a file would give them. */
texture_file *builtin_texture_file(const char *spec);
/* Takes both arguments. */
texture_source *texture_from_image(char *label, image *picture);
const image *texture_image(texture_source *texture, graze_format format);
/* Frees what can be made again. */
void texture_trim(texture_source *texture);
void texture_free(texture_source *texture);
/* NULL past the last one. */
const char *builtin_texture_name(size_t index);

/* Smooth noise from 0 to 1 that repeats every `period` cells. */
double value_noise(double x, double y, uint32_t period, uint32_t seed);

#endif
