/* Turns patterns into taps. */
#include "address.h"
#include "taps.h"
#include "weighted.h"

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

/* Loops to the vector's largest counts; lanes that are done read on with no weight. */
ALWAYS_INLINE tap *queue_level(const graze_texture *texture, graze_wrap wrap_u, graze_wrap wrap_v,
                               const pattern *probes, vint level, vint level_weight, tap *out) {
    lane_levels levels = look_up_levels(texture, level);
    vint count = probes->columns * probes->rows;
    if (!any(count > 1)) {
        write_tap(&levels, wrap_u, wrap_v, probes->first, level_weight, out);
        return out + 1;
    }
    vint each = truncated(to_float(level_weight) / to_float(count));
    vint weight = level_weight - each * (count - 1);
    vec2 row_start = probes->first;
    for (vint rows_left = probes->rows;;) {
        vec2 at = row_start;
        for (vint columns_left = probes->columns;;) {
            write_tap(&levels, wrap_u, wrap_v, at, weight, out++);
            columns_left -= 1;
            vint active = columns_left > 0;
            if (!any(active))
                break;
            weight = each & active;
            at = added(at, probes->column_step);
        }
        rows_left -= 1;
        if (!any(rows_left > 0))
            return out;
        weight = each &= rows_left > 0;
        row_start = added(row_start, probes->row_step);
    }
}

ALWAYS_INLINE tap *queue_grid(const graze_texture *texture, graze_wrap wrap_u, graze_wrap wrap_v,
                              const pattern *probes, tap *out) {
    out = queue_level(texture, wrap_u, wrap_v, probes, probes->level, WEIGHT_ONE - probes->blend,
                      out);
    vint blends = probes->blend > 0;
    if (any(blends))
        out = queue_level(texture, wrap_u, wrap_v, probes, probes->level - blends, probes->blend,
                          out);
    return out;
}

ALWAYS_INLINE tap *queue_line(const lane_levels *levels, graze_wrap wrap_u, graze_wrap wrap_v,
                              vec2 centre, const weighted_line *line, vint weight, tap *out) {
    vu16 before = (vu16)weight;
    for (int i = 0; i < line->count; i++) {
        vu16 after = multiply_q15((vu16)weight, (vu16)line->shares_left[i]);
        write_tap(levels, wrap_u, wrap_v, added(centre, line->offsets[i]), (vint)(before - after),
                  out++);
        before = after;
    }
    return out;
}

ALWAYS_INLINE tap *queue_cells(const sampling *settings, graze_wrap wrap_u, graze_wrap wrap_v,
                               const pattern *probes, tap *out) {
    vint level = probes->level;
    vint weight = WEIGHT_ONE - probes->blend;
    for (const cell_grid *grid = probes->grids;; grid++) {
        lane_levels levels = look_up_levels(settings->texture, level);
        weighted_line columns, rows;
        weigh_cells(&grid->along, settings->tuning->taper, weight > 0, &columns);
        weigh_cells(&grid->across, settings->tuning->taper, weight > 0, &rows);
        vu16 before = (vu16)weight;
        for (int row = 0; row < rows.count; row++) {
            vu16 after = multiply_q15((vu16)weight, (vu16)rows.shares_left[row]);
            out = queue_line(&levels, wrap_u, wrap_v, added(probes->first, rows.offsets[row]),
                             &columns, (vint)(before - after), out);
            before = after;
        }
        weight = probes->blend;
        if (grid > probes->grids || !any(weight > 0))
            return out;
        level -= weight > 0;
    }
}

ALWAYS_INLINE tap *queue_bell(const graze_texture *texture, graze_wrap wrap_u, graze_wrap wrap_v,
                              const pattern *probes, tap *out) {
    weighted_line line;
    weigh_by_bell(&probes->grids[0].along, &line);
    vint blends = probes->blend > 0;
    for (int next = 0; next <= (int)any(blends); next++) {
        lane_levels levels = look_up_levels(texture, probes->level + (blends & next));
        out = queue_line(&levels, wrap_u, wrap_v, probes->first, &line,
                         next ? probes->blend : WEIGHT_ONE - probes->blend, out);
    }
    return out;
}

ALWAYS_INLINE void cubic_probes(vfloat t, vfloat side, vfloat places[3], vfloat weights[3]) {
    vfloat x = t * side - 0.5f;
    vfloat base = round_down(x);
    vfloat f = x - base;
    weights[0] = -0.5f * f * (1 - f) * (1 - f);
    weights[2] = -0.5f * f * f * (1 - f);
    weights[1] = 1 - weights[0] - weights[2];
    places[0] = (base - 0.5f) / side;
    places[1] = (base + 0.5f + ((2 - 1.5f * f) * f + 0.5f) * f / weights[1]) / side;
    places[2] = (base + 2.5f) / side;
}

