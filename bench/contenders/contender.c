#include "contender.h"

bench_contender contender_of(graze_plugin_entry entry, const char *origin, uint32_t traits) {
    return (bench_contender){.entry = entry,
                             .role = entry.build ? ROLE_BUILDER : ROLE_SAMPLER,
                             .family = entry.build                            ? "build"
                                       : entry.flags & GRAZE_PLUGIN_ISOTROPIC ? "isotropic"
                                                                              : "aniso",
                             .origin = origin,
                             .traits = traits};
}

static bool is_extra_alpha(graze_alpha alpha) {
    return alpha > GRAZE_ALPHA_COVERAGE;
}

graze_texture_desc desc_for_contender(const bench_contender *contender, graze_texture_desc desc) {
    uint32_t lacking = ~contender->entry.flags;
    if (lacking & GRAZE_PLUGIN_NORMALS && desc.color == GRAZE_COLOR_NORMAL)
        desc.color = GRAZE_COLOR_LINEAR;
    if (lacking & GRAZE_PLUGIN_EXTRA_ALPHA && is_extra_alpha(desc.alpha)) {
        desc.alpha = GRAZE_ALPHA_INDEPENDENT;
        desc.alpha_cutoff = 0;
    }
    return desc;
}

const char *lacks_color(const bench_contender *contender, const graze_texture_desc *desc) {
    uint32_t flags = contender->entry.flags;
    if (desc->color == GRAZE_COLOR_NORMAL)
        return ~flags & GRAZE_PLUGIN_NORMALS && contender->role == ROLE_BUILDER ? "normals to build"
                                                                                : NULL;
    if (desc->color != GRAZE_COLOR_SRGB)
        return NULL;
    return ~flags & GRAZE_PLUGIN_SRGB                                 ? "sRGB"
           : flags & GRAZE_PLUGIN_8BIT_SRGB && is_16bit(desc->format) ? "sRGB in 16 bits"
                                                                      : NULL;
}

char *contender_lacks(const bench_contender *contender, const graze_texture_desc *desc,
                      bool has_triangles) {
    uint32_t lacking = ~contender->entry.flags;
    bool builds = contender->role == ROLE_BUILDER;
    if (lacking & FORMATS[desc->format].entry_flag)
        return g_strdup_printf("%s texels (try --format=rgba8)", FORMAT_NAMES[desc->format]);
    if (lacks_color(contender, desc))
        return g_strdup(lacks_color(contender, desc));
    if (lacking & GRAZE_PLUGIN_BUILD_OPTIONS && builds &&
        (desc->kernel || desc->rounding || desc->alpha))
        return g_strdup("other kernels, roundings or alpha modes");
    if (lacking & GRAZE_PLUGIN_EXTRA_ALPHA && builds && is_extra_alpha(desc->alpha))
        return g_strdup_printf("--alpha=%s", ALPHA_NAMES[desc->alpha]);
    if (lacking & GRAZE_PLUGIN_WRAP && !builds && !repeats_both_ways(desc))
        return g_strdup("wrap modes other than repeat");
    if (contender->entry.flags & GRAZE_PLUGIN_BLACK_BORDER && !builds && has_border_colour(desc))
        return g_strdup("a border other than 0,0,0,0");
    if (contender->entry.draw && !has_triangles)
        return g_strdup("a dump of coordinates, as it draws triangles");
    return NULL;
}

const bench_contender *find_sampler(const GArray *contenders, const char *name) {
    for (size_t i = 0; i < contenders->len; i++) {
        const bench_contender *contender = &g_array_index(contenders, bench_contender, i);
        if (contender->role == ROLE_SAMPLER && (!name || g_str_equal(contender->entry.name, name)))
            return contender;
    }
    return NULL;
}

const bench_contender *find_pyramid_twin(const GArray *contenders,
                                         const bench_contender *contender) {
    if (!is_dense(contender) && contender->entry.pyramid != GRAZE_PYRAMID_MIP)
        return NULL;
    graze_pyramid kind = is_dense(contender) ? GRAZE_PYRAMID_MIP : GRAZE_PYRAMID_DENSE;
    for (size_t i = 0; i < contenders->len; i++) {
        const bench_contender *other = &g_array_index(contenders, bench_contender, i);
        if (other->entry.pyramid == kind && other->role == contender->role &&
            other->plugin == contender->plugin &&
            g_str_equal(other->entry.name, contender->entry.name))
            return other;
    }
    return NULL;
}

void mark_pyramid_twins(GArray *contenders) {
    for (size_t i = 0; i < contenders->len; i++) {
        bench_contender *contender = &g_array_index(contenders, bench_contender, i);
        if (find_pyramid_twin(contenders, contender))
            contender->traits |= HAS_PYRAMID_TWIN;
    }
}

char *sampler_names(const GArray *contenders, const char *separator) {
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < contenders->len; i++) {
        const bench_contender *contender = &g_array_index(contenders, bench_contender, i);
        if (find_sampler(contenders, contender->entry.name) == contender)
            g_string_append_printf(names, "%s%s", names->len ? separator : "",
                                   contender->entry.name);
    }
    return g_string_free(names, FALSE);
}
