#include "render_setup.h"

#include "contenders/builtin.h"
#include "contenders/plugins.h"
#include "run/topology.h"
#include "settings.h"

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

render_setup render_setup_of(const flags *given, const char *default_method,
                             bench_viewport viewport) {
    selection wanted = selection_of(given, SET_DEFAULT);
    const char *plugin = only_value("--plugin", given->plugins);
    const char *texture = only_value("--texture", given->textures);
    const char *scene_spec = only_value("--scene", given->scenes);
    render_setup setup = {.contenders = plugin ? load_plugin(plugin) : builtin_contenders(),
                          .viewport = viewport};
    const bench_contender *contender =
        find_sampler(setup.contenders, given->method || plugin ? given->method : default_method);
    setup.config =
        (run_config){.contender = contender,
                     .n = given->n ? parse_count("--n", given->n, 1, GRAZE_MAX_N) : GRAZE_MAX_N,
                     .backend = only_item("--isa", wanted.backends, graze_backend_best()),
                     .threads = takes_threads(contender) ? only_item("--threads", wanted.threads,
                                                                     get_topology()->threads)
                                                         : 1,
                     .uv = needs_plane(contender) && !given->uv ? UV_PLANE : wanted.uv};
    if (!takes_its_coordinates(&setup.config)) {
        warn("'%s' finds its footprints in its own way, so --uv is ignored", contender->entry.name);
        setup.config.uv = needs_plane(contender) ? UV_PLANE : UV_ARRAYS;
    }
    setup.scene = scene_open(scene_spec ? scene_spec : "floor", !texture);
    setup.texture =
        texture || !setup.scene->model ? texture_open(texture ? texture : "brick") : NULL;
    if (!wanted.has_format)
        wanted.desc.format = natural_format(setup.scene, setup.texture);
    char *obstacle = find_obstacle(
        &setup.config,
        &(bench_input){.texture = setup.texture, .scene = setup.scene, .desc = wanted.desc});
    if (obstacle)
        fail("%s", obstacle);
    setup.textured = textured_scene_new(setup.scene, setup.texture, &wanted.desc);
    setup.camera = choose_camera(setup.scene, viewport, &wanted.camera);
    selection_clear(&wanted);
    return setup;
}

void render_setup_clear(render_setup *setup) {
    textured_scene_free(setup->textured);
    g_clear_pointer(&setup->texture, texture_free);
    scene_free(setup->scene);
    g_array_unref(setup->contenders);
}
