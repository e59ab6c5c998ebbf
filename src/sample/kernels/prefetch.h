/* Asks for the texels that a span a few rows further down will read. No result depends on it. */
#ifndef GRAZE_SAMPLE_KERNELS_PREFETCH_H
#define GRAZE_SAMPLE_KERNELS_PREFETCH_H

#include "address.h"
#include "taps.h"

enum { PIXELS_DOWN = 4 };

ALWAYS_INLINE bool is_cached(const graze_texture *texture, int level) {
    size_t texel_count = (size_t)texture->texel_count - (size_t)texture->levels[level].start;
    return texel_count * bytes_of(source_of(texture)) < PREFETCHED_BYTES;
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
    _Pragma("GCC unroll 16") for (int lane = 0; lane < LANES; lane++)
        __builtin_prefetch(base + lanes[lane] * size);
}

#endif
