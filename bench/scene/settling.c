#include "settling.h"

static size_t count_textures(const bench_scene *scene, const texture_source *texture) {
    return texture ? 1 : scene->model->textures->len;
}

static texture_source *source_at(const bench_scene *scene, texture_source *texture, size_t index) {
    return texture ? texture : source_of_texture(scene->model, index);
}

/* That holds every value of both. */
static graze_format common_format(graze_format a, graze_format b) {
    return a == b                       ? a
           : is_float(a) || is_float(b) ? GRAZE_FORMAT_RGBA32F
           : is_16bit(a) || is_16bit(b) ? GRAZE_FORMAT_RGBA16
                                        : GRAZE_FORMAT_RGBA8;
}

/* A frame has one format and one colour space, and so must all that it shows. */
static texture_request request_for_mesh(const bench_scene *scene, texture_request request,
                                        bool is_asked_for) {
    texel_traits shared = source_at(scene, NULL, 0)->own;
    bool mixes_formats = false, mixes_colors = false;
    for (size_t i = 1; i < count_textures(scene, NULL); i++) {
        texel_traits own = source_at(scene, NULL, i)->own;
        mixes_formats |= own.format != shared.format;
        mixes_colors |= own.color != shared.color;
        shared.format = common_format(shared.format, own.format);
        if (own.color != shared.color)
            shared.color = own.color == GRAZE_COLOR_SRGB || shared.color == GRAZE_COLOR_SRGB
                               ? GRAZE_COLOR_SRGB
                               : GRAZE_COLOR_LINEAR;
    }
    if (mixes_formats && !request.has_format && is_asked_for)
        warn_once("%s: its textures differ in format, so all are taken as %s; --format chooses",
                  scene->label, FORMAT_NAMES[shared.format]);
    if (mixes_colors && !request.has_color && is_asked_for)
        warn_once(
            "%s: its textures differ in colour space, so all are taken as %s; --color chooses",
            scene->label, COLOR_NAMES[shared.color]);
    request.desc.format = request.has_format ? request.desc.format : shared.format;
    request.desc.color = request.has_color ? request.desc.color : shared.color;
    request.has_format = request.has_color = true;
    return request;
}

/* What is said of one built-in holds for all. */
static void print_notes(const texture_source *texture, const GPtrArray *notes) {
    for (guint i = 0; i < notes->len; i++)
        warn_once("%s%s%s", texture->pattern ? "" : texture->label, texture->pattern ? "" : ": ",
                  (char *)notes->pdata[i]);
}

bool settle_textures(const bench_scene *scene, texture_source *texture,
                     const texture_request *request, bool is_asked_for,
                     graze_texture_desc *settled) {
    const texture_request shared =
        texture ? *request : request_for_mesh(scene, *request, is_asked_for);
    bool mixes_alphas = false;
    for (size_t i = 0; i < count_textures(scene, texture); i++) {
        const texture_source *source = source_at(scene, texture, i);
        g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GError) error = NULL;
        graze_texture_desc own;
        if (!settle_request(source->own, &shared, &own, notes, &error)) {
            if (is_asked_for)
                fail("%s: %s", source->label, error->message);
            return false;
        }
        if (is_asked_for)
            print_notes(source, notes);
        mixes_alphas |= i > 0 && own.alpha != settled->alpha;
        if (i == 0 || is_premultiplying(own.alpha))
            *settled = own;
    }
    if (mixes_alphas && is_asked_for)
        warn_once("%s: some of its textures are premultiplied, so the others will be",
                  scene->label);
    return true;
}

void note_texture_losses(const bench_scene *scene, texture_source *texture,
                         const graze_texture_desc *settled) {
    for (size_t i = 0; i < count_textures(scene, texture); i++)
        note_losses(source_at(scene, texture, i), settled);
}

bool brings_levels(const bench_scene *scene, texture_source *texture) {
    for (size_t i = 0; i < count_textures(scene, texture); i++)
        if (source_at(scene, texture, i)->level_count > 1)
            return true;
    return false;
}
