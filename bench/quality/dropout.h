/* How much of a thin line can vanish, where a filter's probes leave gaps between them. */
#ifndef BENCH_QUALITY_DROPOUT_H
#define BENCH_QUALITY_DROPOUT_H

#include "samples.h"

/* White lines on black, and samples that cross them under many footprints. */
typedef struct line_chart {
    image *texture; /* linear RGBA8 */
    uv_buffer *samples;
    GArray *crossings;
} line_chart;

/* `across` is AT_U or AT_V. A `fineness` of 1 gives the published figure's footprints, and 2 gives
 * twice as many steps of each side, and of phase. */
line_chart line_chart_new(int across, int fineness);
/* From a filter's pixels for the chart's samples. */
double measure_dropout(const line_chart *chart, const image *picture);

#endif
