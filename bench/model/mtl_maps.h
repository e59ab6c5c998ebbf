/* The statements of an MTL file that name an image. */
#ifndef BENCH_MODEL_MTL_MAPS_H
#define BENCH_MODEL_MTL_MAPS_H

#include "builder.h"
#include "obj_statements.h"

#define OPACITY_ROLE "opacity"

typedef struct mtl_map {
    model_map map; /* with no image yet */
    char *name;    /* within the statement; it may be empty */
    /* Its values are inverted, rescaled, or in a channel other than alpha or red. */
    bool is_remapped;
} mtl_map;

/* False if the statement is of another kind. Options that are not known go in `ignored`. */
bool read_map_statement(const statements *file, mtl_map *read, name_list *ignored);

#endif
