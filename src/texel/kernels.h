/* A vector of texels of each kind, to and from four linear floats, with the bits of golden.h. */
#ifndef GRAZE_TEXEL_KERNELS_H
#define GRAZE_TEXEL_KERNELS_H

#include "constants.h"
#include "stored.h"

ALWAYS_INLINE vint quantise(vfloat value, bool floor, float slack) {
    return floor ? truncated(value + slack) : rounded(value);
}

ALWAYS_INLINE void fetch_codes(texel_kind kind, texels stored, vfloat linear[CHANNELS]) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        linear[c] = to_float(code_of(kind, stored, c));
}

ALWAYS_INLINE texels store_codes(texel_kind kind, const vfloat linear[CHANNELS], bool floor,
                                 float slack) {
    vint codes[CHANNELS];
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        codes[c] = quantise(clamp_floats(linear[c], 0, (float)largest_code(kind)), floor, slack);
    return pack_codes(kind, codes);
}

ALWAYS_INLINE void fetch_linear8(texels stored, vfloat linear[CHANNELS]) {
    fetch_codes(LINEAR8, stored, linear);
}

ALWAYS_INLINE void store_linear8(texels *stored, const vfloat linear[CHANNELS], bool floor) {
    *stored = store_codes(LINEAR8, linear, floor, FLOOR_SLACK_8);
}

ALWAYS_INLINE vu16 decode_srgb8(vu16 codes) {
    vu16 high = codes << 8;
    vu16 centred = high ^ 0x8000;
    vu16 p = u16s(SRGB8_DECODE[COUNT_OF(SRGB8_DECODE) - 1]);
    UNROLL
    for (int i = (int)COUNT_OF(SRGB8_DECODE) - 2; i >= 0; i--)
        p = multiply_q15(p, centred) + u16s(SRGB8_DECODE[i]);
    vu16 y = codes * SRGB8_Y_SLOPE + SRGB8_Y_OFFSET;
    return (vu16)select_ints((vint)((vi16)codes > SRGB8_LAST_TOE_CODE),
                             (vint)multiply_high(multiply_high(y, y), p),
                             (vint)multiply_high(high, u16s(SRGB8_TOE_SLOPE)));
}

/* `high` has each code in its high byte. Where `is_alpha` is set, the code itself comes out. */
ALWAYS_INLINE vu16 decode_colours_for_probes(vu16 high, vu16 is_alpha) {
    vu16 t = subtract_to_zero(high, SRGB8_PROBE_KNEE | is_alpha);
    vu16 q = SRGB8_PROBE_Q1 - multiply_high(t, u16s(SRGB8_PROBE_Q2));
    q = SRGB8_PROBE_Q0 + multiply_high(t, q);
    vu16 toe = (SRGB8_PROBE_TOE & ~is_alpha) | (256 & is_alpha);
    return multiply_high(high, toe) + multiply_high(t, multiply_high(t, q));
}

ALWAYS_INLINE vu16 decode_srgb8_for_probes(vu16 high) {
    return decode_colours_for_probes(high, u16s(0));
}

ALWAYS_INLINE void fetch_srgb8(texels stored, vfloat linear[CHANNELS]) {
    vint red_blue = (vint)decode_srgb8((vu16)stored.words[0] & 0xff);
    linear[0] = to_float(red_blue & 0xffff);
    linear[1] = to_float((vint)decode_srgb8((vu16)code_of(SRGB8, stored, 1)));
    linear[2] = to_float(shift_down(red_blue, 16));
    linear[ALPHA] = to_float(code_of(SRGB8, stored, ALPHA));
}

ALWAYS_INLINE vfloat encode_srgb(const float *curve, int terms, vfloat linear) {
    linear = clamp_floats(linear, 0, 1);
    vfloat t = square_root(square_root(linear)) - SRGB_ENCODE_CENTRE;
    return select_floats(linear <= SRGB_TOE_LINEAR, linear * SRGB_TOE_SLOPE,
                         polynomial(curve, terms, t));
}

ALWAYS_INLINE void store_srgb8(texels *stored, const vfloat linear[CHANNELS], bool floor) {
    vint codes[CHANNELS];
    UNROLL
    for (int c = 0; c < ALPHA; c++) {
        vfloat encoded =
            encode_srgb(SRGB8_ENCODE, COUNT_OF(SRGB8_ENCODE), linear[c] * (1.0f / SRGB8_WHITE));
        codes[c] = quantise(255 * encoded, floor, FLOOR_SLACK_SRGB);
    }
    codes[ALPHA] = quantise(clamp_floats(linear[ALPHA], 0, 255), floor, FLOOR_SLACK_8);
    *stored = pack_codes(SRGB8, codes);
}

ALWAYS_INLINE void fetch_linear16(texels stored, vfloat linear[CHANNELS]) {
    fetch_codes(LINEAR16, stored, linear);
}

ALWAYS_INLINE void store_linear16(texels *stored, const vfloat linear[CHANNELS], bool floor) {
    *stored = store_codes(LINEAR16, linear, floor, FLOOR_SLACK_16);
}

ALWAYS_INLINE vfloat decode_srgb16(vfloat code) {
    vfloat y = code * SRGB16_Y_SLOPE + SRGB16_Y_OFFSET;
    vfloat curve =
        y * y * POLYNOMIAL(SRGB16_DECODE, square_root(square_root(y)) - SRGB_DECODE_CENTRE);
    return select_floats(code <= SRGB16_TOE_CODE, code * (1 / (SRGB_TOE_SLOPE * 65535)), curve);
}

ALWAYS_INLINE void fetch_srgb16(texels stored, vfloat linear[CHANNELS]) {
    UNROLL
    for (int c = 0; c < ALPHA; c++)
        linear[c] = decode_srgb16(to_float(code_of(SRGB16, stored, c)));
    linear[ALPHA] = to_float(code_of(SRGB16, stored, ALPHA));
}

ALWAYS_INLINE void store_srgb16(texels *stored, const vfloat linear[CHANNELS], bool floor) {
    vint codes[CHANNELS];
    UNROLL
    for (int c = 0; c < ALPHA; c++) {
        vfloat encoded = encode_srgb(SRGB16_ENCODE, COUNT_OF(SRGB16_ENCODE), linear[c]);
        codes[c] = quantise(65535 * encoded, floor, FLOOR_SLACK_SRGB);
    }
    codes[ALPHA] = quantise(clamp_floats(linear[ALPHA], 0, 65535), floor, FLOOR_SLACK_16);
    *stored = pack_codes(SRGB16, codes);
}

ALWAYS_INLINE void fetch(texel_kind kind, texels stored, vfloat linear[CHANNELS]) {
    CALL_FOR_KIND(kind, fetch, stored, linear);
}

ALWAYS_INLINE texels store(texel_kind kind, const vfloat linear[CHANNELS], bool floor) {
    texels stored;
    CALL_FOR_KIND(kind, store, &stored, linear, floor);
    return stored;
}

#endif
