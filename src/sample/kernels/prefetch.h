/* Asks for the texels that a span a few rows further down will read. No result depends on it. */
#ifndef GRAZE_SAMPLE_KERNELS_PREFETCH_H
#define GRAZE_SAMPLE_KERNELS_PREFETCH_H

#include "address.h"
#include "taps.h"

enum { PIXELS_DOWN = 4, GRID_ROWS_PREFETCHED = 3 };

ALWAYS_INLINE bool is_cached(const sampling *settings, int level) {
    const graze_texture *texture = settings->texture;
    size_t texel_count = (size_t)texture->texel_count - (size_t)texture->levels[level].start;
    /* Wide texels spread a grid over more lines than are asked for. */
    bool gains_sooner =
        settings->reader == READ_CELLS && texture->kind != RGBA16F && texture->kind != RGBA32F;
    return texel_count * bytes_of(source_of(texture)) <
           (gains_sooner ? GRID_PREFETCHED_BYTES : PREFETCHED_BYTES);
}

ALWAYS_INLINE void prefetch_below(const sampling *settings, const footprint *pixel, int level) {
    const graze_texture *texture = settings->texture;
    lane_levels levels = one_level(texture, level);
    vec2 at = {pixel->centre.u + pixel->dy.u * (PIXELS_DOWN * settings->per_width),
               pixel->centre.v + pixel->dy.v * (PIXELS_DOWN * settings->per_height)};
    vint x = position_of(at.u, levels.width, levels.scale.u, settings->address_u);
    vint y = position_of(at.v, levels.height, levels.scale.v, settings->address_v);
    lane_indices index = {texel_index(&levels, x >> SUBTEXEL_BITS, y >> SUBTEXEL_BITS)};
    const uint32_t *lanes = index.lanes;
    HIDE_TARGET(lanes);
    size_t size = bytes_of(source_of(texture));
    const uint8_t *base = probed_texels(texture);
    if (settings->reader != READ_CELLS) {
        _Pragma("GCC unroll 16") for (int lane = 0; lane < LANES; lane++)
            __builtin_prefetch(base + lanes[lane] * size);
        return;
    }
    size_t row_bytes = (size_t)levels.shared_pitch * size;
    for (size_t row = 0; row < GRID_ROWS_PREFETCHED; row++) {
        _Pragma("GCC unroll 16") for (int lane = 0; lane < LANES; lane++)
            prefetch_to_outer_cache(base, (ptrdiff_t)(row * row_bytes + lanes[lane] * size));
    }
}

ALWAYS_INLINE void prefetch_span(const sampling *settings, const footprint *pixels,
                                 const pattern *probes, int count) {
    if (!is_cached(settings, settings->min_lod >> WEIGHT_BITS))
        for (int i = 0; i < count / LANES; i++)
            if (!is_cached(settings, probes[i].level[0]))
                prefetch_below(settings, &pixels[i], probes[i].level[0]);
}

#endif
