#include "mips_advice.h"

#include "support/rows.h"
#include "support/text_file.h"

#include <math.h>

typedef struct advice_row {
    char *name;
    uint32_t first_level, width, height;
    bool is_visible, drops_unseen;
    uint64_t hash; /* 0 where the file has none */
} advice_row;

enum { TEXTURE, FIRST_LEVEL, WIDTH, HEIGHT, VISIBLE, HASH, DROPS_UNSEEN, COLUMN_COUNT };
static const char *const COLUMNS[] = {"texture", "firstlevel", "width",     "height",
                                      "visible", "hash",       "dropunseen"};

/* Leaves the reader after the header, which a title may precede. */
static bool find_columns(row_reader *rows, size_t places[COLUMN_COUNT]) {
    while (*rows->at) {
        g_auto(table_row) row = take_row(rows);
        /* Earlier releases wrote neither. */
        unsigned found = 1U << HASH | 1U << DROPS_UNSEEN;
        places[HASH] = places[DROPS_UNSEEN] = SIZE_MAX;
        for (size_t place = row.count; place--;) {
            g_autofree char *key = column_key(row.cells[place]);
            for (int i = 0; i < COLUMN_COUNT; i++)
                if (g_str_equal(key, COLUMNS[i])) {
                    places[i] = place;
                    found |= 1U << i;
                }
        }
        if (found == (1U << COLUMN_COUNT) - 1)
            return true;
    }
    return false;
}

/* Trimmed as a cell is, and with accents composed: macOS stores them apart. Takes `name`. */
static char *comparable(char *name) {
    char *composed = g_utf8_normalize(g_strstrip(name), -1, G_NORMALIZE_NFC);
    g_free(name);
    return composed;
}

/* Without the apostrophe that guards it, its folder, or the number that tells it from a namesake.
 */
static char *file_name_in(const char *cell) {
    char *name =
        g_path_get_basename(cell + (cell[0] == '\'' && cell[1] && strchr("=+-@'", cell[1])));
    char *tilde = strrchr(name, '~');
    if (tilde && g_ascii_string_to_unsigned(tilde + 1, 10, 2, G_MAXINT, NULL, NULL))
        *tilde = '\0';
    return comparable(name);
}

static uint32_t count_at(row_reader *rows, const table_row *row, size_t place, uint32_t low,
                         uint32_t high) {
    double count = number_at(rows, row, place);
    /* 1.024 is no 1, and nor is 2.000 a 2, where a point groups thousands. */
    const char *mark = strpbrk(row->cells[place], ".,");
    if (count != floor(count) || count < low || count > high ||
        (mark && strlen(mark) == strlen(".000") && count * 1000 <= high && count > 0))
        fail("%s, line %zu: '%s' is not a whole number from %u to the limit of %u", rows->path,
             row->line, row->cells[place], low, high);
    return (uint32_t)count;
}

static uint64_t hash_at(const row_reader *rows, const table_row *row, size_t place) {
    const char *cell = cell_at(row, place);
    guint64 hash = 0;
    if (*cell && !g_ascii_string_to_unsigned(cell + 1, 16, 0, G_MAXUINT64, &hash, NULL))
        fail("%s, line %zu: '%s' is not a hash", rows->path, row->line, label_of_text(cell));
    return hash;
}

static void add_row(GArray *advice, row_reader *rows, const size_t *places) {
    g_auto(table_row) cells = take_row(rows);
    if (!cells.count)
        return;
    advice_row row = {file_name_in(cell_at(&cells, places[TEXTURE])),
                      count_at(rows, &cells, places[FIRST_LEVEL], 0, GRAZE_MAX_MIP_LEVELS - 1),
                      count_at(rows, &cells, places[WIDTH], 1, GRAZE_MAX_SIDE),
                      count_at(rows, &cells, places[HEIGHT], 1, GRAZE_MAX_SIDE),
                      count_at(rows, &cells, places[VISIBLE], 0, 1),
                      *cell_at(&cells, places[DROPS_UNSEEN]) &&
                          count_at(rows, &cells, places[DROPS_UNSEEN], 0, 1),
                      hash_at(rows, &cells, places[HASH])};
    if (!row.is_visible && !row.drops_unseen)
        row.first_level = 0;
    g_array_append_val(advice, row);
}

static void clear_row(void *row) {
    g_free(((advice_row *)row)->name);
}

GArray *read_advice(const char *path) {
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *file = g_build_filename(path, is_folder ? "residency.csv" : NULL, NULL);
    GError *error = NULL;
    g_autofree char *text = read_text_file(file, NULL, &error);
    if (!text)
        fail("--first-level: '%s' is neither a level nor a residency.csv: %s", file,
             error->message);
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        size_t places[COLUMN_COUNT] = {0};
        row_reader rows = {.path = file, .at = text, .delimiter = *delimiter};
        if (!find_columns(&rows, places))
            continue;
        GArray *advice = g_array_new(FALSE, FALSE, sizeof(advice_row));
        g_array_set_clear_func(advice, clear_row);
        while (*rows.at)
            add_row(advice, &rows, places);
        return advice;
    }
    fail("%s is not a residency.csv: it must have the columns texture, first_level, width, height "
         "and visible",
         file);
}

uint32_t advised_first_level(const GArray *advice, const char *spec, const image *level0,
                             uint64_t hash) {
    g_autofree char *name = comparable(label_of_path(spec));
    const advice_row *finest = NULL;
    bool has_namesake = false;
    /* Rows that cannot be told apart each keep what any of them needs. */
    for (guint i = 0; i < advice->len; i++) {
        const advice_row *row = &g_array_index(advice, advice_row, i);
        if (!g_str_equal(row->name, name) || row->width != level0->width ||
            row->height != level0->height)
            continue;
        has_namesake = true;
        if ((!row->hash || row->hash == hash) &&
            (!finest || row->first_level < finest->first_level))
            finest = row;
    }
    if (!finest)
        warn("%s: %s, so it keeps every level", spec,
             has_namesake ? "its texels are not those that were measured under its name"
                          : "no texture of its name and size was measured");
    else if (!finest->is_visible)
        warn("%s: it was never seen in the measurement, or could not be measured, so it keeps %s",
             spec,
             finest->first_level ? "only its last level, as --drop-unseen asked" : "every level");
    return finest ? finest->first_level : 0;
}
