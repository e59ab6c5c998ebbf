#include "mesh.h"

#include "textures.h"

#include <math.h>

enum { DEFAULT_FOV = 50 };

mesh *mesh_new(void) {
    mesh *model = g_new0(mesh, 1);
    model->vertices = g_array_new(FALSE, FALSE, sizeof(graze_plugin_vertex));
    model->objects = g_array_new(FALSE, FALSE, sizeof(mesh_object));
    model->textures = g_ptr_array_new_with_free_func((GDestroyNotify)texture_free);
    model->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return model;
}

void mesh_begin_object(mesh *model, char *name, int32_t texture) {
    mesh_object object = {.name = unique_label(model->names, name),
                          .texture = texture,
                          .first_vertex = model->vertices->len};
    g_array_append_val(model->objects, object);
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

static sphere bound(const GArray *vertices, size_t first, size_t count) {
    const graze_plugin_vertex *corners = &g_array_index(vertices, graze_plugin_vertex, first);
    vec3 low = {INFINITY, INFINITY, INFINITY};
    vec3 high = times(low, -1);
    for (size_t i = 0; i < count; i++) {
        vec3 at = position_of(&corners[i]);
        low = (vec3){MIN(low.x, at.x), MIN(low.y, at.y), MIN(low.z, at.z)};
        high = (vec3){MAX(high.x, at.x), MAX(high.y, at.y), MAX(high.z, at.z)};
    }
    sphere bounds = {count ? times(plus(low, high), 0.5) : (vec3){0}, 0};
    for (size_t i = 0; i < count; i++)
        bounds.radius =
            fmax(bounds.radius, length_of(minus(position_of(&corners[i]), bounds.centre)));
    return bounds;
}

static int by_texture(const void *a, const void *b) {
    return ((const mesh_object *)a)->texture - ((const mesh_object *)b)->texture;
}

void mesh_finish(mesh *model) {
    g_autoptr(GArray) unsorted = model->vertices;
    model->vertices = g_array_sized_new(FALSE, FALSE, sizeof(graze_plugin_vertex), unsorted->len);
    g_array_sort(model->objects, by_texture);
    for (size_t i = 0; i < model->objects->len; i++) {
        mesh_object *object = object_at(model, i);
        size_t first = model->vertices->len;
        g_array_append_vals(model->vertices,
                            &g_array_index(unsorted, graze_plugin_vertex, object->first_vertex),
                            (guint)object->vertex_count);
        object->first_vertex = first;
        object->bounds = bound(model->vertices, first, object->vertex_count);
    }
    model->bounds = bound(model->vertices, 0, model->vertices->len);
}

void mesh_free(mesh *model) {
    if (!model)
        return;
    g_array_unref(model->vertices);
    g_array_unref(model->objects);
    g_ptr_array_unref(model->textures);
    g_hash_table_unref(model->names);
    g_free(model);
}

bench_camera frame_mesh(const mesh *model, bench_viewport viewport, double fov) {
    bench_camera camera = model->own_camera;
    bool has_own = camera.fov > 0;
    camera.fov = fov > 0 ? fov : has_own ? camera.fov : DEFAULT_FOV;
    if (has_own)
        return camera;
    /* Off every axis, so that no flat model is seen edge-on. */
    vec3 towards_eye = unit((vec3){0.4, 0.45, 1});
    camera.target = model->bounds.centre;
    camera.eye = plus(camera.target, towards_eye);
    camera.up = (vec3){0, 1, 0};
    camera_axes axes = axes_of(&camera, viewport);
    const double margin = 1.05;
    double distance = 0;
    for (size_t i = 0; i < model->vertices->len; i++) {
        vec3 at = minus(position_of(&g_array_index(model->vertices, graze_plugin_vertex, i)),
                        camera.target);
        distance =
            fmax(distance, margin * fmax(fabs(dot(at, axes.right)), fabs(dot(at, axes.down))) +
                               dot(at, towards_eye));
    }
    camera.eye = plus(camera.target, times(towards_eye, fmax(distance, model->bounds.radius)));
    return camera;
}
