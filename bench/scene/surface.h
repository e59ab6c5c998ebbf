/* How a face covers what lies behind it. */
#ifndef BENCH_SCENE_SURFACE_H
#define BENCH_SCENE_SURFACE_H

#include "image/image.h"

typedef enum sidedness {
    TWO_SIDED,
    ONE_SIDED,
    /* The format cannot say. Back faces are drawn, but `measure` lets them hide nothing. */
    SIDES_UNKNOWN
} sidedness;

typedef enum alpha_mode {
    ALPHA_OPAQUE,
    ALPHA_MASK,
    ALPHA_BLEND,
    /* Engines differ, as for glass. It is drawn opaque, but `measure` lets it hide nothing. */
    ALPHA_DOUBTFUL,
    /* The format cannot say: doubtful if its alpha map has any alpha, and opaque otherwise. */
    ALPHA_UNKNOWN
} alpha_mode;

/* One channel of an image under `trilinear`, for where no filter's own alpha is at hand. */
typedef struct alpha_texture {
    graze_texture *texture;
    graze_prepared trilinear;
} alpha_texture;

alpha_texture *alpha_texture_new(const image *picture, int channel, graze_wrap wrap_u,
                                 graze_wrap wrap_v, const graze_sampler *trilinear);
void alpha_texture_free(alpha_texture *self);

/* A pair of values at each corner of an object's triangles. */
typedef const float (*corner_pairs)[2];

/* All zeros is opaque. */
typedef struct opacity {
    alpha_mode mode; /* never ALPHA_UNKNOWN */
    float factor, cutoff;
    const alpha_texture *texture; /* or NULL */
    uint32_t mask;                /* that texture's place in the mesh's masks, plus 1; or 0 */
    corner_pairs uvs;             /* of that; NULL for the vertices' own */
    corner_pairs vertex_alphas;   /* the first of each pair; or NULL */
    bool is_shown_alpha;          /* the texture is the alpha channel of the map that is drawn */
    bool ignores_shown_alpha;     /* that map has alpha, which the picture must not show */
} opacity;

static inline bool is_see_through(const opacity *surface) {
    return surface->mode == ALPHA_MASK || surface->mode == ALPHA_BLEND;
}

#endif
