#include "settling.h"

static size_t count_textures(const bench_scene *scene, const texture_source *texture) {
    return texture ? 1 : scene->model->textures->len;
}

static texture_source *source_at(const bench_scene *scene, texture_source *texture, size_t index) {
    return texture ? texture : source_of_texture(scene->model, index);
}

static texel_traits traits_at(const bench_scene *scene, texture_source *texture, size_t index) {
    return texture ? texture->own
                   : traits_in_use(source_at(scene, NULL, index)->own,
                                   &texture_at(scene->model, index)->use);
}

/* That holds every value of both. */
static graze_format common_format(graze_format a, graze_format b) {
    return a == b                       ? a
           : is_float(a) || is_float(b) ? GRAZE_FORMAT_RGBA32F
           : is_16bit(a) || is_16bit(b) ? GRAZE_FORMAT_RGBA16
                                        : GRAZE_FORMAT_RGBA8;
}

/* A frame has one format and one colour space, and so must all that it shows. */
static texel_traits shared_traits(const bench_scene *scene, texture_source *texture,
                                  const texture_request *request, bool is_asked_for) {
    texel_traits shared = traits_under(traits_at(scene, texture, 0), request);
    bool mixes_formats = false, mixes_colors = false;
    for (size_t i = 1; i < count_textures(scene, texture); i++) {
        texel_traits own = traits_under(traits_at(scene, texture, i), request);
        mixes_formats |= own.format != shared.format;
        mixes_colors |= own.color != shared.color;
        shared.format = common_format(shared.format, own.format);
        if (own.color != shared.color)
            shared.color = own.color == GRAZE_COLOR_SRGB || shared.color == GRAZE_COLOR_SRGB
                               ? GRAZE_COLOR_SRGB
                               : GRAZE_COLOR_LINEAR;
    }
    if (mixes_formats && !request->has_format && is_asked_for)
        warn_once("%s: its textures differ in format, so all are taken as %s; --format chooses",
                  scene->label, FORMAT_NAMES[shared.format]);
    if (mixes_colors && is_asked_for)
        warn_once(
            "%s: its textures differ in colour space, so all are taken as %s; --color chooses",
            scene->label, COLOR_NAMES[shared.color]);
    return shared;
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
    const texel_traits shared = shared_traits(scene, texture, request, is_asked_for);
    texture_request for_each = *request;
    for_each.desc.format = request->has_format ? request->desc.format : shared.format;
    for_each.has_format = true;
    for_each.rule = COLOR_BY_EVIDENCE;
    bool mixes_alphas = false;
    for (size_t i = 0; i < count_textures(scene, texture); i++) {
        const texture_source *source = source_at(scene, texture, i);
        g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GError) error = NULL;
        graze_texture_desc own;
        texel_traits traits = source->own;
        traits.color = shared.color;
        if (!settle_request(traits, &for_each, &own, notes, &error)) {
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
    if (texture && texture->is_cube) {
        settled->is_cube = true;
        settled->wrap_u = settled->wrap_v = GRAZE_WRAP_REPEAT;
        memset(settled->border, 0, sizeof settled->border);
    }
    return true;
}

char *find_mismatch(const bench_scene *scene, const texture_source *texture) {
    if (!texture || texture->is_cube == (scene->directions != GRAZE_PLUGIN_NO_DIRECTIONS))
        return NULL;
    return texture->is_cube
               ? g_strdup_printf(
                     "%s is a cube map, which only --scene=panorama and --scene=ball show",
                     texture->label)
               : g_strdup_printf("--scene=%s shows a cube map, which %s is not (`%s mips --cube` "
                                 "makes one from six faces)",
                                 scene->label, texture->label, program_name());
}

void note_unused_wrap(const texture_source *texture, const texture_request *request) {
    if (texture && texture->is_cube && !repeats_both_ways(&request->desc))
        warn_once("a cube map's faces continue into each other, so --wrap is ignored for it");
}

char *explain_color(const bench_scene *scene, texture_source *texture,
                    const texture_request *request) {
    texel_traits shared = shared_traits(scene, texture, request, false);
    if (!shared.reason || request->has_color)
        return NULL;
    return g_strdup_printf("%s%s is taken as %s, as %s", texture ? texture->label : scene->label,
                           texture ? "" : ": each map that is drawn", COLOR_NAMES[shared.color],
                           shared.reason);
}

void note_texture_losses(const bench_scene *scene, texture_source *texture,
                         const texture_request *request, const graze_texture_desc *settled) {
    for (size_t i = 0; i < count_textures(scene, texture); i++)
        note_losses(source_at(scene, texture, i), request, settled);
}

bool brings_levels(const bench_scene *scene, texture_source *texture) {
    for (size_t i = 0; i < count_textures(scene, texture); i++)
        if (source_at(scene, texture, i)->level_count > 1)
            return true;
    return false;
}
