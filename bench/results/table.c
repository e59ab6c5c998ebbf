#include "table.h"

#include "cases/names.h"
#include "frontier.h"

#include <math.h>

static const struct {
    const char *heading;
    size_t offset;
    int decimals;
    bool is_plain; /* its mean is, as a 0 on one input would swamp a geometric one */
} FIGURES[] = {{"MAE", offsetof(figures, error.mae), 2, false},
               {"alpha", offsetof(figures, alpha_mae), 2, true},
               {"coverage", offsetof(figures, coverage_error), 3, true},
               {"SSIM", offsetof(figures, ssim), 3, true},
               {"flicker", offsetof(figures, flicker), 2, false},
               {"shimmer", offsetof(figures, shimmer), 2, false},
               {"pop", offsetof(figures, pop), 2, false},
               {"dropout", offsetof(figures, dropout), 2, true},
               {"copy", offsetof(figures, copy_error), 2, true},
               {"probes", offsetof(figures, probes), 2, false},
               {"memory", offsetof(figures, overhead), 2, false}};

typedef struct row {
    char *label;
    const bench_contender *contender;
    geometric_mean means[G_N_ELEMENTS(FIGURES)];
    double sums[G_N_ELEMENTS(FIGURES)];
    GArray *cells; /* by column */
    bool on_frontier;
} row;

typedef struct cell {
    geometric_mean ns, speedup;
} cell;

typedef struct table {
    GArray *rows;
    GPtrArray *headings;
    GPtrArray *shared_settings; /* that the title gives, in place of every label */
    int label_width;
} table;

static void clear_row(void *line) {
    g_free(((row *)line)->label);
    g_array_unref(((row *)line)->cells);
}

static row *row_at(const table *grid, size_t index) {
    return &g_array_index(grid->rows, row, index);
}

/* A kernel is never among them, as it is part of what a row's filter is. */
static GPtrArray *find_shared_settings(const GPtrArray *cases) {
    GPtrArray *shared = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) settings = g_strsplit(((const bench_case *)cases->pdata[0])->variant, "/", -1);
    for (char **setting = settings; *setting; setting++) {
        bool is_shared = **setting && !g_str_has_prefix(*setting, "kernel:");
        for (size_t i = 1; i < cases->len && is_shared; i++) {
            g_auto(GStrv) own = g_strsplit(((const bench_case *)cases->pdata[i])->variant, "/", -1);
            is_shared = g_strv_contains((const char *const *)own, *setting);
        }
        if (is_shared)
            g_ptr_array_add(shared, g_strdup(*setting));
    }
    return shared;
}

static row *find_row(table *grid, const bench_case *item) {
    const bench_contender *contender = item->config.contender;
    g_autoptr(GString) label = name_stem(&item->config);
    if (contender->role == ROLE_BUILDER || item->input->stands_apart)
        g_string_append_printf(label, "/%s", item->input->texture->label);
    g_auto(GStrv) settings = g_strsplit(item->variant, "/", -1);
    for (char **setting = settings; *setting; setting++)
        if (**setting &&
            !g_ptr_array_find_with_equal_func(grid->shared_settings, *setting, g_str_equal, NULL))
            g_string_append_printf(label, "/%s", *setting);
    for (size_t i = 0; i < grid->rows->len; i++)
        if (row_at(grid, i)->contender == contender &&
            g_str_equal(row_at(grid, i)->label, label->str))
            return row_at(grid, i);
    row added = {.label = g_strdup(label->str),
                 .contender = contender,
                 .cells = g_array_new(FALSE, TRUE, sizeof(cell))};
    grid->label_width = MAX(grid->label_width, (int)label->len);
    return row_at(grid, g_array_append_val(grid->rows, added)->len - 1);
}

static cell *cell_at(const row *line, guint column) {
    if (column >= line->cells->len)
        g_array_set_size(line->cells, column + 1);
    return &g_array_index(line->cells, cell, column);
}

