/* A scene dressed in its textures, and one frame of it. */
#ifndef BENCH_WORKLOAD_WORKLOAD_H
#define BENCH_WORKLOAD_WORKLOAD_H

#include "image/pyramid.h"
#include "scene.h"
#include "texture/textures.h"

typedef struct bench_material {
    const char *label;
    const image *picture;
    graze_texture_desc desc;
    texture_source *source;
    graze_texture_desc settled;     /* that made its picture from that */
    bool has_file_levels;           /* its mip chain is the file's, and is not built */
    bool is_shipped;                /* so clear texels are filled, as `mips` fills them */
    pyramid *chains[PYRAMID_KINDS]; /* made when first asked for */
    char *digest;                   /* likewise */
    enum { OPACITY_UNKNOWN, OPAQUE, NOT_OPAQUE } opacity;
} bench_material;

/* `sampler` may be NULL; its wrap modes count unless the settings have another than repeat. */
bench_material material_from(texture_source *source, const graze_texture_desc *settled,
                             const mesh_texture *sampler);
pyramid *material_chain(bench_material *material, graze_pyramid kind);
/* A SHA-256 of its texels. */
const char *material_digest(bench_material *material);
bool material_is_opaque(bench_material *material);
void material_clear(bench_material *material);

typedef struct textured_scene {
    const bench_scene *scene;
    graze_format format;
    bench_material *materials;
    size_t material_count;
    bench_material *masks; /* after those: the mesh's, for where the drawn map does not serve */
    size_t mask_count;
    int32_t *object_materials; /* NO_OBJECT for an object that only hides others */
    size_t object_count;
} textured_scene;

/* `texture` is NULL for a mesh in its own textures. `settings` are settled. */
textured_scene *textured_scene_new(const bench_scene *scene, texture_source *texture,
                                   const graze_texture_desc *settings);
/* With one more holder, who must free it too. */
textured_scene *textured_scene_hold(textured_scene *textured);
void textured_scene_free(textured_scene *textured);
/* Before any chain is asked for. */
void use_file_levels(textured_scene *textured);
/* What a masked object's alpha test reads. */
bench_material *mask_material(textured_scene *textured, const mesh_object *object);

typedef struct bench_workload {
    textured_scene *textured;
    uv_buffer *uvs;
    region *regions; /* one a material */
    size_t covered;
    image *canvas; /* where samplers write */
} bench_workload;

bench_workload *workload_new(textured_scene *textured, bench_viewport viewport,
                             const bench_camera *camera);
/* Takes `uvs`. */
bench_workload *workload_of_uvs(textured_scene *textured, uv_buffer *uvs);
void workload_free(bench_workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(bench_workload, workload_free)
_Noreturn void fail_uncovered(const bench_scene *scene, const uv_buffer *uvs);
uint64_t hash_workload(const bench_workload *workload);
uint64_t hash_image(uint64_t hash, const image *picture);
/* NULL where the pixel is not covered or has no texture. */
const bench_material *material_at(const bench_workload *workload, size_t pixel);

/* A workload of one texture, all of whose parts are borrowed. */
typedef struct lone_frame {
    bench_scene scene;
    int32_t object_material;
    textured_scene textured;
    region area;
    bench_workload workload;
} lone_frame;

bench_workload *lone_workload(lone_frame *frame, bench_material *material, uv_buffer *uvs,
                              region area, image *canvas);

#endif
