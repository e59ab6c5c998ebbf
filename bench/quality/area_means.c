/* One pass over level 0 keeps each column's running total. A row of any level is then the
 * difference of two of those, and its texels are differences of that row's own running total. */
#include "area_means.h"

#include "image/transfer.h"
#include "quality/truth/quad.h"

#include <omp.h>

/* The levels of one height: one of a mip chain, or a row of a ripmap. */
typedef struct strip {
    uint32_t first_level, end_level, height, next_row;
    quad *totals_above; /* at the top edge of its next row */
} strip;

typedef struct means_job {
    const pyramid *chain;
    const double *colours, *alphas; /* by code */
    bool times_alpha, needs_z;
    row_visitor *visit;
    void *data;
} means_job;

INLINED quad linear_texel(const means_job *job, const image *texels, uint32_t x) {
    if (is_float(texels->format))
        return 255 * (quad){get_finite(texels, x, 0), get_finite(texels, x, 1),
                            get_finite(texels, x, 2), get_finite(texels, x, 3)};
    return (quad){job->colours[get_code(texels, x, 0)], job->colours[get_code(texels, x, 1)],
                  job->needs_z ? 127.5 * (get_normal(texels, x).z + 1)
                               : job->colours[get_code(texels, x, 2)],
                  job->alphas[get_code(texels, x, 3)]};
}

INLINED void add_source_row(const means_job *job, graze_format format, uint32_t y,
                            quad *restrict row, quad *restrict totals) {
    const image *source = &job->chain->levels[0];
    const image texels = image_view(source->width, 1, format, pixels_at(source, 0, y).data);
    for (uint32_t x = 0; x < texels.width; x++) {
        quad texel = linear_texel(job, &texels, x);
        double weight = job->times_alpha ? texel[3] : 1;
        row[x] = texel * (quad){weight, weight, weight, 1};
        totals[x] += row[x];
    }
}

/* `overhang` is the share of the last source row that lies below the strip's row. */
INLINED void close_row(quad *restrict above, uint32_t width, const quad *totals, const quad *row,
                       double overhang, quad *restrict running) {
    quad sum = {0};
    for (uint32_t x = 0; x < width; x++) {
        quad at_edge = totals[x] - overhang * row[x];
        running[x + 1] = sum += at_edge - above[x];
        above[x] = at_edge;
    }
}

INLINED void split_row(const quad *running, const image *source, const image *level,
                       quad *restrict means) {
    double per_area = (double)pixel_count(level) / (double)pixel_count(source);
    quad before = {0};
    for (uint32_t x = 0; x < level->width; x++) {
        double edge = (x + 1.0) * source->width / level->width;
        uint32_t whole = (uint32_t)edge;
        quad total = running[whole] + (edge - whole) * (running[whole + 1] - running[whole]);
        means[x] = (total - before) * per_area;
        before = total;
    }
}

WIDE static void visit_strips(const means_job *job, strip *first, const strip *end) {
    const image *source = &job->chain->levels[0];
    uint32_t width = source->width;
    g_autofree quad *row = g_new0(quad, width);
    g_autofree quad *totals = g_new0(quad, width);
    g_autofree quad *running = g_new0(quad, width + 2);
    g_autofree quad *means = g_new(quad, width);
    for (uint32_t y = 0; y < source->height && first < end; y++) {
        /* The usual format is spelled out, so that the compiler drops the tests for the others. */
        if (source->format == GRAZE_FORMAT_RGBA8)
            add_source_row(job, GRAZE_FORMAT_RGBA8, y, row, totals);
        else
            add_source_row(job, source->format, y, row, totals);
        for (strip *levels = first; levels < end; levels++) {
            double past = (y + 1.0) * levels->height - (levels->next_row + 1.0) * source->height;
            if (past < 0)
                continue;
            close_row(levels->totals_above, width, totals, row, past / levels->height, running);
            for (uint32_t level = levels->first_level; level < levels->end_level; level++) {
                split_row(running, source, &job->chain->levels[level], means);
                job->visit(job->data, level, levels->next_row, (const rgba *)means);
            }
            levels->next_row++;
        }
    }
}

void visit_area_means(const pyramid *chain, graze_color color, bool times_alpha, row_visitor *visit,
                      void *data) {
    const image *source = &chain->levels[0];
    uint32_t sharing = chain->desc.pyramid == GRAZE_PYRAMID_RIP ? chain->layout.levels_u : 1;
    strip strips[GRAZE_MAX_MIP_LEVELS];
    strip *end = strips;
    for (uint32_t level = sharing > 1 ? 0 : 1; level < chain->layout.level_count; level += sharing)
        *end++ = (strip){MAX(level, 1), level + sharing, chain->levels[level].height, 0,
                         g_new0(quad, source->width)};
    g_autofree double *colours = linear_table(source->format, color);
    g_autofree double *alphas = linear_table(source->format, GRAZE_COLOR_LINEAR);
    bool needs_z = color == GRAZE_COLOR_NORMAL && channel_count(source->format) == 2;
    const means_job job = {chain, colours, alphas, times_alpha, needs_z, visit, data};
    /* The first strip is about half of the work. */
    bool is_shared = is_worth_sharing(source) && omp_get_max_threads() > 1;
    strip *bounds[] = {strips, is_shared ? MIN(strips + 1, end) : end, end};
#pragma omp parallel for if (is_shared)
    for (int half = 0; half < 2; half++)
        visit_strips(&job, bounds[half], bounds[half + 1]);
    for (strip *levels = strips; levels < end; levels++)
        g_free(levels->totals_above);
}
