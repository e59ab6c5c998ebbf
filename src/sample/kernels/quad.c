/* Up to four pixels of `bilinear` or `trilinear`. So few cannot hide each other's latency, so they
 * go from their inputs to their taps in registers. */
#include "footprints.h"
#include "lone_probes.h"

#if LANES == 4

ALWAYS_INLINE void place_four(bool has_mips, addressing address, const sampling *settings,
                              const span *pixels, lone_probes *placed) {
    footprint pixel;
    pixel.lod = floats(0);
    if (pixels->count == 4)
        load_footprint(false, settings, pixels, 0, 4, &pixel);
    else
        load_footprint(false, settings, pixels, 0, pixels->count, &pixel);
    const vint starts = load_layer_starts(settings, pixels, 0);
    if (has_mips) {
        pattern probes;
        one_trilinear_read(settings, &pixel, isotropic_squared(settings, &pixel), &probes);
        place_lone_probes(address, settings->texture, &probes, starts, placed);
    } else {
        place_tap(address,
                  in_layers(one_level(settings->texture, settings->min_lod >> WEIGHT_BITS), starts),
                  pixel.centre, ints(WEIGHT_ONE), &placed->levels[0]);
        placed->blends = false;
    }
}

/* A call would cost the commonest case a tenth of its time. */
ALWAYS_INLINE void sum_four(const sampling *settings, const lone_probes *placed, const span *pixels,
                            uint8_t *out) {
    if (source_number(settings->texture) == LINEAR8 && settings->output == GRAZE_OUTPUT_TEXELS &&
        pixels->count == 4)
        write_lone_probes((source){LINEAR8, false}, settings, placed, pixels, 0, out);
    else
        sums_for(settings)->sum_lone_probes(settings, placed, pixels, out);
}

#define DEFINE(has_mips, number, address)                                                          \
    static void sample_##has_mips##number(const sampling *settings, const span *pixels,            \
                                          uint8_t *out) {                                          \
        lone_probes placed;                                                                        \
        place_four(has_mips, address, settings, pixels, &placed);                                  \
        sum_four(settings, &placed, pixels, out);                                                  \
    }
FOR_EACH_ADDRESSING(DEFINE, 0)
FOR_EACH_ADDRESSING(DEFINE, 1)

span_function *KERNEL(choose_four_pixels)(const sampling *settings, short_route route) {
#define LIST(has_mips, number, address) [has_mips][number] = sample_##has_mips##number,
    static span_function *const FUNCTIONS[2][ADDRESSING_COUNT] = {FOR_EACH_ADDRESSING(LIST, 0)
                                                                      FOR_EACH_ADDRESSING(LIST, 1)};
    if (!has_plain_taps(settings) || !(route == ONE_LEVEL || route == TWO_LEVELS) ||
        !sums_for(settings)->sum_lone_probes)
        return NULL;
    return FUNCTIONS[route == TWO_LEVELS][addressing_number(settings)];
}

#endif
