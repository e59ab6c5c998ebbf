#include "table.h"

#include "cases/names.h"
#include "frontier.h"

#include <math.h>

typedef struct row {
    char *label;
    const bench_contender *contender;
    geometric_mean mae, flicker, probes, overhead;
    GArray *cells; /* by column */
    bool on_frontier;
} row;

typedef struct cell {
    geometric_mean ns, speedup;
} cell;

typedef struct table {
    GArray *rows;
    GPtrArray *headings;
    int label_width;
} table;

static void clear_row(void *line) {
    g_free(((row *)line)->label);
    g_array_unref(((row *)line)->cells);
}

static row *row_at(const table *grid, size_t index) {
    return &g_array_index(grid->rows, row, index);
}

static row *find_row(table *grid, const bench_case *item) {
    const bench_contender *contender = item->config.contender;
    g_autoptr(GString) label = name_stem(&item->config);
    if (contender->role == ROLE_BUILDER || item->input->stands_apart)
        g_string_append_printf(label, "/%s", item->input->texture->label);
    g_string_append(label, item->variant);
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
    add_to_mean(&line->mae, item->found.error.mae);
    add_to_mean(&line->flicker, item->found.flicker);
    add_to_mean(&line->probes, item->found.probes);
    add_to_mean(&line->overhead, item->found.overhead);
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

static void print_number(int width, int decimals, double value) {
    if (isnan(value))
        printf(" %*s", width, "-");
    else
        printf(" %*.*f", width, decimals, value);
}

static int column_width(const table *grid, guint column) {
    return MAX(9, (int)strlen(grid->headings->pdata[column]));
}

static void print_rows(const table *grid, const char *title, bool builds) {
    printf("\n%s\n  %-*s %7s", title, grid->label_width, "case", "MAE");
    printf(builds ? " %7s" : " flicker  probes %7s", "memory");
    for (guint column = 0; column < grid->headings->len; column++)
        printf(" %*s", column_width(grid, column), (char *)grid->headings->pdata[column]);
    puts(" speed-up");
    for (const row *line = row_at(grid, 0); line < row_at(grid, grid->rows->len); line++) {
        printf("%c %-*s", line->on_frontier ? '*' : ' ', grid->label_width, line->label);
        print_number(7, 2, mean_value(line->mae));
        if (!builds) {
            print_number(7, 2, mean_value(line->flicker));
            print_number(7, 2, mean_value(line->probes));
        }
        print_number(7, 2, mean_value(line->overhead));
        double speedup = NAN;
        for (guint column = 0; column < grid->headings->len; column++) {
            print_number(column_width(grid, column), builds ? 3 : 2,
                         mean_value(cell_at(line, column)->ns));
            speedup = fmax(speedup, mean_value(cell_at(line, column)->speedup));
        }
        print_number(8, 1, speedup);
        putchar('\n');
    }
}

/* Of the builds, or of the rest; on one texture, or with NULL on all. */
static void print_table(const case_list *list, bool builds, const char *texture) {
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(row));
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    g_array_set_clear_func(rows, clear_row);
    table grid = {.rows = rows, .headings = headings};
    for (size_t i = 0; i < list->cases->len; i++) {
        bench_case *item = case_at(list, i);
        if ((item->config.contender->role == ROLE_BUILDER) == builds &&
            (!texture || texture_label(item->input) == texture)) {
            add_case(&grid, item);
            g_ptr_array_add(shown, item);
        }
    }
    if (rows->len == 0)
        return;
    g_autofree char *title =
        builds ? g_strdup("Builds: ns a level-0 texel, by back end/threads")
               : g_strdup_printf("Filters%s%s: ns a pixel, by back end/threads (geometric means "
                                 "over %sscenes)",
                                 texture ? " on " : "", texture ? texture : "",
                                 texture ? "" : "textures and ");
    g_autoptr(GString) frontier = mark_frontier(&grid, &(case_list){.cases = shown});
    print_rows(&grid, title, builds);
    fputs(frontier->str, stdout);
}

void print_tables(const case_list *list, bool by_texture) {
    g_autoptr(GHashTable) printed = g_hash_table_new(NULL, NULL);
    print_table(list, true, NULL);
    for (size_t i = 0; by_texture && i < list->cases->len; i++) {
        const char *texture = texture_label(case_at(list, i)->input);
        if (g_hash_table_add(printed, (char *)texture))
            print_table(list, false, texture);
    }
    print_table(list, false, NULL);
}
