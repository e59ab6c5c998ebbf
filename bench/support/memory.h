/* Memory, for code that must not exit, and for processes that work side by side. */
#ifndef BENCH_SUPPORT_MEMORY_H
#define BENCH_SUPPORT_MEMORY_H

#include "support.h"

/* Where a library would abort for lack of memory, the process then exits with EXIT_BAD_INPUT. */
void catch_failed_allocations(void);
double available_bytes(void);
/* As require_memory, but with an error in place of the exit. */
bool has_memory(uint64_t bytes, const char *what, GError **error);
/* Has `wait` called once, before the allocation that takes this process's total past `bytes`. */
void set_memory_share(double bytes, void (*wait)(void));

#endif
