/* Empties the queue of taps into pixels. */
#include "sums.h"

typedef struct queue_reader {
    const tap *next;
    const tap_run *run;
} queue_reader;

ALWAYS_INLINE void sum_stored(source from, queue_reader *at, vint sums[MAX_SUMS]) {
    size_t size = bytes_of(from);
    start_sums(from, sums);
    const tap *next = at->next;
    do {
        const uint8_t *top = at->run->texels, *bottom = top + (size_t)at->run->pitch * size;
        const tap *end = at->run->end;
        if (at->run->pitch)
            do
                add_tap(from, top, next->index[0].lanes, bottom, next->index[0].lanes,
                        next->weights, sums);
            while (++next < end);
        else
            do
                add_tap(from, top, next->index[0].lanes, top, next->index[1].lanes, next->weights,
                        sums);
            while (++next < end);
    } while (!at->run++->ends_vector);
    at->next = next;
}

/* 16-bit sRGB, whose texels must be decoded before they are added. */
ALWAYS_INLINE void sum_fetched(queue_reader *at, vfloat sums[CHANNELS]) {
    for (int c = 0; c < CHANNELS; c++)
        sums[c] = floats(0);
    do
        for (; at->next < at->run->end; at->next++)
            for (int row = 0; row < 2; row++) {
                vint both = (vint)at->next->weights[row];
                texels pair = gather_groups(at->run->texels, at->next->index[row].lanes,
                                            (size_t)texel_bytes(SRGB16));
                UNROLL
                for (ptrdiff_t right = 0; right < 2; right++) {
                    vfloat weight = to_float((right ? both : shift_up(both, 16)) >> 16);
                    vfloat linear[CHANNELS];
                    fetch(SRGB16, (texels){{pair.words[2 * right], pair.words[2 * right + 1]}},
                          linear);
                    UNROLL
                    for (int c = 0; c < CHANNELS; c++)
                        sums[c] += weight * linear[c];
                }
            }
    while (!at->run++->ends_vector);
    for (int c = 0; c < CHANNELS; c++)
        sums[c] *= 1.0f / WEIGHT_ONE;
}

ALWAYS_INLINE void sum_queue(texel_kind kind, bool is_decoded, const sampling *settings,
                             const tap_queue *queue, const span *pixels, int x, int end,
                             uint8_t *out) {
    const source from = {kind, is_decoded, false};
    queue_reader at = {queue->taps, queue->runs};
    for (; x < end; x += LANES) {
        if (kind != SRGB16) {
            vint sums[MAX_SUMS];
            sum_stored(from, &at, sums);
            write_sums(from, settings, pixels, x, sums, out);
        } else {
            vfloat linear[CHANNELS];
            sum_fetched(&at, linear);
            write_linear(kind, settings, pixels, x, linear, out);
        }
    }
}

void KERNEL(sum_taps)(const sampling *settings, const tap_queue *queue, const span *pixels, int x,
                      int end, uint8_t *out) {
    if (decoded_texels(settings->texture))
        sum_queue(SRGB8, true, settings, queue, pixels, x, end, out);
    else
        SPECIALISE(settings->texture->kind, sum_queue, false, settings, queue, pixels, x, end, out);
}
