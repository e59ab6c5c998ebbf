/* What the header of a camera path says of its columns. */
#ifndef BENCH_SCENE_PATH_COLUMNS_H
#define BENCH_SCENE_PATH_COLUMNS_H

#include "support/rows.h"

enum { KEY_NUMBERS = 6 };

typedef struct path_columns {
    size_t places[KEY_NUMBERS]; /* of the eye's x, y and z, and the target's */
    bool is_settled;
    size_t recognised; /* how many names are of a coordinate, an angle or a direction */
    const char *angle; /* the first name of one, or NULL */
} path_columns;

/* It points into `names`. */
path_columns columns_named(char *const *names);

#endif
