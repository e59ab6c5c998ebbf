#include "scene.h"

static const char TERRAIN[] = "terrain";

const char *builtin_scene_name(size_t index) {
    const char *plane = builtin_plane_name(index);
    return plane || !builtin_plane_name(index - 1) ? plane : TERRAIN;
}

static _Noreturn void fail_unknown(const char *spec) {
    GString *names = g_string_new(NULL);
    for (size_t i = 0; builtin_scene_name(i); i++)
        g_string_append_printf(names, "%s, ", builtin_scene_name(i));
    fail("scene '%s': no such file, and not a built-in (%splane:a,b,c,d,e,f,g,h,i)", spec,
         names->str);
}

scene *scene_open(const char *spec, bool own_textures) {
    scene *world = g_new0(scene, 1);
    g_autofree char *lower = g_ascii_strdown(spec, -1);
    world->label = label_of_path(spec);
    world->builtin = find_builtin_plane(spec);
    if (world->builtin)
        return world;
    if (g_str_has_prefix(spec, "plane:"))
        parse_numbers("plane", spec + strlen("plane:"), world->plane, 9, 9);
    else if (g_str_equal(spec, TERRAIN))
        world->model = terrain_new();
    else if (!g_file_test(spec, G_FILE_TEST_EXISTS))
        fail_unknown(spec);
    else if (g_str_has_suffix(lower, ".npy"))
        world->dump = dump_read(spec);
    else
        world->model = model_read(spec, own_textures);
    return world;
}

void scene_free(scene *world) {
    mesh_free(world->model);
    view_free(world->dump);
    g_free(world->label);
    g_free(world);
}

static view *shifted_dump(const view *dump, viewport port) {
    view *seen = view_new(dump->width, dump->height);
    memcpy(seen->objects, dump->objects, view_pixels(dump) * sizeof *seen->objects);
    for (int k = 0; k < AT_COUNT; k++)
        memcpy(seen->at[k], dump->at[k], view_pixels(dump) * sizeof(float));
    for (int axis = 0; axis < 2 && (port.shift_x != 0 || port.shift_y != 0); axis++)
        for (size_t i = 0; i < view_pixels(dump); i++)
            seen->at[AT_U + axis][i] += (float)(port.shift_x * dump->at[AT_DUDX + axis][i] +
                                                port.shift_y * dump->at[AT_DUDY + axis][i]);
    return seen;
}

view *scene_view(const scene *world, viewport port, const camera *lens) {
    if (world->model)
        return rasterize(world->model, lens, port);
    if (world->dump)
        return shifted_dump(world->dump, port);
    double fitted[9];
    if (world->builtin)
        fit_builtin_plane(world->builtin, port, fitted);
    return plane_view(world->builtin ? fitted : world->plane, port);
}
