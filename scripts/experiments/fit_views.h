/* Random views of a set of textures, on which a filter can be scored in a fraction of a second. */
#ifndef FIT_VIEWS_H
#define FIT_VIEWS_H

#include <graze/graze.h>

/* Geometric means over the views. */
typedef struct score {
    double box, gaussian, flicker, probes;
} score;

typedef struct view_set view_set;

view_set *view_set_new(char **textures, uint32_t seed);
score score_filter(const view_set *views, graze_method method, uint32_t n);

#endif
