/* A row's alphas as integers, for coverage to rank and rewrite. */
#ifndef GRAZE_BUILD_ALPHA_CODES_H
#define GRAZE_BUILD_ALPHA_CODES_H

#include "core/formats.h"

/* Floats are ranked in 16 bits, on whichever side of the cut-off they truly lie. */
typedef struct alpha_test {
    texel_kind kind;
    bool premultiplied;
    float lowest;    /* that passes, from 0 to 1 */
    int top, cutoff; /* the codes of opaque, and of that */
} alpha_test;

alpha_test graze_alpha_test(const graze_texture_desc *desc);
uint32_t graze_count_passing(const alpha_test *test, const uint8_t *texels, int count);
void graze_read_alphas(const alpha_test *test, const uint8_t *texels, int count, uint16_t *alphas);
/* Premultiplied colours follow their alpha. */
void graze_write_alphas(const alpha_test *test, uint8_t *texels, int count, const uint16_t *alphas);

#endif
