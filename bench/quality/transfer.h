/* Between codes and linear values, in double precision and on a scale of 0 to 255. */
#ifndef BENCH_QUALITY_TRANSFER_H
#define BENCH_QUALITY_TRANSFER_H

#include "support/support.h"

/* From each code of the format to its linear value. The caller frees it. */
double *linear_table(graze_format format, graze_color color);
double encode_linear(double linear, graze_color color);
/* Slower, but with the same bits on every platform, as the table has. */
double encode_portably(double linear, graze_color color);

#endif
