/* One texture's mip chain, from its file to its export. */
#ifndef BENCH_COMMANDS_MIPS_EXPORT_H
#define BENCH_COMMANDS_MIPS_EXPORT_H

#include "image/prepare.h"

typedef enum export_kind { EXPORT_LEVELS, EXPORT_KTX2, EXPORT_DDS } export_kind;

/* As --as has them, in the enum's order, ending with NULL. */
extern const char *const EXPORT_NAMES[];

typedef struct export_settings {
    texture_request request;
    export_kind kind;
    bool asks_for_png;
    uint32_t first_level;
    GArray *advice;  /* in place of `first_level`, or NULL */
    bool is_of_many; /* so the user has named neither this output nor this texture's last level */
} export_settings;

/* Fails with nothing written, or prints a line. */
void export_chain(const char *spec, const char *out, const export_settings *settings);

#endif
