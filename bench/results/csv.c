#include "csv.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* A leading apostrophe keeps a spreadsheet from taking text for a formula. */
void csv_text(GString *csv, const char *text) {
    g_autoptr(GString) cell = g_string_new(text);
    bool guarded = cell->len && strchr("=+-@\t\r'", cell->str[0]);
    const char *quote = strpbrk(cell->str, ",;\"\r\n") ? "\"" : "";
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(csv, "%s%s%s%s,", quote, guarded ? "'" : "", cell->str, quote);
}

void csv_number(GString *csv, double value) {
    if (isfinite(value))
        g_string_append_printf(csv, value == floor(value) ? "%.0f" : "%.7g", value);
    g_string_append_c(csv, ',');
}

/* The leading letter keeps a spreadsheet from reading a hash as a number. */
void csv_hash(GString *csv, uint64_t hash) {
    g_string_append_printf(csv, "h%016" PRIx64 ",", hash);
}

void csv_end_row(GString *csv) {
    g_string_append(g_string_truncate(csv, csv->len - 1), "\r\n");
}

GString *csv_new(const char *header) {
    return g_string_append(g_string_new(header), "\r\n");
}

void csv_row(GString *csv, const char *kinds, ...) {
    va_list cells;
    va_start(cells, kinds);
    for (; *kinds; kinds++)
        if (*kinds == 's')
            csv_text(csv, va_arg(cells, const char *));
        else if (*kinds == 'h')
            csv_hash(csv, va_arg(cells, uint64_t));
        else
            csv_number(csv, *kinds == 'u' ? va_arg(cells, uint32_t) : va_arg(cells, double));
    va_end(cells);
    csv_end_row(csv);
}
