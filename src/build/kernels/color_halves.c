/* The box of 8-bit RGBA that is sRGB or weighted by alpha, where both sides halve exactly. */
#include "batches.h"

/* Each lane has a left source texel's value in its low half, and a right one's in its high half. */
typedef struct channel_pairs {
    vu16 channels[CHANNELS];
} channel_pairs;

/* Lanes come out unsorted. */
ALWAYS_INLINE channel_pairs fetch_pairs(texel_kind kind, const uint8_t *at) {
    vint parted[2];
    UNROLL
    for (ptrdiff_t i = 0; i < 2; i++) {
        if (i * VECTOR_BYTES % CACHE_LINE == 0)
            prefetch_past(at, i * VECTOR_BYTES + ROW_BYTES_AHEAD);
        parted[i] = (vint)SHUFFLE_BYTES(load_lanes(at + i * VECTOR_BYTES, LANES), 0, 1, 4, 5, 8, 9,
                                        12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
    }
    vu16 red_green = (vu16)group_fronts(parted[0], parted[1]);
    vu16 blue_alpha = (vu16)group_backs(parted[0], parted[1]);
    if (!is_srgb(kind))
        return (channel_pairs){
            {red_green & 0xff, red_green >> 8, blue_alpha & 0xff, blue_alpha >> 8}};
    return (channel_pairs){{decode_srgb8(red_green, false), decode_srgb8(red_green, true),
                            decode_srgb8(blue_alpha, false), blue_alpha >> 8}};
}

ALWAYS_INLINE void plain_means(channel_pairs top, channel_pairs bottom, texel_means *means) {
    UNROLL
    for (int c = 0; c < ALPHA; c++)
        means->channels[c] = to_float(add_pairs_i16(top.channels[c] ^ 0x8000) +
                                      add_pairs_i16(bottom.channels[c] ^ 0x8000) + 4 * 0x8000) *
                             (0.25f * (1.0f / SRGB8_WHITE));
    means->channels[ALPHA] =
        to_float(add_pairs_i16(top.channels[ALPHA] + bottom.channels[ALPHA])) * 0.25f;
}

ALWAYS_INLINE vfloat half_of_lane(vu16 pair, int right) {
    return to_float(right ? shift_down((vint)pair, 16) : (vint)pair & 0xffff);
}

ALWAYS_INLINE void weighted_means(texel_kind kind, channel_pairs top, channel_pairs bottom,
                                  texel_means *means) {
    vfloat upper[2], lower[2];
    UNROLL
    for (int i = 0; i < 2; i++) {
        upper[i] = larger(half_of_lane(top.channels[ALPHA], i), floats(TRANSPARENT_WEIGHT));
        lower[i] = larger(half_of_lane(bottom.channels[ALPHA], i), floats(TRANSPARENT_WEIGHT));
    }
    vfloat total = (upper[0] + lower[0]) + (upper[1] + lower[1]);
    UNROLL
    for (int c = 0; c < ALPHA; c++) {
        vfloat columns[2];
        UNROLL
        for (int i = 0; i < 2; i++)
            columns[i] = upper[i] * half_of_lane(top.channels[c], i) +
                         lower[i] * half_of_lane(bottom.channels[c], i);
        vfloat mean = (columns[0] + columns[1]) / total;
        means->channels[c] = is_srgb(kind) ? mean * (1.0f / SRGB8_WHITE) : mean;
    }
    means->channels[ALPHA] = total * 0.25f;
}

typedef struct batch {
    const uint8_t *top;
    ptrdiff_t stride;
    int vectors;
    uint8_t *out;
} batch;

ALWAYS_INLINE void find_means(texel_kind kind, bool weighted, batch at, texel_means *means) {
    for (int i = 0; i < at.vectors; i++, at.top += (ptrdiff_t)2 * VECTOR_BYTES) {
        channel_pairs top = fetch_pairs(kind, at.top),
                      bottom = fetch_pairs(kind, at.top + at.stride);
        if (weighted)
            weighted_means(kind, top, bottom, &means[i]);
        else
            plain_means(top, bottom, &means[i]);
        if (is_srgb(kind))
            find_roots(&means[i]);
    }
}

ALWAYS_INLINE void write_means(texel_kind kind, bool floor, const texel_means *means, batch at) {
    for (ptrdiff_t i = 0; i < at.vectors; i++)
        store_lanes(at.out + i * VECTOR_BYTES, encode_means(kind, &means[i], floor), LANES);
}

__attribute__((noinline)) static void halve_batch(const reduction *step, batch at) {
    texel_means means[BATCH_VECTORS];
    if (step->kind != SRGB8) {
        find_means(LINEAR8, true, at, means);
        write_means(LINEAR8, step->floor, means, at);
        return;
    }
    if (step->weighted)
        find_means(SRGB8, true, at, means);
    else
        find_means(SRGB8, false, at, means);
    if (step->floor)
        write_means(SRGB8, true, means, at);
    else
        write_means(SRGB8, false, means, at);
}

/* Of fewer than LANES texels, by way of a padded copy. */
static void halve_tail(const reduction *step, const uint8_t *top, int count, uint8_t *out) {
    vint padded[2][2], made = {0};
    for (ptrdiff_t row = 0; row < 2; row++)
        for (int i = 0; i < 2; i++)
            padded[row][i] =
                load_lanes(top + row * step->source.stride + (ptrdiff_t)i * VECTOR_BYTES,
                           2 * count - i * LANES);
    halve_batch(step, (batch){(const uint8_t *)padded, sizeof padded[0], 1, (uint8_t *)&made});
    store_lanes(out, made, count);
}

void KERNEL(reduce_color_halves)(const reduction *step, int top, int end, float *scratch) {
    (void)scratch;
    const int vectors = step->target.width / LANES, rest = step->target.width % LANES;
    for (int y = top; IS_BUILT_LINEAR8 && y < end; y++) {
        const uint8_t *sources = row_of(&step->source, 2 * y);
        uint8_t *out = row_of(&step->target, y);
        for (int i = 0; i < vectors; i += BATCH_VECTORS)
            halve_batch(step, (batch){sources + (ptrdiff_t)i * 2 * VECTOR_BYTES,
                                      step->source.stride, min_int(BATCH_VECTORS, vectors - i),
                                      out + (ptrdiff_t)i * VECTOR_BYTES});
        if (rest)
            halve_tail(step, sources + (ptrdiff_t)vectors * 2 * VECTOR_BYTES, rest,
                       out + (ptrdiff_t)vectors * VECTOR_BYTES);
    }
}
