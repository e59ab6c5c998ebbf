#include "mips_advice.h"

#include "support/input_files.h"

typedef struct advice_row {
    char *name;
    uint32_t first_level, width, height;
    bool is_visible;
} advice_row;

enum { TEXTURE, FIRST_LEVEL, WIDTH, HEIGHT, VISIBLE, COLUMN_COUNT };
static const char *const COLUMNS[] = {"texture", "first_level", "width", "height", "visible"};

static char *read_as_utf8(const char *path) {
    GError *error = NULL;
    g_autoptr(GBytes) file = read_file(path, &error);
    if (!file)
        fail("--first-level: '%s' is neither a level nor a residency.csv: %s", path,
             error->message);
    gssize size = (gssize)g_bytes_get_size(file);
    return g_utf8_make_valid(size ? g_bytes_get_data(file, NULL) : "", size);
}

/* Moves `text` past the row. */
static GPtrArray *take_row(const char **text, char delimiter) {
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) cell = g_string_new(NULL);
    bool is_quoted = false;
    for (const char *at = *text;; at++) {
        bool ends_row = !*at || (!is_quoted && strchr("\r\n", *at));
        if (ends_row || (!is_quoted && *at == delimiter)) {
            g_ptr_array_add(cells, g_strdup(cell->str));
            g_string_truncate(cell, 0);
        } else if (*at == '"' && !(is_quoted && at[1] == '"')) {
            is_quoted = !is_quoted;
        } else {
            at += *at == '"';
            g_string_append_c(cell, *at);
        }
        if (ends_row) {
            *text = at + strspn(at, "\r\n");
            return cells;
        }
    }
}

/* The text after the header, which a title may precede; or NULL. */
static const char *find_columns(const char *text, char delimiter, guint places[COLUMN_COUNT]) {
    while (*text) {
        g_autoptr(GPtrArray) cells = take_row(&text, delimiter);
        int found = 0;
        for (int i = 0; i < COLUMN_COUNT; i++)
            found += g_ptr_array_find_with_equal_func(cells, COLUMNS[i], g_str_equal, &places[i]);
        if (found == COLUMN_COUNT)
            return text;
    }
    return NULL;
}

/* Without the apostrophe that guards it, its folder, or the number that tells it from a namesake.
 */
static char *file_name_in(const char *cell) {
    char *name =
        g_path_get_basename(cell + (cell[0] == '\'' && cell[1] && strchr("=+-@'", cell[1])));
    char *tilde = strrchr(name, '~');
    if (tilde && g_ascii_string_to_unsigned(tilde + 1, 10, 2, G_MAXINT, NULL, NULL))
        *tilde = '\0';
    return name;
}

static void add_row(GArray *advice, const char *path, GPtrArray *cells, const guint *places) {
    const char *values[COLUMN_COUNT];
    for (int i = 0; i < COLUMN_COUNT; i++)
        values[i] = places[i] < cells->len ? cells->pdata[places[i]] : "";
    if (!*values[TEXTURE] && !*values[FIRST_LEVEL])
        return;
    g_autofree char *where = g_strdup_printf("%s, in the row of %s", path, values[TEXTURE]);
    advice_row row = {file_name_in(values[TEXTURE]),
                      parse_count(where, values[FIRST_LEVEL], 0, GRAZE_MAX_MIP_LEVELS - 1),
                      parse_count(where, values[WIDTH], 1, GRAZE_MAX_SIDE),
                      parse_count(where, values[HEIGHT], 1, GRAZE_MAX_SIDE),
                      parse_count(where, values[VISIBLE], 0, 1)};
    g_array_append_val(advice, row);
}

static void clear_row(void *row) {
    g_free(((advice_row *)row)->name);
}

GArray *read_advice(const char *path) {
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *file = g_build_filename(path, is_folder ? "residency.csv" : NULL, NULL);
    g_autofree char *text = read_as_utf8(file);
    const char *start = text + (g_str_has_prefix(text, "\ufeff") ? strlen("\ufeff") : 0);
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        guint places[COLUMN_COUNT];
        const char *rows = find_columns(start, *delimiter, places);
        if (!rows)
            continue;
        GArray *advice = g_array_new(FALSE, FALSE, sizeof(advice_row));
        g_array_set_clear_func(advice, clear_row);
        while (*rows) {
            g_autoptr(GPtrArray) cells = take_row(&rows, *delimiter);
            add_row(advice, file, cells, places);
        }
        return advice;
    }
    fail("%s is not a residency.csv: it must be UTF-8, with the columns texture, first_level, "
         "width, height and visible",
         file);
}

uint32_t advised_first_level(const GArray *advice, const char *spec, const image *level0) {
    g_autofree char *name = label_of_path(spec);
    const advice_row *finest = NULL;
    /* Namesakes of one size cannot be told apart, so each keeps what any of them needs. */
    for (guint i = 0; i < advice->len; i++) {
        const advice_row *row = &g_array_index(advice, advice_row, i);
        if (g_str_equal(row->name, name) && row->width == level0->width &&
            row->height == level0->height && (!finest || row->first_level < finest->first_level))
            finest = row;
    }
    if (!finest)
        warn("%s: no texture of its name and size was measured, so it keeps every level", spec);
    else if (!finest->is_visible)
        warn("%s: it was never seen in the measurement, which advises level %u", spec,
             finest->first_level);
    return finest ? finest->first_level : 0;
}