ALWAYS_INLINE tap *queue_cubic(const graze_texture *texture, graze_wrap wrap_u, graze_wrap wrap_v,
                               const pattern *probes, tap *out) {
    lane_levels levels = look_up_levels(texture, probes->level);
    vfloat us[3], vs[3], across[3], down[3];
    cubic_probes(probes->first.u, to_float(levels.width), us, across);
    cubic_probes(probes->first.v, to_float(levels.height), vs, down);
    vint remaining = ints(WEIGHT_ONE);
    for (int k = 0; k < CUBIC_PROBES; k++) {
        if (k == 4)
            continue;
        vint weight = rounded(across[k % 3] * down[k / 3] * (float)WEIGHT_ONE);
        write_tap(&levels, wrap_u, wrap_v, (vec2){us[k % 3], vs[k / 3]}, weight & 0xffff, out++);
        remaining -= weight;
    }
    write_tap(&levels, wrap_u, wrap_v, (vec2){us[1], vs[1]}, remaining, out);
    return out + 1;
}

ALWAYS_INLINE void read_probes(reader shape, graze_wrap wrap_u, graze_wrap wrap_v,
                               const sampling *settings, const pattern *probes, int count,
                               uint8_t *out) {
    const graze_texture *texture = settings->texture;
    tap_queue queue;
    while (count > 0) {
        tap *end = queue.taps;
        int vectors = 0;
        while (vectors * LANES < count && end <= queue.taps + SUM_AFTER_TAPS) {
            end = shape == READ_CUBIC   ? queue_cubic(texture, wrap_u, wrap_v, probes++, end)
                  : shape == READ_CELLS ? queue_cells(settings, wrap_u, wrap_v, probes++, end)
                  : shape == READ_BELL  ? queue_bell(texture, wrap_u, wrap_v, probes++, end)
                                        : queue_grid(texture, wrap_u, wrap_v, probes++, end);
            queue.ends[vectors++] = end;
        }
        int done = min_int(count, vectors * LANES);
        KERNEL(sum_taps)(texture, &queue, done, out);
        count -= done;
        out += done * texel_bytes(texture->kind);
    }
}

/* The apron holds the border, so that is addressed as a clamp. */
static bool stops_at_edge(graze_wrap wrap) {
    return wrap == GRAZE_WRAP_CLAMP || wrap == GRAZE_WRAP_BORDER;
}

/* Testing the wrap modes at each tap makes a loop's speed depend on where it lies. */
ALWAYS_INLINE void read_by_wrap(reader shape, const sampling *settings, const pattern *probes,
                                int count, uint8_t *out) {
    const graze_texture *texture = settings->texture;
    if (texture->wrap_u == GRAZE_WRAP_REPEAT && texture->wrap_v == GRAZE_WRAP_REPEAT)
        read_probes(shape, GRAZE_WRAP_REPEAT, GRAZE_WRAP_REPEAT, settings, probes, count, out);
    else if (stops_at_edge(texture->wrap_u) && stops_at_edge(texture->wrap_v))
        read_probes(shape, GRAZE_WRAP_CLAMP, GRAZE_WRAP_CLAMP, settings, probes, count, out);
    else
        read_probes(shape, texture->wrap_u, texture->wrap_v, settings, probes, count, out);
}

void KERNEL(read_grid)(const sampling *settings, const pattern *probes, int count, uint8_t *out) {
    read_by_wrap(READ_GRID, settings, probes, count, out);
}

void KERNEL(read_cells)(const sampling *settings, const pattern *probes, int count, uint8_t *out) {
    read_by_wrap(READ_CELLS, settings, probes, count, out);
}

void KERNEL(read_bell)(const sampling *settings, const pattern *probes, int count, uint8_t *out) {
    read_by_wrap(READ_BELL, settings, probes, count, out);
}

void KERNEL(read_cubic)(const sampling *settings, const pattern *probes, int count, uint8_t *out) {
    const graze_texture *texture = settings->texture;
    read_probes(READ_CUBIC, texture->wrap_u, texture->wrap_v, settings, probes, count, out);
}

ALWAYS_INLINE void read_nearest(texel_kind kind, const graze_texture *texture,
                                const pattern *probes, int count, uint8_t *out) {
    for (int x = 0; x < count; x += LANES, probes++) {
        lane_levels levels = look_up_levels(texture, probes->level);
        vint index = texel_index(
            &levels, nearest_of(probes->first.u, levels.width, levels.scale.u, texture->wrap_u),
            nearest_of(probes->first.v, levels.height, levels.scale.v, texture->wrap_v));
        write_texels(kind, out, x, count, gather_texels(kind, texture->texels, index));
    }
}

void KERNEL(read_texel)(const sampling *settings, const pattern *probes, int count, uint8_t *out) {
    SPECIALISE(settings->texture->kind, read_nearest, settings->texture, probes, count, out);
}
