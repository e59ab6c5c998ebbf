/* From the flags' text to checked settings. */
#ifndef BENCH_COMMANDS_SETTINGS_H
#define BENCH_COMMANDS_SETTINGS_H

#include "cases/select.h"
#include "flags.h"
#include "texture/prepare.h"

texture_request request_but_kernel(const flags *given, graze_wrap default_wrap);
/* For a command that takes one kernel, reference, layout or pyramid: the last, with a note for the
 * others. */
const mip_kernel *last_kernel(const flags *given);
reference last_reference(const flags *given);
graze_texel_layout last_layout(const flags *given);
graze_pyramid last_pyramid(const flags *given);
bench_viewport frame_size(const flags *given, uint32_t default_width, uint32_t default_height);
/* The caller adds the contenders. */
selection selection_of(const flags *given, case_set default_set);
void selection_clear(selection *wanted);
void add_pattern(selection *wanted, const char *pattern);
/* Applies --cases. */
void keep_named_cases(const flags *given, case_list *list);
const char *required_out(const flags *given, const char *what);

/* Images that no command writes. */
#define UNWRITTEN_TEXTURES "ktx|tga|tiff?|exr"
#define UNWRITTEN_PICTURES                                                                         \
    "jpe?g|jfif|bmp|gif|webp|avif|heic|jxl|hdr|qoi|p[abfgnp]m|psd|ico|svg|pdf"

#endif
