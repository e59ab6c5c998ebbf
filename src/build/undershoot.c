/* Negative lobes ring round a bright texel, and nothing stops a float at 0. Light must not come out
 * negative, but signed data may: a value is raised to 0 unless one that it covers is negative. */
#include "reduction.h"
#include "texel/golden.h"

static bool covers_a_negative(const reduction *step, int x, int y, int channel) {
    int wide = step->across.halves, tall = step->down.halves;
    for (int j = 0; j <= tall; j++)
        for (int i = 0; i <= wide; i++)
            if (fetch_channel(step->kind, row_of(&step->source, (y << tall) + j), (x << wide) + i,
                              channel) < 0)
                return true;
    return false;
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
                if (signbit(read_float(kind, row, x, c)) && !covers_a_negative(step, x, y, c))
                    write_float(kind, row, x, c, 0);
    }
}
