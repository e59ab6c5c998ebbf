/* Derivatives for a buffer that holds only u and v. */
#ifndef BENCH_SCENE_DIFFERENCES_H
#define BENCH_SCENE_DIFFERENCES_H

#include "uv_buffer.h"

/* Forward, or backward where the next pixel is not covered. Where a coordinate wraps, as from 1 to
 * 0, the whole repeats are taken off. */
void take_differences(uv_buffer *uvs);
/* Whether some plain difference would jump by whole repeats. */
bool has_wraps(const uv_buffer *uvs);

#endif
