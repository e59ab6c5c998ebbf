/* Spans of `bilinear`, `trilinear` and `ripmap`, for which the queue's bookkeeping would cost a
 * tenth of the time. All the taps are placed first, so that each load finds its address ready. */
#include "lone_probes.h"

ALWAYS_INLINE void place_span(addressing address, const sampling *settings, const pattern *probes,
                              const span *pixels, lone_probes *placed) {
    _Pragma("GCC unroll 1") for (int x = 0; x < pixels->count; x += LANES)
        place_lone_probes(address, settings->texture, probes++, placed++);
}

#define DEFINE(id, kind, is_decoded, ...)                                                          \
    static void write_##id(const sampling *settings, const lone_probes *placed,                    \
                           const span *pixels, uint8_t *out) {                                     \
        for (int x = 0; x < pixels->count; x += LANES)                                             \
            write_lone_probes((source){kind, is_decoded, false}, settings, placed++, pixels, x,    \
                              out);                                                                \
    }
FOR_EACH_DIRECT_SOURCE(DEFINE, )

bool KERNEL(read_lone_probes)(const sampling *settings, const pattern *probes, const span *pixels,
                              uint8_t *out) {
    typedef void span_writer(const sampling *, const lone_probes *, const span *, uint8_t *);
    static span_writer *const WRITERS[NO_TEXEL_KIND][2] = {
#define LIST(id, kind, is_decoded, ...) [kind][is_decoded] = write_##id,
        FOR_EACH_DIRECT_SOURCE(LIST, )};
    source from = source_of(settings->texture);
    span_writer *write = WRITERS[from.kind][from.is_decoded];
    if (!write || !has_plain_taps(settings))
        return false;
    lone_probes placed[SPAN_VECTORS];
    if (repeats(settings))
        place_span(REPEATING, settings, probes, pixels, placed);
    else if (stops_at_edges(settings))
        place_span(CLAMPING, settings, probes, pixels, placed);
    else
        place_span(any_addressing(settings), settings, probes, pixels, placed);
    write(settings, placed, pixels, out);
    return true;
}
