/* A vector of texels of each kind, to and from four linear floats, with the bits of golden.h. */
#ifndef GRAZE_TEXEL_KERNELS_H
#define GRAZE_TEXEL_KERNELS_H

#include "constants.h"
#include "simd/halves.h"
#include "stored.h"

ALWAYS_INLINE vint quantise(vfloat value, bool floor, float slack) {
    return floor ? truncated(value + slack) : rounded(value);
}

/* The low or the high byte of each 16-bit value. */
ALWAYS_INLINE vu16 decode_srgb8(vu16 bytes, bool takes_high) {
#ifdef HAS_WORD_TABLES
    return look_up_words(graze_srgb8_to_linear, takes_high ? bytes >> 8 : bytes);
#else
    vu16 high = takes_high ? bytes & 0xff00 : bytes << 8;
    vu16 centred = high ^ 0x8000;
    vu16 p = u16s(SRGB8_DECODE[COUNT_OF(SRGB8_DECODE) - 1]);
    UNROLL
    for (int i = (int)COUNT_OF(SRGB8_DECODE) - 2; i >= 0; i--)
        p = multiply_q15(p, centred) + u16s(SRGB8_DECODE[i]);
    vu16 y = multiply_high(high, u16s(SRGB8_Y_SLOPE << 8)) + SRGB8_Y_OFFSET;
    return select_words((vu16)((vi16)centred > (SRGB8_LAST_TOE_CODE << 8) - 0x8000),
                        multiply_high(multiply_high(y, y), p),
                        multiply_high(high, u16s(SRGB8_TOE_SLOPE)));
#endif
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

ALWAYS_INLINE vfloat fourth_root(vfloat x) {
    return square_root(square_root(x));
}

/* `linear` is from 0 to 1, and `root` is its fourth root. */
ALWAYS_INLINE vfloat srgb_from_root(const float *curve, int terms, vfloat linear, vfloat root) {
    return (vfloat)select_greater((vint)linear, (vint)floats(SRGB_TOE_LINEAR),
                                  (vint)polynomial(curve, terms, root - SRGB_ENCODE_CENTRE),
                                  (vint)(linear * SRGB_TOE_SLOPE));
}

ALWAYS_INLINE vfloat encode_srgb(const float *curve, int terms, vfloat linear) {
    linear = clamp_floats(linear, 0, 1);
    return srgb_from_root(curve, terms, linear, fourth_root(linear));
}

ALWAYS_INLINE vfloat decode_srgb16(vfloat code) {
    vfloat y = code * SRGB16_Y_SLOPE + SRGB16_Y_OFFSET;
    vfloat curve = y * y * POLYNOMIAL(SRGB16_DECODE, fourth_root(y) - SRGB_DECODE_CENTRE);
    return select_floats(code <= SRGB16_TOE_CODE, code * (1 / (SRGB_TOE_SLOPE * 65535)), curve);
}

ALWAYS_INLINE vint is_finite(vfloat x) {
    return (vint)absolute(x) < FLOAT_EXPONENT;
}

ALWAYS_INLINE vfloat finite_or_zero(vfloat x) {
    return masked(is_finite(x), x);
}

ALWAYS_INLINE vfloat within_range(texel_kind kind, vfloat x) {
    return clamp_floats(x, -largest_float(kind), largest_float(kind));
}

ALWAYS_INLINE vfloat fetch_channel(texel_kind kind, texels stored, int channel) {
    if (channel >= channel_count(kind))
        return floats(channel == ALPHA ? linear_white(kind, ALPHA) : 0);
    if (kind == RGBA16F) {
        vint two = stored.words[channel / 2];
        vint front = (vint)widen_halves(two, false), back = (vint)widen_halves(two, true);
        return finite_or_zero((vfloat)(channel % 2 ? odds(front, back) : evens(front, back)));
    }
    if (is_float(kind))
        return finite_or_zero((vfloat)stored.words[channel]);
    if (kind == SRGB8 && channel % 2 == 0) {
        vint red_blue = (vint)decode_srgb8((vu16)stored.words[0], false);
        return to_float(channel ? shift_down(red_blue, 16) : red_blue & 0xffff);
    }
    vint code = code_of(kind, stored, channel);
    return !is_srgb(kind) || channel == ALPHA ? to_float(code)
           : is_16bit(kind)                   ? decode_srgb16(to_float(code))
                                              : to_float((vint)decode_srgb8((vu16)code, false));
}

ALWAYS_INLINE void fetch(texel_kind kind, texels stored, vfloat linear[CHANNELS]) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        linear[c] = fetch_channel(kind, stored, c);
}

ALWAYS_INLINE vint encode_channel(texel_kind kind, int channel, vfloat linear, bool floor) {
    float top = (float)largest_code(kind);
    vfloat code = !is_srgb(kind) || channel == ALPHA ? clamp_floats(linear, 0, top)
                  : is_16bit(kind)
                      ? top * encode_srgb(SRGB16_ENCODE, COUNT_OF(SRGB16_ENCODE), linear)
                      : top * encode_srgb(SRGB8_ENCODE, COUNT_OF(SRGB8_ENCODE),
                                          linear * (1.0f / SRGB8_WHITE));
    return quantise(code, floor, floor_slack(kind, channel));
}

ALWAYS_INLINE texels store(texel_kind kind, const vfloat linear[CHANNELS], bool floor) {
    texels values = {{{0}}};
    UNROLL
    for (int c = 0; c < channel_count(kind); c++)
        values.words[c] = is_float(kind) ? (vint)within_range(kind, linear[c])
                                         : encode_channel(kind, c, linear[c], floor);
    if (kind != RGBA16F)
        return is_float(kind) ? values : pack_codes(kind, values.words);
    texels stored = {{{0}}};
    UNROLL
    for (ptrdiff_t k = 0; k < 2; k++) {
        vint first = values.words[2 * k], second = values.words[2 * k + 1];
        stored.words[k] =
            narrow_to_halves((vfloat)zip_front(first, second), (vfloat)zip_back(first, second));
    }
    return stored;
}

#endif
