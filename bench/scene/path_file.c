#include "path_file.h"

#include "path_columns.h"
#include "support/text_file.h"

typedef struct path_file {
    row_reader rows;
    table_row header; /* with no cells if there is none */
    path_columns columns;
    GRegex *error_cell;
} path_file;

/* What a spreadsheet writes for a formula that failed, or a column that is too narrow, in any
 * language. It starts like a comment. */
static const char ERROR_CELL[] = "^#(DIV/0!|N/A\\b|(REF|VALUE|NUM|NULL|SPILL|CALC|ERROR)!|NAME\\?|"
                                 "(##+|\\W?\\p{Lu}[\\p{Lu}/0]+[!?]?)\"?[,;\\t] ?\"?[-#\\d])";

/* By the first delimiter that gives it enough cells, which the reader then keeps. */
static table_row take_row_of_any_kind(row_reader *rows) {
    for (const char *delimiter = "\t;,| ";; delimiter++) {
        row_reader trial = *rows;
        trial.delimiter = *delimiter;
        table_row row = take_row(&trial);
        size_t filled = 0;
        for (size_t i = 0; i < row.count; i++)
            filled += *row.cells[i] != '\0';
        if (filled >= KEY_NUMBERS || *delimiter == ANY_GAP) {
            *rows = trial;
            return row;
        }
        clear_table_row(&row);
    }
}

static table_row peek_words(row_reader rows) {
    rows.delimiter = ANY_GAP;
    return take_row(&rows);
}

static void refuse_error_cell(const path_file *file, const table_row *row) {
    if (row->comment && !row->count && g_regex_match(file->error_cell, row->comment, 0, NULL))
        fail("%s, line %zu: '%.*s' is not a finite number", file->rows.path, row->line,
             (int)strcspn(row->comment, ",;\"\t "), row->comment);
}

/* nan counts, so that a row of them is not taken for names. */
static bool is_mostly_numbers(const table_row *words) {
    size_t numbers = 0;
    for (size_t i = 0; i < words->count; i++) {
        char *end;
        g_ascii_strtod(words->cells[i], &end);
        numbers += !*end || strpbrk(words->cells[i], "0123456789") == words->cells[i];
    }
    return 2 * numbers > words->count;
}

static void set_header(path_file *file, table_row *row) {
    const char *path = file->rows.path;
    file->header = *row;
    *row = (table_row){0};
    file->columns = columns_named(file->header.cells);
    if (file->columns.angle)
        fail("%s, line %zu: the column '%s' is an angle; a path needs the point that the camera "
             "looks at, as in x,y,z,tx,ty,tz",
             path, file->header.line, label_of_text(file->columns.angle));
    if (!file->columns.is_settled)
        fail("%s, line %zu: '%.200s' is not a key frame, nor a header that says which columns are "
             "the eye's x,y,z and the target's, as x,y,z,tx,ty,tz does",
             path, file->header.line, label_of_text(g_strjoinv(",", file->header.cells)));
    g_autoptr(GPtrArray) unused = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < file->header.count; i++) {
        bool is_used = false;
        for (int k = 0; k < KEY_NUMBERS; k++)
            is_used |= file->columns.places[k] == i;
        if (!is_used && *file->header.cells[i])
            g_ptr_array_add(unused, label_of_text(file->header.cells[i]));
    }
    g_autofree char *names = first_few(unused);
    if (unused->len)
        warn("%s: only the eye and the target are read; these columns are ignored: %s", path,
             names);
}

/* As numpy.savetxt writes one. Any other comment has no cells. */
static table_row header_in_comment(row_reader rows, const table_row *comment) {
    rows.at = comment->comment + strspn(comment->comment, "#");
    rows.lines_read = comment->line - 1;
    table_row row = take_row_of_any_kind(&rows);
    if (columns_named(row.cells).recognised < KEY_NUMBERS)
        clear_table_row(&row);
    return row;
}

/* A name for each point, as in `eye,target`, stands for three. */
static void spell_out_points(table_row *row) {
    char **names = g_new0(char *, KEY_NUMBERS + 1);
    for (int i = 0; i < KEY_NUMBERS; i++)
        names[i] = g_strdup_printf("%s %c", row->cells[i / 3], 'x' + i % 3);
    if (columns_named(names).recognised == KEY_NUMBERS) {
        g_strfreev(row->cells);
        row->cells = g_steal_pointer(&names);
        row->count = KEY_NUMBERS;
    }
    g_strfreev(names);
}

static bool is_header(const table_row *row, char delimiter) {
    /* A title has any number of words. */
    return delimiter != ANY_GAP || row->count == KEY_NUMBERS ||
           columns_named(row->cells).recognised >= 3;
}

