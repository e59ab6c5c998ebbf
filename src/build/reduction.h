/* What golden and the kernels share for builds: one level being reduced to the next. */
#ifndef GRAZE_BUILD_REDUCTION_H
#define GRAZE_BUILD_REDUCTION_H

#include "core/backend.h"
#include "core/source_formats.h"

enum {
    /* Mip kernels reach this far to each side of a row, in source texels. */
    ROW_MARGIN = 64,
    /* The widest back end's lanes: tables and scratch rows are padded to a multiple of it. */
    MAX_LANES = 16
};

/* Weighted alpha counts a transparent texel this much, so that where all are, they are averaged. */
#define TRANSPARENT_WEIGHT 0x1p-30f

/* Target texel t is the sum over k of weight(t, k) times source texel 2t + first + k. */
typedef struct axis_weights {
    int first, taps;
    int margin;  /* sources that a tile has before those that its first target covers */
    bool varies; /* whether weights depend on t, as they do for an odd side */
    bool halves; /* otherwise the side keeps its length, and t stands for 2t */
    ptrdiff_t pitch;
    float *weights;
} axis_weights;

static inline float tap_weight(const axis_weights *axis, int target, int tap) {
    return axis->weights[axis->varies ? tap * axis->pitch + target : tap];
}

static inline int tap_source(const axis_weights *axis, int target, int tap) {
    return (axis->halves ? 2 * target : target) + axis->first + tap;
}

typedef struct level_view {
    uint8_t *data;
    ptrdiff_t stride;
    int width, height;
} level_view;

static inline uint8_t *row_of(const level_view *level, int y) {
    return level->data + y * level->stride;
}

typedef enum reducer {
    REDUCE_HALVES,       /* linear box, where each side halves exactly or is kept */
    REDUCE_COLOR_HALVES, /* box of 8-bit RGBA in sRGB or weighted, where both sides halve exactly */
    REDUCE_AREA,         /* linear box of any size; exact, in integers */
    REDUCE_DENSE,        /* linear 8-bit levels of a dense pyramid, where sides are kept or even */
    REDUCE_SEPARABLE,    /* everything else, in floats */
    REDUCE_STREAMED,     /* REDUCE_HALVES twice over, written past the caches */
    REDUCER_COUNT
} reducer;

enum {
    /* REDUCE_STREAMED makes a target row from this many source rows, */
    STREAMED_ROWS = 4,
    /* which it goes through in steps of these lengths. */
    STREAMED_MIP_BYTES = 4 * CACHE_LINE,
    STREAMED_RIP_BYTES = 2 * CACHE_LINE
};

enum {
    /* REDUCE_DENSE makes this many rows at once. */
    DENSE_ROWS = 4,
    /* Its stage holds enough for that many of the next level. */
    DENSE_STAGED_ROWS = 4 * DENSE_ROWS
};

/* What is streamed cannot be read back quickly, so a level's last rows also wait in scratch, row y
 * at place y % STREAMED_ROWS or y % DENSE_STAGED_ROWS. In bytes; a pitch of 0 means that there is
 * no stage. */
typedef struct row_stage {
    int32_t start, pitch;
} row_stage;

typedef struct streamed_levels {
    const level_view *middle; /* between the source and the target */
    const level_view *beside; /* in a ripmap's first row of levels, the source halved in u */
    const level_view *level0;
    row_stage source_stage, middle_stage, target_stage, beside_stage;
} streamed_levels;

typedef struct reduction {
    level_view source, target;
    reducer reducer;
    texel_kind kind;
    bool floor;
    bool weighted, premultiplied, holds_normals, is_bgra;
    bool has_lobes;   /* some of the mip kernel's weights are negative */
    bool has_opacity; /* so alpha stays from 0 to 1, in floats too */
    graze_wrap wrap_u, wrap_v;
    /* The target's columns to make, but for the exact halvings, which make them all. */
    int first_column, end_column;
    union {
        /* For REDUCE_SEPARABLE. The weights across start with those of `first_column`. */
        struct {
            axis_weights across, down;
        };
        streamed_levels streamed; /* for REDUCE_STREAMED, and the stages of REDUCE_DENSE */
    };
} reduction;

