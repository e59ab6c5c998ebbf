#include "used_images.h"

#include "builder_state.h"

#include <assimp/cimport.h>

bool is_model_file(const char *path) {
    const char *suffix = strrchr(path, '.');
    return suffix && !strchr(suffix, '/') && !has_suffix(path, IMAGE_SUFFIXES) &&
           g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           (has_suffix(path, "obj|gltf|glb|vrm") || aiIsExtensionSupported(suffix));
}

static int rank_of(const material_use *use) {
    static const int BY_CONTENT[] = {[CONTENT_COLOR] = 0,
                                     [CONTENT_NORMALS] = 3,
                                     [CONTENT_BUMPS] = 4,
                                     [CONTENT_DATA] = 5,
                                     [CONTENT_UNKNOWN] = 6};
    graze_alpha alpha = use->sampler.use.alpha;
    return BY_CONTENT[use->sampler.use.content] + !keeps_coverage(alpha) + !weights_by_alpha(alpha);
}

static int by_rank(const void *a, const void *b) {
    return rank_of(a) - rank_of(b);
}

void add_use_once(used_image *picture, const material_use *use) {
    const mesh_texture *added = &use->sampler;
    for (size_t i = 0; i < picture->uses->len; i++) {
        const mesh_texture *known = &use_at(picture, i)->sampler;
        if (known->use.content == added->use.content && known->use.alpha == added->use.alpha &&
            known->use.cutoff == added->use.cutoff && known->wrap_u == added->wrap_u &&
            known->wrap_v == added->wrap_v)
            return;
    }
    g_array_sort(g_array_append_vals(picture->uses, use, 1), by_rank);
}

texture_file *decode_used_image(const used_image *picture, GError **error) {
    if (picture->path)
        return texture_file_read(picture->path, error);
    if (!picture->bytes) {
        g_set_error_literal(error, IMAGE_ERROR, picture->absence);
        return NULL;
    }
    gsize size = 0;
    const uint8_t *bytes = g_bytes_get_data(picture->bytes, &size);
    return texture_file_decode(bytes, size, picture->name, error);
}

void used_image_clear(used_image *picture) {
    g_free(picture->model);
    g_free(picture->name);
    g_free(picture->path);
    g_clear_pointer(&picture->bytes, g_bytes_unref);
    g_free(picture->absence);
    g_clear_pointer(&picture->uses, g_array_unref);
}

static void free_used_image(void *picture) {
    used_image_clear(picture);
    g_free(picture);
}

GPtrArray *read_used_images(const char *path) {
    model_builder *builder = builder_new(path, &(model_options){.only_lists_images = true});
    read_into(builder);
    GPtrArray *images = g_ptr_array_new_with_free_func(free_used_image);
    take_used_images(builder, images);
    mesh_free(builder->model);
    builder_free(builder);
    return images;
}
