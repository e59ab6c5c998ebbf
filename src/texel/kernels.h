/* Loading, storing, decoding and encoding a vector of texels. One lane is one texel. */
#ifndef GRAZE_TEXEL_KERNELS_H
#define GRAZE_TEXEL_KERNELS_H

#include "core/formats.h"
#include "simd/vector.h"

/* As stored: an 8-bit texel is one word, and a 16-bit one has blue and alpha in the second. */
typedef struct texels {
    vint first, second;
} texels;

ALWAYS_INLINE texels load_texels(texel_kind kind, const uint8_t *row, int x, int width) {
    const uint8_t *at = row + x * texel_bytes(kind);
    if (!is_wide(kind))
        return (texels){.first = load_lanes(at, width - x)};
    vint front = load_lanes(at, 2 * (width - x));
    vint back = load_lanes(at + VECTOR_BYTES, 2 * (width - x) - LANES);
    return (texels){evens(front, back), odds(front, back)};
}

ALWAYS_INLINE texels gather_texels(texel_kind kind, const uint8_t *base, vint indices) {
    if (!is_wide(kind))
        return (texels){.first = gather(base, indices, 4)};
    return (texels){gather(base, indices, 8), gather(base + 4, indices, 8)};
}

ALWAYS_INLINE void store_texels(texel_kind kind, uint8_t *row, int x, int width, texels stored) {
    uint8_t *at = row + x * texel_bytes(kind);
    if (!is_wide(kind)) {
        store_lanes(at, stored.first, width - x);
        return;
    }
    store_lanes(at, zip_front(stored.first, stored.second), 2 * (width - x));
    store_lanes(at + VECTOR_BYTES, zip_back(stored.first, stored.second), 2 * (width - x) - LANES);
}

ALWAYS_INLINE vint code_of(texel_kind kind, texels stored, int channel) {
    if (!is_wide(kind))
        return shift_down(stored.first, 8 * channel) & 0xff;
    return shift_down(channel < 2 ? stored.first : stored.second, 16 * (channel % 2)) & 0xffff;
}

ALWAYS_INLINE texels pack_codes(texel_kind kind, const vint codes[CHANNELS]) {
    if (is_wide(kind))
        return (texels){codes[0] | shift_up(codes[1], 16), codes[2] | shift_up(codes[3], 16)};
    return (texels){.first = codes[0] | shift_up(codes[1], 8) | shift_up(codes[2], 16) |
                             shift_up(codes[3], 24)};
}

ALWAYS_INLINE vhalf decode_srgb8(vhalf codes) {
    vhalf high = codes << 8;
    vhalf centred = high ^ 0x8000;
    vhalf p = halves(SRGB8_DECODE[COUNT_OF(SRGB8_DECODE) - 1]);
    UNROLL
    for (int i = (int)COUNT_OF(SRGB8_DECODE) - 2; i >= 0; i--)
        p = multiply_q15(p, centred) + halves(SRGB8_DECODE[i]);
    vhalf y = codes * SRGB8_Y_SLOPE + SRGB8_Y_OFFSET;
    return (vhalf)select_ints((vint)((vshort)codes > SRGB8_LAST_TOE_CODE),
                              (vint)multiply_high(multiply_high(y, y), p),
                              (vint)multiply_high(high, halves(SRGB8_TOE_SLOPE)));
}

ALWAYS_INLINE vfloat decode_srgb16(vfloat code) {
    vfloat y = code * SRGB16_Y_SLOPE + SRGB16_Y_OFFSET;
    vfloat curve =
        y * y * POLYNOMIAL(SRGB16_DECODE, square_root(square_root(y)) - SRGB_DECODE_CENTRE);
    return select_floats(code <= SRGB16_TOE_CODE, code * (1 / (SRGB_TOE_SLOPE * 65535)), curve);
}

ALWAYS_INLINE void decode(texel_kind kind, texels stored, vfloat light[CHANNELS]) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        light[c] = to_float(code_of(kind, stored, c));
        if (kind == SRGB16 && c != ALPHA)
            light[c] = decode_srgb16(light[c]);
    }
    if (kind == SRGB8) {
        vint red_blue = (vint)decode_srgb8((vhalf)stored.first & 0xff);
        light[0] = to_float(red_blue & 0xffff);
        light[1] = to_float((vint)decode_srgb8((vhalf)code_of(kind, stored, 1)));
        light[2] = to_float(shift_down(red_blue, 16));
    }
}

ALWAYS_INLINE texels encode(texel_kind kind, const vfloat light[CHANNELS], bool floor) {
    float top = (float)largest_code(kind);
    vint codes[CHANNELS];
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        vfloat code = light[c];
        if (is_srgb(kind) && c != ALPHA) {
            vfloat unit = clamp_floats(kind == SRGB8 ? code * (1.0f / SRGB8_WHITE) : code, 0, 1);
            vfloat t = square_root(square_root(unit)) - SRGB_ENCODE_CENTRE;
            vfloat curve =
                kind == SRGB8 ? POLYNOMIAL(SRGB8_ENCODE, t) : POLYNOMIAL(SRGB16_ENCODE, t);
            code = top * select_floats(unit <= SRGB_TOE_LIGHT, unit * SRGB_TOE_SLOPE, curve);
        } else {
            code = clamp_floats(code, 0, top);
        }
        codes[c] = floor ? truncated(code + floor_slack(kind, c)) : rounded(code);
    }
    return pack_codes(kind, codes);
}

#endif
