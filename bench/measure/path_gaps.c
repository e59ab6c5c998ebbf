#include "path_gaps.h"

#include <math.h>

static double distance_to_step(vec3 point, vec3 from, vec3 to) {
    vec3 step = minus(to, from), offset = minus(point, from);
    double share = dot(step, step) > 0 ? dot(offset, step) / dot(step, step) : 0;
    return length_of(minus(offset, times(step, CLAMP(share, 0, 1))));
}

/* Half the distance is a whole level. */
static bool is_passed_closer(sphere bounds, const bench_camera *path, uint32_t frame_count) {
    double in_frames = INFINITY, between = INFINITY;
    for (uint32_t i = 0; i < frame_count; i++) {
        in_frames = fmin(in_frames, length_of(minus(bounds.centre, path[i].eye)));
        between =
            fmin(between, distance_to_step(bounds.centre, path[i].eye, path[i ? i - 1 : 0].eye));
    }
    return in_frames > 2 * fmax(between, bounds.radius);
}

void note_path_gaps(const bench_scene *scene, const bench_camera *path, uint32_t frame_count) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < scene->model->objects->len; i++) {
        const mesh_object *object = object_at(scene->model, i);
        if (object->map_count && is_passed_closer(object->bounds, path, frame_count))
            g_ptr_array_add(names, (char *)object->name);
    }
    g_autofree char *listed = first_few(names);
    if (names->len)
        warn("%s: between frames, the camera passes at under half its nearest measured distance "
             "from %s, which may need finer levels; give more --frames",
             scene->label, listed);
}
