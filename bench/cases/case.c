#include "case.h"

#include "workload/settling.h"

const char *const UV_NAMES[] = {"arrays", "plane", "differences", "quads", NULL};

void set_bias(run_config *config, float asked) {
    const bench_contender *contender = config->contender;
    config->asked_bias = contender->role == ROLE_BUILDER || lacks_levels(contender) ? 0 : asked;
    config->lod_bias = config->asked_bias + contender->own_bias;
}

bool has_fast_layout(const graze_texture_desc *desc) {
    graze_texture_desc probe = {
        .width = 64, .height = 64, .format = desc->format, .color = desc->color};
    graze_layout compact = {0}, fast = {0};
    graze_get_layout(&probe, &compact);
    probe.layout = GRAZE_LAYOUT_FAST;
    graze_get_layout(&probe, &fast);
    return fast.texture_bytes != compact.texture_bytes;
}

bool takes_differences_of_uvs(const run_config *config) {
    return config->uv == UV_DIFFERENCES || config->uv == UV_QUADS;
}

const char *backend_name(const run_config *config) {
    return has_trait(config->contender, HAS_GOLDEN) ? graze_backend_name(config->backend)
                                                    : "plugin";
}

bool is_golden(const run_config *config) {
    return has_trait(config->contender, HAS_GOLDEN) && config->backend == GRAZE_BACKEND_GOLDEN &&
           config->threads == 1;
}

bool takes_its_coordinates(const run_config *config) {
    const bench_contender *contender = config->contender;
    if (needs_plane(contender))
        return !config->batch && config->uv == UV_PLANE;
    if (!config->batch && config->uv == UV_ARRAYS)
        return true;
    if (has_trait(contender, IS_YARDSTICK))
        return false;
    if (config->batch && config->uv == UV_QUADS)
        return contender->sample_quad_batches != NULL;
    if (config->batch)
        return (contender->entry.sample || contender->shader) && config->uv == UV_ARRAYS;
    return config->uv == UV_QUADS ? contender->shader != NULL
                                  : contender->entry.sample_frame != NULL;
}

static char *call_obstacle(const run_config *config, const bench_scene *scene) {
    const bench_contender *contender = config->contender;
    if (config->uv == UV_PLANE && !is_plane(scene))
        return needs_plane(contender)
                   ? g_strdup_printf("plug-in '%s' needs a plane, which '%s' is not",
                                     contender->entry.name, scene->label)
                   : g_strdup_printf("--uv=plane needs a plane, which '%s' is not", scene->label);
    if (takes_its_coordinates(config))
        return NULL;
    if (config->batch && config->uv != UV_ARRAYS && config->uv != UV_QUADS)
        return g_strdup("--batch takes only --uv=arrays or --uv=quads");
    g_autofree char *flag = config->batch && config->uv == UV_ARRAYS
                                ? g_strdup("--batch")
                                : g_strconcat("--uv=", UV_NAMES[config->uv], NULL);
    if (!contender->plugin)
        return g_strdup_printf("supersampling, the controls and level counts cannot take %s", flag);
    return g_strdup_printf("plug-in '%s' cannot take %s, as it %s", contender->entry.name, flag,
                           needs_plane(contender)   ? "needs a whole frame's plane"
                           : config->uv == UV_QUADS ? contender->shader
                                                          ? "has no call for several quads"
                                                          : "has no call for a quad (try --batch=4)"
                           : config->batch          ? "has no `sample`"
                                                    : "has no `sample_frame`");
}

bool takes_wraps_from_file(const bench_input *input) {
    return input->scene && !input->texture && repeats_both_ways(&input->desc) &&
           has_own_wraps(input->scene->model);
}

static char *driver_lacks(const run_config *config, const graze_texture_desc *desc) {
    const driver_facts *driver = config->contender->driver;
    if (!driver)
        return NULL;
    g_autofree char *texels = g_strconcat(FORMAT_NAMES[desc->format], " texels",
                                          desc->color == GRAZE_COLOR_SRGB ? " in sRGB" : "", NULL);
    return g_strdup(driver->lacks(desc, texels, config->n, config->lod_bias));
}