static void add_case(table *grid, const bench_case *item) {
    row *line = find_row(grid, item);
    g_autofree char *heading =
        g_strdup_printf("%s/%u", backend_name(&item->config), item->config.threads);
    guint column;
    if (!g_ptr_array_find_with_equal_func(grid->headings, heading, g_str_equal, &column)) {
        column = grid->headings->len;
        g_ptr_array_add(grid->headings, g_strdup(heading));
    }
    add_to_mean(&cell_at(line, column)->ns, item->found.ns);
    add_to_mean(&cell_at(line, column)->speedup, item->found.speedup);
    /* Each input counts once for every execution of the row, and so equally. */
    for (size_t i = 0; i < G_N_ELEMENTS(FIGURES); i++) {
        double value;
        memcpy(&value, (const char *)&item->found + FIGURES[i].offset, sizeof value);
        add_to_mean(&line->means[i], value);
        line->sums[i] += isnan(value) ? 0 : value;
    }
}

static double figure_of(const row *line, size_t index) {
    geometric_mean mean = line->means[index];
    return FIGURES[index].is_plain && mean.count > 0 ? line->sums[index] / mean.count
                                                     : mean_value(mean);
}

/* Marks the frontier's rows, and returns the lines that follow the table. */
static GString *mark_frontier(table *grid, const case_list *list) {
    uint32_t threads;
    g_autoptr(GArray) points = find_frontier(list, &threads);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < points->len; i++) {
        const frontier_point *point = &g_array_index(points, frontier_point, i);
        const bench_case *first = point->cases->pdata[0];
        for (size_t k = 0; k < point->cases->len; k++)
            find_row(grid, point->cases->pdata[k])->on_frontier = true;
        if (i == 0)
            g_string_printf(text,
                            "\n* On the error-versus-time frontier (%s reference, threads:%u), "
                            "fastest first:\n",
                            first->found.reference, threads);
        g_string_append_printf(text, "  %-*s  MAE %6.2f  at %7.2f ns a pixel\n", grid->label_width,
                               find_row(grid, first)->label, point->mae, point->ns);
    }
    return text;
}

/* The heading's line and then each row's, to which columns are added. */
static GPtrArray *start_lines(const table *grid) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(lines, g_strdup_printf("  %-*s", grid->label_width, "case"));
    for (const row *line = row_at(grid, 0); line < row_at(grid, grid->rows->len); line++)
        g_ptr_array_add(lines, g_strdup_printf("%c %-*s", line->on_frontier ? '*' : ' ',
                                               grid->label_width, line->label));
    return lines;
}

/* With a value for each row. It is as wide as they need, and is left out if all are NaN. */
static void add_column(GPtrArray *lines, const char *heading, int decimals, const double *values) {
    int width = 0;
    for (size_t i = 0; i + 1 < lines->len; i++)
        if (!isnan(values[i]))
            width = MAX(width, snprintf(NULL, 0, " %.*f", decimals, values[i]));
    if (width == 0)
        return;
    width = MAX(width, (int)strlen(heading));
    for (size_t i = 0; i < lines->len; i++) {
        g_autofree char *start = lines->pdata[i];
        lines->pdata[i] = i == 0 || isnan(values[i - 1])
                              ? g_strdup_printf("%s %*s", start, width, i ? "-" : heading)
                              : g_strdup_printf("%s %*.*f", start, width, decimals, values[i - 1]);
    }
}

static void print_rows(const table *grid, bool builds) {
    size_t count = grid->rows->len;
    g_autoptr(GPtrArray) lines = start_lines(grid);
    g_autofree double *values = g_new0(double, count);
    for (size_t figure = 0; figure < G_N_ELEMENTS(FIGURES); figure++) {
        for (size_t i = 0; i < count; i++)
            values[i] = figure_of(row_at(grid, i), figure);
        add_column(lines, FIGURES[figure].heading, FIGURES[figure].decimals, values);
    }
    for (guint column = 0; column < grid->headings->len; column++) {
        for (size_t i = 0; i < count; i++)
            values[i] = mean_value(cell_at(row_at(grid, i), column)->ns);
        add_column(lines, grid->headings->pdata[column], builds ? 3 : 2, values);
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = NAN;
        for (guint column = 0; column < grid->headings->len; column++)
            values[i] = fmax(values[i], mean_value(cell_at(row_at(grid, i), column)->speedup));
    }
    add_column(lines, "speed-up", 1, values);
    for (size_t i = 0; i < lines->len; i++)
        puts(lines->pdata[i]);
}

