/* Spans of `bilinear`, `trilinear` and `ripmap`, for which the queue's bookkeeping would cost a
 * tenth of the time. All the taps are placed first, so that each load finds its address ready. */
#include "lone_probes.h"

ALWAYS_INLINE void place_span(addressing address, bool may_have_layers, const sampling *settings,
                              const pattern *probes, const span *pixels, lone_probes *placed) {
    _Pragma("GCC unroll 1") for (int x = 0; x < pixels->count; x += LANES) place_lone_probes(
        address, settings->texture, probes++,
        may_have_layers ? load_layer_starts(settings, pixels, x) : ints(0), placed++);
}

void KERNEL(read_lone_probes)(const sampling *settings, const pattern *probes, const span *pixels,
                              uint8_t *out) {
    const source_sums *sums = sums_for(settings);
    if (!sums->sum_lone_probes || settings->has_foreign_apron || may_snap(settings)) {
        KERNEL(read_line)(settings, probes, pixels, out);
        return;
    }
    lone_probes placed[SPAN_VECTORS];
    if (repeats(settings) && !pixels->w)
        place_span(REPEATING, false, settings, probes, pixels, placed);
    else if (repeats(settings))
        place_span(REPEATING, true, settings, probes, pixels, placed);
    else if (stops_at_edges(settings))
        place_span(CLAMPING, true, settings, probes, pixels, placed);
    else
        place_span(any_addressing(settings), true, settings, probes, pixels, placed);
    sums->sum_lone_probes(settings, placed, pixels, out);
}
