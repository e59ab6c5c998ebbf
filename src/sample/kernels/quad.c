/* Up to four pixels of `bilinear` or `trilinear`. So few cannot hide each other's latency, so they
 * stay in registers from their inputs to their outputs, with no queue. */
#include "footprints.h"
#include "lone_probes.h"

#if LANES == 4

ALWAYS_INLINE void sample_quad(source from, bool has_mips, addressing address,
                               const sampling *settings, const span *pixels, uint8_t *out) {
    footprint pixel;
    lone_probes placed;
    /* Only what may stay unset is cleared: clearing it all would cost a tenth of the time. */
    pixel.lod = floats(0);
    placed.levels[1] = (tap){0};
    if (pixels->count == 4)
        load_footprint(settings, pixels, 0, 4, &pixel);
    else
        load_footprint(settings, pixels, 0, pixels->count, &pixel);
    if (has_mips) {
        pattern probes;
        one_trilinear_read(settings, &pixel, isotropic_squared(settings, &pixel), &probes);
        place_lone_probes(address, settings->texture, &probes, &placed);
    } else {
        place_tap(address, one_level(settings->texture, settings->min_lod >> WEIGHT_BITS),
                  pixel.centre, ints(WEIGHT_ONE), &placed.levels[0]);
        placed.blends = false;
    }
    write_lone_probes(from, settings, &placed, pixels, 0, out);
}

#define FOR_EACH_QUAD_FUNCTION(ROW) FOR_EACH_ADDRESSING(ROW, 0) FOR_EACH_ADDRESSING(ROW, 1)

#define DEFINE(id, kind, is_decoded, has_mips, number, address)                                    \
    static void id##_quad_##has_mips##number(const sampling *settings, const span *pixels,         \
                                             uint8_t *out) {                                       \
        if (is_built(kind)) sample_quad((source){kind, is_decoded}, has_mips, address, settings, pixels, out);  \
    }
FOR_EACH_QUAD_FUNCTION(DEFINE)

span_function *KERNEL(choose_four_pixels)(const sampling *settings, short_route route) {
    static span_function *const FUNCTIONS[NO_TEXEL_KIND][2][2][ADDRESSING_COUNT] = {
#define LIST(id, kind, is_decoded, has_mips, number, address)                                      \
    [kind][is_decoded][has_mips][number] = id##_quad_##has_mips##number,
        FOR_EACH_QUAD_FUNCTION(LIST)};
    bool has_mips = route == TWO_LEVELS;
    if (!has_plain_taps(settings) || !(has_mips || route == ONE_LEVEL))
        return NULL;
    source from = source_of(settings->texture);
    return FUNCTIONS[from.kind][from.is_decoded][has_mips][addressing_number(settings)];
}

#endif
