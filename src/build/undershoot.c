/* Negative lobes ring round a bright texel, and nothing stops a float at 0. Light must not come out
 * negative, nor black beside the sun, so such a value is raised to the least of those that it
 * covers. Signed data is left alone where one of those is negative too. */
#include "reduction.h"
#include "texel/golden.h"

static void raise_value(const reduction *step, int x, int y, int channel) {
    int wide = step->across.halves, tall = step->down.halves;
    float least = FLT_MAX;
    for (int j = 0; j <= tall; j++)
        for (int i = 0; i <= wide; i++)
            least = min_float(
                least, fetch_channel(step->kind,
                                     row_of(&step->source, step->down.margin + (y << tall) + j),
                                     step->across.margin + (x << wide) + i, channel));
    if (least >= 0)
        write_float(step->kind, row_of(&step->target, y), x, channel, least);
}

static bool has_sign(const uint8_t *values, ptrdiff_t bytes, uint32_t signs) {
    uint32_t all = 0;
    for (ptrdiff_t at = 0; at < bytes; at += (ptrdiff_t)sizeof all) {
        uint32_t word;
        memcpy(&word, values + at, sizeof word);
        all |= word;
    }
    return all & signs;
}

void graze_clear_undershoot(const reduction *step, int y) {
    enum { RUN = 32 };
    texel_kind kind = step->kind;
    uint8_t *row = row_of(&step->target, y);
    for (int first = step->first_column; first < step->end_column; first += RUN) {
        int end = min_int(first + RUN, step->end_column);
        if (!has_sign(row + first * texel_bytes(kind), (end - first) * texel_bytes(kind),
                      is_16bit(kind) ? 0x80008000 : 0x80000000))
            continue;
        for (int x = first; x < end; x++)
            for (int c = 0; c < channel_count(kind); c++)
                if (signbit(read_float(kind, row, x, c)))
                    raise_value(step, x, y, c);
    }
}
