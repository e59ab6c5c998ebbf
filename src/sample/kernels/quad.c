/* Up to four pixels of `bilinear` or `trilinear`. So few cannot hide each other's latency, so they
 * stay in registers from their inputs to their outputs, with no queue. */
#include "footprints.h"
#include "queue.h"
#include "sums.h"

#if LANES == 4

ALWAYS_INLINE void add_probe(source from, addressing address, const graze_texture *texture,
                             lane_levels levels, vec2 at, vint weight, vint sums[4]) {
    tap probe;
    make_tap(&levels, position_of(at.u, levels.width, levels.scale.u, address.u),
             position_of(at.v, levels.height, levels.scale.v, address.v), weight, &probe);
    const uint8_t *base = from.is_decoded ? decoded_texels(texture) : texture->texels;
    add_tap(from, base, probe.index[0].lanes, base, probe.index[1].lanes, probe.weights, sums);
}

ALWAYS_INLINE void sample_quad(source from, bool has_mips, addressing address,
                               const sampling *settings, const span *pixels, uint8_t *out) {
    const graze_texture *texture = settings->texture;
    footprint pixel;
    load_quad(settings, pixels, &pixel);
    vint sums[4];
    start_sums(from, 1, sums);
    if (has_mips) {
        pattern probes;
        one_trilinear_read(settings, &pixel, isotropic_squared(settings, &pixel), &probes);
        vint weight = WEIGHT_ONE - probes.blend, next = probes.level - (probes.blend > 0);
        add_probe(from, address, texture, look_up_levels(texture, probes.level, weight),
                  pixel.centre, weight, sums);
        if (any_bit(probes.blend))
            add_probe(from, address, texture, look_up_levels(texture, next, probes.blend),
                      pixel.centre, probes.blend, sums);
    } else {
        add_probe(from, address, texture, one_level(texture, settings->min_lod >> WEIGHT_BITS),
                  pixel.centre, ints(WEIGHT_ONE), sums);
    }
    write_sums(from, settings, pixels, 0, sums, out);
}

#define FOR_EACH_QUAD_FUNCTION(ROW) FOR_EACH_ADDRESSING(ROW, 0) FOR_EACH_ADDRESSING(ROW, 1)

#define DEFINE(id, kind, is_decoded, has_mips, number, address)                                    \
    static void id##_quad_##has_mips##number(const sampling *settings, const span *pixels,         \
                                             uint8_t *out) {                                       \
        sample_quad((source){kind, is_decoded}, has_mips, address, settings, pixels, out);         \
    }
FOR_EACH_QUAD_FUNCTION(DEFINE)

span_function *KERNEL(choose_quad)(const sampling *settings) {
    static span_function *const FUNCTIONS[NO_TEXEL_KIND][2][2][ADDRESSING_COUNT] = {
#define LIST(id, kind, is_decoded, has_mips, number, address)                                      \
    [kind][is_decoded][has_mips][number] = id##_quad_##has_mips##number,
        FOR_EACH_QUAD_FUNCTION(LIST)};
    bool has_mips = settings->method == GRAZE_METHOD_TRILINEAR;
    if (!has_plain_taps(settings) || !(has_mips || settings->method == GRAZE_METHOD_BILINEAR))
        return NULL;
    source from = source_of(settings->texture);
    return FUNCTIONS[from.kind][from.is_decoded][has_mips][addressing_number(settings)];
}

#endif
