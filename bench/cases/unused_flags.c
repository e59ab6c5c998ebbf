/* Notes for the flags that the chosen cases ignore. */
#include "select.h"

#include "workload/settling.h"

static void note_unused_camera(const camera_flags *camera, const case_list *list) {
    for (size_t i = 0; i < list->cases->len; i++)
        if (case_at(list, i)->input->scene && case_at(list, i)->input->scene->model)
            return;
    if (has_camera_flags(camera))
        warn(UNUSED_CAMERA_NOTE);
}

static void note_unused_bias(float lod_bias, const case_list *list) {
    g_autoptr(GPtrArray) unbiased = g_ptr_array_new();
    bool is_used = false;
    for (size_t i = 0; i < list->cases->len; i++) {
        const run_config *config = &case_at(list, i)->config;
        const char *name = config->contender->entry.name;
        is_used |= config->asked_bias == lod_bias;
        if (config->asked_bias != lod_bias && lacks_levels(config->contender) &&
            !g_ptr_array_find(unbiased, name, NULL))
            g_ptr_array_add(unbiased, (char *)name);
    }
    warn_of_names(unbiased, "--lod-bias is ignored by filters with no levels");
    if (!unbiased->len && !is_used)
        warn("every case is a build, so --lod-bias is ignored");
}

static void note_unused_layout(const GArray *layouts, const case_list *list) {
    if (!layouts || g_array_index(layouts, uint32_t, layouts->len - 1) != GRAZE_LAYOUT_FAST)
        return;
    g_autoptr(GPtrArray) unmoved = g_ptr_array_new_with_free_func(g_free);
    bool has_other_texels = false;
    for (size_t i = 0; i < list->cases->len; i++) {
        const bench_case *item = case_at(list, i);
        const bench_contender *contender = item->config.contender;
        g_autofree char *name = g_strdup_printf("%s/%s", contender->family, contender->entry.name);
        if (!has_fast_layout(&item->input->desc))
            has_other_texels = true;
        else if (!takes_layout(contender))
            add_name_once(unmoved, name);
    }
    if (has_other_texels)
        warn(FAST_LAYOUT_NOTE);
    warn_of_names(unmoved, "--layout=fast changes nothing for what holds no texture, or does not "
                           "declare GRAZE_PLUGIN_LAYOUT");
}

static void note_unused_pyramid(uint32_t pyramids, const case_list *list) {
    for (size_t i = 0; pyramids >> GRAZE_PYRAMID_DENSE & 1 && i < list->cases->len; i++) {
        const bench_contender *contender = case_at(list, i)->config.contender;
        if (!is_dense(contender) && !has_trait(contender, HAS_PYRAMID_TWIN)) {
            warn("--pyramid=dense is for the graze filters, build/texture and build/update; the "
                 "others keep their own pyramids");
            return;
        }
    }
}

void note_unused_flags(const selection *wanted, const case_list *list) {
    for (size_t i = 0; i < list->cases->len; i++)
        note_unused_wrap(case_at(list, i)->input->texture, &wanted->request);
    note_unused_camera(&wanted->camera, list);
    note_unused_bias(wanted->lod_bias, list);
    note_unused_layout(wanted->layouts, list);
    note_unused_pyramid(wanted->pyramids, list);
}