static void print_title(const table *grid, const GPtrArray *cases, bool builds,
                        const char *texture) {
    const char *judged_by = "";
    for (size_t i = 0; i < cases->len && !*judged_by; i++)
        judged_by = ((const bench_case *)cases->pdata[i])->found.reference;
    printf("\n%s%s%s: ", builds ? "Builds" : "Filters", texture ? " on " : "",
           texture ? texture : "");
    if (*judged_by)
        printf("error against the %s reference; ", judged_by);
    printf("ns a %s, by back end/threads\n", builds ? "level-0 texel" : "pixel");
    if (!builds)
        printf("Means over %sscenes\n", texture ? "" : "textures and ");
    for (size_t i = 0; i < grid->shared_settings->len; i++)
        printf("%s%s%s", i ? "" : "All with ", (char *)grid->shared_settings->pdata[i],
               i + 1 < grid->shared_settings->len ? ", " : "\n");
}

static void print_table(GPtrArray *cases, bool builds, const char *texture) {
    if (cases->len == 0)
        return;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(row));
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    g_array_set_clear_func(rows, clear_row);
    g_autoptr(GPtrArray) settings = find_shared_settings(cases);
    table grid = {.rows = rows, .headings = headings, .shared_settings = settings};
    for (size_t i = 0; i < cases->len; i++)
        add_case(&grid, cases->pdata[i]);
    g_autoptr(GString) frontier = mark_frontier(&grid, &(case_list){.cases = cases});
    print_title(&grid, cases, builds, texture);
    print_rows(&grid, builds);
    fputs(frontier->str, stdout);
}

/* The box stands in where no case has any. */
static GArray *references_of(const case_list *list) {
    bool is_used[REFERENCE_KINDS] = {0};
    for (size_t i = 0; i < list->cases->len; i++)
        is_used[case_at(list, i)->weighting] |= has_reference(case_at(list, i));
    GArray *references = g_array_new(FALSE, TRUE, sizeof(reference));
    for (int kind = 0; kind < REFERENCE_KINDS; kind++)
        if (is_used[kind])
            g_array_append_vals(references, &(reference){kind}, 1);
    return g_array_set_size(references, MAX(references->len, 1));
}

/* A frame that is too large to judge stands in every table, as it does on every plot. Builds and
 * level counts stand only in the first. */
static bool belongs_under(const bench_case *item, reference kind, bool is_first) {
    if (has_reference(item))
        return item->weighting == kind;
    return is_first || item->config.contender->role == ROLE_SAMPLER;
}

/* Of the builds, or of the rest; on one texture, or with NULL on all. */
static void print_each_reference(const case_list *list, bool builds, const char *texture) {
    g_autoptr(GArray) references = references_of(list);
    for (size_t k = 0; k < references->len; k++) {
        g_autoptr(GPtrArray) shown = g_ptr_array_new();
        for (size_t i = 0; i < list->cases->len; i++) {
            bench_case *item = case_at(list, i);
            if ((item->config.contender->role == ROLE_BUILDER) == builds &&
                (!texture || texture_label(item->input) == texture) &&
                belongs_under(item, g_array_index(references, reference, k), k == 0))
                g_ptr_array_add(shown, item);
        }
        print_table(shown, builds, texture);
    }
}

void print_tables(const case_list *list, bool by_texture) {
    g_autoptr(GHashTable) printed = g_hash_table_new(NULL, NULL);
    print_each_reference(list, true, NULL);
    for (size_t i = 0; by_texture && i < list->cases->len; i++) {
        const char *texture = texture_label(case_at(list, i)->input);
        if (g_hash_table_add(printed, (char *)texture))
            print_each_reference(list, false, texture);
    }
    print_each_reference(list, false, NULL);
}
