/* What the readers of probes share: making a tap, and filling and emptying the queue. */
#ifndef GRAZE_SAMPLE_KERNELS_QUEUE_H
#define GRAZE_SAMPLE_KERNELS_QUEUE_H

#include "address.h"
#include "taps.h"

/* A weight is 16 bits, in the low half of its lane. It is split by the position's fractions, each
 * time into a rounded share and the rest, so that no weight is lost. With 16384 at (0.25, 0.5):
 *
 *   both         12288 | 4096    left | right
 *   weights[1]    6144 | 2048    the bottom row's half of each
 *   weights[0]    6144 | 2048    what is left, for the top row */
ALWAYS_INLINE void write_tap(const lane_levels *levels, graze_wrap wrap_u, graze_wrap wrap_v,
                             vec2 at, vint weight, tap *out) {
    vint x = position_of(at.u, levels->width, levels->scale.u, wrap_u);
    vint y = position_of(at.v, levels->height, levels->scale.v, wrap_v);
    vint top = texel_index(levels, x >> SUBTEXEL_BITS, y >> SUBTEXEL_BITS);
    out->index[0].vector = top;
    out->index[1].vector = top + levels->pitch;
    vu16 right = multiply_q15((vu16)weight, (vu16)(x & (SUBTEXEL_ONE - 1)));
    vu16 both = ((vu16)weight - right) | (vu16)shift_up((vint)right, 16);
    vu16 down = (vu16)SHUFFLE_BYTES(y & (SUBTEXEL_ONE - 1), 0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12,
                                    13, 12, 13);
    out->weights[1] = multiply_q15(both, down);
    out->weights[0] = both - out->weights[1];
}

/* Writes one vector's taps, and returns where they end. Lanes that are done read on with no weight.
 */
typedef tap *queue_function(const sampling *settings, graze_wrap wrap_u, graze_wrap wrap_v,
                            const pattern *probes, tap *out);

/* `queue_vector` must be a constant, so that it is inlined. */
ALWAYS_INLINE void read_probes(queue_function *queue_vector, graze_wrap wrap_u, graze_wrap wrap_v,
                               const sampling *settings, const pattern *probes, int count,
                               uint8_t *out) {
    const graze_texture *texture = settings->texture;
    tap_queue queue;
    while (count > 0) {
        tap *end = queue.taps;
        int vectors = 0;
        while (vectors * LANES < count && end <= queue.taps + SUM_AFTER_TAPS)
            queue.ends[vectors++] = end = queue_vector(settings, wrap_u, wrap_v, probes++, end);
        int done = min_int(count, vectors * LANES);
        KERNEL(sum_taps)(texture, &queue, done, out);
        count -= done;
        out += done * texel_bytes(texture->kind);
    }
}

/* The apron holds the border, so that is addressed as a clamp. */
static inline bool stops_at_edge(graze_wrap wrap) {
    return wrap == GRAZE_WRAP_CLAMP || wrap == GRAZE_WRAP_BORDER;
}

/* Testing the wrap modes at each tap makes a loop's speed depend on where it lies. */
ALWAYS_INLINE void read_by_wrap(queue_function *queue_vector, const sampling *settings,
                                const pattern *probes, int count, uint8_t *out) {
    const graze_texture *texture = settings->texture;
    if (texture->wrap_u == GRAZE_WRAP_REPEAT && texture->wrap_v == GRAZE_WRAP_REPEAT)
        read_probes(queue_vector, GRAZE_WRAP_REPEAT, GRAZE_WRAP_REPEAT, settings, probes, count,
                    out);
    else if (stops_at_edge(texture->wrap_u) && stops_at_edge(texture->wrap_v))
        read_probes(queue_vector, GRAZE_WRAP_CLAMP, GRAZE_WRAP_CLAMP, settings, probes, count, out);
    else
        read_probes(queue_vector, texture->wrap_u, texture->wrap_v, settings, probes, count, out);
}

#endif
