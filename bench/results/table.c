#include "table.h"

#include "cases/names.h"

#include <math.h>

enum { MAX_COLUMNS = 24 };

typedef struct geometric_mean {
    double log_sum, count;
} geometric_mean;

typedef struct row {
    char *label;
    const bench_case *first;
    geometric_mean mae, flicker, probes, overhead, speedups[MAX_COLUMNS], times[MAX_COLUMNS];
    bool on_frontier;
} row;

typedef struct table {
    GArray *rows;
    GPtrArray *columns;
    uint32_t fewest_threads;
    int label_width;
} table;

static void add_to(geometric_mean *mean, double value) {
    if (!isnan(value))
        *mean = (geometric_mean){mean->log_sum + log(value), mean->count + 1};
}

static double value_in(geometric_mean mean) {
    return mean.count > 0 ? exp(mean.log_sum / mean.count) : NAN;
}

static row *row_at(const table *grid, size_t index) {
    return &g_array_index(grid->rows, row, index);
}

static row *find_row(table *grid, const bench_case *item) {
    const bench_contender *contender = item->config.contender;
    GString *label = g_string_new(NULL);
    g_string_printf(label, "%s/%s", contender->family, contender->entry.name);
    if (item->config.n)
        g_string_append_printf(label, "/n:%u", item->config.n);
    if ((contender->role == ROLE_BUILDER) || item->input->stands_apart)
        g_string_append_printf(label, "/%s", item->input->texture->label);
    row added = {.label = g_string_free(g_string_append(label, item->variant), FALSE),
                 .first = item};
    for (size_t i = 0; i < grid->rows->len; i++)
        if (row_at(grid, i)->first->config.contender == contender &&
            g_str_equal(row_at(grid, i)->label, added.label)) {
            g_free(added.label);
            return row_at(grid, i);
        }
    grid->label_width = MAX(grid->label_width, (int)strlen(added.label));
    return row_at(grid, g_array_append_val(grid->rows, added)->len - 1);
}

static void add_case(table *grid, const bench_case *item) {
    row *line = find_row(grid, item);
    char *heading = g_strdup_printf("%s/%u", labels_of(item).backend, item->config.threads);
    guint column;
    if (g_ptr_array_find_with_equal_func(grid->columns, heading, g_str_equal, &column)) {
        g_free(heading);
    } else {
        column = grid->columns->len;
        g_ptr_array_add(grid->columns, heading);
    }
    add_to(&line->times[MIN(column, MAX_COLUMNS - 1)], item->found.ns);
    add_to(&line->speedups[MIN(column, MAX_COLUMNS - 1)], item->found.speedup);
    /* Each input counts once for every execution of the row, and so equally. */
    add_to(&line->mae, item->found.error.mae);
    add_to(&line->flicker, item->found.flicker);
    add_to(&line->probes, item->found.probes);
    add_to(&line->overhead, item->found.overhead);
}

static uint32_t threads_of(const table *grid, size_t column) {
    return (uint32_t)g_ascii_strtoull(strrchr(grid->columns->pdata[column], '/') + 1, NULL, 10);
}

static double best_time(const table *grid, const row *line) {
    double best = NAN;
    for (size_t column = 0; column < MIN(grid->columns->len, MAX_COLUMNS); column++)
        if (threads_of(grid, column) == grid->fewest_threads)
            best = fmin(best, value_in(line->times[column]));
    return best;
}

/* Rows compete on the first input's settings. Where a filter was also timed computing its own UVs,
 * as a peer that draws does, that row stands for it. */
static bool competes(const table *grid, const row *line) {
    const bench_case *item = line->first;
    const bench_case *lead = row_at(grid, 0)->first;
    if ((item->config.contender->role != ROLE_SAMPLER ||
         g_str_equal(item->config.contender->family, "control")) ||
        isnan(value_in(line->mae) + best_time(grid, line)))
        return false;
    if (item->input != lead->input || item->config.batch != lead->config.batch ||
        (item->config.uv == UV_DIFFERENCES) != (lead->config.uv == UV_DIFFERENCES))
        return false;
    for (size_t i = 0; i < grid->rows->len; i++) {
        const row *other = row_at(grid, i);
        bool is_twin = other->first->input == item->input &&
                       other->first->config.contender == item->config.contender &&
                       other->first->config.n == item->config.n;
        if (is_twin && other->first->config.uv == UV_PLANE && other != line)
            return false;
    }
    return true;
}

