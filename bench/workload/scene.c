#include "scene.h"

#include "raster/visibility.h"
#include "scene/directions.h"
#include "support/input_files.h"

static const char TERRAIN[] = "terrain";

const char *builtin_scene_name(size_t index) {
    const char *plane = builtin_plane_name(index);
    return plane || !builtin_plane_name(index - 1) ? plane : TERRAIN;
}

char *builtin_scene_names(const char *separator) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; builtin_scene_name(i); i++)
        g_ptr_array_add(names, (char *)builtin_scene_name(i));
    for (size_t i = 0; direction_scene_name(i); i++)
        g_ptr_array_add(names, (char *)direction_scene_name(i));
    return join_names(names, separator);
}

bench_scene *scene_open(const char *spec, const model_options *options) {
    bench_scene *scene = g_new0(bench_scene, 1);
    scene->label = label_of_path(spec);
    bool is_matrix = g_str_has_prefix(spec, "plane:");
    bool is_terrain = g_str_equal(spec, TERRAIN);
    scene->builtin = find_builtin_plane(spec);
    scene->directions = find_direction_scene(spec);
    bool is_file =
        names_a_file(spec, scene->builtin || scene->directions || is_terrain ||
                               g_regex_match_simple("^plane:[-+.,\\deE ]*$", spec, G_REGEX_RAW, 0));
    if (options->shown_role && (!is_file || has_suffix(spec, "npy")))
        warn_once("%s is not a model's file, so --map is ignored for it", scene->label);
    if (scene->builtin || scene->directions)
        return scene;
    scene->path = is_file ? absolute_path(spec) : NULL;
    if (is_matrix && !is_file)
        parse_numbers("plane", spec + strlen("plane:"), scene->plane, 9, 9);
    else if (is_terrain)
        scene->model = terrain_new();
    else if (!g_file_test(spec, G_FILE_TEST_EXISTS))
        fail("scene '%s': no such file, and not a built-in (%s, plane:a,b,c,d,e,f,g,h,i)", spec,
             builtin_scene_names(", "));
    else if (has_suffix(spec, "npy"))
        scene->dump = dump_read(spec);
    else
        scene->model = model_read(spec, options);
    return scene;
}

void scene_free(bench_scene *scene) {
    mesh_free(scene->model);
    uv_buffer_free(scene->dump);
    g_free(scene->label);
    g_free(scene->path);
    g_free(scene);
}

static uv_buffer *shifted_dump(const uv_buffer *dump, bench_viewport viewport) {
    uv_buffer *uvs = uv_buffer_new(dump->width, dump->height);
    memcpy(uvs->objects, dump->objects, uv_buffer_pixels(dump) * sizeof *uvs->objects);
    for (int k = 0; k < AT_COUNT; k++)
        memcpy(uvs->at[k], dump->at[k], uv_buffer_pixels(dump) * sizeof(float));
    for (int axis = 0; axis < 2 && (viewport.shift_x != 0 || viewport.shift_y != 0); axis++)
        for (size_t i = 0; i < uv_buffer_pixels(dump); i++)
            uvs->at[AT_U + axis][i] += (float)(viewport.shift_x * dump->at[AT_DUDX + axis][i] +
                                               viewport.shift_y * dump->at[AT_DUDY + axis][i]);
    return uvs;
}

uv_buffer *scene_uvs(const bench_scene *scene, bench_viewport viewport,
                     const bench_camera *camera) {
    if (scene->model) {
        g_autoptr(visibility) seen =
            visibility_new(scene->model, camera, viewport, HIDE_FOR_ONE_LAYER, NULL);
        return rasterize(seen);
    }
    if (scene->dump)
        return shifted_dump(scene->dump, viewport);
    if (scene->directions)
        return direction_uvs(scene->directions, viewport);
    double fitted[9];
    if (scene->builtin)
        fit_builtin_plane(scene->builtin, viewport, fitted);
    return plane_uvs(scene->builtin ? fitted : scene->plane, viewport);
}
