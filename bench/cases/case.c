#include "case.h"

const char *const UV_NAMES[] = {"arrays", "plane", "differences", NULL};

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
    if (!config->batch && config->uv == UV_ARRAYS)
        return true;
    if (has_trait(contender, IS_YARDSTICK))
        return false;
    return config->batch ? contender->entry.sample && config->uv == UV_ARRAYS
                         : contender->entry.sample_frame != NULL;
}

char *find_obstacle(const bench_contender *contender, const bench_input *input) {
    if (contender->entry.pyramid == GRAZE_PYRAMID_RIP && input->texture &&
        MAX(input->texture->width, input->texture->height) > GRAZE_MAX_RIPMAP_SIDE)
        return g_strdup_printf("%s is past the limit of %d a side for ripmaps",
                               input->texture->label, GRAZE_MAX_RIPMAP_SIDE);
    g_autofree char *lack =
        contender_lacks(contender, &input->desc, !input->scene || !input->scene->dump);
    return lack ? g_strdup_printf("%s '%s' cannot take %s", contender->origin,
                                  contender->entry.name, lack)
                : NULL;
}

bool must_agree(const bench_case *a, const bench_case *b) {
    return a->input == b->input && a->config.contender == b->config.contender &&
           a->config.n == b->config.n && a->config.uv == b->config.uv &&
           a->config.batch == b->config.batch;
}