/* Leaves the reader after the header, or on the first key frame. */
static void find_header(path_file *file) {
    g_auto(table_row) commented = {0};
    size_t titles = 0, first_title = 0;
    while (*file->rows.at && !file->header.count) {
        g_auto(table_row) words = peek_words(file->rows);
        if (is_mostly_numbers(&words)) {
            row_reader ahead = file->rows;
            g_auto(table_row) first = take_row_of_any_kind(&ahead);
            file->rows.delimiter = ahead.delimiter;
            if (commented.count == first.count)
                set_header(file, &commented);
            break;
        }
        g_auto(table_row) row = take_row_of_any_kind(&file->rows);
        refuse_error_cell(file, &row);
        if (row.count == 2)
            spell_out_points(&row);
        if (row.count && is_header(&row, file->rows.delimiter)) {
            set_header(file, &row);
        } else if (row.count) {
            first_title = titles++ ? first_title : row.line;
        } else if (row.comment && !commented.count) {
            commented = header_in_comment(file->rows, &row);
        }
    }
    if (titles)
        warn("%s, line %zu: the text above the table is taken for a title (%zu line%s)",
             file->rows.path, first_title, titles, titles == 1 ? "" : "s");
}

/* The header's delimiter keeps empty cells in their places. Rows that were typed may mix others. */
static table_row take_key_row(path_file *file) {
    table_row words = peek_words(file->rows);
    row_reader *rows = &file->rows;
    char delimiter = rows->delimiter;
    table_row row = file->header.count ? take_row(rows) : take_row_of_any_kind(rows);
    size_t width = file->header.count ? file->header.count : KEY_NUMBERS;
    bool is_mixed = !file->header.count ? row.count != width
                                        : row.count < width && (row.count <= 1 || delimiter == ',');
    bool takes_words =
        !words.count || (is_mixed && words.count == KEY_NUMBERS && width == KEY_NUMBERS);
    clear_table_row(takes_words ? &row : &words);
    return takes_words ? words : row;
}

static bool is_units(const table_row *row) {
    g_autofree char *all = g_strjoinv(" ", row->cells);
    /* Or the axes, under a row that names the two points. */
    return g_ascii_strcasecmp(all, "x y z x y z") == 0 ||
           g_regex_match_simple("^[][() ]*((-|[mck]?m|ft|in|m?s|met(er|re)s|units?)([][() ]+|$))+$",
                                all, G_REGEX_CASELESS, 0);
}

/* A line drawn across the table, or Markdown's fence round it. */
static bool is_rule(const table_row *row) {
    return row->count == 1 && strlen(row->cells[0]) >= 3 &&
           !row->cells[0][strspn(row->cells[0], "-=_*~`")];
}

static key_frame key_in(path_file *file, const table_row *row) {
    const char *path = file->rows.path;
    size_t width = file->header.count ? file->header.count : KEY_NUMBERS;
    if (row->comment && g_regex_match(file->error_cell, row->comment, 0, NULL) &&
        row->count < KEY_NUMBERS)
        refuse_error_cell(file, &(table_row){.line = row->line, .comment = row->comment});
    if (row->count > width || row->count < KEY_NUMBERS)
        fail("%s, line %zu: expected %zu %s, but it has %zu", path, row->line, width,
             file->header.count ? "cells, as in the header"
                                : "numbers, the eye's x,y,z and the target's",
             row->count);
    double n[KEY_NUMBERS];
    for (int i = 0; i < KEY_NUMBERS; i++)
        n[i] = number_at(&file->rows, row, file->columns.places[i]);
    key_frame key = {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
    double distance = length_of(minus(key.target, key.eye));
    if (distance == 0)
        fail("%s, line %zu: the eye and the point that it looks at are the same", path, row->line);
    if (!(length_of(key.eye) + distance < G_MAXFLOAT))
        fail("%s, line %zu: its coordinates are too large", path, row->line);
    return key;
}

GArray *read_key_frames(const char *path) {
    GError *error = NULL;
    g_autofree char *text = read_text_file(path, NULL, &error);
    if (!text)
        fail("--path: '%s' is not orbit, approach or a file of key frames: %s", path,
             error->message);
    g_autoptr(GRegex) error_cell = g_regex_new(ERROR_CELL, 0, 0, NULL);
    path_file file = {.rows = {.path = path, .at = text, .has_comments = true},
                      .columns.places = {0, 1, 2, 3, 4, 5},
                      .error_cell = error_cell};
    find_header(&file);
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(key_frame));
    while (*file.rows.at) {
        g_auto(table_row) row = take_key_row(&file);
        refuse_error_cell(&file, &row);
        if (!row.count || (file.header.count && g_strv_equal((const char **)row.cells,
                                                             (const char **)file.header.cells)))
            continue;
        if (file.header.count && row.line == file.header.line + 1 && is_units(&row)) {
            warn("%s, line %zu: it is taken for units, and ignored", path, row.line);
            continue;
        }
        if (is_rule(&row)) {
            warn_once("%s: lines such as %.3s are ignored", path, row.cells[0]);
            continue;
        }
        key_frame key = key_in(&file, &row);
        g_array_append_val(keys, key);
    }
    clear_table_row(&file.header);
    if (keys->len == 0)
        fail("%s: no key frames; each line needs the eye's x,y,z and the target's x,y,z", path);
    return keys;
}
