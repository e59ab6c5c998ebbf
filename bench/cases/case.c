#include "case.h"

const char *const UV_NAMES[] = {"arrays", "plane", "differences", NULL};

char *find_obstacle(const bench_contender *contender, const bench_input *input) {
    if (contender->pyramid == GRAZE_PYRAMID_RIP && input->texture &&
        MAX(input->texture->width, input->texture->height) > GRAZE_MAX_RIPMAP_SIDE)
        return g_strdup_printf("%s is past the limit of %d a side for ripmaps",
                               input->texture->label, GRAZE_MAX_RIPMAP_SIDE);
    const char *lack = contender->plugin ? plugin_lacks(contender, &input->desc,
                                                        !input->scene || !input->scene->dump)
                                         : NULL;
    return lack ? g_strdup_printf("plug-in '%s' cannot take %s", contender->name, lack) : NULL;
}

bool must_agree(const bench_case *a, const bench_case *b) {
    return a->input == b->input && a->config.contender == b->config.contender &&
           a->config.n == b->config.n && a->config.uv == b->config.uv &&
           a->config.batch == b->config.batch;
}
