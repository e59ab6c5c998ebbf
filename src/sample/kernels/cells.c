/* Reads grids with no queue between the walk and the sums, where that is simple: each run has one
 * level, and its grids keep off the edges or cross them as the apron repeats. That is nearly every
 * vector of a picture. queued_cells.c takes the rest. */
#include "grid.h"
#include "queue.h"
#include "sums.h"

/* What the loops are compiled for. */
typedef struct grid_reader {
    source from;
    bool tapers;
} grid_reader;

/* Group g gets the cell that is g further on. */
ALWAYS_INLINE void stagger_groups(grid_walk *walk, bool tapers) {
    UNROLL
    for (int g = 1; g < GROUPS; g++) {
        grid_walk ahead = *walk;
        pass_cell(&ahead, tapers);
        walk->start = (vu16)from_group(g, (vint)walk->start, (vint)ahead.start);
        walk->weight_at_start =
            (vu16)from_group(g, (vint)walk->weight_at_start, (vint)ahead.weight_at_start);
    }
}

ALWAYS_INLINE grid_cell take_cells_in_turn(grid_walk *walk, bool tapers) {
    grid_cell next = pass_cell(walk, tapers);
    UNROLL
    for (int g = 1; g < GROUPS; g++)
        pass_cell(walk, tapers);
    vint taken = running_group_sums(next.weight);
    vint left = (vint)subtract_to_zero((vu16)walk->left, (vu16)(taken - next.weight));
    next.weight = min_ints(next.weight, left);
    walk->left = last_group(left - next.weight);
    return next;
}

/* Positions here have 16 bits below the texel, so that each half of a lane is of use as it is. */
enum { WIDEST_LEVEL = 16384 };

typedef struct level_grids {
    grid_axis u, v;
    vuint period_u, period_v;
    vu16 one_and_pitch;
    const uint8_t *top, *bottom;
} level_grids;

typedef struct level_tap {
    lane_indices index;
    vu16 weights[2];
} level_tap;

ALWAYS_INLINE vint fine_position(const grid_axis *axis, vu16 place, bool wraps, vuint period) {
    vint offset = multiply_pairs(place, axis->sides) >> (GRID_SIDE_BITS - 1);
    vint position = (vint)((vuint)axis->corner + (vuint)offset);
    return wraps ? less_one_period(position, period) : position;
}

ALWAYS_INLINE void walk_to_tap(grid_reader config, bool wraps, const level_grids *grids,
                               grid_walk *walk, level_tap *out) {
    grid_cell cell = config.from.is_folded ? take_cells_in_turn(walk, config.tapers)
                                           : take_cell(walk, config.tapers);
    vint x = fine_position(&grids->u, cell.centre, wraps, grids->period_u);
    vint y = fine_position(&grids->v, cell.centre, wraps, grids->period_v);
    out->index.vector =
        multiply_pairs((vu16)join_halves(shift_down(x, 16), y), grids->one_and_pitch);
    split_weight(cell.weight, (vu16)x >> 1, (vu16)y >> 1, out->weights);
}

/* The walk keeps this far ahead of the sums. A load then finds its address ready, and the walk has
 * work for the time that texels take to come. */
enum { TAPS_AHEAD = 3 };

/* Wide texels miss the nearest cache at almost every probe. With few lanes, too few loads are under
 * way to hide that, so the whole walk goes first, and asks for them. */
ALWAYS_INLINE bool prefetches_taps(source from) {
    return LANES <= 8 && !from.is_folded && (from.kind == RGBA16F || from.kind == RGBA32F);
}

ALWAYS_INLINE void prefetch_tap(source from, const level_grids *grids, const level_tap *ahead) {
    const uint32_t *lanes = ahead->index.lanes;
    HIDE_TARGET(lanes);
    UNROLL
    for (int lane = 0; lane < LANES; lane++) {
        __builtin_prefetch(grids->top + lanes[lane] * bytes_of(from));
        __builtin_prefetch(grids->bottom + lanes[lane] * bytes_of(from));
    }
}

ALWAYS_INLINE void add_cells(grid_reader config, bool wraps, const level_grids *grids,
                             grid_walk walk, vint sums[MAX_SUMS]) {
    if (config.from.is_folded)
        stagger_groups(&walk, config.tapers);
    level_tap taps[GRAZE_MAX_N];
    level_tap *end = taps, *next = taps;
    HIDE_TARGET(next);
    bool walks_first = prefetches_taps(config.from);
    do {
        walk_to_tap(config, wraps, grids, &walk, end);
        if (walks_first)
            prefetch_tap(config.from, grids, end);
        end++;
    } while (any_bit(walk.left) && (walks_first || end < taps + TAPS_AHEAD));
    for (; !walks_first && any_bit(walk.left); next++) {
        walk_to_tap(config, wraps, grids, &walk, end++);
        add_tap(config.from, grids->top, next->index.lanes, grids->bottom, next->index.lanes,
                next->weights, sums);
    }
    do
        add_tap(config.from, grids->top, next->index.lanes, grids->bottom, next->index.lanes,
                next->weights, sums);
    while (++next < end);
}

