/* Up to four pixels of `bilinear` or `trilinear`. So few cannot hide each other's latency, so they
 * stay in registers from their inputs to their outputs, with no queue. */
#include "footprints.h"
#include "lone_probes.h"

#if LANES == 4

ALWAYS_INLINE void place_four(bool has_mips, addressing address, const sampling *settings,
                              const span *pixels, int count, lone_probes *placed) {
    footprint pixel;
    /* Only what may stay unset is cleared: clearing it all would cost a tenth of the time. */
    pixel.lod = floats(0);
    placed->levels[1] = (tap){0};
    load_footprint(false, settings, pixels, 0, count, &pixel);
    if (has_mips) {
        pattern probes;
        one_trilinear_read(settings, &pixel, isotropic_squared(settings, &pixel), &probes);
        place_lone_probes(address, settings->texture, &probes, placed);
    } else {
        place_tap(address, one_level(settings->texture, settings->min_lod >> WEIGHT_BITS),
                  pixel.centre, ints(WEIGHT_ONE), &placed->levels[0]);
        placed->blends = false;
    }
}

/* Rarer kinds, and fewer pixels, share the placing and call their kind's sums. */
#define DEFINE_SHARED(has_mips, number, address)                                                   \
    static void any_##has_mips##number(const sampling *settings, const span *pixels,               \
                                       uint8_t *out) {                                             \
        lone_probes placed;                                                                        \
        if (pixels->count == 4)                                                                    \
            place_four(has_mips, address, settings, pixels, 4, &placed);                           \
        else                                                                                       \
            place_four(has_mips, address, settings, pixels, pixels->count, &placed);               \
        sums_for(settings)->sum_lone_probes(settings, &placed, pixels, out);                       \
    }
#define DEFINE_FUSED(id, kind, is_decoded, has_mips, number, address)                              \
    static void id##_##has_mips##number(const sampling *settings, const span *pixels,              \
                                        uint8_t *out) {                                            \
        if (!is_built(kind) || pixels->count != 4) {                                               \
            any_##has_mips##number(settings, pixels, out);                                         \
            return;                                                                                \
        }                                                                                          \
        lone_probes placed;                                                                        \
        place_four(has_mips, address, settings, pixels, 4, &placed);                               \
        write_lone_probes((source){kind, is_decoded}, settings, &placed,                           \
                          &(span){.count = 4, .plane_bytes = pixels->plane_bytes}, 0, out);        \
    }
#define DEFINE(...) DEFINE_SHARED(__VA_ARGS__) FOR_EACH_RGBA8_SOURCE(DEFINE_FUSED, __VA_ARGS__)
FOR_EACH_ADDRESSING(DEFINE, 0)
FOR_EACH_ADDRESSING(DEFINE, 1)

span_function *KERNEL(choose_four_pixels)(const sampling *settings, short_route route) {
    static span_function *const FUNCTIONS[SOURCE_COUNT + 1][2][ADDRESSING_COUNT] = {
#define LIST_FUSED(id, kind, is_decoded, has_mips, number)                                         \
    [id][has_mips][number] = id##_##has_mips##number,
#define LIST(has_mips, number, address)                                                            \
    [SOURCE_COUNT][has_mips][number] = any_##has_mips##number,                                     \
    FOR_EACH_RGBA8_SOURCE(LIST_FUSED, has_mips, number)
        FOR_EACH_ADDRESSING(LIST, 0) FOR_EACH_ADDRESSING(LIST, 1)};
    const bool has_mips = route == TWO_LEVELS;
    if (!has_plain_taps(settings) || !(has_mips || route == ONE_LEVEL) ||
        !sums_for(settings)->sum_lone_probes)
        return NULL;
    span_function *fused =
        FUNCTIONS[source_number(settings->texture)][has_mips][addressing_number(settings)];
    return fused ? fused : FUNCTIONS[SOURCE_COUNT][has_mips][addressing_number(settings)];
}

#endif
