#include "alpha_ramp.h"

alpha_ramp graze_ramp_through(const alpha_test *test, int threshold, bool dithers) {
    int64_t opaque = test->opaque, cutoff = test->cutoff;
    int64_t gentlest = threshold <= cutoff ? opaque * threshold / cutoff
                                           : opaque * (opaque - threshold) / (opaque - cutoff);
    int span = clamp_int((int)gentlest, 1, dithers ? test->opaque / DITHER_GAIN : test->opaque);
    int below_threshold = (int)((span * cutoff + opaque / 2) / opaque);
    int low = clamp_int(threshold - below_threshold, 0, test->opaque - span);
    /* Rounded up, so that the line reaches opaque. */
    int64_t gain = ((opaque << 16) + span - 1) / span;
    return (alpha_ramp){(uint16_t)low, (uint16_t)span, (uint16_t)(gain >> 16), (uint16_t)gain,
                        dithers};
}

/* Roberts's R2 sequence, which spreads any share evenly. */
ALWAYS_INLINE int16_t r2_noise(uint16_t x, uint16_t y) {
    return (int16_t)(uint16_t)(x * 0xc13fU + y * 0x91e1U);
}

/* Half of the noise is the next level's at the same place. Were the two independent, a trilinear
 * blend of them would tend to their mean, and fail or pass all over. */
ALWAYS_INLINE uint16_t dither(uint16_t alpha, uint16_t opaque, uint16_t x, uint16_t y) {
    int16_t noise = (int16_t)((r2_noise(x, y) >> 1) + (r2_noise(x >> 1, y >> 1) >> 1));
    uint16_t room = min_code(min_code(alpha, (uint16_t)(opaque - alpha)), DITHER_AMPLITUDE);
    int16_t range = (int16_t)(2 * room);
    return (uint16_t)(alpha + (range * noise >> 16));
}

void graze_dither_alphas(const alpha_test *test, const level_view *level, int x, int y, int count,
                         uint16_t *alphas) {
    uint16_t opaque = (uint16_t)test->opaque, first = alphas[0], last = alphas[count - 1];
    uint16_t column = (uint16_t)x, row = (uint16_t)wrap_index(y, level->height, test->wrap_v);
    for (int i = 0; i < count; i++)
        alphas[i] = dither(alphas[i], opaque, column++, row);
    /* An end that was wrapped takes the noise of the texel that it stands for. */
    alphas[0] = dither(first, opaque, (uint16_t)wrap_index(x, level->width, test->wrap_u), row);
    alphas[count - 1] =
        dither(last, opaque, (uint16_t)wrap_index(x + count - 1, level->width, test->wrap_u), row);
}

void graze_apply_ramp(const alpha_test *test, const alpha_ramp *restrict ramp, int count,
                      uint16_t *restrict alphas) {
    uint16_t opaque = (uint16_t)test->opaque, half_a_code = (uint16_t)~opaque / 2;
    UNROLL
    for (int i = 0; i < count; i++) {
        uint16_t rise =
            min_code((uint16_t)(alphas[i] - min_code(alphas[i], ramp->low)), ramp->span);
        uint16_t scaled =
            (uint16_t)(rise * ramp->whole_gain + ((uint32_t)rise * ramp->gain_fraction >> 16));
        alphas[i] = (uint16_t)(scaled + half_a_code) & opaque;
    }
}