static inline bool halves_width(const reduction *step) {
    return step->target.width < step->source.width;
}

/* Whether a target texel depends on more than the source texels that it covers. */
static inline bool reads_neighbours(const reduction *step) {
    return step->reducer == REDUCE_DENSE || step->reducer == REDUCE_SEPARABLE;
}

/* Roughly, beside that of copying it. It decides how many threads are worth waking. */
static inline int cost_of_a_byte(const reduction *step) {
    return step->reducer == REDUCE_HALVES || step->reducer == REDUCE_STREAMED ? 1
           : step->reducer == REDUCE_DENSE                                    ? 2
                                                                              : 8;
}

/* Floats in one channel of a scratch row. */
static inline ptrdiff_t scratch_pitch(int source_width) {
    return (ptrdiff_t)(divide_up(source_width, 2 * MAX_LANES) + 1) * 2 * MAX_LANES +
           (ptrdiff_t)2 * ROW_MARGIN;
}

/* Constants, for which REDUCE_SEPARABLE's loops are compiled. */
typedef struct convolution {
    texel_kind kind;
    bool weighted, restores_z;
} convolution;

ALWAYS_INLINE int summed_channels(convolution how) {
    return channel_count(how.kind) + how.restores_z;
}

/* Calls `function(convolution, ...)`, for a constant kind. */
#define SPECIALISE_CONVOLUTION(kind, step, function, ...)                                          \
    do {                                                                                           \
        if (channel_count(kind) == CHANNELS && (step)->weighted)                                   \
            function((convolution){kind, true, false}, __VA_ARGS__);                               \
        else if ((kind) == LINEAR_RG8 && (step)->holds_normals)                                    \
            function((convolution){kind, false, true}, __VA_ARGS__);                               \
        else                                                                                       \
            function((convolution){kind, false, false}, __VA_ARGS__);                              \
    } while (0)

/* Negative lobes can cancel the sum of alphas by which weighted colours are divided. So the kernel
 * is also run with its weights' signs dropped, and that mean is taken where the true alpha is under
 * half of this one's. */
static inline bool needs_unsigned_sums(const reduction *step) {
    return step->weighted && step->has_lobes;
}

/* REDUCE_SEPARABLE fetches each source texel once for up to this many target rows. */
enum { CONVOLVED_ROWS = 4 };

/* For each of those. */
static inline int scratch_rows(const reduction *step) {
    return needs_unsigned_sums(step) ? 2 * CHANNELS : CHANNELS;
}

/* Makes target rows `top` to `end`. REDUCE_SEPARABLE needs scratch_rows for each, up to
 * CONVOLVED_ROWS. */
typedef void reduce_rows(const reduction *step, int top, int end, float *scratch);

/* What each back end gives for builds. */
typedef struct row_functions {
    reduce_rows *reduce[REDUCER_COUNT];
    convert_row *convert;
    /* Waits until streamed copies can be seen. NULL where the back end makes none. */
    void (*end_streams)(void);
} row_functions;

#define ROW(constant, id, ...) extern const row_functions graze_##id##_row_functions;
FOR_EACH_BACKEND(ROW)
#undef ROW
extern const row_functions *const graze_row_functions[]; /* by graze_backend */

/* Sets up the reduction of a whole level but for its weights, and returns how many floats those
 * take. */
size_t graze_plan_reduction(const graze_texture_desc *desc, const level_view *source,
                            const level_view *target, reduction *step);
/* After a row of floats has been made with negative lobes. */
void graze_clear_undershoot(const reduction *step, int y);
/* Sets up the axis but for its weights, and returns how many floats those take. */
size_t graze_plan_weights(const graze_texture_desc *desc, int source_side, int target_side,
                          axis_weights *axis);
/* For the targets from `first` to `end`. The last of them pads the table to its pitch. */
void graze_fill_weights(const graze_texture_desc *desc, int source_side, int target_side, int first,
                        int end, const axis_weights *axis);

#endif
