/* Selecting, grouping and averaging result_rows. No array here owns its rows. */
#ifndef BENCH_SUMMARY_ROW_SETS_H
#define BENCH_SUMMARY_ROW_SETS_H

#include "results/stored_run.h"

typedef uint64_t column_set;
_Static_assert(RESULT_COLUMN_COUNT <= 64, "a column_set has a bit for each column");
#define BY(column) ((column_set)1 << COLUMN_##column)

/* A texture on a scene. */
#define BY_VIEW (BY(TEXTURE) | BY(SCENE) | BY(SIZE))
#define BY_INPUT                                                                                   \
    (BY_VIEW | BY(INPUT_HASH) | BY(FORMAT) | BY(COLOR) | BY(WRAP) | BY(ALPHA) | BY(ROUNDING))
#define BY_METHOD (BY(FAMILY) | BY(METHOD) | BY(PLUGIN))
/* A mip kernel, a bias, a layout and a pyramid belong to the filter, and not to its input. */
#define BY_FILTER (BY_METHOD | BY(N) | BY(KERNEL) | BY(LOD_BIAS) | BY(LAYOUT) | BY(PYRAMID))
#define BY_CALL (BY(BATCH) | BY(DIFFERENCES))

static inline const result_row *row_at(const GPtrArray *rows, size_t index) {
    return rows->pdata[index];
}
static inline void add_row_to(GPtrArray *rows, const result_row *row) {
    g_ptr_array_add(rows, (void *)row);
}

bool is_sampler_row(const result_row *row);
bool rows_agree(const result_row *a, const result_row *b, column_set columns);
/* "/plugin" for a plug-in's row whose method is also that of a built-in among `rows`; or else "".
 */
const char *namesake_mark(const GPtrArray *rows, const result_row *row);

/* Arrays of the rows that agree in these columns, in the order in which they are first met. */
GPtrArray *group_rows(const GPtrArray *rows, column_set columns);
guint count_groups(const GPtrArray *rows, column_set columns);
/* Those that agree in these columns with some row of `others`. */
GPtrArray *rows_like(const GPtrArray *rows, const GPtrArray *others, column_set columns);
/* Those that have this text there; or with `wanted` false, the rest. */
GPtrArray *rows_with(const GPtrArray *rows, result_column column, const char *text, bool wanted);

/* Over the cells that are filled. It is geometric, but for the figures that may be 0 or less on one
 * input, which would swamp such a mean. */
double mean_of(const GPtrArray *rows, result_column figure);
/* The column's values with `separator` between them; for more than three textures or scenes, their
 * count. The caller frees it. */
char *values_of(const GPtrArray *rows, result_column column, const char *separator);

#endif
