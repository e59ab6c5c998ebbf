#include "comparison.h"

#include "contenders/driver_facts.h"

#include <math.h>

/* Errors this close are one error, which seven stored digits might order either way. */
#define ERROR_SLACK 1e-5
/* Past these a filter is not continuous, or can lose most of a thin line; see docs/figures.md. */
#define VISIBLE_POP 0.5
#define VISIBLE_DROPOUT 0.5

const sampling_way WAYS[WAY_COUNT] = {
    {"linear", "ns_linear", "linear", "compact", "", ""},
    {"sRGB", "ns_srgb", "srgb", "compact", "", ""},
    {"sRGB fast", "ns_srgb_fast", "srgb", "fast", "", ""},
    {"4 a call", "ns_4_pixels", NULL, "compact", "4", ""},
    {"2x2 quads", "ns_quad", NULL, "compact", "", "quads"},
    {"4 quads", "ns_4_quads", NULL, "compact", "16", "quads"},
};

static bool is_gpu_row(const result_row *row) {
    return *row->text[COLUMN_PLUGIN] && g_str_has_prefix(row->text[COLUMN_METHOD], GPU_PREFIX);
}

/* A set's variants for normals and alpha modes bring built-in textures of their own. */
static bool is_other_mode(const result_row *row, const result_row *first) {
    if (cell_is(row, COLUMN_TEXTURE, "bumps"))
        return cell_is(row, COLUMN_COLOR, "normal") && !rows_agree(row, first, BY(COLOR));
    return cell_is(row, COLUMN_TEXTURE, "foliage") && !cell_is(row, COLUMN_ALPHA, "independent") &&
           !rows_agree(row, first, BY(ALPHA));
}

/* Those that are called as the first is, each texture in the format and colour space that it first
 * has. A mesh's own textures all have one name, so the scene tells them apart. */
static GPtrArray *alike_rows(const GPtrArray *rows) {
    g_autoptr(GPtrArray) called_alike = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++)
        if (rows_agree(row_at(rows, i), row_at(rows, 0), BY_CALL) &&
            !is_other_mode(row_at(rows, i), row_at(rows, 0)))
            add_row_to(called_alike, row_at(rows, i));
    g_autoptr(GPtrArray) by_view = group_rows(called_alike, BY(TEXTURE) | BY(SCENE));
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    for (guint i = 0; i < by_view->len; i++)
        add_row_to(firsts, row_at(by_view->pdata[i], 0));
    return rows_like(called_alike, firsts, BY(TEXTURE) | BY(SCENE) | BY(FORMAT) | BY(COLOR));
}

/* Those of the first input that the most filters ran on, and of every other that has those same
 * filters. An input does not count for more because its file has levels. */
static GPtrArray *shared_rows(const GPtrArray *rows) {
    g_autoptr(GPtrArray) alike = alike_rows(rows);
    g_autoptr(GPtrArray) by_input = group_rows(alike, BY_INPUT);
    g_autoptr(GPtrArray) fullest = NULL;
    guint most_filters = 0;
    GPtrArray *shared = g_ptr_array_new();
    for (guint i = 0; i < by_input->len; i++) {
        g_autoptr(GPtrArray) built = rows_with(by_input->pdata[i], COLUMN_KERNEL, "file", false);
        guint filters = count_groups(built, BY_FILTER);
        if (!fullest || filters > most_filters) {
            g_clear_pointer(&fullest, g_ptr_array_unref);
            fullest = g_ptr_array_ref(built);
            most_filters = filters;
            g_ptr_array_set_size(shared, 0);
        }
        g_autoptr(GPtrArray) common = rows_like(built, fullest, BY_FILTER);
        if (count_groups(common, BY_FILTER) == most_filters)
            g_ptr_array_extend(shared, by_input->pdata[i], NULL, NULL);
    }
    return shared;
}

