#include "names.h"

static char *axis_label(const graze_texture_desc *desc, graze_wrap mode) {
    const uint16_t *border = desc->border;
    return mode == GRAZE_WRAP_BORDER && has_border_colour(desc)
               ? g_strdup_printf("border:%u,%u,%u,%u", border[0], border[1], border[2], border[3])
               : g_strdup(WRAP_NAMES[mode]);
}

static char *wrap_label(const graze_texture_desc *desc) {
    if (desc->is_cube)
        return g_strdup("seamless");
    g_autofree char *along_u = axis_label(desc, desc->wrap_u);
    g_autofree char *along_v = axis_label(desc, desc->wrap_v);
    return g_strjoin(",", along_u, desc->wrap_v == desc->wrap_u ? NULL : along_v, NULL);
}

case_labels labels_of(const bench_case *item) {
    const bench_input *input = item->input;
    const graze_texture_desc *desc = &input->desc;
    case_labels labels = {.backend = backend_name(&item->config),
                          .texture = input->texture ? input->texture->label : "materials",
                          .scene = input->scene ? input->scene->label : NULL};
    if (input->scene)
        labels.uv = item->config.contender->entry.draw ? "triangles" : UV_NAMES[item->config.uv];
    snprintf(labels.size, sizeof labels.size, "%ux%u", input->viewport.width,
             input->viewport.height);
    g_autofree char *wrap = takes_wraps_from_file(input) ? g_strdup("file") : wrap_label(desc);
    g_strlcpy(labels.wrap, wrap, sizeof labels.wrap);
    size_t length = g_strlcpy(
        labels.kernel, KERNEL_NAMES[input->has_file_levels ? KERNEL_FILE : (int)desc->kernel],
        sizeof labels.kernel);
    for (uint32_t i = 0; i < desc->weight_count; i++)
        length += (size_t)snprintf(labels.kernel + length, sizeof labels.kernel - length, "%c%g",
                                   i ? ',' : ':', desc->weights[i]);
    if (keeps_coverage(desc->alpha))
        snprintf(labels.alpha, sizeof labels.alpha, "%s:%g", ALPHA_NAMES[desc->alpha],
                 desc->alpha_cutoff);
    else
        g_strlcpy(labels.alpha, ALPHA_NAMES[desc->alpha], sizeof labels.alpha);
    return labels;
}

static void add_setting(GString *name, bool differs, const char *key, const char *value) {
    if (differs)
        g_string_append_printf(name, "/%s:%s", key, value);
}

GString *name_stem(const run_config *config) {
    GString *stem = g_string_new(NULL);
    g_string_printf(stem, "%s/%s", config->contender->family, config->contender->entry.name);
    if (config->n)
        g_string_append_printf(stem, "/n:%u", config->n);
    return stem;
}

size_t name_case(bench_case *item) {
    const run_config *config = &item->config;
    const bench_input *input = item->input;
    const graze_texture_desc *desc = &input->desc;
    case_labels labels = labels_of(item);
    GString *variant = g_string_new(NULL);
    add_setting(variant,
                input->scene && (input->viewport.width != DEFAULT_WIDTH ||
                                 input->viewport.height != DEFAULT_HEIGHT),
                "size", labels.size);
    add_setting(variant, desc->format, "format", FORMAT_NAMES[desc->format]);
    add_setting(variant, desc->color, "color", COLOR_NAMES[desc->color]);
    add_setting(variant, !repeats_both_ways(desc), "wrap", labels.wrap);
    add_setting(variant, desc->kernel || input->has_file_levels, "kernel", labels.kernel);
    add_setting(variant, desc->alpha, "alpha", labels.alpha);
    add_setting(variant, desc->rounding, "rounding", ROUNDING_NAMES[desc->rounding]);
    if (config->asked_bias != 0)
        g_string_append_printf(variant, "/lod-bias:%g", config->asked_bias);
    if (config->batch)
        g_string_append_printf(variant, "/batch:%u", config->batch);
    add_setting(variant, config->uv, "uv", UV_NAMES[config->uv]);
    add_setting(variant, config->layout, "layout", LAYOUT_NAMES[config->layout]);
    /* A build that makes only one kind of pyramid is named for it already. */
    const bench_contender *contender = config->contender;
    add_setting(variant,
                is_dense(contender) &&
                    (contender->role != ROLE_BUILDER || has_trait(contender, HAS_PYRAMID_TWIN)),
                "pyramid", PYRAMIDS[contender->entry.pyramid].name);
    item->variant = g_string_free(variant, FALSE);

    GString *name = name_stem(config);
    g_string_append_printf(name, "/%s/threads:%u/%s", labels.backend, config->threads,
                           labels.texture);
    if (labels.scene)
        g_string_append_printf(name, "/%s", labels.scene);
    size_t length = g_string_append(name, item->variant)->len;
    add_setting(name, item->weighting != REFERENCE_BOX, "reference",
                REFERENCE_NAMES[item->weighting]);
    item->config.case_name = item->name = g_string_free(name, FALSE);
    return length;
}

int print_case_names(const case_list *list) {
    for (size_t i = 0; i < list->cases->len; i++)
        puts(((const bench_case *)list->cases->pdata[i])->name);
    return 0;
}
