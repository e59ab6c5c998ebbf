#include "render_setup.h"

#include "cases/inputs.h"
#include "contenders/builtin.h"
#include "contenders/plugins.h"
#include "measure/ellipse.h"
#include "run/topology.h"
#include "settings.h"
#include "shortfalls.h"
#include "workload/settling.h"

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

/* NULL for truth, unless a plug-in has an entry of that name. */
static const bench_contender *choose_sampler(const GArray *contenders, const char *name,
                                             bool offers_truth) {
    const bench_contender *contender = find_sampler(contenders, name);
    if (contender || (offers_truth && g_strcmp0(name, "truth") == 0))
        return contender;
    g_autofree char *names = sampler_names(contenders, ", ");
    if (!*names)
        fail("the plug-in has no sampler");
    fail("--method: '%s' is not one of %s%s", name, names, offers_truth ? ", truth" : "");
}

static const bench_contender *on_pyramid(const GArray *contenders, const bench_contender *contender,
                                         graze_pyramid kind) {
    const bench_contender *found =
        contender->entry.pyramid == kind ? contender : find_pyramid_twin(contenders, contender);
    if (!found && kind != GRAZE_PYRAMID_MIP)
        fail("%s '%s' cannot take --pyramid=%s, which is for graze and graze-smooth, and for "
             "plug-ins that declare it",
             contender->origin, contender->entry.name, PYRAMIDS[kind].name);
    return found ? found : contender;
}

static void fit_to_sampler(run_config *config, const flags *given, float lod_bias) {
    const bench_contender *contender = config->contender;
    if (needs_plane(contender) && !given->uv)
        config->uv = UV_PLANE;
    if (!takes_its_coordinates(config)) {
        warn("'%s' finds its footprints in its own way, so --uv is ignored", contender->entry.name);
        config->uv = needs_plane(contender) ? UV_PLANE : UV_ARRAYS;
    }
    set_bias(config, lod_bias);
    if (config->asked_bias != lod_bias)
        warn("'%s' has no levels, so --lod-bias is ignored", contender->entry.name);
}

static graze_texel_layout choose_layout(const flags *given, const bench_contender *contender,
                                        const graze_texture_desc *desc) {
    if (last_layout(given) == GRAZE_LAYOUT_COMPACT)
        return GRAZE_LAYOUT_COMPACT;
    if (!takes_layout(contender))
        warn("plug-in '%s' does not declare GRAZE_PLUGIN_LAYOUT, so --layout is ignored",
             contender->entry.name);
    else if (!has_fast_layout(desc))
        warn(FAST_LAYOUT_NOTE);
    else
        return GRAZE_LAYOUT_FAST;
    return GRAZE_LAYOUT_COMPACT;
}

void require_no_obstacle(const render_setup *setup, const graze_texture_desc *desc) {
    char *obstacle =
        find_obstacle(&setup->config, &(bench_input){.texture = setup->texture,
                                                     .scene = setup->scene,
                                                     .desc = *desc,
                                                     .has_file_levels = setup->has_file_levels});
    if (obstacle)
        fail("%s", obstacle);
}

/* Whichever of the two is not given suits the other. */
static void open_input(render_setup *setup, const char *texture, const char *scene,
                       const model_options *models) {
    setup->texture = texture ? texture_open(texture) : NULL;
    const char *usual_scene = setup->texture && setup->texture->is_cube ? "panorama" : "floor";
    setup->scene = scene_open(scene ? scene : usual_scene, models);
    if (!texture && !setup->scene->model)
        setup->texture = texture_open(setup->scene->directions ? "cube-sky" : "brick");
    char *mismatch = find_mismatch(setup->scene, setup->texture);
    if (mismatch)
        fail("%s", mismatch);
    note_unused_wrap(setup->texture, &setup->request);
}

render_setup render_setup_of(const flags *given, setup_purpose purpose, bench_viewport viewport) {
    selection wanted = selection_of(given, SET_DEFAULT);
    const char *default_method = purpose == FOR_RENDERING ? "graze" : ELLIPSE_METHOD;
    const mip_kernel *kernel = last_kernel(given);
    graze_pyramid kind = last_pyramid(given);
    if (purpose == FOR_MEASURING && !PYRAMIDS[kind].fits_files)
        fail("--pyramid=%s cannot be measured: measure advises on the mip chains that you ship",
             PYRAMIDS[kind].name);
    const char *plugin = only_value("--plugin", given->plugins);
    const char *texture = only_value("--texture", given->textures);
    const char *scene_spec = only_value("--scene", given->scenes);
    render_setup setup = {.contenders = plugin ? load_plugin(plugin) : builtin_contenders(),
                          .request = with_kernel(wanted.request, kernel),
                          .has_file_levels = kernel->is_file,
                          .viewport = viewport};
    if (purpose == FOR_MEASURING && !plugin)
        add_ellipse_method(setup.contenders);
    setup.config =
        (run_config){.contender = choose_sampler(
                         setup.contenders, given->method || plugin ? given->method : default_method,
                         purpose == FOR_RENDERING),
                     .n = given->n ? parse_count("--n", given->n, 1, GRAZE_MAX_N) : GRAZE_MAX_N,
                     .backend = only_item("--isa", wanted.backends, graze_backend_best()),
                     .uv = wanted.uv};
    if (setup.config.contender)
        setup.config.contender = on_pyramid(setup.contenders, setup.config.contender, kind);
    bool is_serial = setup.config.contender && !takes_threads(setup.config.contender);
    setup.config.threads =
        is_serial ? 1 : only_item("--threads", wanted.threads, get_topology()->threads);
    if (setup.config.contender)
        fit_to_sampler(&setup.config, given, wanted.lod_bias);
    wanted.models.has_every_map = purpose == FOR_MEASURING;
    open_input(&setup, texture, scene_spec, &wanted.models);
    if (purpose == FOR_MEASURING && setup.scene->directions)
        fail("a cube map cannot be measured: measure advises on the flat textures of a scene");
    if (!setup.scene->model && has_camera_flags(&wanted.camera))
        warn(UNUSED_CAMERA_NOTE);
    setup.camera = choose_camera(setup.scene, viewport, &wanted.camera);
    selection_clear(&wanted);
    return setup;
}

textured_scene *dress_for_rendering(render_setup *setup, const flags *given) {
    graze_texture_desc settled;
    if (setup->config.contender)
        suit_plugins(setup->scene, setup->texture, setup->config.contender, 1, &setup->request);
    settle_textures(setup->scene, setup->texture, &setup->request, true, &settled);
    if (setup->config.contender) {
        graze_texture_desc desc = settled;
        desc.color = stored_color(desc.format, desc.color);
        require_no_obstacle(setup, &desc);
        setup->config.layout = choose_layout(given, setup->config.contender, &desc);
        note_wrapped_differences(&setup->config, setup->scene);
    }
    note_texture_losses(setup->scene, setup->texture, &setup->request, &settled);
    textured_scene *textured = textured_scene_new(setup->scene, setup->texture, &settled);
    if (setup->has_file_levels)
        use_file_levels(textured);
    return textured;
}

void render_setup_clear(render_setup *setup) {
    g_clear_pointer(&setup->texture, texture_free);
    scene_free(setup->scene);
    g_array_unref(setup->contenders);
}
