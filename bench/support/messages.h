/* What support.h's errors and notes are about. */
#ifndef BENCH_SUPPORT_MESSAGES_H
#define BENCH_SUPPORT_MESSAGES_H

#include "support.h"

/* Every later one starts with this name, which is borrowed. */
void set_subject(const char *name);

#endif
