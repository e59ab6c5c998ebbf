/* Random views of a set of textures, on which a filter can be scored in a fraction of a second. */
#ifndef FIT_VIEWS_H
#define FIT_VIEWS_H

#include "quality/truth/truth.h"

typedef struct view_set view_set;

view_set *view_set_new(char **textures, uint32_t seed);
/* Builds the textures' levels again, with this descriptor's pyramid and kernel. In a dense one,
 * which the library gives no choice, the kernel makes the levels after 1. */
void view_set_rebuild(view_set *views, const graze_texture_desc *desc);

/* Over the views: a geometric mean, and a plain one. */
double mean_error(const view_set *views, const graze_sampler *sampler, reference weighting);
double mean_probes(const view_set *views, const graze_sampler *sampler);

/* The figures that need neighbouring pixels, as means over a small frame of each texture. */
typedef struct frame_figures {
    double flicker, shimmer, dissimilarity; /* the last is 1 less `ssim` */
} frame_figures;
frame_figures mean_frame_figures(const view_set *views, const graze_sampler *sampler,
                                 reference weighting);

/* On one of the textures: the worst of `pop` and of copies with the camera rolled, or with only one
 * side growing. */
double worst_pop(const view_set *views, size_t texture, const graze_sampler *sampler);
/* With three times the published figure's steps, so that no peak lies between them. */
double fine_dropout(const view_set *views, const graze_sampler *sampler);
/* The same figure, on footprints of 8 to 64 texels. */
double coarse_dropout(const view_set *views, const graze_sampler *sampler);

#endif