/* A vector's grids, in u and v, with any mirror applied. */
typedef struct grid_bounds {
    vec2 centre, turn; /* a sign bit, where the grid is mirrored */
    vec2 extent;
} grid_bounds;

ALWAYS_INLINE void mirror_axis(graze_address address, vfloat *centre, vfloat *turn) {
    if (address != GRAZE_ADDRESS_MIRROR)
        return;
    vfloat t = within_mirrors(*centre);
    *turn = masked(t < 0, floats(-0.0f));
    *centre = absolute(t);
}

ALWAYS_INLINE grid_bounds bounds_of(const sampling *settings, const pattern *probes) {
    grid_bounds bounds = {probes->first,
                          .extent = {absolute(probes->side_x.u) + absolute(probes->side_y.u),
                                     absolute(probes->side_x.v) + absolute(probes->side_y.v)}};
    if (__builtin_expect(!repeats(settings), 0)) {
        mirror_axis(settings->address_u, &bounds.centre.u, &bounds.turn.u);
        mirror_axis(settings->address_v, &bounds.centre.v, &bounds.turn.v);
    }
    return bounds;
}

/* In sub-texel steps. Both are rounder than they need be, to cover the floats' errors. */
enum { LONGEST_EXTENT = (MAX_GRID_SIDE - 1) * SUBTEXEL_ONE, EDGE_MARGINS = 2 * SUBTEXEL_ONE };

/* What is left of the level, past twice the grid's reach from the level's middle. */
ALWAYS_INLINE vfloat room_inside(vfloat centre, vfloat extent, vfloat scale) {
    return scale - absolute(centre + centre - scale) - extent;
}

/* A grid that would start below 0 starts a period further on. */
ALWAYS_INLINE void start_above_zero(grid_axis *axis, vuint period, vfloat centre, vfloat extent) {
    axis->corner = (vint)((vuint)axis->corner + (period & (vuint)(centre + centre < extent)));
}

ALWAYS_INLINE bool add_level(grid_reader config, const sampling *settings, const pattern *probes,
                             const grid_bounds *bounds, int parity, level_share share,
                             vint sums[MAX_SUMS]) {
    const graze_texture *texture = settings->texture;
    int level = likely_level(share.level, share.weight);
    const level_place *place = &texture->levels[level];
    vint width = ints(place->width), height = ints(place->height);
    level_grids grids = {.period_u = (vuint)width << 16, .period_v = (vuint)height << 16};
    grids.one_and_pitch = (vu16)(grids.period_u + (2 * APRON << 16 | 1));
    vec2 scale = {to_float(width << SUBTEXEL_BITS), to_float(height << SUBTEXEL_BITS)};
    vec2 centre = {bounds->centre.u * scale.u, bounds->centre.v * scale.v};
    vec2 extent = {bounds->extent.u * scale.u, bounds->extent.v * scale.v};
    vint is_long = (vint)larger(extent.u, extent.v) > (vint)floats(LONGEST_EXTENT);
    if (__builtin_expect(any_bit(on_other_levels(share.level, share.weight, level) | is_long) ||
                             max_int(place->width, place->height) > WIDEST_LEVEL,
                         0))
        return false;
    bool is_inside = !any(min_floats(room_inside(centre.u, extent.u, scale.u),
                                     room_inside(centre.v, extent.v, scale.v)) < EDGE_MARGINS);
    if (!is_inside && (settings->has_foreign_apron || !repeats(settings) ||
                       any(min_floats(scale.u - extent.u, scale.v - extent.v) < EDGE_MARGINS)))
        return false;

    vec2 to_side = scaled(scale, floats(side_scale(parity)));
    to_side = (vec2){(vfloat)((vint)to_side.u ^ (vint)bounds->turn.u),
                     (vfloat)((vint)to_side.v ^ (vint)bounds->turn.v)};
    grids.u = axis_from(centre.u, probes->side_x.u * to_side.u, probes->side_y.u * to_side.u);
    grids.v = axis_from(centre.v, probes->side_x.v * to_side.v, probes->side_y.v * to_side.v);
    grids.u.corner = shift_up(grids.u.corner, 1);
    grids.v.corner = shift_up(grids.v.corner, 1);
    grids.top = texels_of(config.from, texture) + (size_t)place->start * bytes_of(config.from);
    grids.bottom = grids.top + (size_t)pitch_of(place) * bytes_of(config.from);
    grid_walk walk = start_walk(settings, probes, parity, share.weight);
    if (is_inside) {
        add_cells(config, false, &grids, walk, sums);
    } else {
        start_above_zero(&grids.u, grids.period_u, centre.u, extent.u);
        start_above_zero(&grids.v, grids.period_v, centre.v, extent.v);
        add_cells(config, true, &grids, walk, sums);
    }
    return true;
}

