/* What the builder's own files share, and what starts and finishes it. */
#ifndef BENCH_MODEL_BUILDER_STATE_H
#define BENCH_MODEL_BUILDER_STATE_H

#include "builder.h"
#include "model.h"

struct model_builder {
    const char *path;
    model_options options;
    mesh *model;
    GHashTable *images_by_place, *images_by_bytes, *image_labels;
    GHashTable *textures;       /* from a mesh_texture's fields to its index plus 1 */
    GHashTable *alpha_textures; /* likewise, to one that the mesh owns */
    GHashTable *masks;          /* likewise, to its place among the masks */
    GPtrArray *used_images;     /* model_image, where they are only listed */
    GPtrArray *roles;           /* of every map, each once */
    GPtrArray *kept_images;     /* kept_group */
    GArray *mapped_objects;     /* the indices of those that have UVs */
    size_t bad_triangles, without_uvs, with_uvs;
    bool has_finer_than_floats; /* in some position */
};

/* The images that keep every level for one reason. */
typedef struct kept_group {
    char *reason;
    GPtrArray *labels;
} kept_group;

model_builder *builder_new(const char *path, const model_options *options);
void read_into(model_builder *builder);
/* All but its mesh. */
void builder_free(model_builder *builder);
/* Frees the builder, and gives its notes. */
mesh *builder_finish(model_builder *builder);

void start_images(model_builder *builder);
void finish_images(model_builder *builder);
/* Reads it, the first time, and gives its index in the mesh. */
uint32_t image_number(model_builder *builder, model_image *picture);
/* The same, and whether any of its texels is not opaque. */
bool image_has_alpha(model_builder *builder, model_image *picture);
void keep_image_whole(model_builder *builder, model_image *picture, const char *reason);
void list_uses(model_builder *builder, const model_material *material);
/* Adds a used_image for each that was listed. */
void take_used_images(model_builder *builder, GPtrArray *images);
mesh_image stand_in_image(const char *label);

#endif
