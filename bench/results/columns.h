/* results.csv. */
#ifndef BENCH_RESULTS_COLUMNS_H
#define BENCH_RESULTS_COLUMNS_H

#include <glib.h>

enum { SCHEMA = 1 };

/* How a stored cell is read back. A count stays text, as a spreadsheet may group its digits. */
typedef enum cell_kind { AS_TEXT, AS_SETTING, AS_FIGURE } cell_kind;

/* The one table of columns: COLUMN(enumerator, heading, cell_kind, its value in columns.c).
 * Released ones keep their places. */
#define FOR_EACH_COLUMN(COLUMN)                                                                    \
    COLUMN(SCHEMA, "schema", AS_TEXT, SCHEMA)                                                      \
    COLUMN(NAME, "name", AS_TEXT, item->name)                                                      \
    COLUMN(FAMILY, "family", AS_TEXT, config->contender->family)                                   \
    COLUMN(METHOD, "method", AS_TEXT, config->contender->entry.name)                               \
    COLUMN(N, "n", AS_SETTING, unless_zero(config->n))                                             \
    COLUMN(BACKEND, "backend", AS_TEXT, labels.backend)                                            \
    COLUMN(THREADS, "threads", AS_SETTING, config->threads)                                        \
    COLUMN(TEXTURE, "texture", AS_TEXT, labels.texture)                                            \
    COLUMN(SCENE, "scene", AS_TEXT, labels.scene)                                                  \
    COLUMN(SIZE, "size", AS_TEXT, labels.size)                                                     \
    COLUMN(FORMAT, "format", AS_TEXT, FORMAT_NAMES[desc->format])                                  \
    COLUMN(COLOR, "color", AS_TEXT, COLOR_NAMES[desc->color])                                      \
    COLUMN(WRAP, "wrap", AS_TEXT, labels.wrap)                                                     \
    COLUMN(KERNEL, "kernel", AS_TEXT, labels.kernel)                                               \
    COLUMN(ALPHA, "alpha", AS_TEXT, labels.alpha)                                                  \
    COLUMN(ROUNDING, "rounding", AS_TEXT, ROUNDING_NAMES[desc->rounding])                          \
    COLUMN(BATCH, "batch", AS_SETTING, unless_zero(config->batch))                                 \
    COLUMN(UV, "uv", AS_TEXT, labels.uv)                                                           \
    COLUMN(INPUT_HASH, "input_hash", AS_TEXT, found->input_hash)                                   \
    COLUMN(ITEMS, "items", AS_TEXT, found->items)                                                  \
    COLUMN(NS, "ns_per_item", AS_FIGURE, found->ns)                                                \
    COLUMN(NS_LOW, "ns_low", AS_FIGURE, found->ns_low)                                             \
    COLUMN(NS_HIGH, "ns_high", AS_FIGURE, found->ns_high)                                          \
    COLUMN(SPEEDUP, "speedup", AS_FIGURE, found->speedup)                                          \
    COLUMN(REFERENCE, "reference", AS_TEXT, found->reference)                                      \
    COLUMN(MAE, "mae", AS_FIGURE, found->error.mae)                                                \
    COLUMN(PSNR, "psnr", AS_FIGURE, found->error.psnr)                                             \
    COLUMN(MAX_ERROR, "max_error", AS_FIGURE, found->error.max_error)                              \
    COLUMN(BIAS, "bias", AS_FIGURE, found->error.bias)                                             \
    COLUMN(FLICKER, "flicker", AS_FIGURE, found->flicker)                                          \
    COLUMN(LEFT_OUT, "left_out", AS_TEXT, found->left_out)                                         \
    COLUMN(PROBES, "probes_per_pixel", AS_FIGURE, found->probes)                                   \
    COLUMN(TEXELS, "texels_per_pixel", AS_FIGURE, found->texels)                                   \
    COLUMN(BYTES, "bytes", AS_TEXT, found->bytes)                                                  \
    COLUMN(OVERHEAD, "overhead", AS_FIGURE, found->overhead)                                       \
    COLUMN(CHECKSUM, "checksum", AS_TEXT, found->checksum)                                         \
    COLUMN(LOD_BIAS, "lod_bias", AS_SETTING, config->lod_bias ? config->lod_bias : NAN)            \
    COLUMN(POP, "pop", AS_FIGURE, found->pop)                                                      \
    COLUMN(ALPHA_MAE, "alpha_mae", AS_FIGURE, found->alpha_mae)                                    \
    COLUMN(SSIM, "ssim", AS_FIGURE, found->ssim)                                                   \
    COLUMN(COVERAGE_ERROR, "coverage_error", AS_FIGURE, found->coverage_error)                     \
    COLUMN(TRUTH_VERSION, "truth_version", AS_TEXT, *found->reference ? truth_version : "")        \
    COLUMN(LAYOUT, "layout", AS_TEXT, LAYOUT_NAMES[config->layout])                                \
    COLUMN(DROPOUT, "dropout", AS_FIGURE, found->dropout)                                          \
    COLUMN(COPY_ERROR, "copy_error", AS_FIGURE, found->copy_error)                                 \
    COLUMN(SHIMMER, "shimmer", AS_FIGURE, found->shimmer)                                          \
    COLUMN(REPETITIONS, "repetitions", AS_TEXT, found->repetitions)                                \
    COLUMN(PYRAMID, "pyramid", AS_TEXT, PYRAMIDS[config->contender->entry.pyramid].name)

#define COLUMN_ENUMERATOR(id, ...) COLUMN_##id,
typedef enum result_column {
    FOR_EACH_COLUMN(COLUMN_ENUMERATOR) STORED_COLUMN_COUNT,
    /* These follow from the others, and are in no file. */
    COLUMN_PLUGIN = STORED_COLUMN_COUNT, /* "plugin", or empty for what is built in */
    COLUMN_DIFFERENCES,                  /* `uv`, where the derivatives are not the scene's own */
    COLUMN_SETTINGS, /* the name from its first setting on, without its reference */
    RESULT_COLUMN_COUNT
} result_column;

extern const struct stored_column {
    const char *name;
    cell_kind kind;
} COLUMNS[STORED_COLUMN_COUNT];

struct case_list;
GString *results_csv(const struct case_list *list);

#endif