/* Golden is usually on one thread, as a GPU is, and says nothing of what the run asked for. */
static const char *fewest_threads(const GPtrArray *rows) {
    const result_row *fewest = NULL;
    int best_rank = INT_MAX;
    for (guint i = 0; i < rows->len; i++) {
        const result_row *row = row_at(rows, i);
        int rank = is_gpu_row(row) ? 2 : cell_is(row, COLUMN_BACKEND, "golden");
        if (!fewest || rank < best_rank ||
            (rank == best_rank && row->number[COLUMN_THREADS] < fewest->number[COLUMN_THREADS])) {
            fewest = row;
            best_rank = rank;
        }
    }
    return fewest ? fewest->text[COLUMN_THREADS] : "";
}

/* Of one filter's rows, those of one execution that ran on all the inputs; NULL if none did. Beside
 * a peer that computes its own UVs, the library is timed doing so too. Among equals, it is the
 * fastest. */
static GPtrArray *standing_rows(const GPtrArray *rows, guint inputs, const char *threads) {
    g_autoptr(GPtrArray) executions = group_rows(rows, BY(BACKEND) | BY(THREADS) | BY(UV));
    /* Shards from different CPUs each ran their own best back end, so no one of those has every
     * input. */
    g_autoptr(GPtrArray) simd = rows_with(rows, COLUMN_BACKEND, "golden", false);
    g_autoptr(GPtrArray) on_any_simd = group_rows(simd, BY(THREADS) | BY(UV));
    for (guint i = 0; i < on_any_simd->len; i++)
        if (((GPtrArray *)on_any_simd->pdata[i])->len == inputs)
            g_ptr_array_add(executions, g_ptr_array_ref(on_any_simd->pdata[i]));
    GPtrArray *best = NULL;
    int best_rank = -1;
    for (guint i = 0; i < executions->len; i++) {
        GPtrArray *execution = executions->pdata[i];
        const result_row *first = row_at(execution, 0);
        int rank = 2 * cell_is(first, COLUMN_THREADS, threads) + cell_is(first, COLUMN_UV, "plane");
        if (count_groups(execution, BY_INPUT) < inputs || rank < best_rank)
            continue;
        if (rank > best_rank || !(mean_of(execution, COLUMN_NS) > mean_of(best, COLUMN_NS))) {
            best = execution;
            best_rank = rank;
        }
    }
    return best ? g_ptr_array_ref(best) : NULL;
}

/* NaN if they are for another count of threads. */
static double time_of(const GPtrArray *rows, const char *threads) {
    const result_row *first = row_at(rows, 0);
    return is_gpu_row(first) || cell_is(first, COLUMN_THREADS, threads) ? mean_of(rows, COLUMN_NS)
                                                                        : NAN;
}

static char *curve_of(const comparison *self, const result_row *row, bool is_srgb_twin) {
    const char *const *text = row->text;
    GString *label = g_string_new(cell_is(row, COLUMN_FAMILY, "control") ? "control/" : "");
    g_string_append_printf(label, "%s%s", text[COLUMN_METHOD], namesake_mark(self->rows, row));
    if (!cell_is(row, COLUMN_KERNEL, "box"))
        g_string_append_printf(label, "/kernel:%s", text[COLUMN_KERNEL]);
    if (is_srgb_twin)
        g_string_append(label, "/color:srgb");
    if (!cell_is(row, COLUMN_LAYOUT, "compact"))
        g_string_append_printf(label, "/layout:%s", text[COLUMN_LAYOUT]);
    if (cell_is(row, COLUMN_PYRAMID, "dense"))
        g_string_append(label, "/pyramid:dense");
    return g_string_free(label, FALSE);
}

/* One for each filter that ran on all the comparison's inputs. */
static void add_points(comparison *self, const GPtrArray *rows, bool are_srgb_twins) {
    guint inputs = count_groups(self->rows, BY_INPUT);
    g_autoptr(GPtrArray) curves = group_rows(rows, BY_FILTER & ~BY(N));
    for (guint c = 0; c < curves->len; c++) {
        g_autoptr(GPtrArray) filters = group_rows(curves->pdata[c], BY(N));
        for (guint f = 0; f < filters->len; f++) {
            filter_point point = {.rows = standing_rows(filters->pdata[f], inputs, self->threads),
                                  .is_srgb_twin = are_srgb_twins};
            if (!point.rows)
                continue;
            point.curve = curve_of(self, row_at(point.rows, 0), are_srgb_twins);
            point.mae = mean_of(point.rows, COLUMN_MAE);
            point.ns = time_of(point.rows, self->threads);
            for (int way = 0; way < WAY_COUNT; way++)
                point.ns_by_way[way] = NAN;
            g_array_append_val(self->points, point);
        }
    }
}

