/* The exact mean of level 0 over the area of each texel of a pyramid. */
#ifndef BENCH_QUALITY_AREA_MEANS_H
#define BENCH_QUALITY_AREA_MEANS_H

#include "image/pyramid.h"

typedef double rgba[4];
typedef void row_visitor(void *data, uint32_t level, uint32_t row, const rgba *means);

/* Visits every row of every level after the first, each level's from the top and on one thread.
 * Means are linear, where 255 is white; normals in two channels get their z. With `times_alpha`,
 * colours are multiplied by alpha before they are averaged. */
void visit_area_means(const pyramid *chain, graze_color color, bool times_alpha, row_visitor *visit,
                      void *data);

#endif
