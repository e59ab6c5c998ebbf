#include "quads.h"

static bool is_inside(const region *area, uint32_t x, uint32_t y) {
    return x >= area->x && x < area->x + area->width && y >= area->y &&
           y < area->y + area->height && region_has(area, x - area->x, y - area->y);
}

static size_t pixel_in(const uv_buffer *uvs, const pixel_quad *quad, int corner) {
    return quad->first + (size_t)(corner / 2) * uvs->width + (size_t)(corner % 2);
}

static void fill_corners(const uv_buffer *uvs, const pixel_quad *quad, const float *values,
                         const float *ddx, const float *ddy, float corners[QUAD_PIXELS]) {
    for (int i = 0; i < QUAD_PIXELS; i++) {
        int from = quad->covered >> i & 1 ? i : g_bit_nth_lsf(quad->covered, -1);
        size_t at = pixel_in(uvs, quad, from);
        int right = i % 2 - from % 2, down = i / 2 - from / 2;
        corners[i] =
            from == i ? values[at] : values[at] + (float)right * ddx[at] + (float)down * ddy[at];
    }
}

pixel_quad *list_quads(const uv_buffer *uvs, const region *area, size_t *count) {
    size_t most = MIN(area->count, (size_t)(area->width / 2 + 1) * (area->height / 2 + 1));
    pixel_quad *quads = allocate(most * sizeof *quads, "a frame's quads");
    const graze_coordinates at = coordinates_at(uvs, 0);
    *count = 0;
    for (uint32_t y = area->y & ~1U; y < area->y + area->height; y += 2)
        for (uint32_t x = area->x & ~1U; x < area->x + area->width; x += 2) {
            pixel_quad quad = {.first = y * uvs->width + x};
            for (uint32_t i = 0; i < QUAD_PIXELS; i++)
                quad.covered |= (uint32_t)is_inside(area, x + i % 2, y + i / 2) << i;
            if (quad.covered) {
                fill_corners(uvs, &quad, at.u, at.dudx, at.dudy, quad.u);
                fill_corners(uvs, &quad, at.v, at.dvdx, at.dvdy, quad.v);
                quads[(*count)++] = quad;
            }
        }
    return quads;
}

float *list_quad_coordinates(const uv_buffer *uvs, const pixel_quad *quads, size_t count) {
    float *values = allocate((uvs->w ? 3 : 2) * count * sizeof quads->u, "a frame's quads");
    for (size_t i = 0; i < count; i++) {
        memcpy(values + QUAD_PIXELS * i, quads[i].u, sizeof quads->u);
        memcpy(values + QUAD_PIXELS * (count + i), quads[i].v, sizeof quads->v);
        if (uvs->w)
            fill_corners(uvs, &quads[i], uvs->w, uvs->dwdx, uvs->dwdy,
                         values + QUAD_PIXELS * (2 * count + i));
    }
    return values;
}
