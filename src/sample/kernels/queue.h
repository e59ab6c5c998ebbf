/* What the readers of probes share: making a tap, and filling and emptying the queue. */
#ifndef GRAZE_SAMPLE_KERNELS_QUEUE_H
#define GRAZE_SAMPLE_KERNELS_QUEUE_H

#include "address.h"
#include "core/cube.h"
#include "taps.h"

/* A weight is 16 bits, in the low half of its lane. It is split by the position's fractions, each
 * time into a rounded share and the rest, so that no weight is lost. With 16384 at (0.25, 0.5):
 *
 *   both         12288 | 4096    left | right
 *   weights[1]    6144 | 2048    the bottom row's half of each
 *   weights[0]    6144 | 2048    what is left, for the top row */
ALWAYS_INLINE void split_weight(vint weight, vu16 across, vu16 down, vu16 weights[2]) {
    vu16 right = multiply_q15((vu16)weight, across);
    vu16 both = ((vu16)weight - right) | (vu16)shift_up((vint)right, 16);
    weights[1] = multiply_q15(
        both, (vu16)SHUFFLE_BYTES(down, 0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13));
    weights[0] = both - weights[1];
}

ALWAYS_INLINE void make_tap(const lane_levels *levels, vint x, vint y, vint weight, tap *out) {
    vint top = texel_index(levels, x >> SUBTEXEL_BITS, y >> SUBTEXEL_BITS);
    out->index[0].vector = top;
    out->index[1].vector = top + levels->pitch;
    split_weight(weight, (vu16)(x & (SUBTEXEL_ONE - 1)), (vu16)(y & (SUBTEXEL_ONE - 1)),
                 out->weights);
}

/* Moves a fraction to 0, or so near 1 that the far texel gets every weight whole. */
ALWAYS_INLINE vint snapped(vint position, vint snaps, vint side, graze_address address) {
    vint near = position;
    if (address == GRAZE_ADDRESS_REPEAT)
        near = min_ints(near, (side << SUBTEXEL_BITS) + (SUBTEXEL_ONE / 2 - 1));
    vint takes_far = shift_up(near, 32 - SUBTEXEL_BITS) >> 31;
    return select_ints(snaps, (near & -SUBTEXEL_ONE) | (takes_far & (SUBTEXEL_ONE - 1)), position);
}

/* The loops are compiled for the usual addresses, as testing them at each tap makes their speed
 * depend on where they lie. */
typedef struct addressing {
    graze_address u, v;
    bool is_plain; /* no probe snaps, and none meets a foreign apron */
} addressing;

static const addressing REPEATING = {GRAZE_ADDRESS_REPEAT, GRAZE_ADDRESS_REPEAT, true};
static const addressing CLAMPING = {GRAZE_ADDRESS_CLAMP, GRAZE_ADDRESS_CLAMP, true};

ALWAYS_INLINE addressing any_addressing(const sampling *settings) {
    return (addressing){settings->address_u, settings->address_v, false};
}

ALWAYS_INLINE bool has_plain_taps(const sampling *settings) {
    return !settings->has_foreign_apron && !may_snap(settings) && !settings->rounds_level;
}

ALWAYS_INLINE bool repeats(const sampling *settings) {
    return settings->address_u == GRAZE_ADDRESS_REPEAT &&
           settings->address_v == GRAZE_ADDRESS_REPEAT;
}

/* The apron holds the border, so that is addressed as a clamp. */
ALWAYS_INLINE bool stops_at_edges(const sampling *settings) {
    return (settings->address_u == GRAZE_ADDRESS_CLAMP ||
            settings->address_u == GRAZE_ADDRESS_BORDER) &&
           (settings->address_v == GRAZE_ADDRESS_CLAMP ||
            settings->address_v == GRAZE_ADDRESS_BORDER);
}

ALWAYS_INLINE bool clamps_plainly(const sampling *settings) {
    return has_plain_taps(settings) && stops_at_edges(settings) && !settings->is_cube;
}

/* For tables of functions: ROW(filter, number, address). */
#define FOR_EACH_ADDRESSING(ROW, filter)                                                           \
    ROW(filter, 0, REPEATING) ROW(filter, 1, CLAMPING) ROW(filter, 2, any_addressing(settings))

enum { ADDRESSING_COUNT = 3 };

ALWAYS_INLINE int addressing_number(const sampling *settings) {
    return !has_plain_taps(settings) ? 2 : repeats(settings) ? 0 : stops_at_edges(settings) ? 1 : 2;
}

typedef struct tap_writer {
    const sampling *settings;
    addressing address;
    const vint *snaps;
    tap *next;
    tap_run *run;
    vint *border_weight;
    const vint *layers; /* or NULL for the first */
} tap_writer;

