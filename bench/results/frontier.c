#include "frontier.h"

#include <math.h>

/* Errors this close are one error, which the seven digits of a stored run might order either way.
 */
#define ERROR_SLACK 1e-5

static const bench_case *nth(const GPtrArray *cases, size_t index) {
    return cases->pdata[index];
}

/* Arrays of the cases that are alike, in the order in which they are first met. */
static GPtrArray *grouped(const GPtrArray *cases,
                          bool (*alike)(const bench_case *, const bench_case *)) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < cases->len; i++) {
        size_t at = 0;
        while (at < groups->len && !alike(nth(groups->pdata[at], 0), nth(cases, i)))
            at++;
        if (at == groups->len)
            g_ptr_array_add(groups, g_ptr_array_new());
        g_ptr_array_add(groups->pdata[at], cases->pdata[i]);
    }
    return groups;
}

static guint count_groups(const GPtrArray *cases,
                          bool (*alike)(const bench_case *, const bench_case *)) {
    g_autoptr(GPtrArray) groups = grouped(cases, alike);
    return groups->len;
}

/* A kernel is part of the filter, and not of its input. */
static bool same_input(const bench_case *a, const bench_case *b) {
    return a->input->first_kernel == b->input->first_kernel;
}

static bool same_filter(const bench_case *a, const bench_case *b) {
    const graze_texture_desc *first = &a->input->desc, *second = &b->input->desc;
    return a->config.contender == b->config.contender && a->config.n == b->config.n &&
           a->config.layout == b->config.layout && first->kernel == second->kernel &&
           first->weights == second->weights &&
           a->input->has_file_levels == b->input->has_file_levels;
}

static bool same_backend(const bench_case *a, const bench_case *b) {
    return a->config.backend == b->config.backend;
}

/* A plane's derivatives are those of its arrays. */
static uv_source derivatives_of(const bench_case *item) {
    return item->config.uv == UV_PLANE ? UV_ARRAYS : item->config.uv;
}

static bool called_alike(const bench_case *a, const bench_case *b) {
    return a->config.batch == b->config.batch && derivatives_of(a) == derivatives_of(b);
}

/* The variants for normals and alpha modes bring textures of their own. */
static bool is_other_mode(const bench_input *input, const bench_input *first) {
    const char *label = input->texture ? input->texture->label : "";
    return (g_str_equal(label, "bumps") && input->desc.color != first->desc.color) ||
           (g_str_equal(label, "foliage") && input->desc.alpha != first->desc.alpha);
}

/* Those that are called as the first is, each texture in the format and colour space that it first
 * has. */
static GPtrArray *alike_cases(const case_list *list) {
    GPtrArray *alike = g_ptr_array_new();
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < list->cases->len; i++) {
        const bench_case *item = nth(list->cases, i);
        if (item->config.contender->role != ROLE_SAMPLER ||
            (alike->len && (!called_alike(item, nth(alike, 0)) ||
                            is_other_mode(item->input, nth(alike, 0)->input))))
            continue;
        const graze_texture_desc *desc = &item->input->desc;
        const void *texture = item->input->texture;
        const void *key = texture ? texture : item->input->scene;
        if (!g_hash_table_contains(firsts, key))
            g_hash_table_insert(firsts, (void *)key, (void *)desc);
        const graze_texture_desc *first = g_hash_table_lookup(firsts, key);
        if (desc->format == first->format && desc->color == first->color)
            g_ptr_array_add(alike, list->cases->pdata[i]);
    }
    return alike;
}

/* An input does not count for more because its file has levels. */
static guint count_built_filters(const GPtrArray *cases) {
    g_autoptr(GPtrArray) built = g_ptr_array_new();
    for (size_t i = 0; i < cases->len; i++)
        if (!nth(cases, i)->input->has_file_levels)
            g_ptr_array_add(built, cases->pdata[i]);
    return count_groups(built, same_filter);
}