static char *pyramid_obstacle(const pyramid_kind *kind, const bench_input *input) {
    if (input->has_file_levels && !kind->fits_files)
        return g_strdup_printf("--kernel=file gives no %s, which no file holds", kind->noun);
    if (kind->has_own_kernels && input->desc.kernel != GRAZE_KERNEL_BOX)
        return g_strdup_printf("a %s has its own kernels, and cannot take --kernel=%s", kind->noun,
                               KERNEL_NAMES[input->desc.kernel]);
    if (input->texture && MAX(input->texture->width, input->texture->height) > kind->max_side)
        return g_strdup_printf("%s is past the limit of %u a side for %ss", input->texture->label,
                               kind->max_side, kind->noun);
    return NULL;
}

static char *cube_obstacle(const bench_contender *contender) {
    if (!contender->plugin)
        return g_strdup("ripmaps, the controls, build/update and the build row of a file's levels "
                        "cannot take a cube map");
    return g_strdup_printf(
        "plug-in %s/%s cannot take a cube map, as it does not declare GRAZE_PLUGIN_CUBE",
        contender->family, contender->entry.name);
}

char *find_obstacle(const run_config *config, const bench_input *input) {
    const bench_contender *contender = config->contender;
    if (input->desc.is_cube && !takes_cubes(contender))
        return cube_obstacle(contender);
    char *in_calling = input->scene ? call_obstacle(config, input->scene) : NULL;
    if (in_calling)
        return in_calling;
    if (input->has_file_levels && !brings_levels(input->scene, input->texture))
        return g_strdup_printf("--kernel=file needs a DDS or KTX2 with levels of its own, and %s "
                               "has none",
                               input->texture ? input->texture->label : "the mesh");
    char *in_pyramid = pyramid_obstacle(&PYRAMIDS[contender->entry.pyramid], input);
    if (in_pyramid)
        return in_pyramid;
    if (config->lod_bias != 0 && !(contender->entry.flags & GRAZE_PLUGIN_LOD_BIAS))
        return g_strdup_printf(
            "plug-in '%s' cannot take --lod-bias, as it does not declare GRAZE_PLUGIN_LOD_BIAS",
            contender->entry.name);
    if (takes_wraps_from_file(input) && !(contender->entry.flags & GRAZE_PLUGIN_WRAP))
        return g_strdup_printf("%s '%s' cannot take the wrap modes of %s (try --wrap=repeat)",
                               contender->origin, contender->entry.name, input->scene->label);
    g_autofree char *lack =
        contender_lacks(contender, &input->desc, !input->scene || !input->scene->dump);
    lack = lack ? lack : driver_lacks(config, &input->desc);
    return lack ? g_strdup_printf("%s '%s' cannot take %s", contender->origin,
                                  contender->entry.name, lack)
                : NULL;
}

bool has_reference(const bench_case *item) {
    return item->config.contender->role == ROLE_SAMPLER && !item->input->too_large_for_truth;
}

bool must_agree(const bench_case *a, const bench_case *b) {
    return a->input == b->input && a->config.contender == b->config.contender &&
           a->config.n == b->config.n && a->config.uv == b->config.uv &&
           a->config.batch == b->config.batch &&
           (a->config.layout == b->config.layout || has_trait(a->config.contender, HAS_GOLDEN));
}

bool run_as_one(const bench_case *a, const bench_case *b) {
    return must_agree(a, b) && a->config.backend == b->config.backend &&
           a->config.threads == b->config.threads && a->config.layout == b->config.layout;
}

double case_weight(const bench_case *item) {
    /* About this many take as long as a repetition is given anyway. */
    const double pixels = 15e4, texels = 4e6;
    const bench_input *input = item->input;
    return 1 + (double)input->viewport.width * input->viewport.height /
                   (input->scene ? pixels : texels);
}

void bench_case_free(bench_case *item) {
    g_free(item->name);
    g_free(item->variant);
    g_free(item);
}

void keep_cases(case_list *list, bool (*is_kept)(const bench_case *, void *), void *data) {
    gsize count;
    g_autofree gpointer *all = g_ptr_array_steal(list->cases, &count);
    for (size_t i = 0; i < count; i++)
        if (is_kept(all[i], data))
            g_ptr_array_add(list->cases, all[i]);
        else
            bench_case_free(all[i]);
}
