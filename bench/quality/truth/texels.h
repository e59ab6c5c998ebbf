/* Level 0 as truth sees it: linear colours where 255 is white, at every pair of whole numbers. */
#ifndef BENCH_QUALITY_TRUTH_TEXELS_H
#define BENCH_QUALITY_TRUTH_TEXELS_H

#include "quad.h"
#include "workload/workload.h"

enum { OUTSIDE = -1 };

typedef struct texel_grid {
    int64_t sides[2];
    graze_wrap wraps[2];
    graze_color color;
    int colours;            /* that the texture has */
    double lowest, highest; /* of any mean */
    bool codes_are_linear;
    bool never_wraps;    /* set in a copy by whoever will read only inside the texture */
    int64_t texel_bytes; /* of RGBA: 8 or 16 bits, or floats */
    const uint8_t *codes;
    const double *linear; /* by code */
    union {
        uint16_t codes[4];
        float values[4];
    } border; /* stored as a texel is */
} texel_grid;

/* The material's texels in RGBA8, RGBA16 or RGBA32F; NULL if they are in one of those already. */
image *widen_texels(const bench_material *material);
/* `picture` is that, or the material's own, and `linear` is its linear_table(). */
texel_grid texels_of(const bench_material *material, const image *picture, const double *linear);

/* From a linear mean to the scale that truth is given on. */
double encode_mean(const texel_grid *texels, double linear, int channel);
/* The same for a pixel's four channels, without the noise of the sums. */
void store_mean(const texel_grid *texels, const quad *mean, double rgba[4]);

static inline bool holds_floats(const texel_grid *texels) {
    return texels->texel_bytes == sizeof(float[4]);
}

static inline bool is_periodic(graze_wrap wrap) {
    return wrap == GRAZE_WRAP_REPEAT || wrap == GRAZE_WRAP_MIRROR;
}

/* Indices that wrap to first, first + step, first + 2 step and so on. `first` may be OUTSIDE. */
typedef struct index_run {
    int64_t first, step, length;
} index_run;

INLINED index_run run_from(int64_t index, int64_t side, graze_wrap wrap) {
    if (index >= 0 && index < side)
        return (index_run){index, 1, side - index};
    if (!is_periodic(wrap)) {
        int64_t edge = index < 0 ? 0 : side - 1;
        return (index_run){wrap == GRAZE_WRAP_BORDER ? OUTSIDE : edge, 0,
                           index < 0 ? -index : INT32_MAX};
    }
    int64_t period = wrap == GRAZE_WRAP_MIRROR ? 2 * side : side;
    index %= period;
    index += index < 0 ? period : 0;
    return index < side ? (index_run){index, 1, side - index}
                        : (index_run){period - 1 - index, -1, period - index};
}

INLINED int64_t wrapped(const texel_grid *texels, int axis, int64_t index) {
    return texels->never_wraps ? index
                               : run_from(index, texels->sides[axis], texels->wraps[axis]).first;
}

/* The column and row are wrapped already. */
INLINED const uint8_t *codes_at(const texel_grid *texels, int64_t column, int64_t row) {
    return !texels->never_wraps && (column == OUTSIDE || row == OUTSIDE)
               ? (const uint8_t *)&texels->border
               : texels->codes + (row * texels->sides[0] + column) * texels->texel_bytes;
}

typedef int32_t code_quad __attribute__((vector_size(16)));

INLINED code_quad bytes_at(const uint8_t *codes) {
    return (code_quad){codes[0], codes[1], codes[2], codes[3]};
}

INLINED quad as_doubles(code_quad codes) {
    return (quad){codes[0], codes[1], codes[2], codes[3]};
}

INLINED quad decoded(const texel_grid *texels, const uint8_t *codes) {
    const double *linear = texels->linear;
    if (texels->codes_are_linear)
        return as_doubles(bytes_at(codes));
    if (texels->texel_bytes == 4)
        return (quad){linear[codes[0]], linear[codes[1]], linear[codes[2]], codes[3]};
    if (holds_floats(texels))
        return widened(*(const narrow_quad *)codes) * 255;
    const uint16_t *wide = (const uint16_t *)codes;
    return (quad){linear[wide[0]], linear[wide[1]], linear[wide[2]], wide[3] * (1 / 257.0)};
}

INLINED quad texel_at(const texel_grid *texels, int64_t column, int64_t row) {
    return decoded(texels, codes_at(texels, column, row));
}

/* Level 0 along one horizontal line, which is linear between columns. */
typedef struct texel_line {
    int64_t above, below;
    double down;
} texel_line;

INLINED texel_line line_at(const texel_grid *texels, double y) {
    int64_t top = whole_below(y);
    return (texel_line){wrapped(texels, 1, top), wrapped(texels, 1, top + 1), y - (double)top};
}

INLINED quad on_line(const texel_grid *texels, texel_line line, int64_t x) {
    int64_t column = wrapped(texels, 0, x);
    quad above = texel_at(texels, column, line.above);
    return above + (texel_at(texels, column, line.below) - above) * line.down;
}

#endif