const char *weakness_of(const filter_point *point) {
    bool pops = mean_of(point->rows, COLUMN_POP) > VISIBLE_POP;
    bool drops = mean_of(point->rows, COLUMN_DROPOUT) > VISIBLE_DROPOUT;
    return pops && drops ? "zooms, thin lines" : pops ? "zooms" : drops ? "thin lines" : NULL;
}

static bool competes(const filter_point *point) {
    const result_row *row = row_at(point->rows, 0);
    return point->ns > 0 && point->mae >= 0 && !point->is_srgb_twin && !is_gpu_row(row) &&
           !cell_is(row, COLUMN_FAMILY, "control");
}

static int by_time(const void *a, const void *b) {
    double first = (*(filter_point *const *)a)->ns, second = (*(filter_point *const *)b)->ns;
    return (first > second) - (first < second);
}

static void mark_frontier(comparison *self) {
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    for (guint i = 0; i < self->points->len; i++)
        if (competes(point_at(self, i)))
            g_ptr_array_add(rivals, point_at(self, i));
    g_ptr_array_sort(rivals, by_time);
    double least_error = INFINITY;
    for (guint i = 0; i < rivals->len; i++) {
        filter_point *point = rivals->pdata[i];
        point->on_frontier = point->mae < least_error * (1 - ERROR_SLACK);
        if (point->on_frontier) {
            least_error = point->mae;
            g_ptr_array_add(self->frontier, point);
        }
    }
}

static GPtrArray *rows_in_way(const comparison *self, const GPtrArray *rows,
                              const sampling_way *way) {
    g_autoptr(GPtrArray) in_color = way->color ? rows_with(rows, COLUMN_COLOR, way->color, true)
                                               : rows_like(rows, self->rows, BY_INPUT);
    GPtrArray *kept = g_ptr_array_new();
    for (guint i = 0; i < in_color->len; i++) {
        const result_row *row = row_at(in_color, i);
        if (cell_is(row, COLUMN_LAYOUT, way->layout) && cell_is(row, COLUMN_BATCH, way->batch) &&
            cell_is(row, COLUMN_DIFFERENCES, way->differences))
            add_row_to(kept, row);
    }
    return kept;
}

/* Those of the shared inputs that were sampled in more than one way. */
static GPtrArray *rows_with_ways(const comparison *self, const GPtrArray *rows) {
    g_autoptr(GPtrArray) varied = g_ptr_array_new();
    g_autoptr(GPtrArray) views = group_rows(rows, BY_VIEW);
    for (guint i = 0; i < views->len; i++)
        if (count_groups(views->pdata[i], BY(COLOR) | BY(LAYOUT) | BY_CALL) > 1)
            add_row_to(varied, row_at(views->pdata[i], 0));
    return rows_like(self->rows, varied, BY_VIEW);
}

/* For each filter at N = 16, or with no N, that has a time in two ways or more. */
static void time_ways(comparison *self, const GPtrArray *rows) {
    g_autoptr(GPtrArray) varied = rows_like(rows, self->way_rows, BY_VIEW);
    guint inputs = count_groups(self->way_rows, BY_INPUT);
    for (guint i = 0; i < self->points->len; i++) {
        filter_point *point = point_at(self, i);
        const result_row *first = row_at(point->rows, 0);
        if (point->is_srgb_twin || first->number[COLUMN_N] < GRAZE_MAX_N ||
            !cell_is(first, COLUMN_LAYOUT, "compact"))
            continue;
        g_autoptr(GPtrArray) own =
            rows_like(varied, point->rows, (BY_FILTER & ~BY(LAYOUT)) | BY(BACKEND));
        double times[WAY_COUNT];
        int timed = 0;
        for (int way = 0; way < WAY_COUNT; way++) {
            g_autoptr(GPtrArray) in_way = rows_in_way(self, own, &WAYS[way]);
            g_autoptr(GPtrArray) standing = standing_rows(in_way, inputs, self->threads);
            times[way] = standing ? time_of(standing, self->threads) : NAN;
            timed += times[way] > 0;
        }
        point->has_ways = timed > 1;
        if (point->has_ways)
            memcpy(point->ns_by_way, times, sizeof times);
    }
}

