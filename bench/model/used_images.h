/* A model's images and what its materials use each for, with none of them decoded. */
#ifndef BENCH_MODEL_USED_IMAGES_H
#define BENCH_MODEL_USED_IMAGES_H

#include "scene/mesh.h"

typedef struct material_use {
    const char *role;     /* interned */
    mesh_texture sampler; /* its use and wrap modes */
} material_use;

typedef struct used_image {
    char *model; /* its path */
    char *name;  /* as the model has it */
    /* One of these three. */
    char *path;
    GBytes *bytes;
    char *absence;
    GArray *uses; /* material_use; no two alike, and a cut-out's colours first */
} used_image;

static inline const material_use *use_at(const used_image *picture, size_t index) {
    return &g_array_index(picture->uses, material_use, index);
}

/* By its suffix. */
bool is_model_file(const char *path);
/* An array of used_image, which it owns. */
GPtrArray *read_used_images(const char *path);
void add_use_once(used_image *picture, const material_use *use);
texture_file *decode_used_image(const used_image *picture, GError **error);
void used_image_clear(used_image *picture);

#endif
