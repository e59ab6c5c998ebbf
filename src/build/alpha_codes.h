/* A row's alphas as 16-bit integers in every format, for coverage to measure and rewrite. */
#ifndef GRAZE_BUILD_ALPHA_CODES_H
#define GRAZE_BUILD_ALPHA_CODES_H

#include "reduction.h"

/* 8-bit codes are the high byte, so this is one of their steps. */
enum { ALPHA_STEP = 256 };

typedef struct alpha_test {
    texel_kind kind;
    bool premultiplied;
    graze_wrap wrap_u, wrap_v;
    int opaque;
    int cutoff; /* the least that passes, which a filtered sample can have between two codes */
    int margin; /* within which samplers differ, by their rounding and by testing > or >= */
} alpha_test;

ALWAYS_INLINE uint16_t min_code(uint16_t a, uint16_t b) {
    return a < b ? a : b;
}

static inline float texels_in(const level_view *level) {
    return (float)level->width * (float)level->height;
}

alpha_test graze_alpha_test(const graze_texture_desc *desc);
/* The row and the two ends of the run may lie one texel outside the level, and are then wrapped. */
void graze_read_alphas(const alpha_test *test, const level_view *level, int x, int y, int count,
                       uint16_t *alphas);
/* Premultiplied colours follow their alpha. */
void graze_write_alphas(const alpha_test *test, const level_view *level, int x, int y, int count,
                        const uint16_t *alphas);

#endif
