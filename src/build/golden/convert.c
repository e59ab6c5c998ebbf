/* Converts texels from a source format. */
#include "reduce.h"
#include "texel/golden.h"

static void convert_floats(texel_kind kind, const uint8_t *source, int count, uint8_t *target) {
    for (ptrdiff_t x = 0; x < count; x++)
        for (int c = 0; c < CHANNELS; c++)
            store_channel(kind, target, x, c,
                          c == ALPHA ? 1 : fetch_channel(R32F, source, 3 * x + c, 0), false);
}

void graze_golden_convert(conversion how, const uint8_t *source, int count, uint8_t *target) {
    if (how.from == GRAZE_SOURCE_RGB32F) {
        convert_floats(how.to == RGBA16F ? RGBA16F : RGBA32F, source, count, target);
        return;
    }
    const source_format format = SOURCE_FORMATS[how.from];
    for (int x = 0; x < count; x++, source += format.bytes, target += CHANNELS) {
        int packed = 0;
        if (format.bits[0] < 8)
            packed = read_code(LINEAR16, source, 0, 0);
        for (int i = 0; format.bits[0] == 8 && i < format.bytes; i++)
            packed |= source[i] << 8 * i;
        for (int c = 0; c < CHANNELS; c++) {
            int top = (1 << format.bits[c]) - 1, code = packed >> format.shifts[c] & top;
            target[stored_channel(how.to_bgra, c)] =
                (uint8_t)(top ? (code * UINT8_MAX + top / 2) / top : UINT8_MAX);
        }
    }
}
