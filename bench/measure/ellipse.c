#include "ellipse.h"

#include "contenders/contender.h"

#include <math.h>

void add_ellipse_method(GArray *contenders) {
    bench_contender ellipse = *find_sampler(contenders, "vulkan");
    ellipse.entry.name = ELLIPSE_METHOD;
    ellipse.traits |= FOLLOWS_ELLIPSE;
    g_array_append_val(contenders, ellipse);
}

static void turn_to_axes(const uv_buffer *from, size_t i, const graze_texture_desc *desc, float n,
                         uv_buffer *to) {
    float width = (float)desc->width, height = (float)desc->height;
    float *const *at = from->at;
    graze_footprint shape = graze_get_footprint(desc->width, desc->height, at[AT_DUDX][i],
                                                at[AT_DVDX][i], at[AT_DUDY][i], at[AT_DVDY][i]);
    float longer_squared = 0;
    for (int side = AT_DUDX; side <= AT_DUDY; side += AT_DUDY - AT_DUDX) {
        float du = at[side][i] * width, dv = at[side + 1][i] * height;
        longer_squared = MAX(longer_squared, du * du + dv * dv);
    }
    /* Where N limits the ratio, drivers divide the pixel's longer side by it, and not the axis. */
    float major = MIN(shape.major, MAX(n * shape.minor, sqrtf(longer_squared)));
    to->at[AT_DUDX][i] = major * shape.direction_u / width;
    to->at[AT_DVDX][i] = major * shape.direction_v / height;
    to->at[AT_DUDY][i] = -shape.minor * shape.direction_v / width;
    to->at[AT_DVDY][i] = shape.minor * shape.direction_u / height;
}

uv_buffer *along_ellipse_axes(const uv_buffer *uvs, const graze_texture_desc *desc, uint32_t n) {
    size_t count = uv_buffer_pixels(uvs);
    uv_buffer *turned = uv_buffer_new(uvs->width, uvs->height);
    memcpy(turned->objects, uvs->objects, count * sizeof *uvs->objects);
    for (int k = AT_U; k <= AT_V; k++)
        memcpy(turned->at[k], uvs->at[k], count * sizeof(float));
#pragma omp parallel for if (count > 1 << 14)
    for (size_t i = 0; i < count; i++)
        if (uvs->objects[i] != NO_OBJECT)
            turn_to_axes(uvs, i, desc, (float)n, turned);
    return turned;
}