static comparison *compare(const GPtrArray *rows, const char *reference) {
    comparison *self = g_new(comparison, 1);
    *self = (comparison){.reference = reference,
                         .rows = shared_rows(rows),
                         .points = g_array_new(FALSE, FALSE, sizeof(filter_point)),
                         .frontier = g_ptr_array_new()};
    self->threads = fewest_threads(self->rows);
    add_points(self, self->rows, false);
    g_autoptr(GPtrArray) in_any_color = rows_like(rows, self->rows, BY_INPUT & ~BY(COLOR));
    g_autoptr(GPtrArray) not_linear = rows_with(self->rows, COLUMN_COLOR, "linear", false);
    if (not_linear->len == 0) {
        g_autoptr(GPtrArray) srgb = rows_with(in_any_color, COLUMN_COLOR, "srgb", true);
        g_autoptr(GPtrArray) twins = rows_like(srgb, self->rows, BY_CALL);
        add_points(self, twins, true);
    }
    mark_frontier(self);
    self->way_rows = rows_with_ways(self, in_any_color);
    time_ways(self, in_any_color);
    return self;
}

static void comparison_free(void *data) {
    comparison *self = data;
    for (guint i = 0; i < self->points->len; i++) {
        g_ptr_array_unref(point_at(self, i)->rows);
        g_free(point_at(self, i)->curve);
    }
    g_array_unref(self->points);
    g_ptr_array_unref(self->frontier);
    g_ptr_array_unref(self->rows);
    g_ptr_array_unref(self->way_rows);
    g_free(self);
}

GPtrArray *filters_by_reference(const GPtrArray *rows) {
    g_autoptr(GPtrArray) filters = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++)
        if (is_sampler_row(row_at(rows, i)))
            add_row_to(filters, row_at(rows, i));
    g_autoptr(GPtrArray) judged = rows_with(filters, COLUMN_REFERENCE, "", false);
    g_autoptr(GPtrArray) unjudged = rows_with(filters, COLUMN_REFERENCE, "", true);
    GPtrArray *groups = group_rows(judged->len ? judged : unjudged, BY(REFERENCE));
    for (guint i = 0; i < groups->len && judged->len; i++)
        g_ptr_array_extend(groups->pdata[i], unjudged, NULL, NULL);
    return groups;
}

GPtrArray *compare_filters(const GPtrArray *rows, bool by_texture) {
    GPtrArray *comparisons = g_ptr_array_new_with_free_func(comparison_free);
    g_autoptr(GPtrArray) by_reference = filters_by_reference(rows);
    for (guint r = 0; r < by_reference->len; r++) {
        const GPtrArray *filters = by_reference->pdata[r];
        const char *reference = row_at(filters, 0)->text[COLUMN_REFERENCE];
        if (!by_texture) {
            g_ptr_array_add(comparisons, compare(filters, reference));
            continue;
        }
        g_autoptr(GPtrArray) shared = shared_rows(filters);
        /* The full set has foliage as a variant of its first texture, before it has it plain. */
        g_autoptr(GPtrArray) on_shared = rows_like(filters, shared, BY_VIEW | BY(ALPHA));
        g_autoptr(GPtrArray) textures = group_rows(on_shared, BY(TEXTURE));
        for (guint t = 0; t < textures->len && textures->len > 1; t++)
            g_ptr_array_add(comparisons, compare(textures->pdata[t], reference));
    }
    return comparisons;
}
