/* One pass over level 0 keeps each column's running total. A row of any level is then the
 * difference of two of those, and its texels are differences of that row's own running total. */
#include "area_means.h"

#include "transfer.h"

/* The levels of one height: one of a mip chain, or a row of a ripmap. */
typedef struct strip {
    uint32_t first_level, end_level, height, next_row;
    rgba *totals_above; /* at the top edge of its next row */
} strip;

static void add_source_row(const image *source, uint32_t y, const double *colours,
                           const double *alphas, bool times_alpha, rgba *restrict row,
                           rgba *restrict totals) {
    const image texels = {source->width, 1, source->format, pixels_at(source, 0, y).data};
    for (uint32_t x = 0; x < texels.width; x++) {
        double alpha = alphas[get_code(&texels, x, 3)];
        double weight = times_alpha ? alpha : 1;
        const rgba texel = {weight * colours[get_code(&texels, x, 0)],
                            weight * colours[get_code(&texels, x, 1)],
                            weight * colours[get_code(&texels, x, 2)], alpha};
        for (int c = 0; c < 4; c++) {
            row[x][c] = texel[c];
            totals[x][c] += texel[c];
        }
    }
}

/* `overhang` is the share of the last source row that lies below the strip's row. */
static void close_row(rgba *restrict above, uint32_t width, const rgba *totals, const rgba *row,
                      double overhang, rgba *restrict running) {
    rgba sum = {0};
    for (uint32_t x = 0; x < width; x++)
        for (int c = 0; c < 4; c++) {
            double at_edge = totals[x][c] - overhang * row[x][c];
            running[x + 1][c] = sum[c] += at_edge - above[x][c];
            above[x][c] = at_edge;
        }
}

static void split_row(const rgba *running, const image *source, const image *level,
                      rgba *restrict means) {
    double per_area = (double)pixel_count(level) / (double)pixel_count(source);
    rgba before = {0};
    for (uint32_t x = 0; x < level->width; x++) {
        double edge = (x + 1.0) * source->width / level->width;
        uint32_t whole = (uint32_t)edge;
        double part = edge - whole;
        for (int c = 0; c < 4; c++) {
            double total = running[whole][c] + part * (running[whole + 1][c] - running[whole][c]);
            means[x][c] = (total - before[c]) * per_area;
            before[c] = total;
        }
    }
}

void visit_area_means(const pyramid *chain, graze_color color, bool times_alpha, row_visitor *visit,
                      void *data) {
    const image *source = &chain->levels[0];
    uint32_t width = source->width;
    uint32_t sharing = chain->desc.pyramid == GRAZE_PYRAMID_RIP ? chain->layout.levels_u : 1;
    strip strips[GRAZE_MAX_MIP_LEVELS];
    strip *end = strips;
    for (uint32_t level = sharing > 1 ? 0 : 1; level < chain->layout.level_count; level += sharing)
        *end++ = (strip){MAX(level, 1), level + sharing, chain->levels[level].height, 0,
                         g_new0(rgba, width)};
    g_autofree double *colours = linear_table(source->format, color);
    g_autofree double *alphas = linear_table(source->format, GRAZE_COLOR_LINEAR);
    g_autofree rgba *row = g_new0(rgba, width);
    g_autofree rgba *totals = g_new0(rgba, width);
    g_autofree rgba *running = g_new0(rgba, width + 2);
    g_autofree rgba *means = g_new(rgba, width);
    for (uint32_t y = 0; y < source->height; y++) {
        add_source_row(source, y, colours, alphas, times_alpha, row, totals);
        for (strip *levels = strips; levels < end; levels++) {
            double past = (y + 1.0) * levels->height - (levels->next_row + 1.0) * source->height;
            if (past < 0)
                continue;
            close_row(levels->totals_above, width, (const rgba *)totals, (const rgba *)row,
                      past / levels->height, running);
            for (uint32_t level = levels->first_level; level < levels->end_level; level++) {
                split_row((const rgba *)running, source, &chain->levels[level], means);
                visit(data, level, levels->next_row, (const rgba *)means);
            }
            levels->next_row++;
        }
    }
    for (strip *levels = strips; levels < end; levels++)
        g_free(levels->totals_above);
}
