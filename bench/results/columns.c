#include "columns.h"

#include "cases/names.h"
#include "csv.h"
#include "quality/area.h"

#include <inttypes.h>
#include <math.h>

#define DESCRIBE_COLUMN(id, name, kind, value) {name, kind},
const struct stored_column COLUMNS[] = {FOR_EACH_COLUMN(DESCRIBE_COLUMN)};

static double unless_zero(uint32_t count) {
    return count ? (double)count : NAN;
}

static void add_row(GString *csv, const bench_case *item) {
    const run_config *config = &item->config;
    const graze_texture_desc *desc = &item->input->desc;
    const figures *found = &item->found;
    case_labels labels = labels_of(item);
    uint64_t version = desc->is_cube                  ? CUBE_TRUTH_VERSION
                       : isnan(found->coverage_error) ? TRUTH_VERSION
                                                      : BUILD_ALPHA_VERSION;
    g_autofree char *truth_version = g_strdup_printf("h%016" PRIx64, version);
#define ADD_CELL(id, name, kind, value) CSV_CELL(csv, value);
    FOR_EACH_COLUMN(ADD_CELL)
    csv_end_row(csv);
}

GString *results_csv(const case_list *list) {
    GString *csv = g_string_new(NULL);
    for (int column = 0; column < STORED_COLUMN_COUNT; column++)
        csv_text(csv, COLUMNS[column].name);
    csv_end_row(csv);
    for (size_t i = 0; i < list->cases->len; i++)
        add_row(csv, list->cases->pdata[i]);
    return csv;
}
