/* Files that appear together and whole, or not at all. */
#ifndef BENCH_RESULTS_OUTPUT_H
#define BENCH_RESULTS_OUTPUT_H

#include "support/support.h"

/* Fails now, rather than after the work, if the folder could not be made or written to. */
void require_writable_folder(const char *folder);
/* A temporary file that commit_files will close and rename. `folder` may be NULL. */
FILE *stage_file(const char *folder, const char *name);
void stage_text(const char *folder, const char *name, const char *text);
void commit_files(void);
/* Removes PREFIX<first>.png and its successors, which a longer series has left in the folder. */
void remove_numbered_files(const char *folder, const char *prefix, uint32_t first);

#endif
