/* Each lane walks its own grid, so a vector takes as many taps as its fullest lane has cells,
 * whatever their shapes. */
#include "queue.h"

/* A row of cells along dy, at one place along dx. */
typedef struct strip {
    vec2 centre;
    vfloat x_next; /* the cells that are left after it */
    vfloat weight, weight_after;
} strip;

/* NULL stands for even weights. */
ALWAYS_INLINE vfloat weight_within(const side_weights *taper, vfloat share) {
    return taper ? POLYNOMIAL(taper->terms, share) * share : share;
}

ALWAYS_INLINE vec2 cell_offset(const cell_line *line, vfloat left_before, vfloat left_after) {
    return scaled(line->half_cell, line->cells - left_before - left_after);
}

ALWAYS_INLINE strip strip_at(const pattern *probes, const side_weights *taper, vfloat x_left,
                             vfloat weight_before) {
    vfloat x_next = at_least(x_left - 1, 0);
    vfloat after = (float)WEIGHT_ONE * weight_within(taper, x_next * probes->along_x.share);
    return (strip){added(probes->first, cell_offset(&probes->along_x, x_left, x_next)), x_next,
                   weight_before - after, after};
}

ALWAYS_INLINE lane_levels select_levels(vint mask, const lane_levels *yes, const lane_levels *no) {
    return (lane_levels){
        select_ints(mask, yes->width, no->width), select_ints(mask, yes->height, no->height),
        select_ints(mask, yes->pitch, no->pitch), select_ints(mask, yes->start, no->start),
        select_vec2(mask, yes->scale, no->scale)};
}

ALWAYS_INLINE tap *walk_cells(const graze_texture *texture, graze_wrap wrap_u, graze_wrap wrap_v,
                              const side_weights *taper, bool fades, const pattern *restrict probes,
                              tap *restrict out) {
    const cell_line *along_y = &probes->along_y;
    lane_levels finer = look_up_levels(texture, probes->level);
    lane_levels coarser =
        fades ? look_up_levels(texture, probes->level - (probes->blend > 0)) : finer;
    vec2 front = probes->first;
    vint behind_front = ints(0);
    vint before = ints(WEIGHT_ONE);
    vfloat x_left = probes->along_x.cells, y_left = along_y->cells;
    vfloat strip_before = floats(WEIGHT_ONE);
    strip row = strip_at(probes, taper, x_left, strip_before);
    for (;;) {
        vfloat y_next = at_least(y_left - 1, 0);
        vec2 at = added(row.centre, cell_offset(along_y, y_left, y_next));
        vint after = truncated(row.weight_after +
                               row.weight * weight_within(taper, y_next * along_y->share));
        if (fades) {
            vint is_fine = before > probes->blend;
            lane_levels levels = select_levels(is_fine, &finer, &coarser);
            write_tap(&levels, wrap_u, wrap_v, at,
                      before - max_ints(after, is_fine & probes->blend), out++);
            front = select_vec2(is_fine, at, front);
            behind_front = select_ints(is_fine, after, behind_front);
        } else {
            write_tap(&finer, wrap_u, wrap_v, at, before - after, out++);
        }
        before = after;
        y_left = y_next;
        vint ends_strip = y_next <= 0;
        if (!any(ends_strip))
            continue;
        if (!any(after > 0))
            break;
        y_left = select_floats(ends_strip, along_y->cells, y_next);
        x_left = select_floats(ends_strip, row.x_next, x_left);
        strip_before = select_floats(ends_strip, row.weight_after, strip_before);
        row = strip_at(probes, taper, x_left, strip_before);
    }
    if (fades)
        write_tap(&coarser, wrap_u, wrap_v, front, probes->blend - behind_front, out++);
    return out;
}

ALWAYS_INLINE tap *queue_cells(const sampling *settings, graze_wrap wrap_u, graze_wrap wrap_v,
                               const pattern *probes, tap *out) {
    const graze_texture *texture = settings->texture;
    bool fades = any(probes->blend > 0);
    if (settings->tuning->taper == 0)
        return fades ? walk_cells(texture, wrap_u, wrap_v, NULL, true, probes, out)
                     : walk_cells(texture, wrap_u, wrap_v, NULL, false, probes, out);
    const side_weights taper = side_weights_of(settings->tuning);
    return fades ? walk_cells(texture, wrap_u, wrap_v, &taper, true, probes, out)
                 : walk_cells(texture, wrap_u, wrap_v, &taper, false, probes, out);
}

void KERNEL(read_cells)(const sampling *settings, const pattern *probes, int count, uint8_t *out) {
    read_by_wrap(queue_cells, settings, probes, count, out);
}