static int by_time(const void *a, const void *b, void *grid) {
    double first = best_time(grid, *(const row *const *)a);
    double second = best_time(grid, *(const row *const *)b);
    return (first > second) - (first < second);
}

static GString *find_frontier(table *grid) {
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();
    for (size_t i = 0; i < grid->rows->len; i++)
        if (competes(grid, row_at(grid, i)))
            g_ptr_array_add(rivals, row_at(grid, i));
    g_ptr_array_sort_with_data(rivals, by_time, grid);
    GString *text = g_string_new(NULL);
    double least_error = INFINITY;
    for (size_t i = 0; i < rivals->len; i++) {
        row *line = rivals->pdata[i];
        line->on_frontier = value_in(line->mae) < least_error;
        if (!line->on_frontier)
            continue;
        least_error = value_in(line->mae);
        g_string_append_printf(text, "  %-*s  MAE %6.2f  at %7.2f ns a pixel\n", grid->label_width,
                               line->label, least_error, best_time(grid, line));
    }
    return text;
}

static void print_cell(int width, int decimals, double value) {
    if (isnan(value))
        printf(" %*s", width, "-");
    else
        printf(" %*.*f", width, decimals, value);
}

static void print_rows(const table *grid, bool builds) {
    size_t columns = MIN(grid->columns->len, MAX_COLUMNS);
    printf(
        "\n%s\n  %-*s %7s",
        builds
            ? "Builds: ns a level-0 texel, by back end/threads"
            : "Filters: ns a pixel, by back end/threads (geometric means over textures and scenes)",
        grid->label_width, "case", "MAE");
    printf(builds ? " %7s" : " flicker  probes %7s", "memory");
    for (size_t column = 0; column < columns; column++)
        printf(" %9s", (char *)grid->columns->pdata[column]);
    puts(" speed-up");
    for (const row *line = row_at(grid, 0); line < row_at(grid, grid->rows->len); line++) {
        printf("%c %-*s", line->on_frontier ? '*' : ' ', grid->label_width, line->label);
        print_cell(7, 2, value_in(line->mae));
        if (!builds) {
            print_cell(7, 2, value_in(line->flicker));
            print_cell(7, 2, value_in(line->probes));
        }
        print_cell(7, 2, value_in(line->overhead));
        double speedup = NAN;
        for (size_t column = 0; column < columns; column++) {
            print_cell(9, builds ? 3 : 2, value_in(line->times[column]));
            speedup = fmax(speedup, value_in(line->speedups[column]));
        }
        print_cell(8, 1, speedup);
        putchar('\n');
    }
}

void print_table(const case_list *list) {
    for (int builds = 1; builds >= 0; builds--) {
        g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(row));
        g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
        table grid = {.rows = rows, .columns = columns, .fewest_threads = UINT32_MAX};
        for (size_t i = 0; i < list->cases->len; i++) {
            const bench_case *item = list->cases->pdata[i];
            if ((item->config.contender->role == ROLE_BUILDER) != builds)
                continue;
            add_case(&grid, item);
            /* Golden is always on one thread, and says nothing of what the run asked for. */
            if (item->config.backend != GRAZE_BACKEND_GOLDEN)
                grid.fewest_threads = MIN(grid.fewest_threads, item->config.threads);
        }
        if (rows->len == 0)
            continue;
        if (grid.fewest_threads == UINT32_MAX)
            grid.fewest_threads = threads_of(&grid, 0);
        g_autoptr(GString) frontier = find_frontier(&grid);
        print_rows(&grid, builds);
        if (frontier->len)
            printf("\n* On the error-versus-time frontier (%s reference, threads:%u), fastest "
                   "first:\n%s",
                   row_at(&grid, 0)->first->found.reference, grid.fewest_threads, frontier->str);
        for (size_t i = 0; i < rows->len; i++)
            g_free(row_at(&grid, i)->label);
    }
}
