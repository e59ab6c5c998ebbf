/* A scene dressed in its textures, and one frame of it. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "scene.h"

enum { PYRAMID_KINDS = GRAZE_PYRAMID_NONE + 1 };

typedef struct material {
    const char *label;
    const image *picture;
    graze_texture_desc desc;
    /* Made when first asked for. */
    graze_texture *textures[PYRAMID_KINDS];
    pyramid *chains[PYRAMID_KINDS];
} material;

const graze_texture *material_texture(material *surface, graze_pyramid kind);
const pyramid *material_chain(material *surface, graze_pyramid kind);
void material_clear(material *surface);

typedef struct subject {
    const scene *world;
    graze_format format;
    material *materials;
    size_t material_count;
    int32_t *object_materials; /* NO_OBJECT for an object that only hides others */
    size_t object_count;
} subject;

/* `texture` is NULL for a mesh in its own textures. The format is that of `settings`. */
subject *subject_new(const scene *world, texture_source *texture,
                     const graze_texture_desc *settings);
void subject_free(subject *shown);
/* The widest format among the textures that the subject would have. */
graze_format natural_format(const scene *world, const texture_source *texture);

typedef struct workload {
    subject *shown;
    view *seen;
    region *regions; /* one a material */
    size_t covered;
    image *canvas; /* where samplers paint */
} workload;

workload *workload_new(subject *shown, viewport port, const camera *lens);
void workload_free(workload *load);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(workload, workload_free)
void require_coverage(const workload *load);
uint64_t hash_workload(const workload *load);
uint64_t hash_image(uint64_t hash, const image *picture);
/* NULL where the pixel is not covered or has no texture. */
const material *material_at(const workload *load, size_t pixel);
/* The view's triangles, with a range of objects as the textured ones. */
graze_plugin_triangles triangles_of(const workload *load, size_t first_object, size_t last_object);

#endif
