#include "mesh.h"

#include <math.h>

static void clear_image(void *picture) {
    texture_free(((mesh_image *)picture)->source);
}

mesh *mesh_new(void) {
    mesh *model = g_new0(mesh, 1);
    model->vertices = g_array_new(FALSE, FALSE, sizeof(graze_plugin_vertex));
    model->objects = g_array_new(FALSE, FALSE, sizeof(mesh_object));
    model->maps = g_array_new(FALSE, FALSE, sizeof(mesh_map));
    model->textures = g_array_new(FALSE, FALSE, sizeof(mesh_texture));
    model->masks = g_array_new(FALSE, FALSE, sizeof(mesh_texture));
    model->images = g_array_new(FALSE, FALSE, sizeof(mesh_image));
    g_array_set_clear_func(model->images, clear_image);
    model->cameras = g_array_new(FALSE, FALSE, sizeof(file_camera));
    model->corner_arrays = g_ptr_array_new_with_free_func(g_free);
    model->alpha_textures = g_ptr_array_new_with_free_func((GDestroyNotify)alpha_texture_free);
    model->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return model;
}

uint32_t mesh_add_image(mesh *model, mesh_image picture) {
    return g_array_append_val(model->images, picture)->len - 1;
}

int32_t mesh_add_plain_texture(mesh *model, mesh_image picture) {
    mesh_texture texture = {.image = mesh_add_image(model, picture)};
    return (int32_t)g_array_append_val(model->textures, texture)->len - 1;
}

mesh_object *mesh_begin_object(mesh *model, char *name, int32_t texture) {
    mesh_object object = {.name = unique_label(model->names, name),
                          .texture = texture,
                          .first_vertex = model->vertices->len,
                          .first_map = model->maps->len};
    return object_at(model, g_array_append_val(model->objects, object)->len - 1);
}

void mesh_add_map(mesh *model, mesh_map map) {
    g_array_append_val(model->maps, map);
    object_at(model, model->objects->len - 1)->map_count++;
}

bool mesh_add_triangle(mesh *model, const graze_plugin_vertex corners[3]) {
    vec3 origin = position_of(&corners[0]);
    double area = length_of(
        cross(minus(position_of(&corners[1]), origin), minus(position_of(&corners[2]), origin)));
    bool is_sound = area > 0 && isfinite(area);
    for (int i = 0; i < 3; i++)
        is_sound = is_sound && isfinite(corners[i].u) && isfinite(corners[i].v);
    if (is_sound) {
        g_array_append_vals(model->vertices, corners, 3);
        object_at(model, model->objects->len - 1)->vertex_count += 3;
    }
    return is_sound;
}

static sphere bound(const mesh *model, const mesh_object *first, const mesh_object *end) {
    vec3 low = {INFINITY, INFINITY, INFINITY};
    vec3 high = times(low, -1);
    for (const mesh_object *object = first; object < end; object++)
        for (size_t i = 0; i < object->vertex_count; i++) {
            vec3 at = plus(position_of(vertex_at(model, object->first_vertex + i)), object->origin);
            low = least_of(low, at);
            high = most_of(high, at);
        }
    sphere bounds = {low.x <= high.x ? times(plus(low, high), 0.5) : (vec3){0}, 0};
    for (const mesh_object *object = first; object < end; object++)
        for (size_t i = 0; i < object->vertex_count; i++) {
            vec3 at = plus(position_of(vertex_at(model, object->first_vertex + i)), object->origin);
            double distance = length_of(minus(at, bounds.centre));
            bounds.radius = MAX(bounds.radius, distance);
        }
    return bounds;
}

static int in_drawing_order(const void *a, const void *b) {
    const mesh_object *first = a, *second = b;
    int order = is_see_through(&first->surface) - is_see_through(&second->surface);
    return order ? order : first->texture - second->texture;
}

void mesh_finish(mesh *model) {
    g_autoptr(GArray) unsorted = model->vertices;
    model->vertices = g_array_sized_new(FALSE, FALSE, sizeof(graze_plugin_vertex), unsorted->len);
    g_array_sort(model->objects, in_drawing_order);
    for (size_t i = 0; i < model->objects->len; i++) {
        mesh_object *object = object_at(model, i);
        size_t first = model->vertices->len;
        g_array_append_vals(model->vertices,
                            &g_array_index(unsorted, graze_plugin_vertex, object->first_vertex),
                            (guint)object->vertex_count);
        object->first_vertex = first;
        object->bounds = bound(model, object, object + 1);
        if (object->texture != NO_OBJECT && object->map_count == 0) {
            mesh_map only = {.role = BASE_COLOR, .texture = (uint32_t)object->texture};
            object->first_map = g_array_append_val(model->maps, only)->len - 1;
            object->map_count = 1;
        }
    }
    model->bounds = bound(model, object_at(model, 0), object_at(model, model->objects->len));
}

void mesh_free(mesh *model) {
    if (!model)
        return;
    g_array_unref(model->vertices);
    g_array_unref(model->objects);
    g_array_unref(model->maps);
    g_array_unref(model->textures);
    g_array_unref(model->masks);
    g_array_unref(model->images);
    g_array_unref(model->cameras);
    g_ptr_array_unref(model->corner_arrays);
    g_ptr_array_unref(model->alpha_textures);
    g_hash_table_unref(model->names);
    g_free(model);
}

bool has_own_wraps(const mesh *model) {
    for (size_t i = 0; i < model->textures->len; i++)
        if (texture_at(model, i)->wrap_u != GRAZE_WRAP_REPEAT ||
            texture_at(model, i)->wrap_v != GRAZE_WRAP_REPEAT)
            return true;
    return false;
}

bool has_alpha_mode(const mesh *model, alpha_mode mode) {
    for (size_t i = 0; i < model->objects->len; i++)
        if (object_at(model, i)->surface.mode == mode)
            return true;
    return false;
}