/* Those on the inputs that the most filters ran on. */
static GPtrArray *shared_cases(const case_list *list) {
    g_autoptr(GPtrArray) alike = alike_cases(list);
    g_autoptr(GPtrArray) by_input = grouped(alike, same_input);
    GPtrArray *shared = g_ptr_array_new();
    guint most_filters = 0;
    for (size_t i = 0; i < by_input->len; i++) {
        guint filters = count_built_filters(by_input->pdata[i]);
        if (filters > most_filters)
            g_ptr_array_set_size(shared, 0);
        most_filters = MAX(most_filters, filters);
        if (filters == most_filters)
            g_ptr_array_extend(shared, by_input->pdata[i], NULL, NULL);
    }
    return shared;
}

/* Golden is usually on one thread, as a GPU is, and says nothing of what the run asked for. */
static uint32_t fewest_threads(const GPtrArray *cases) {
    uint32_t fewest[2] = {UINT32_MAX, UINT32_MAX};
    for (size_t i = 0; i < cases->len; i++) {
        const run_config *config = &nth(cases, i)->config;
        bool on_golden = g_str_equal(backend_name(config), "golden");
        if (!is_on_gpu(config->contender))
            fewest[on_golden] = MIN(fewest[on_golden], config->threads);
    }
    return fewest[0] < UINT32_MAX ? fewest[0] : fewest[1];
}

static GPtrArray *with_plane(const GPtrArray *cases, bool wanted) {
    GPtrArray *chosen = g_ptr_array_new();
    for (size_t i = 0; i < cases->len; i++)
        if ((nth(cases, i)->config.uv == UV_PLANE) == wanted)
            g_ptr_array_add(chosen, cases->pdata[i]);
    return chosen;
}

static frontier_point point_of(const GPtrArray *filter_cases, uint32_t threads) {
    /* Beside a peer that computes its own UVs, the library is timed doing so too. */
    g_autoptr(GPtrArray) own_uvs = with_plane(filter_cases, true);
    bool covers_all = count_groups(own_uvs, same_input) == count_groups(filter_cases, same_input);
    frontier_point point = {with_plane(filter_cases, covers_all), NAN, NAN};
    g_autoptr(GPtrArray) by_backend = grouped(point.cases, same_backend);
    geometric_mean mae = {0};
    for (size_t i = 0; i < by_backend->len; i++) {
        const GPtrArray *cases = by_backend->pdata[i];
        geometric_mean ns = {0};
        for (size_t k = 0; k < cases->len; k++) {
            const bench_case *item = nth(cases, k);
            add_to_mean(&mae, item->found.error.mae);
            if (item->config.threads == threads)
                add_to_mean(&ns, item->found.ns);
        }
        point.ns = fmin(point.ns, mean_value(ns));
    }
    point.mae = mean_value(mae);
    return point;
}

static bool competes(const bench_contender *contender) {
    return !g_str_equal(contender->family, "control") && !is_on_gpu(contender);
}

static void clear_point(void *point) {
    g_ptr_array_unref(((frontier_point *)point)->cases);
}

static int by_time(const void *a, const void *b) {
    double first = ((const frontier_point *)a)->ns;
    double second = ((const frontier_point *)b)->ns;
    return (first > second) - (first < second);
}

GArray *find_frontier(const case_list *list, uint32_t *threads) {
    g_autoptr(GPtrArray) shared = shared_cases(list);
    g_autoptr(GPtrArray) by_filter = grouped(shared, same_filter);
    GArray *points = g_array_new(FALSE, FALSE, sizeof(frontier_point));
    g_array_set_clear_func(points, clear_point);
    *threads = fewest_threads(shared);
    guint inputs = count_groups(shared, same_input);
    for (size_t i = 0; i < by_filter->len; i++) {
        if (nth(by_filter->pdata[i], 0)->input->has_file_levels &&
            count_groups(by_filter->pdata[i], same_input) < inputs)
            continue;
        frontier_point point = point_of(by_filter->pdata[i], *threads);
        if (point.ns > 0 && competes(nth(point.cases, 0)->config.contender))
            g_array_append_val(points, point);
        else
            clear_point(&point);
    }
    g_array_sort(points, by_time);
    double least_error = INFINITY;
    for (guint i = 0; i < points->len;) {
        double mae = g_array_index(points, frontier_point, i).mae;
        if (mae < least_error * (1 - ERROR_SLACK)) {
            least_error = mae;
            i++;
        } else {
            g_array_remove_index(points, i);
        }
    }
    return points;
}
