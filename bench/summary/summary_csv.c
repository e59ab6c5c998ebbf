/* summary.csv and summary-by-texture.csv: a row for each point that is plotted. */
#include "summary.h"

#include "comparison.h"
#include "results/csv.h"

/* The columns of results.csv that a point has under the same names. */
static const result_column CARRIED[] = {
    COLUMN_PROBES,  COLUMN_POP,      COLUMN_DROPOUT,   COLUMN_COPY_ERROR, COLUMN_SHIMMER,
    COLUMN_FLICKER, COLUMN_SSIM,     COLUMN_ALPHA_MAE, COLUMN_FAMILY,     COLUMN_BACKEND,
    COLUMN_KERNEL,  COLUMN_LAYOUT,   COLUMN_COLOR,     COLUMN_FORMAT,     COLUMN_WRAP,
    COLUMN_ALPHA,   COLUMN_ROUNDING, COLUMN_UV,        COLUMN_TEXTURE,    COLUMN_SCENE,
    COLUMN_SIZE,    COLUMN_THREADS,  COLUMN_BATCH,     COLUMN_LOD_BIAS};

static GString *new_summary(void) {
    GString *csv = g_string_new(
        "method,n,reference,mae,ns_per_item,overhead,on_frontier,curve,bad_at,ns_low,ns_high,");
    for (size_t i = 0; i < G_N_ELEMENTS(CARRIED); i++)
        csv_text(csv, COLUMNS[CARRIED[i]].name);
    for (int way = 0; way < WAY_COUNT; way++)
        csv_text(csv, WAYS[way].column);
    csv_text(csv, "schema");
    csv_text(csv, COLUMNS[COLUMN_PYRAMID].name);
    csv_end_row(csv);
    return csv;
}

static void add_point(GString *csv, const comparison *field, const filter_point *point) {
    const result_row *first = row_at(point->rows, 0);
    bool names_reference = *field->reference && !g_str_equal(field->reference, "box");
    g_autofree char *curve =
        g_strconcat(point->curve, names_reference ? "/reference:" : NULL, field->reference, NULL);
    csv_text(csv, first->text[COLUMN_METHOD]);
    csv_number(csv, first->number[COLUMN_N]);
    csv_text(csv, field->reference);
    csv_number(csv, point->mae);
    csv_number(csv, point->ns);
    csv_number(csv, mean_of(point->rows, COLUMN_OVERHEAD));
    csv_number(csv, point->on_frontier);
    csv_text(csv, curve);
    csv_text(csv, weakness_of(point));
    csv_number(csv, point->ns > 0 ? mean_of(point->rows, COLUMN_NS_LOW) : point->ns);
    csv_number(csv, point->ns > 0 ? mean_of(point->rows, COLUMN_NS_HIGH) : point->ns);
    for (size_t i = 0; i < G_N_ELEMENTS(CARRIED); i++) {
        cell_kind kind = COLUMNS[CARRIED[i]].kind;
        /* Where a point's inputs differ in a text, its cell has each value. */
        g_autofree char *text = kind == AS_TEXT ? values_of(point->rows, CARRIED[i], " + ") : NULL;
        if (text)
            csv_text(csv, text);
        else
            csv_number(csv, kind == AS_FIGURE ? mean_of(point->rows, CARRIED[i])
                                              : first->number[CARRIED[i]]);
    }
    for (int way = 0; way < WAY_COUNT; way++)
        csv_number(csv, point->ns_by_way[way]);
    csv_number(csv, SCHEMA);
    csv_text(csv, first->text[COLUMN_PYRAMID]);
    csv_end_row(csv);
}

GString *summary_csv(const GPtrArray *rows, bool by_texture) {
    GString *csv = new_summary();
    g_autoptr(GPtrArray) comparisons = compare_filters(rows, by_texture);
    for (guint c = 0; c < comparisons->len; c++) {
        const comparison *field = comparisons->pdata[c];
        for (guint i = 0; i < field->points->len; i++)
            add_point(csv, field, point_at(field, i));
    }
    return csv;
}
