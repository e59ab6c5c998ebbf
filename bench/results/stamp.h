/* The text in an export that says which source it was made from. It names no path. */
#ifndef BENCH_RESULTS_STAMP_H
#define BENCH_RESULTS_STAMP_H

#include "image/labels.h"

typedef struct export_stamp {
    uint32_t place;  /* a hash of the way from the export to its source, so a project may move */
    uint32_t texels; /* a hash of the source's, so that it may move alone */
    /* The place of the model that it was built for, and a hash of what that asked of it; or 0. */
    uint32_t model, use;
    uint32_t level_count;
} export_stamp;

/* `part` tells a model's embedded images apart, or is NULL. `out` is a file or a folder. */
uint32_t hash_place(const char *source, const char *part, const char *out);
void format_stamp(export_stamp stamp, char text[STAMP_LENGTH + 1]);
/* Whether an export with the stamp `next` may replace one with `earlier`. */
bool is_same_source(export_stamp earlier, export_stamp next);
/* False for a file that has none. */
bool read_stamp(const char *path, export_stamp *stamp);

#endif
