/* What support.h's errors and notes are about. */
#ifndef BENCH_SUPPORT_MESSAGES_H
#define BENCH_SUPPORT_MESSAGES_H

#include "support.h"

/* Every later one starts with this name, which is borrowed. */
void set_subject(const char *name);
/* An error's line, for when memory has run out. */
void say_without_allocating(const char *text);

#endif
