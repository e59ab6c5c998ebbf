#include "cube.h"

static bool straddles_seam(const sampling *settings, const footprint *pixel) {
    const float along_u = fabsf(pixel->dx.u) + fabsf(pixel->dy.u);
    const float along_v = fabsf(pixel->dx.v) + fabsf(pixel->dy.v);
    const float gap_u = 0.5f - fabsf(pixel->centre.u - 0.5f);
    const float gap_v = 0.5f - fabsf(pixel->centre.v - 0.5f);
    return along_u + along_v >= settings->least_seam_extent &&
           (gap_u <
                min_float(along_u * settings->seam_reach + settings->seam_margin, WIDEST_SEAM) ||
            gap_v < min_float(along_v * settings->seam_reach + settings->seam_margin, WIDEST_SEAM));
}

uint64_t graze_golden_choose_faces(const sampling *settings, const span *pixels, face_span *out) {
    uint64_t straddlers = 0;
    for (int i = 0; i < pixels->count; i++) {
        const direction ray = direction_at(pixels, i);
        const int axis = major_axis(ray.at), face = face_along(ray.at, axis);
        const footprint pixel = footprint_on_face(face, &ray, ray.at, per_major(&ray, axis));
        store_footprint(&pixel, face, out, i);
        straddlers |= (uint64_t)straddles_seam(settings, &pixel) << i;
    }
    return straddlers;
}
