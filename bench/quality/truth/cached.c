/* Truth in the cache on disk, under a hash of all that it depends on. */
#include "support/disk_cache.h"
#include "truth.h"

#include <math.h>

static void add_bytes(GChecksum *key, const void *bytes, size_t size) {
    g_checksum_update(key, bytes, (gssize)size);
}

static void add_material(GChecksum *key, bench_material *material) {
    const image *picture = material->picture;
    const graze_texture_desc *desc = &material->desc;
    const uint32_t settings[] = {picture->width, picture->height, picture->format,
                                 desc->color,    desc->wrap_u,    desc->wrap_v};
    add_bytes(key, settings, sizeof settings);
    if (desc->wrap_u == GRAZE_WRAP_BORDER || desc->wrap_v == GRAZE_WRAP_BORDER)
        add_bytes(key, desc->border, sizeof desc->border);
    if (is_float(picture->format))
        add_bytes(key, &(uint64_t){FLOAT_TRUTH_VERSION}, sizeof(uint64_t));
    const char *digest = material_digest(material);
    add_bytes(key, digest, strlen(digest));
}

static char *key_of(const bench_workload *workload, reference weighting) {
    const uv_buffer *uvs = workload->uvs;
    const textured_scene *textured = workload->textured;
    g_autoptr(GChecksum) key = g_checksum_new(G_CHECKSUM_SHA256);
    const uint64_t head[] = {TRUTH_VERSION, weighting, uvs->width, uvs->height,
                             textured->object_count};
    add_bytes(key, head, sizeof head);
    for (int k = 0; k < AT_COUNT; k++)
        add_bytes(key, uvs->at[k], uv_buffer_pixels(uvs) * sizeof *uvs->at[k]);
    if (uvs->w) {
        const uint64_t cube[] = {CUBE_TRUTH_VERSION, uvs->triangles.directions};
        add_bytes(key, cube, sizeof cube);
        add_bytes(key, uvs->shift, sizeof uvs->shift);
    }
    add_bytes(key, uvs->objects, uv_buffer_pixels(uvs) * sizeof *uvs->objects);
    add_bytes(key, textured->object_materials,
              textured->object_count * sizeof *textured->object_materials);
    for (size_t i = 0; i < textured->material_count; i++)
        if (workload->regions[i].count)
            add_material(key, &textured->materials[i]);
    return g_strdup(g_checksum_get_string(key));
}

truth *truth_cached(const bench_workload *workload, reference weighting) {
    size_t pixels = uv_buffer_pixels(workload->uvs);
    size_t size = pixels * sizeof(double[4]);
    if (!disk_cache_holds(size))
        return truth_new(workload, weighting, 1);
    g_autofree char *key = key_of(workload, weighting);
    void *stored = disk_cache_read(key, size);
    if (!stored) {
        truth *computed = truth_new(workload, weighting, 1);
        disk_cache_write(key, computed->rgba, size);
        return computed;
    }
    truth *exact = g_new(truth, 1);
    *exact = (truth){.rgba = stored, .left_out = workload->covered};
    for (size_t i = 0; i < pixels; i++)
        exact->left_out -= !isnan(exact->rgba[i][0]);
    return exact;
}
