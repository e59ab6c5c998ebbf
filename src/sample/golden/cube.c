#include "cube.h"

direction graze_direction_at(const span *pixels, int i) {
    const float *p = pixels->plane;
    const float x = p ? (float)(pixels->x + i) + 0.5f : 0, y = p ? (float)pixels->y + 0.5f : 0;
    return bounded_direction(
        p ? (direction){{plane_value(p, x, y), plane_value(p + 3, x, y), plane_value(p + 6, x, y)},
                        {p[0], p[3], p[6]},
                        {p[1], p[4], p[7]}}
          : (direction){{pixels->u[i], pixels->v[i], pixels->w[i]},
                        {pixels->dudx[i], pixels->dvdx[i], pixels->dwdx[i]},
                        {pixels->dudy[i], pixels->dvdy[i], pixels->dwdy[i]}});
}

uint64_t graze_golden_choose_faces(const sampling *settings, const span *pixels, face_span *out) {
    uint64_t straddlers = 0;
    for (int i = 0, face; i < pixels->count; i++) {
        const direction ray = graze_direction_at(pixels, i);
        const footprint pixel = own_footprint(&ray, &face);
        store_footprint(&pixel, face, out, i);
        straddlers |= (uint64_t)straddles_seam(settings, &pixel) << i;
    }
    return straddlers;
}
