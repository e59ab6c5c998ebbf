#include "alpha_codes.h"

#include "texel/golden.h"

alpha_test graze_alpha_test(const graze_texture_desc *desc) {
    alpha_test test = {.kind = kind_of(desc),
                       .premultiplied = is_premultiplied(desc),
                       .lowest = desc->alpha_cutoff > 0 ? desc->alpha_cutoff : 0.5f};
    test.top = is_float(test.kind) ? UINT16_MAX : largest_code(test.kind);
    test.cutoff = max_int(1, -(int)floorf(-test.lowest * (float)test.top));
    return test;
}

/* An integer alpha is the top of a texel's last word. Loops over whole words vectorise. */
ALWAYS_INLINE int alpha_shift(texel_kind kind) {
    return is_16bit(kind) ? 16 : 24;
}

ALWAYS_INLINE ptrdiff_t last_word(texel_kind kind, ptrdiff_t x) {
    return (x + 1) * texel_bytes(kind) - (ptrdiff_t)sizeof(uint32_t);
}

ALWAYS_INLINE uint32_t read_last_word(texel_kind kind, const uint8_t *texels, ptrdiff_t x) {
    uint32_t word;
    memcpy(&word, texels + last_word(kind, x), sizeof word);
    return word;
}

ALWAYS_INLINE void count_passing(texel_kind kind, alpha_test test, const uint8_t *texels, int count,
                                 uint32_t *passing) {
    uint32_t in_row = 0;
    for (ptrdiff_t x = 0; x < count; x++)
        in_row += is_float(kind) ? fetch_channel(kind, texels, x, ALPHA) >= test.lowest
                                 : read_last_word(kind, texels, x) >= (uint32_t)test.cutoff
                                                                          << alpha_shift(kind);
    *passing = in_row;
}

ALWAYS_INLINE int code_of_float(alpha_test test, float alpha) {
    int code = round_to_int(clamp_float(alpha, 0, 1) * UINT16_MAX);
    return alpha >= test.lowest ? max_int(code, test.cutoff) : min_int(code, test.cutoff - 1);
}

ALWAYS_INLINE void read_alphas(texel_kind kind, alpha_test test, const uint8_t *restrict texels,
                               int count, uint16_t *restrict alphas) {
    for (ptrdiff_t x = 0; x < count; x++)
        if (is_float(kind))
            alphas[x] = (uint16_t)code_of_float(test, fetch_channel(kind, texels, x, ALPHA));
        else
            alphas[x] = (uint16_t)(read_last_word(kind, texels, x) >> alpha_shift(kind));
}

/* Rounding may carry a value across the cut-off, by no more than one step of its bits. */
ALWAYS_INLINE void write_float_alpha(texel_kind kind, alpha_test test, uint8_t *texels, ptrdiff_t x,
                                     int code) {
    write_float(kind, texels, x, ALPHA, (float)code / UINT16_MAX);
    int step = (code >= test.cutoff) - (read_float(kind, texels, x, ALPHA) >= test.lowest);
    uint32_t word = read_last_word(kind, texels, x) + ((uint32_t)step << (is_16bit(kind) ? 16 : 0));
    memcpy(texels + last_word(kind, x), &word, sizeof word);
}

ALWAYS_INLINE void write_alphas(texel_kind kind, alpha_test test, uint8_t *restrict texels,
                                int count, const uint16_t *restrict alphas) {
    int shift = alpha_shift(kind);
    for (ptrdiff_t x = 0; x < count && is_float(kind); x++)
        write_float_alpha(kind, test, texels, x, alphas[x]);
    for (ptrdiff_t x = 0; x < count && !is_float(kind); x++) {
        uint32_t word =
            (read_last_word(kind, texels, x) & ((1U << shift) - 1)) | (uint32_t)alphas[x] << shift;
        memcpy(texels + last_word(kind, x), &word, sizeof word);
    }
}

static void follow_alphas(const alpha_test *test, uint8_t *texels, int count,
                          const uint16_t *alphas) {
    texel_kind kind = test->kind;
    for (ptrdiff_t x = 0; x < count; x++) {
        float before = fetch_channel(kind, texels, x, ALPHA);
        float after = is_float(kind) ? (float)alphas[x] / UINT16_MAX : (float)alphas[x];
        for (int c = 0; c < ALPHA && before > 0 && after != before; c++)
            store_channel(kind, texels, x, c, fetch_channel(kind, texels, x, c) * (after / before),
                          false);
    }
}

/* Integers' colour space makes no difference to alpha. */
#define SPECIALISE_ALPHA(test, function, ...)                                                      \
    do {                                                                                           \
        if (is_built(RGBA16F) && (test)->kind == RGBA16F)                                          \
            function(RGBA16F, *(test), __VA_ARGS__);                                               \
        else if (is_built(RGBA32F) && (test)->kind == RGBA32F)                                     \
            function(RGBA32F, *(test), __VA_ARGS__);                                               \
        else if (is_built(LINEAR16) && is_16bit((test)->kind))                                     \
            function(LINEAR16, *(test), __VA_ARGS__);                                              \
        else                                                                                       \
            function(LINEAR8, *(test), __VA_ARGS__);                                               \
    } while (0)

uint32_t graze_count_passing(const alpha_test *test, const uint8_t *texels, int count) {
    uint32_t passing;
    SPECIALISE_ALPHA(test, count_passing, texels, count, &passing);
    return passing;
}

void graze_read_alphas(const alpha_test *test, const uint8_t *texels, int count, uint16_t *alphas) {
    SPECIALISE_ALPHA(test, read_alphas, texels, count, alphas);
}

void graze_write_alphas(const alpha_test *test, uint8_t *texels, int count,
                        const uint16_t *alphas) {
    if (test->premultiplied)
        follow_alphas(test, texels, count, alphas);
    SPECIALISE_ALPHA(test, write_alphas, texels, count, alphas);
}
