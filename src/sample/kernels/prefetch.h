/* Asks for the texels that pixels a few rows further down will read. No result depends on it. */
#ifndef GRAZE_SAMPLE_KERNELS_PREFETCH_H
#define GRAZE_SAMPLE_KERNELS_PREFETCH_H

#include "address.h"
#include "taps.h"

enum { PIXELS_DOWN = 4 };

/* Of the level, with all that follow it, in one layer. */
ALWAYS_INLINE size_t bytes_from(const graze_texture *texture, int level) {
    size_t texel_count = (size_t)texture->texel_count - (size_t)texture->levels[level].start;
    return texel_count * bytes_of(source_of(texture));
}

ALWAYS_INLINE bool is_cached(const sampling *settings, int level) {
    return bytes_from(settings->texture, level) <
           (settings->reader == READ_CELLS ? GRID_PREFETCHED_BYTES : PREFETCHED_BYTES);
}

ALWAYS_INLINE bool has_uncached_levels(const sampling *settings) {
#ifdef LACKS_PREFETCH
    (void)settings;
    return false;
#else
    return !is_cached(settings, settings->min_lod >> WEIGHT_BITS);
#endif
}

/* Takes two lanes of each group: one diagonal of a quad. */
ALWAYS_INLINE void prefetch_diagonal(const uint8_t *base, const uint32_t *lanes, int first,
                                     int middle_row, int rows, ptrdiff_t pitch, ptrdiff_t size) {
    _Pragma("GCC unroll 8") for (int i = 0; i < LANES / 2; i++) {
        const int lane = i / 2 * 4 + (i % 2 ? 3 - first : first);
        UNROLL
        for (int row = -(rows - 1) / 2; row <= rows / 2; row++)
            prefetch_past(base, ((ptrdiff_t)lanes[lane] + (middle_row + row) * pitch) * size);
    }
}

/* Takes `bands` of `rows` of texels round each place. A grid is about four high. */
ALWAYS_INLINE void prefetch_below(const sampling *settings, vec2 centre, vec2 dy, vint starts,
                                  int level, int rows, int bands) {
    if (is_cached(settings, level))
        return;
    const graze_texture *texture = settings->texture;
    lane_levels levels = in_layers(one_level(texture, level), starts);
    vec2 at = {centre.u + dy.u * (PIXELS_DOWN * settings->per_width),
               centre.v + dy.v * (PIXELS_DOWN * settings->per_height)};
    vint x = position_of(at.u, levels.width, levels.scale.u, settings->address_u);
    vint y = position_of(at.v, levels.height, levels.scale.v, settings->address_v);
    lane_indices index = {texel_index(&levels, x >> SUBTEXEL_BITS, y >> SUBTEXEL_BITS)};
    const uint32_t *lanes = index.lanes;
    HIDE_TARGET(lanes);
    const ptrdiff_t size = (ptrdiff_t)bytes_of(source_of(texture));
    const uint8_t *base = probed_texels(texture);
    const ptrdiff_t pitch = levels.shared_pitch;
    const bool takes_all = bytes_from(texture, level) >= WHOLLY_PREFETCHED_BYTES;
    _Pragma("GCC unroll 1") for (int band = 1 - bands; band < bands; band += 2) {
        prefetch_diagonal(base, lanes, 0, band * rows / 2, rows, pitch, size);
        if (takes_all)
            prefetch_diagonal(base, lanes, 1, band * rows / 2, rows, pitch, size);
    }
}

#endif
