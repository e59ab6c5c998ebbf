#include "alpha_codes.h"

#include "texel/golden.h"

alpha_test graze_alpha_test(const graze_texture_desc *desc) {
    texel_kind kind = kind_of(desc);
    int opaque = is_rgba8(kind) ? UINT8_MAX * ALPHA_STEP : UINT16_MAX;
    int cutoff = round_to_int((desc->alpha_cutoff > 0 ? desc->alpha_cutoff : 0.5f) * (float)opaque);
    return (alpha_test){.kind = kind,
                        .premultiplied = is_premultiplied(desc),
                        .wrap_u = wrap_in_builds(desc, desc->wrap_u),
                        .wrap_v = wrap_in_builds(desc, desc->wrap_v),
                        .opaque = opaque,
                        .cutoff = max_int(1, cutoff),
                        .margin =
                            min_int(3 * ALPHA_STEP / 4, min_int(cutoff / 2, opaque - cutoff))};
}

/* An integer alpha is the top of a texel's last word. Loops over whole words vectorise. */
ALWAYS_INLINE uint32_t alpha_mask(texel_kind kind) {
    return is_16bit(kind) ? 0xffff0000U : 0xff000000U;
}

ALWAYS_INLINE ptrdiff_t last_word(texel_kind kind, ptrdiff_t x) {
    return (x + 1) * texel_bytes(kind) - (ptrdiff_t)sizeof(uint32_t);
}

ALWAYS_INLINE uint32_t read_last_word(texel_kind kind, const uint8_t *texels, ptrdiff_t x) {
    uint32_t word;
    memcpy(&word, texels + last_word(kind, x), sizeof word);
    return word;
}

ALWAYS_INLINE uint16_t read_alpha(texel_kind kind, const uint8_t *texels, ptrdiff_t x) {
    if (is_float(kind))
        return (uint16_t)round_to_int(clamp_float(fetch_channel(kind, texels, x, ALPHA), 0, 1) *
                                      UINT16_MAX);
    return (uint16_t)(read_last_word(kind, texels, x) >> 16) & (uint16_t)(alpha_mask(kind) >> 16);
}

ALWAYS_INLINE void read_alphas(texel_kind kind, const uint8_t *restrict row, int width,
                               graze_wrap wrap, int x, int count, uint16_t *restrict alphas) {
    int first = max_int(x, 0), end = min_int(x + count, width);
    for (ptrdiff_t i = first; i < end; i++)
        alphas[i - x] = read_alpha(kind, row, i);
    if (x < first)
        alphas[0] = read_alpha(kind, row, wrap == GRAZE_WRAP_REPEAT ? width - 1 : 0);
    if (x + count > end)
        alphas[count - 1] = read_alpha(kind, row, wrap == GRAZE_WRAP_REPEAT ? 0 : width - 1);
}

ALWAYS_INLINE void write_alphas(texel_kind kind, uint8_t *restrict texels, int count,
                                const uint16_t *restrict alphas) {
    for (ptrdiff_t x = 0; x < count && is_float(kind); x++)
        write_float(kind, texels, x, ALPHA, (float)alphas[x] / UINT16_MAX);
    for (ptrdiff_t x = 0; x < count && !is_float(kind); x++) {
        uint32_t word = (read_last_word(kind, texels, x) & ~alpha_mask(kind)) | (uint32_t)alphas[x]
                                                                                    << 16;
        memcpy(texels + last_word(kind, x), &word, sizeof word);
    }
}

static void follow_alphas(texel_kind kind, uint8_t *texels, int count, const uint16_t *alphas) {
    float unit = is_float(kind) ? UINT16_MAX : is_rgba8(kind) ? ALPHA_STEP : 1;
    for (ptrdiff_t x = 0; x < count; x++) {
        float before = fetch_channel(kind, texels, x, ALPHA), after = (float)alphas[x] / unit;
        for (int c = 0; c < ALPHA && before > 0 && after != before; c++)
            store_channel(kind, texels, x, c, fetch_channel(kind, texels, x, c) * (after / before),
                          false);
    }
}

/* Integers' colour space makes no difference to alpha. */
#define SPECIALISE_ALPHA(kind, function, ...)                                                      \
    do {                                                                                           \
        if (is_built(RGBA16F) && (kind) == RGBA16F)                                                \
            function(RGBA16F, __VA_ARGS__);                                                        \
        else if (is_built(RGBA32F) && (kind) == RGBA32F)                                           \
            function(RGBA32F, __VA_ARGS__);                                                        \
        else if (is_built(LINEAR16) && is_16bit(kind))                                             \
            function(LINEAR16, __VA_ARGS__);                                                       \
        else                                                                                       \
            function(LINEAR8, __VA_ARGS__);                                                        \
    } while (0)

void graze_read_alphas(const alpha_test *test, const level_view *level, int x, int y, int count,
                       uint16_t *alphas) {
    const uint8_t *row = row_of(level, wrap_index(y, level->height, test->wrap_v));
    SPECIALISE_ALPHA(test->kind, read_alphas, row, level->width, test->wrap_u, x, count, alphas);
}

void graze_write_alphas(const alpha_test *test, const level_view *level, int x, int y, int count,
                        const uint16_t *alphas) {
    uint8_t *texels = row_of(level, y) + x * texel_bytes(test->kind);
    if (test->premultiplied)
        follow_alphas(test->kind, texels, count, alphas);
    SPECIALISE_ALPHA(test->kind, write_alphas, texels, count, alphas);
}
