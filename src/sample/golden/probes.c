/* The readers that are made of bilinear probes, and the one that takes a single texel. */
#include "address.h"
#include "weighted.h"

/* Sums are integers where the kind allows. The dark end of 16-bit sRGB needs more than 16 bits. */
typedef struct probe_sum {
    int32_t fixed[CHANNELS];
    float linear[CHANNELS];
} probe_sum;

static int share_of(int weight, int position) {
    return (weight * (position & (SUBTEXEL_ONE - 1)) + SUBTEXEL_ONE / 2) >> SUBTEXEL_BITS;
}

ALWAYS_INLINE void add_texel(texel_kind kind, const uint8_t *texels, ptrdiff_t index, int weight,
                             probe_sum *sum) {
    if (!has_shortcut(kind, INTEGER_TAPS)) {
        float linear[CHANNELS];
        fetch(kind, texels, index, linear);
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            sum->linear[c] += (float)weight * linear[c];
        return;
    }
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        int code = read_code(kind, texels, index, c);
        if (kind == SRGB8)
            code = c == ALPHA ? code << 8 : graze_srgb8_to_linear[code];
        sum->fixed[c] += weight * code;
    }
}

/* The four texels' weights add up to exactly `weight`. */
ALWAYS_INLINE void add_probe(texel_kind kind, const graze_texture *texture,
                             const level_place *place, vec2 at, int weight, probe_sum *sum) {
    int x = position_of(at.u, place->width, texture->wrap_u);
    int y = position_of(at.v, place->height, texture->wrap_v);
    int right = share_of(weight, x);
    int left = weight - right;
    int bottom_left = share_of(left, y);
    int bottom_right = share_of(right, y);
    ptrdiff_t top = texel_index(place, x >> SUBTEXEL_BITS, y >> SUBTEXEL_BITS);
    add_texel(kind, texture->texels, top, left - bottom_left, sum);
    add_texel(kind, texture->texels, top + 1, right - bottom_right, sum);
    add_texel(kind, texture->texels, top + pitch_of(place), bottom_left, sum);
    add_texel(kind, texture->texels, top + pitch_of(place) + 1, bottom_right, sum);
}

ALWAYS_INLINE void write_pixel(texel_kind kind, const probe_sum *sum, uint8_t *out) {
    if (kind == LINEAR8) {
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            out[c] = (uint8_t)clamp_int((sum->fixed[c] + WEIGHT_ONE / 2) >> WEIGHT_BITS, 0, 255);
        return;
    }
    float linear[CHANNELS];
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        float total = has_shortcut(kind, INTEGER_TAPS) ? (float)sum->fixed[c] : sum->linear[c];
        linear[c] =
            total * (kind == SRGB8 && c == ALPHA ? 1.0f / WEIGHT_ONE / 256 : 1.0f / WEIGHT_ONE);
    }
    store(kind, out, 0, linear, false);
}

static int level_weight(const pattern *probes, bool next) {
    return next ? probes->blend : WEIGHT_ONE - probes->blend;
}

ALWAYS_INLINE void read_grid(texel_kind kind, const graze_texture *texture, const pattern *probes,
                             uint8_t *out) {
    probe_sum sum = {0};
    int count = probes->columns * probes->rows;
    for (int next = 0; next <= (probes->blend > 0); next++) {
        const level_place *place = &texture->levels[probes->level + next];
        int each = level_weight(probes, next) / count;
        int weight = level_weight(probes, next) - each * (count - 1);
        vec2 row_start = probes->first;
        for (int row = 0; row < probes->rows; row++) {
            vec2 at = row_start;
            for (int column = 0; column < probes->columns; column++) {
                add_probe(kind, texture, place, at, weight, &sum);
                weight = each;
                at = added(at, probes->column_step);
            }
            row_start = added(row_start, probes->row_step);
        }
    }
    write_pixel(kind, &sum, out);
}

int graze_golden_read_grid(const sampling *settings, const pattern *probes, uint8_t *out) {
    if (out)
        SPECIALISE(settings->texture->kind, read_grid, settings->texture, probes, out);
    return probes->columns * probes->rows * (probes->blend > 0 ? 2 : 1);
}

ALWAYS_INLINE void add_line(texel_kind kind, const graze_texture *texture, int level, vec2 centre,
                            const weighted_line *line, int weight, probe_sum *sum) {
    int before = weight;
    for (int i = 0; i < line->count; i++) {
        int after = share_of(weight, line->shares_left[i]);
        add_probe(kind, texture, &texture->levels[level], added(centre, line->offsets[i]),
                  before - after, sum);
        before = after;
    }
}

