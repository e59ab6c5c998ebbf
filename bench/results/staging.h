/* Files that are written under temporary names, and then renamed. */
#ifndef BENCH_RESULTS_STAGING_H
#define BENCH_RESULTS_STAGING_H

#include "support/support.h"

/* On a failure or a signal before the renames, all that these three made is removed again. */
void make_folders(const char *folder);
/* The same, but it returns false and sets errno where that would fail. */
bool try_making_folders(const char *folder);
/* A temporary file beside `path`, whose name starts with `prefix`. */
FILE *stage_beside(const char *path, const char *prefix);
/* The same, outside a locked folder. Its name follows from the path's, so it takes over one that a
 * killed process left, and waits for one that is in use. */
FILE *stage_alone(const char *path);

/* Fails if any staged file could not be written. */
void close_staged(void);
void close_last_staged(void);
/* NULL unless that path is staged. */
const char *temporary_of(const char *path);
/* Puts one staged file in place, if it is staged. */
void rename_staged(const char *path);
/* Puts the others in place, and keeps all that was made. */
void finish_staging(void);

#endif
