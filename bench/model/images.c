/* A model's images: found, told apart, and read when they are first needed. */
#include "builder_state.h"
#include "support/find_file.h"
#include "support/input_files.h"

static const char STAND_IN[] = "checker";

static void clear_image(void *data) {
    model_image *picture = data;
    g_free(picture->name);
    g_free(picture->path);
    g_bytes_unref(picture->bytes);
    g_array_unref(picture->uses);
    texture_file_free(picture->file);
}

void release_image(void *picture) {
    g_rc_box_release_full(picture, clear_image);
}

/* `place` tells images apart, and not their contents, as each copy of an image ships. */
static model_image *image_at_place(model_builder *builder, const char *place, const char *name) {
    model_image *picture = g_hash_table_lookup(builder->images, place);
    if (!picture) {
        picture = g_rc_box_new(model_image);
        *picture = (model_image){.model = g_intern_string(builder->path),
                                 .name = g_strdup(name),
                                 .uses = g_array_new(FALSE, FALSE, sizeof(material_use)),
                                 .number = NO_OBJECT};
        g_hash_table_insert(builder->images, g_strdup(place), picture);
    }
    return picture;
}

model_image *image_not_there(model_builder *builder, const char *name, const char *cause) {
    g_autofree char *place = g_strconcat("absent ", name, NULL);
    model_image *picture = image_at_place(builder, place, name);
    picture->absence = picture->absence ? picture->absence : cause;
    return picture;
}

model_image *image_in_file(model_builder *builder, const char *written) {
    /* A search may list many folders, so its result is kept. */
    g_autofree char *asked = g_strconcat("written ", written, NULL);
    model_image *picture = g_hash_table_lookup(builder->images, asked);
    if (picture)
        return picture;
    g_autofree char *path = find_file(builder->path, written);
    picture = path ? image_at_place(builder, path, written)
                   : image_not_there(builder, written, "file not found");
    if (path && !picture->path) {
        protect_input_file(path);
        picture->path = g_steal_pointer(&path);
    }
    g_hash_table_insert(builder->images, g_steal_pointer(&asked), g_rc_box_acquire(picture));
    return picture;
}

model_image *image_in_bytes(model_builder *builder, const char *name, GBytes *bytes) {
    g_autofree char *place =
        g_strdup_printf("%zu at %p", g_bytes_get_size(bytes), g_bytes_get_data(bytes, NULL));
    model_image *picture = image_at_place(builder, place, name);
    picture->bytes = picture->bytes ? picture->bytes : g_bytes_ref(bytes);
    return picture;
}

static texture_file *decode(const model_image *picture, GError **error) {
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

texture_file *decode_model_image(const model_image *picture, GError **error) {
    g_autoptr(texture_file) file = decode(picture, error);
    if (!file || !is_layered(file->levels[0]))
        return g_steal_pointer(&file);
    g_set_error(error, IMAGE_ERROR, "it is %s, and a material's map must be a 2D texture",
                layered_noun(file->levels[0]));
    return NULL;
}

mesh_image stand_in_image(const char *label) {
    texture_source *source = texture_open(STAND_IN);
    g_free(source->label);
    source->label = g_strconcat(label ? label : STAND_IN, " (stand-in)", NULL);
    return (mesh_image){.source = source, .is_stand_in = true, .is_kept_whole = true};
}

void give_fallback(model_image *picture, model_image *fallback) {
    for (const model_image *later = fallback; later; later = later->fallback)
        if (later == picture)
            return;
    if (!picture->fallback)
        picture->fallback = fallback;
}

/* The first of an image and its fallbacks that can be read, or else the last. */
static model_image *readable(model_image *picture) {
    if (!picture->fallback)
        return picture;
    if (picture->state == UNTRIED && picture->number == NO_OBJECT) {
        g_autoptr(GError) error = NULL;
        picture->file = decode_model_image(picture, &error);
        picture->state = picture->file ? READABLE : UNREADABLE;
        if (error)
            warn("texture '%s': %s; its fallback '%s' is read", picture->name, error->message,
                 picture->fallback->name);
    }
    return picture->state == UNREADABLE ? readable(picture->fallback) : picture;
}

/* A file goes by its name on the disk, which is what `bench mips` is given. */
static char *label_of(const model_image *picture) {
    if (picture->bytes)
        return label_of_text(picture->name);
    g_autofree char *name = g_strdelimit(g_strdup(picture->name), "\\", '/');
    return label_of_path(picture->path ? picture->path : name);
}

uint32_t image_number(model_builder *builder, model_image *picture) {
    picture = readable(picture);
    if (picture->number != NO_OBJECT)
        return (uint32_t)picture->number;
    g_autoptr(GError) error = NULL;
    texture_file *file = g_steal_pointer(&picture->file);
    if (!file)
        file = decode_model_image(picture, &error);
    const char *label = unique_label(builder->labels, label_of(picture));
    if (!file)
        warn("texture '%s': %s; the built-in %s stands in for it", picture->name, error->message,
             STAND_IN);
    picture->number = (int32_t)mesh_add_image(
        builder->model,
        file ? (mesh_image){.source = texture_from_file(g_strdup(label), picture->name, file)}
             : stand_in_image(label));
    g_autofree char *written = picture->path ? label_of_text(picture->name) : NULL;
    image_at(builder->model, (size_t)picture->number)->path = g_intern_string(written);
    g_autofree char *plain = label_of(picture);
    if (written && !g_str_equal(label, plain) && builder->options.has_every_map)
        warn_once("%s: images of one name are numbered; residency.csv has their paths",
                  builder->path);
    return (uint32_t)picture->number;
}

static void list_uses(model_builder *builder, const model_material *material) {
    for (const model_map *map = material->maps; map < material->maps + material->map_count; map++) {
        model_image *picture = readable(map->image);
        g_clear_pointer(&picture->file, texture_file_free);
        if (picture->uses->len == 0)
            g_ptr_array_add(builder->used_images, g_rc_box_acquire(picture));
        mesh_texture sampler = {
            .wrap_u = map->wrap_u, .wrap_v = map->wrap_v, .use = use_of_map(material, map)};
        add_use_once(picture, &(material_use){g_intern_string(map->role), sampler});
    }
}

void keep_image_whole(model_builder *builder, model_image *picture, const char *reason) {
    if (!builder->options.has_every_map || builder->options.replaces_textures)
        return;
    uint32_t number = image_number(builder, picture);
    mesh_image *kept = image_at(builder->model, number);
    if (kept->is_kept_whole)
        return;
    kept->is_kept_whole = true;
    if (!g_hash_table_contains(builder->kept_labels, reason)) {
        g_ptr_array_add(builder->reasons, (char *)reason);
        g_hash_table_insert(builder->kept_labels, (char *)reason, g_ptr_array_new());
    }
    g_ptr_array_add(g_hash_table_lookup(builder->kept_labels, reason), kept->source->label);
}

void keep_every_level(model_builder *builder, const model_material *material, const char *reason) {
    if (only_lists_images(builder))
        list_uses(builder, material);
    for (size_t i = 0; i < material->map_count; i++)
        keep_image_whole(builder, material->maps[i].image, reason);
}
