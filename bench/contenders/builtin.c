#include "contender.h"

static const bench_contender OTHERS[] = {
    {"aniso", "supersample", TASK_SUPERSAMPLE, GRAZE_METHOD_BILINEAR, GRAZE_PYRAMID_NONE, false,
     NULL},
    {"control", "lod-plus-one", TASK_LOD_PLUS_ONE, GRAZE_METHOD_MIP_NEAREST, GRAZE_PYRAMID_MIP,
     false, NULL},
    {"control", "rip-major", TASK_RIP_MAJOR, GRAZE_METHOD_RIPMAP, GRAZE_PYRAMID_RIP, false, NULL},
    {"control", "rip-minor", TASK_RIP_MINOR, GRAZE_METHOD_RIPMAP, GRAZE_PYRAMID_RIP, false, NULL},
    {.family = "build", .name = "mip", .task = TASK_BUILD},
    {.family = "build", .name = "ripmap", .task = TASK_BUILD, .pyramid = GRAZE_PYRAMID_RIP},
    {.family = "build", .name = "texture", .task = TASK_CREATE_TEXTURE},
    {.family = "build", .name = "memory-floor", .task = TASK_MEMORY_FLOOR},
    {.family = "build",
     .name = "memory-floor-rip",
     .task = TASK_MEMORY_FLOOR,
     .pyramid = GRAZE_PYRAMID_RIP},
};

static void add_methods(GArray *all, task what) {
    const graze_method_info *info;
    for (graze_method method = 0; (info = graze_get_method_info(method)); method++) {
        const char *family = what == TASK_COUNT_LEVELS ? "measure"
                             : info->anisotropic       ? "aniso"
                                                       : "isotropic";
        bench_contender contender = {family,        info->name,    what, method,
                                     info->pyramid, info->takes_n, NULL};
        if (what == TASK_SAMPLE || info->pyramid == GRAZE_PYRAMID_MIP)
            g_array_append_val(all, contender);
    }
}

GArray *own_contenders(void) {
    GArray *all = g_array_new(FALSE, FALSE, sizeof(bench_contender));
    add_methods(all, TASK_SAMPLE);
    g_array_append_vals(all, OTHERS, G_N_ELEMENTS(OTHERS));
    add_methods(all, TASK_COUNT_LEVELS);
    return all;
}

const bench_contender *find_sampler(const GArray *contenders, const char *name) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < contenders->len; i++) {
        const bench_contender *contender = &g_array_index(contenders, bench_contender, i);
        if (!is_sampler(contender))
            continue;
        if (!name || g_str_equal(contender->name, name))
            return contender;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", contender->name);
    }
    if (names->len == 0)
        fail("the plug-in has no sampler");
    fail("--method: '%s' is not one of %s", name, names->str);
}
