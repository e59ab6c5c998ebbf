/* From the flags' text to checked settings. */
#ifndef BENCH_COMMANDS_SETTINGS_H
#define BENCH_COMMANDS_SETTINGS_H

#include "cases/select.h"
#include "flags.h"

graze_texture_desc texture_settings(const flags *given, graze_wrap default_wrap);
bench_viewport frame_size(const flags *given, uint32_t default_width, uint32_t default_height);
/* The caller adds the contenders. */
selection selection_of(const flags *given, case_set default_set);
void selection_clear(selection *wanted);
void add_pattern(selection *wanted, const char *pattern);
const char *required_out(const flags *given, const char *what);

#endif
