/* In stages over the span: each ends in a slow square root or division, which the next vector's
 * work hides. */
#include "pattern.h"

typedef struct grid_size {
    vint level;
    vfloat length_squared, width_squared, length;
    vfloat columns, rows;
} grid_size;

ALWAYS_INLINE vfloat count_rows(float n, vfloat width, vfloat wanted_columns) {
    const vfloat gained[] = {masked(width > GRAZE_SECOND_ROW, floats(n >= 4 ? 1 : 0)),
                             masked(width > GRAZE_THIRD_ROW, floats(n >= 9 ? 1 : 0))};
    _Static_assert(1 + COUNT_OF(gained) <= MAX_GRID_ROWS, "the tap queue is sized for these");
    vfloat extra = gained[0] + gained[1];
    return extra + masked(wanted_columns * extra * GRAZE_CROWDING <= n, floats(1));
}

ALWAYS_INLINE vfloat spacing(vfloat count) {
    vfloat even = 1 / count;
    return even + GRAZE_STRETCH * even * even * even;
}

ALWAYS_INLINE grid_size size_grid(const sampling *settings, const footprint *pixel,
                                  const ellipse *shape) {
    float n = settings->n;
    float per_n = 1 / n;
    grid_size size;
    size.level = level_of(
        settings, pixel,
        max_floats(max_floats(GRAZE_AREA_PER_TEXEL * per_n * shape->area,
                              GRAZE_LENGTH_PER_TEXEL * per_n * per_n * shape->major_squared),
                   GRAZE_WIDTH_PER_TEXEL * shape->minor_squared));
    vfloat blur = power_of_two(size.level + size.level) - 1;
    size.length_squared = at_least(shape->major_squared - GRAZE_BLUR_ALONG * blur, 0);
    size.width_squared = at_least(shape->minor_squared - GRAZE_BLUR_ACROSS * blur, 0);
    size.length = square_root(size.length_squared);
    vfloat per_texel = power_of_two(-size.level);
    vfloat texels_long = size.length * per_texel;
    vfloat wanted_columns = texels_long * GRAZE_COLUMNS_PER_TEXEL + GRAZE_EXTRA_COLUMNS;
    size.rows = count_rows(n, square_root(size.width_squared) * per_texel, wanted_columns);
    size.columns =
        select_floats(texels_long < GRAZE_SECOND_COLUMN, floats(1),
                      min_floats(at_least(round_up(wanted_columns), 2), round_down(n / size.rows)));
    return size;
}

ALWAYS_INLINE void place_grid(const sampling *settings, const footprint *pixel,
                              const ellipse *shape, const grid_size *size, pattern *probes) {
    vint x_is_longer = dot(pixel->dx, pixel->dx) > dot(pixel->dy, pixel->dy);
    vec2 longer = select_vec2(x_is_longer, pixel->dx, pixel->dy);
    vec2 shorter = select_vec2(x_is_longer, pixel->dy, pixel->dx);
    vfloat longer_along = dot(longer, shape->direction);
    vfloat shorter_along = dot(shorter, shape->direction);
    vfloat per_major_squared = 1 / shape->major_squared;
    vfloat column_spacing = spacing(size->columns);
    vfloat taper = 2 * absolute(longer_along * shorter_along) * per_major_squared;
    vec2 line_step =
        scaled(shape->direction, size->length * column_spacing * (1 - GRAZE_TAPER * taper));
    one_probe(pixel, size->level, probes);
    vint has_rows = size->rows > 1;
    if (!any(has_rows)) {
        spread_columns(settings, probes, size->columns, line_step);
        return;
    }
    vfloat across = square_root(size->width_squared / shape->minor_squared);
    vfloat extra_along = square_root(size->length_squared * per_major_squared) - across;
    longer = added(scaled(longer, across), scaled(shape->direction, extra_along * longer_along));
    shorter = added(scaled(shorter, across), scaled(shape->direction, extra_along * shorter_along));
    spread_columns(settings, probes, size->columns,
                   select_vec2(has_rows, scaled(longer, column_spacing), line_step));
    spread_rows(settings, probes, size->rows, scaled(shorter, spacing(size->rows)));
}

void KERNEL(plan_graze)(const sampling *settings, const footprint *pixels, int vectors,
                        pattern *probes) {
    ellipse shapes[SPAN_VECTORS];
    grid_size sizes[SPAN_VECTORS];
    for (int i = 0; i < vectors; i++)
        shapes[i] = ellipse_of(&pixels[i]);
    for (int i = 0; i < vectors; i++)
        sizes[i] = size_grid(settings, &pixels[i], &shapes[i]);
    for (int i = 0; i < vectors; i++)
        place_grid(settings, &pixels[i], &shapes[i], &sizes[i], &probes[i]);
}