/* Turns a tap that touches a foreign apron into two, whose four rows are its four texels. Returns
 * the weight that falls on the border. */
vint KERNEL(split_tap)(const sampling *settings, vint width, vint height, vint column, vint row,
                       tap *halves);
/* Makes the last run of a vector that has weight on such a border. */
void KERNEL(queue_border)(const sampling *settings, vint weight, tap_queue *queue, tap *out,
                          tap_run *run);

ALWAYS_INLINE lane_levels begin_run(tap_writer *writer, vint level, vint weight) {
    const graze_texture *texture = writer->settings->texture;
    lane_levels levels = look_up_levels(texture, level, weight);
    if (writer->layers)
        levels.start += layer_starts(texture, *writer->layers);
    writer->run->texels = probed_texels(texture);
    writer->run->pitch = levels.shared_pitch;
    writer->run->ends_vector = false;
    return levels;
}

ALWAYS_INLINE void end_run(tap_writer *writer) {
    writer->run++->end = writer->next;
}

ALWAYS_INLINE bool meets_apron(vint position, vint side) {
    return any((position < SUBTEXEL_ONE) | (position >= side << SUBTEXEL_BITS));
}

ALWAYS_INLINE bool crosses_faces(const tap_writer *writer) {
    return !writer->address.is_plain && writer->settings->is_cube;
}

ALWAYS_INLINE void write_tap(tap_writer *writer, const lane_levels *own_levels, vint x, vint y,
                             vint weight) {
    const sampling *settings = writer->settings;
    lane_levels found = *own_levels, *levels = &found;
    if (crosses_faces(writer)) {
        const vint half = ints(SUBTEXEL_ONE / 2), side = levels->width << SUBTEXEL_BITS;
        if (any_negative((x - half) | (y - half) | (side + half - max_ints(x, y)))) {
            const vint faces = writer->layers ? *writer->layers : ints(0);
            cube_points points = {faces, x - half, y - half};
            KERNEL(fold_points)(&side, &points);
            found.start += layer_starts(settings->texture, points.faces - faces);
            x = points.x + half;
            y = points.y + half;
        }
    }
    if (!writer->address.is_plain && may_snap(settings)) {
        x = snapped(x, *writer->snaps, levels->width, writer->address.u);
        y = snapped(y, *writer->snaps, levels->height, writer->address.v);
    }
    tap *out = writer->next++;
    make_tap(levels, x, y, weight, out);
    if (!writer->address.is_plain && settings->has_foreign_apron &&
        (meets_apron(x, levels->width) || meets_apron(y, levels->height))) {
        *writer->border_weight += KERNEL(split_tap)(settings, levels->width, levels->height,
                                                    x >> SUBTEXEL_BITS, y >> SUBTEXEL_BITS, out);
        writer->run->pitch = 0;
        writer->next++;
    }
}

ALWAYS_INLINE vint probe_position(const tap_writer *writer, vfloat t, vint side, vfloat scale,
                                  graze_address address) {
    return crosses_faces(writer)
               ? truncated(clamp_floats(t, -FACES_AROUND, 1 + FACES_AROUND) * scale) +
                     SUBTEXEL_ONE / 2
               : position_of(t, side, scale, address);
}

ALWAYS_INLINE void write_probe(tap_writer *writer, const lane_levels *levels, vec2 at,
                               vint weight) {
    write_tap(writer, levels,
              probe_position(writer, at.u, levels->width, levels->scale.u, writer->address.u),
              probe_position(writer, at.v, levels->height, levels->scale.v, writer->address.v),
              weight);
}

ALWAYS_INLINE tap_writer start_queue(const sampling *settings, addressing address, tap_queue *queue,
                                     vint *border_weight) {
    *border_weight = ints(0);
    queue->lanes = PIXEL_A_LANE;
    return (tap_writer){settings, address, NULL, queue->taps, queue->runs, border_weight, NULL};
}

ALWAYS_INLINE void end_vector(tap_writer *writer, tap_queue *queue) {
    const sampling *settings = writer->settings;
    if (!writer->address.is_plain && settings->has_foreign_apron &&
        any_bit(*writer->border_weight)) {
        KERNEL(queue_border)
        (settings, *writer->border_weight, queue, writer->next++, writer->run++);
        *writer->border_weight = ints(0);
    }
    writer->run[-1].ends_vector = true;
}

ALWAYS_INLINE bool is_time_to_sum(const tap_writer *writer, const tap_queue *queue) {
    return writer->next > queue->taps + SUM_AFTER_TAPS ||
           (!writer->address.is_plain && writer->settings->has_foreign_apron);
}

#endif
