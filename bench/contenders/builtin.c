#include "builtin.h"

GArray *builtin_contenders(void) {
    GArray *contenders = g_array_new(FALSE, FALSE, sizeof(bench_contender));
    add_filters(contenders);
    add_supersampling(contenders);
    add_controls(contenders);
    add_builders(contenders);
    add_level_counters(contenders);
    mark_pyramid_twins(contenders);
    return contenders;
}
