/* Copies of a plug-in's output with a known pattern on each side, which show a write outside it. */
#ifndef BENCH_RUN_GUARDS_H
#define BENCH_RUN_GUARDS_H

#include "support/support.h"

typedef struct guarded {
    uint8_t *bytes;
    size_t size;
} guarded;

/* Room for up to this many bytes. */
guarded guarded_new(size_t most);
void guarded_clear(guarded *copy);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(guarded, guarded_clear)
void guarded_fill(guarded *copy, const void *bytes, size_t size);
/* Inside a call: abandons it if it wrote on either side. */
void guarded_check(const guarded *copy);

#endif
