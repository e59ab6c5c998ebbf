/* The inputs of each set of cases. */
#ifndef BENCH_CASES_SETS_H
#define BENCH_CASES_SETS_H

#include <graze/graze.h>

typedef enum case_set { SET_QUICK, SET_DEFAULT, SET_FULL, SET_GATE } case_set;

/* Each list ends with NULL, and an empty one of scenes stands for every built-in. The first size of
 * a build is the one that its variants take. */
typedef struct set_inputs {
    const char *textures[7], *scenes[3], *builds[10];
} set_inputs;

extern const set_inputs SETS[];
/* The gate also samples and builds these: one is wide, and one is tall and has alpha. */
extern const char *const OBLONG_TEXTURES[];

typedef struct variant {
    const char *texture; /* NULL for the run's first */
    graze_texture_desc desc;
    enum { EVERY_SET, GATE_AND_LONG_SETS, LONG_SETS } sets; /* long: the default and the full */
} variant;

static inline bool is_in_set(const variant *varied, case_set set) {
    return varied->sets == EVERY_SET || set == SET_DEFAULT || set == SET_FULL ||
           (set == SET_GATE && varied->sets == GATE_AND_LONG_SETS);
}

/* Those that are timed beside the memory floor, and beside peers in the same format. */
static inline bool is_format_variant(const variant *varied) {
    return varied->sets != EVERY_SET && !varied->texture;
}

/* The default set takes the sampling variants that not every set has, and only briefly. */
extern const variant BUILD_VARIANTS[], SAMPLING_VARIANTS[];
extern const size_t BUILD_VARIANT_COUNT, SAMPLING_VARIANT_COUNT;

#endif
