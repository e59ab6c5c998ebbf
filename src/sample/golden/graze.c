/* A grid over the pixel's own footprint, shrunk by the blur that its level already has.
 * docs/graze-filter.md derives it. */
#include "pattern.h"

static float count_rows(float n, float width, float wanted_columns) {
    float rows = 1;
    if (n >= 4 && width > GRAZE_SECOND_ROW)
        rows++;
    if (n >= 9 && width > GRAZE_THIRD_ROW)
        rows++;
    /* A row is given up where the rest would be starved of columns. */
    return rows > 1 && wanted_columns * (rows - 1) * GRAZE_CROWDING > n ? rows - 1 : rows;
}

/* The share of a side between neighbouring probes: a little over even, to match a box's spread. */
static float spacing(float count) {
    float even = 1 / count;
    return even + GRAZE_STRETCH * even * even * even;
}

void graze_golden_plan_graze(const sampling *settings, const footprint *pixel, pattern *probes) {
    ellipse shape = ellipse_of(pixel);
    float n = settings->n;
    float per_n = 1 / n;
    float texel_squared =
        max_float(max_float(GRAZE_AREA_PER_TEXEL * per_n * shape.area,
                            GRAZE_LENGTH_PER_TEXEL * per_n * per_n * shape.major_squared),
                  GRAZE_WIDTH_PER_TEXEL * shape.minor_squared);
    int level = lod_of(settings, pixel, texel_squared) >> WEIGHT_BITS;

    /* What the level's blur leaves to cover along each axis. */
    float blur = power_of_two(2 * level) - 1;
    float length_squared = max_float(shape.major_squared - GRAZE_BLUR_ALONG * blur, 0);
    float width_squared = max_float(shape.minor_squared - GRAZE_BLUR_ACROSS * blur, 0);
    float length = sqrtf(length_squared);
    float per_texel = power_of_two(-level);
    float wanted_columns = length * per_texel * GRAZE_COLUMNS_PER_TEXEL + GRAZE_EXTRA_COLUMNS;
    float rows = count_rows(n, sqrtf(width_squared) * per_texel, wanted_columns);
    float columns = length * per_texel < GRAZE_SECOND_COLUMN
                        ? 1
                        : min_float(max_float(ceiling(wanted_columns), 2), floorf(n / rows));

    bool x_is_longer = dot(pixel->dx, pixel->dx) > dot(pixel->dy, pixel->dy);
    vec2 longer = x_is_longer ? pixel->dx : pixel->dy;
    vec2 shorter = x_is_longer ? pixel->dy : pixel->dx;
    float longer_along = dot(longer, shape.direction);
    float shorter_along = dot(shorter, shape.direction);
    float per_major_squared = 1 / shape.major_squared;
    one_probe(pixel, level, probes);
    if (rows == 1) {
        /* Where both sides lie along the major axis, the footprint tapers towards its ends. */
        float taper = 2 * fabsf(longer_along * shorter_along) * per_major_squared;
        float step = length * spacing(columns) * (1 - GRAZE_TAPER * taper);
        spread_columns(settings, probes, columns, scaled(shape.direction, step));
        return;
    }
    float across = sqrtf(width_squared / shape.minor_squared);
    float extra_along = sqrtf(length_squared * per_major_squared) - across;
    longer = added(scaled(longer, across), scaled(shape.direction, extra_along * longer_along));
    shorter = added(scaled(shorter, across), scaled(shape.direction, extra_along * shorter_along));
    spread_columns(settings, probes, columns, scaled(longer, spacing(columns)));
    spread_rows(settings, probes, rows, scaled(shorter, spacing(rows)));
}
