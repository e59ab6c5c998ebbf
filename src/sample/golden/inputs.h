/* From a span's inputs to a pixel's footprint. What a filter does not use is never computed. */
#ifndef GRAZE_SAMPLE_GOLDEN_INPUTS_H
#define GRAZE_SAMPLE_GOLDEN_INPUTS_H

#include "address.h"

static inline vec2 side_in_texels(float du, float dv, float width, float height) {
    return (vec2){bounded(du * width, MAX_DERIVATIVE), bounded(dv * height, MAX_DERIVATIVE)};
}

ALWAYS_INLINE footprint raw_inputs(const span *pixels, int i) {
    const float *p = pixels->plane;
    if (!p)
        return (footprint){{pixels->u[i], pixels->v[i]},
                           {pixels->dudx[i], pixels->dvdx[i]},
                           {pixels->dudy[i], pixels->dvdy[i]},
                           pixels->lod[i]};
    float x = (float)(pixels->x + i) + 0.5f;
    float y = (float)pixels->y + 0.5f;
    float per_w = 1 / (p[6] * x + (p[7] * y + p[8]));
    float u = (p[0] * x + (p[1] * y + p[2])) * per_w;
    float v = (p[3] * x + (p[4] * y + p[5])) * per_w;
    return (footprint){{u, v},
                       {(p[0] - u * p[6]) * per_w, (p[3] - v * p[6]) * per_w},
                       {(p[1] - u * p[7]) * per_w, (p[4] - v * p[7]) * per_w},
                       0};
}

static inline float without_repeats(float t, int period) {
    return period == 0 ? t : period == 1 ? t - whole_part(t) : t - 2 * whole_part(t * 0.5f);
}

ALWAYS_INLINE footprint footprint_at(const sampling *settings, const span *pixels, int i) {
    footprint raw = raw_inputs(pixels, i);
    return (footprint){{without_repeats(bounded(raw.centre.u, MAX_COORDINATE), settings->period_u),
                        without_repeats(bounded(raw.centre.v, MAX_COORDINATE), settings->period_v)},
                       side_in_texels(raw.dx.u, raw.dx.v, settings->width, settings->height),
                       side_in_texels(raw.dy.u, raw.dy.v, settings->width, settings->height),
                       raw.lod};
}

#endif