ALWAYS_INLINE bool read_vector(grid_reader config, const sampling *settings, const pattern *probes,
                               const span *pixels, int x, uint8_t *out) {
    if (settings->has_filter_modes && any(probes->snaps))
        return false;
    grid_bounds bounds = bounds_of(settings, probes);
    vint sums[MAX_SUMS];
    start_sums(config.from, sums);
    _Pragma("GCC unroll 1") for (int parity = 0; parity < 2; parity++) {
        level_share share = share_of_parity(probes, parity);
        if (any_bit(share.weight) &&
            !add_level(config, settings, probes, &bounds, parity, share, sums))
            return false;
    }
    write_sums(config.from, settings, pixels, x, sums, out);
    return true;
}

/* Returns false if it leaves a quad to the caller. */
ALWAYS_INLINE bool read_vectors(grid_reader config, const sampling *settings, const pattern *probes,
                                const span *pixels, uint8_t *out) {
    if (config.from.is_folded)
        return FOLDS_QUADS && read_vector(config, settings, probes, pixels, 0, out);
    for (int x = 0; x < pixels->count; x += LANES, probes++)
        if (!read_vector(config, settings, probes, pixels, x, out))
            KERNEL(queue_cells)(settings, probes, pixels, x, out);
    return true;
}

#define FOR_EACH_READER(ROW)                                                                       \
    FOR_EACH_DIRECT_SOURCE(ROW, 0, 0)                                                              \
    FOR_EACH_DIRECT_SOURCE(ROW, 1, 0)                                                              \
    FOR_EACH_DIRECT_SOURCE(ROW, 0, 1)                                                              \
    FOR_EACH_DIRECT_SOURCE(ROW, 1, 1)

#define DEFINE(id, kind, is_decoded, tapers, is_folded)                                            \
    static bool read_##id##_##tapers##is_folded(const sampling *settings, const pattern *probes,   \
                                                const span *pixels, uint8_t *out) {                \
        return read_vectors((grid_reader){{kind, is_decoded, is_folded}, tapers}, settings,        \
                            probes, pixels, out);                                                  \
    }
FOR_EACH_READER(DEFINE)

ALWAYS_INLINE bool read_directly(bool is_folded, const sampling *settings, const pattern *probes,
                                 const span *pixels, uint8_t *out) {
    typedef bool direct_reader(const sampling *, const pattern *, const span *, uint8_t *);
    static direct_reader *const READERS[NO_TEXEL_KIND][2][2][2] = {
#define LIST(id, kind, is_decoded, tapers, is_folded)                                              \
    [kind][is_decoded][tapers][is_folded] = read_##id##_##tapers##is_folded,
        FOR_EACH_READER(LIST)};
    source from = source_of(settings->texture);
    direct_reader *read =
        READERS[from.kind][from.is_decoded][settings->grid.twice_taper != 0][is_folded];
    return read && read(settings, probes, pixels, out);
}

void KERNEL(read_cells)(const sampling *settings, const pattern *probes, const span *pixels,
                        uint8_t *out) {
    if (!read_directly(false, settings, probes, pixels, out))
        for (int x = 0; x < pixels->count; x += LANES)
            KERNEL(queue_cells)(settings, probes++, pixels, x, out);
}

#if LANES > 4
/* Four lanes plan soonest. A pattern is nothing but vectors, so it is widened one by one. */
void KERNEL(sample_folded)(const sampling *settings, const span *pixels, uint8_t *out) {
    enum { FIELDS = sizeof(pattern) / VECTOR_BYTES };
    _Alignas(16) int32_t planned[FIELDS][4];
    FOUR_LANES(plan_quad)(settings, pixels, planned);
    union {
        pattern probes;
        vint fields[FIELDS];
    } wide;
    _Pragma("GCC unroll 16") for (int i = 0; i < FIELDS; i++) wide.fields[i] =
        load_in_every_group(planned[i]);
    if (!read_directly(true, settings, &wide.probes, pixels, out))
        FOUR_LANES(queue_quad)(settings, planned, pixels, out);
}
#endif