ALWAYS_INLINE void read_cells(texel_kind kind, const sampling *settings, const pattern *probes,
                              uint8_t *out) {
    probe_sum sum = {0};
    for (int next = 0; next <= (probes->blend > 0); next++) {
        weighted_line columns, rows;
        weigh_cells(&probes->grids[next].along, settings->tuning->taper, &columns);
        weigh_cells(&probes->grids[next].across, settings->tuning->taper, &rows);
        int weight = level_weight(probes, next);
        int before = weight;
        for (int row = 0; row < rows.count; row++) {
            int after = share_of(weight, rows.shares_left[row]);
            add_line(kind, settings->texture, probes->level + next,
                     added(probes->first, rows.offsets[row]), &columns, before - after, &sum);
            before = after;
        }
    }
    write_pixel(kind, &sum, out);
}

int graze_golden_read_cells(const sampling *settings, const pattern *probes, uint8_t *out) {
    if (out)
        SPECIALISE(settings->texture->kind, read_cells, settings, probes, out);
    int count = 0;
    for (int next = 0; next <= (probes->blend > 0); next++)
        count += probes_in(&probes->grids[next].along) * probes_in(&probes->grids[next].across);
    return count;
}

ALWAYS_INLINE void read_bell(texel_kind kind, const graze_texture *texture, const pattern *probes,
                             uint8_t *out) {
    probe_sum sum = {0};
    weighted_line line;
    weigh_by_bell(&probes->grids[0].along, &line);
    for (int next = 0; next <= (probes->blend > 0); next++)
        add_line(kind, texture, probes->level + next, probes->first, &line,
                 level_weight(probes, next), &sum);
    write_pixel(kind, &sum, out);
}

int graze_golden_read_bell(const sampling *settings, const pattern *probes, uint8_t *out) {
    if (out)
        SPECIALISE(settings->texture->kind, read_bell, settings->texture, probes, out);
    return probes_in(&probes->grids[0].along) * (probes->blend > 0 ? 2 : 1);
}

/* Catmull-Rom's two middle weights are positive, so one probe between them takes both. */
static void cubic_probes(float t, int side, float places[3], float weights[3]) {
    float x = t * (float)side - 0.5f;
    float base = floorf(x);
    float f = x - base;
    float third = ((2 - 1.5f * f) * f + 0.5f) * f;
    weights[0] = -0.5f * f * (1 - f) * (1 - f);
    weights[2] = -0.5f * f * f * (1 - f);
    weights[1] = 1 - weights[0] - weights[2];
    places[0] = (base - 0.5f) / (float)side;
    places[1] = (base + 0.5f + third / weights[1]) / (float)side;
    places[2] = (base + 2.5f) / (float)side;
}

ALWAYS_INLINE void read_cubic(texel_kind kind, const graze_texture *texture, const pattern *probes,
                              uint8_t *out) {
    const level_place *place = &texture->levels[probes->level];
    float us[3], vs[3], across[3], down[3];
    cubic_probes(probes->first.u, place->width, us, across);
    cubic_probes(probes->first.v, place->height, vs, down);
    probe_sum sum = {0};
    int remaining = WEIGHT_ONE;
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++) {
            if (i == 1 && j == 1)
                continue;
            int weight = round_to_int(across[i] * down[j] * WEIGHT_ONE);
            add_probe(kind, texture, place, (vec2){us[i], vs[j]}, weight, &sum);
            remaining -= weight;
        }
    add_probe(kind, texture, place, (vec2){us[1], vs[1]}, remaining, &sum);
    write_pixel(kind, &sum, out);
}

int graze_golden_read_cubic(const sampling *settings, const pattern *probes, uint8_t *out) {
    if (out)
        SPECIALISE(settings->texture->kind, read_cubic, settings->texture, probes, out);
    return CUBIC_PROBES;
}

ALWAYS_INLINE void copy_texel(texel_kind kind, const uint8_t *texels, ptrdiff_t index,
                              uint8_t *out) {
    memcpy(out, texels + index * texel_bytes(kind), (size_t)texel_bytes(kind));
}

int graze_golden_read_texel(const sampling *settings, const pattern *probes, uint8_t *out) {
    const graze_texture *texture = settings->texture;
    const level_place *place = &texture->levels[probes->level];
    ptrdiff_t index = texel_index(place, nearest_of(probes->first.u, place->width, texture->wrap_u),
                                  nearest_of(probes->first.v, place->height, texture->wrap_v));
    if (out)
        SPECIALISE(texture->kind, copy_texel, texture->texels, index, out);
    return 1;
}
