/* Which textures `bench mips` was given, and where in its folder each one goes. */
#ifndef BENCH_COMMANDS_MIPS_PLAN_H
#define BENCH_COMMANDS_MIPS_PLAN_H

#include "mips_export.h"

typedef struct export_plan {
    GArray *jobs;      /* export_job; no two have one output */
    GPtrArray *models; /* for each, an array of the images that the jobs point to */
} export_plan;

/* Also has every input kept from being written over. */
export_plan plan_exports(char **specs, const char *out, export_kind kind);
void export_plan_clear(export_plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(export_plan, export_plan_clear)

#endif
