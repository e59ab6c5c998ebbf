/* The one sampler, scene and camera that `render` and `measure` take from their flags. */
#include "commands.h"

#include "harness/topology.h"

static const char *only_value(const char *flag, char **values) {
    if (values && values[1])
        fail("%s can be given only once here", flag);
    return values ? values[0] : NULL;
}

static uint32_t only_item(const char *flag, const GArray *list, uint32_t fallback) {
    if (list && list->len > 1)
        fail("%s takes one value here", flag);
    return list ? g_array_index(list, uint32_t, 0) : fallback;
}

shot shot_of(const flags *given, const char *default_method, viewport port) {
    selection wanted = selection_of(given, SET_DEFAULT);
    const char *plugin = only_value("--plugin", given->plugins);
    const char *texture = only_value("--texture", given->textures);
    const char *scene_spec = only_value("--scene", given->scenes);
    shot taken = {.contenders = plugin ? load_plugin(plugin) : own_contenders(), .port = port};
    const contender *who =
        find_painter(taken.contenders, given->method || plugin ? given->method : default_method);
    taken.how =
        (approach){.who = who,
                   .n = given->n ? parse_count("--n", given->n, 1, GRAZE_MAX_N) : GRAZE_MAX_N,
                   .backend = only_item("--isa", wanted.backends, graze_backend_best()),
                   .threads = takes_threads(who)
                                  ? only_item("--threads", wanted.threads, get_topology()->threads)
                                  : 1,
                   .uv = wanted.uv};
    taken.world = scene_open(scene_spec ? scene_spec : "floor", !texture);
    if (wanted.uv == UV_PLANE && !is_plane(taken.world))
        fail("--uv=plane needs a plane, which '%s' is not", taken.world->label);
    taken.texture =
        texture || !taken.world->model ? texture_open(texture ? texture : "brick") : NULL;
    if (!wanted.has_format)
        wanted.desc.format = natural_format(taken.world, taken.texture);
    char *obstacle = find_obstacle(
        who, &(input){.texture = taken.texture, .world = taken.world, .desc = wanted.desc});
    if (obstacle)
        fail("%s", obstacle);
    taken.shown = subject_new(taken.world, taken.texture, &wanted.desc);
    taken.lens = choose_camera(taken.world, port, &wanted.lens);
    selection_clear(&wanted);
    return taken;
}

void shot_clear(shot *taken) {
    subject_free(taken->shown);
    g_clear_pointer(&taken->texture, texture_free);
    scene_free(taken->world);
    g_array_unref(taken->contenders);
}
