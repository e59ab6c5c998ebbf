/* Which files make up a result, and which of those in a folder graze wrote, by output-folders.ini.
 * They are known by their contents, so a folder needs no manifest, and any release's is reused. */
#ifndef BENCH_RESULTS_OWNERSHIP_H
#define BENCH_RESULTS_OWNERSHIP_H

#include "support/support.h"

typedef enum result_kind {
    RESULT_RUN,
    RESULT_MEASUREMENT,
    RESULT_MIP_CHAIN,
    RESULT_FLOAT_CHAIN
} result_kind;

/* Both return names within the folder. A result has `numbered` frames or levels. */
GPtrArray *list_result_files(result_kind kind, uint32_t numbered);
/* Of an earlier result of this kind. Its figures come first, and its numbered files last. */
GPtrArray *find_own_files(const char *folder, result_kind kind);
/* The file's text if graze wrote it as part of this section of the catalogue, or NULL. */
char *read_own_file(const char *folder, const char *section, const char *name);
/* Whether graze wrote this .ktx2 or .dds file. */
bool is_own_container(const char *path);
/* The same, or whether it is one of a chain's levels. */
bool is_own_export(const char *path);
/* The name of a run's frame, or of a chain's level. */
char *numbered_file(result_kind kind, uint32_t number);
/* That those are in, or NULL. */
const char *subfolder_of(result_kind kind);

#endif
