/* Text files, however they were saved. */
#ifndef BENCH_SUPPORT_TEXT_FILE_H
#define BENCH_SUPPORT_TEXT_FILE_H

#include "support.h"

/* As UTF-8 with no byte-order mark; or NULL, as for a binary file. The caller frees it.
 * Files that name each other's parts must be read alike: they share a `code_page`, which starts as
 * NULL and is set by the first that has one. A lone file passes NULL. */
char *read_text_file(const char *path, const char **code_page, GError **error);
/* Past one line end, of any system's kind, if `at` is on one. */
static inline const char *past_line_end(const char *at) {
    at += *at == '\r';
    return at + (*at == '\n');
}

#endif
