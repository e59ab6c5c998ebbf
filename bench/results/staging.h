/* Files that appear together and whole, or not at all. Only output.c uses this. */
#ifndef BENCH_RESULTS_STAGING_H
#define BENCH_RESULTS_STAGING_H

#include "support/support.h"

/* On a failure or a signal before the commit, all that these made is removed again. */
void make_folders(const char *folder);
/* A temporary file beside `path`, whose name starts with `prefix`. */
FILE *stage_beside(const char *path, const char *prefix);
/* Otherwise the commit closes it. */
void close_last_staged(void);
/* Removes the `stale` paths, and then renames the staged files, the oldest first. */
void commit_staged(const GPtrArray *stale);

#endif
