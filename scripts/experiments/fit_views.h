/* Random views of a set of textures, on which a filter can be scored in a fraction of a second. */
#ifndef FIT_VIEWS_H
#define FIT_VIEWS_H

#include "quality/truth.h"

typedef struct view_set view_set;

view_set *view_set_new(char **textures, uint32_t seed);
/* Builds the textures' levels again, with this descriptor's kernel. */
void view_set_rebuild(view_set *views, const graze_texture_desc *desc);

/* Geometric means over the views. */
double mean_error(const view_set *views, const graze_sampler *sampler, reference weighting);
double mean_probes(const view_set *views, const graze_sampler *sampler);
/* On one of the textures: the worst of `pop` and of some copies with the camera rolled. */
double worst_pop(const view_set *views, size_t texture, const graze_sampler *sampler);

#endif
