/* The finest levels that Direct3D and Vulkan let a driver read: those that suit the minor axis of
 * each pixel's ellipse. Under roll or shear, that is shorter than either side of the pixel. */
#ifndef BENCH_MEASURE_ELLIPSE_H
#define BENCH_MEASURE_ELLIPSE_H

#include "scene/uv_buffer.h"

#define ELLIPSE_METHOD "ellipse"

/* It is `vulkan`, which must be among the contenders, given the ellipse's axes for derivatives. */
void add_ellipse_method(GArray *contenders);
/* A copy with those derivatives, for a texture of this size and a limit of `n` on anisotropy. */
uv_buffer *along_ellipse_axes(const uv_buffer *uvs, const graze_texture_desc *desc, uint32_t n);

#endif
