/* Converts texels from a source format. */
#include "reduce.h"

/* Gives each group the next three lanes. */
#define THREE_LANES(g) g / 4 * 3, g / 4 * 3 + 1, g / 4 * 3 + 2, g / 4 * 3 + 2

ALWAYS_INLINE vint load_triples(const uint8_t *at, int bytes_left) {
    vint packed = load_bytes(at, bytes_left);
    return PICK(packed, packed, FOR_GROUPS(THREE_LANES));
}

enum { OPAQUE = -0x1000000 };

static void convert_triples(bool swaps, const uint8_t *source, int count, uint8_t *target) {
    for (; count > 0; count -= LANES, source += (ptrdiff_t)3 * LANES, target += VECTOR_BYTES) {
        vint bytes = load_triples(source, 3 * count);
        vint colors =
            swaps ? (vint)SHUFFLE_BYTES(bytes, 2, 1, 0, 0, 5, 4, 3, 0, 8, 7, 6, 0, 11, 10, 9, 0)
                  : (vint)SHUFFLE_BYTES(bytes, 0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0);
        store_lanes(target, colors | OPAQUE, count);
    }
}

static void convert_greys(bool has_alpha, const uint8_t *source, int count, uint8_t *target) {
    for (; count > 0; count -= LANES, source += LANES << has_alpha, target += VECTOR_BYTES) {
        vint pairs =
            has_alpha ? load_narrow(source, 2, count) : load_narrow(source, 1, count) | 0xff00;
        store_lanes(target,
                    (vint)SHUFFLE_BYTES(pairs, 0, 0, 0, 1, 4, 4, 4, 5, 8, 8, 8, 9, 12, 12, 12, 13),
                    count);
    }
}

/* Two channels, in the halves of a lane. */
typedef struct field_pair {
    vu16 raise, mask, scale, missing;
} field_pair;

ALWAYS_INLINE vu16 in_halves(const int values[2]) {
    return (vu16)ints((int32_t)((uint32_t)values[0] | (uint32_t)values[1] << 16));
}

/* A field is moved up to the top of its 16 bits, and one down from there. A rounded multiply then
 * gives its code times 255 over its largest. */
ALWAYS_INLINE field_pair fields_of(conversion how, int first_channel) {
    int raise[2], mask[2], scale[2], missing[2];
    for (int i = 0; i < 2; i++) {
        const int c = stored_channel(how.to_bgra, first_channel + 2 * i);
        const int bits = SOURCE_FORMATS[how.from].bits[c], top = (1 << bits) - 1;
        raise[i] = 1 << (16 - bits - SOURCE_FORMATS[how.from].shifts[c]) & 0xffff;
        mask[i] = top << (15 - bits);
        scale[i] = top ? ((UINT8_MAX << (bits + 6)) + top / 2) / top : 0;
        missing[i] = top ? 0 : UINT8_MAX;
    }
    return (field_pair){in_halves(raise), in_halves(mask), in_halves(scale), in_halves(missing)};
}

ALWAYS_INLINE vu16 widened(vu16 packed, const field_pair *fields) {
    const vu16 scaled = multiply_high((packed * fields->raise >> 1) & fields->mask, fields->scale);
    return (scaled + 16) >> 5 | fields->missing;
}

static void convert_packed(conversion how, const uint8_t *source, int count, uint8_t *target) {
    const field_pair even = fields_of(how, 0), odd = fields_of(how, 1);
    for (; count > 0; count -= LANES, source += VECTOR_BYTES / 2, target += VECTOR_BYTES) {
        const vint words = load_narrow(source, 2, count);
        const vu16 twice = (vu16)(words | shift_up(words, 16));
        store_lanes(target, (vint)(widened(twice, &even) | widened(twice, &odd) << 8), count);
    }
}

ALWAYS_INLINE vfloat load_rgb(const uint8_t *source, int count) {
    return select_floats((lane_numbers() & 3) == ALPHA, floats(1),
                         finite_or_zero((vfloat)load_triples(source, 12 * count)));
}

static void convert_floats(texel_kind kind, const uint8_t *source, int count, uint8_t *target) {
    const ptrdiff_t step = 3 * VECTOR_BYTES / CHANNELS;
    for (; kind == RGBA32F && count > 0; count -= GROUPS, source += step, target += VECTOR_BYTES)
        store_lanes(target, (vint)load_rgb(source, count), CHANNELS * count);
    for (; count > 0; count -= 2 * GROUPS, source += 2 * step, target += VECTOR_BYTES) {
        vfloat front = load_rgb(source, count);
        vfloat back = count > GROUPS ? load_rgb(source + step, count - GROUPS) : front;
        store_lanes(target,
                    narrow_to_halves(within_range(RGBA16F, front), within_range(RGBA16F, back)),
                    2 * count);
    }
}

void KERNEL(convert)(conversion how, const uint8_t *source, int count, uint8_t *target) {
    const source_format *format = &SOURCE_FORMATS[how.from];
    if (how.from == GRAZE_SOURCE_RGB32F) {
        if (is_built(RGBA16F) || is_built(RGBA32F))
            convert_floats(how.to, source, count, target);
    } else if (format->bits[0] < 8) {
        convert_packed(how, source, count, target);
    } else if (format->bytes == 3) {
        convert_triples((how.from == GRAZE_SOURCE_BGR8) != how.to_bgra, source, count, target);
    } else {
        convert_greys(format->bytes == 2, source, count, target);
    }
}
