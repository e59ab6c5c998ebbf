/* The inputs of each set of cases. */
#ifndef BENCH_CASES_SETS_H
#define BENCH_CASES_SETS_H

#include <graze/graze.h>

typedef enum case_set { SET_QUICK, SET_DEFAULT, SET_FULL, SET_GATE } case_set;

/* Each list ends with NULL, and an empty one stands for every built-in. The first size of a build
 * is the one that its variants take. */
typedef struct set_inputs {
    const char *textures[3], *scenes[3], *builds[10];
} set_inputs;

extern const set_inputs SETS[];

typedef struct variant {
    const char *texture; /* NULL for the run's first */
    graze_texture_desc desc;
} variant;

extern const variant BUILD_VARIANTS[], SAMPLING_VARIANTS[];
extern const size_t BUILD_VARIANT_COUNT, SAMPLING_VARIANT_COUNT;

#endif
