/* scripts/grazetools/headline.py finds the same for the report. */
#include "headline.h"

#include "cases/names.h"

#include <math.h>

static const struct {
    const char *heading, *variant;
} WAYS[] = {
    {"linear", ""},           {"sRGB", "/color:srgb"},    {"sRGB fast", "/color:srgb/layout:fast"},
    {"4 a call", "/batch:4"}, {"2x2 quads", "/uv:quads"}, {"4 quads", "/batch:16/uv:quads"}};
enum { WAY_COUNT = G_N_ELEMENTS(WAYS), NO_WAY = -1 };

typedef struct filter_times {
    const run_config *config;
    geometric_mean from_arrays[WAY_COUNT], from_planes[WAY_COUNT];
} filter_times;

static int way_of(const bench_case *item) {
    const run_config *config = &item->config;
    if (config->contender->role != ROLE_SAMPLER || config->threads != 1 ||
        (config->n && config->n != GRAZE_MAX_N) || item->input->stands_apart ||
        !(item->found.ns > 0) ||
        (!config->contender->plugin && config->backend != graze_backend_best()))
        return NO_WAY;
    g_auto(GStrv) parts = g_regex_split_simple("/size:[^/]*|/uv:plane", item->variant, 0, 0);
    g_autofree char *variant = g_strjoinv("", parts);
    for (int way = 0; way < WAY_COUNT; way++)
        if (g_str_equal(variant, WAYS[way].variant))
            return way;
    return NO_WAY;
}

static filter_times *times_of(GArray *filters, const run_config *config) {
    for (guint i = 0; i < filters->len; i++)
        if (g_array_index(filters, filter_times, i).config->contender == config->contender)
            return &g_array_index(filters, filter_times, i);
    g_array_append_vals(filters, &(filter_times){.config = config}, 1);
    return &g_array_index(filters, filter_times, filters->len - 1);
}

/* On the textures and scenes that were sampled in some way besides the first. */
static GArray *gather_times(const case_list *list) {
    g_autoptr(GHashTable) groups = g_hash_table_new(g_int_hash, g_int_equal);
    for (size_t i = 0; i < list->cases->len; i++)
        if (way_of(case_at(list, i)) > 0)
            g_hash_table_add(groups, (void *)&case_at(list, i)->input->group);
    GArray *filters = g_array_new(FALSE, FALSE, sizeof(filter_times));
    for (size_t i = 0; i < list->cases->len; i++) {
        const bench_case *item = case_at(list, i);
        int way = g_hash_table_contains(groups, &item->input->group) ? way_of(item) : NO_WAY;
        if (way == NO_WAY)
            continue;
        filter_times *times = times_of(filters, &item->config);
        add_to_mean(&(item->config.uv == UV_PLANE ? times->from_planes : times->from_arrays)[way],
                    item->found.ns);
    }
    return filters;
}

/* Beside a peer that computes its own UVs, the library is timed doing so too. */
static double time_in(const filter_times *times, int way) {
    return mean_value(
        (times->from_planes[way].count ? times->from_planes : times->from_arrays)[way]);
}

static int count_ways(const filter_times *times) {
    int count = 0;
    for (int way = 0; way < WAY_COUNT; way++)
        count += !isnan(time_in(times, way));
    return count;
}

static void print_times(const filter_times *times, int label_width) {
    g_autoptr(GString) label = name_stem(times->config);
    printf("  %-*s", label_width, label->str);
    for (int way = 0; way < WAY_COUNT; way++)
        if (isnan(time_in(times, way)))
            printf(" %10s", "-");
        else
            printf(" %10.2f", time_in(times, way));
    putchar('\n');
}

void print_headline(const case_list *list) {
    g_autoptr(GArray) filters = gather_times(list);
    int label_width = 0;
    for (guint i = filters->len; i-- > 0;) {
        const filter_times *times = &g_array_index(filters, filter_times, i);
        g_autoptr(GString) label = name_stem(times->config);
        if (count_ways(times) < 2)
            g_array_remove_index(filters, i);
        else
            label_width = MAX(label_width, (int)label->len);
    }
    if (filters->len == 0)
        return;
    printf("\nAs renderers sample: ns a pixel, on the best back end and one thread\n  %*s",
           label_width, "");
    for (int way = 0; way < WAY_COUNT; way++)
        printf(" %10s", WAYS[way].heading);
    putchar('\n');
    for (guint i = 0; i < filters->len; i++)
        print_times(&g_array_index(filters, filter_times, i), label_width);
}
