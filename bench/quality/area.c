/* Judges a pyramid against the exact area means of level 0, in one pass over its rows. */
#include "area.h"

#include "transfer.h"

#include <math.h>

typedef double rgb[3];

/* The means of one row of level 0 over `count` equal parts, from its running sums. */
static void reduce_row(const rgb *running, uint32_t width, uint32_t count, rgb *means) {
    rgb before = {0};
    for (uint32_t x = 0; x < count; x++) {
        double edge = (x + 1.0) * width / count;
        uint32_t whole = MIN((uint32_t)edge, width - 1);
        for (int c = 0; c < 3; c++) {
            double total =
                running[whole][c] + (edge - whole) * (running[whole + 1][c] - running[whole][c]);
            means[x][c] = (total - before[c]) * count / width;
            before[c] = total;
        }
    }
}

/* Adds row `y` of level 0 to the level's row in progress, and judges that row if it is then whole.
 */
static void add_row(const image *level, uint32_t y, uint32_t height, const rgb *means,
                    graze_color color, rgb *pending, error_sum *sum) {
    uint64_t start = (uint64_t)y * level->height;
    uint64_t row = start / height;
    uint64_t room = (row + 1) * height - start;
    bool completes = room <= level->height;
    double share = (double)MIN(room, level->height) / height;
    for (uint32_t x = 0; x < level->width; x++)
        for (int c = 0; c < 3; c++) {
            pending[x][c] += share * means[x][c];
            if (!completes)
                continue;
            add_error(sum, value_of(level, row * level->width + x, c) -
                               encode_linear(pending[x][c], color));
            pending[x][c] = (double)(level->height - room) / height * means[x][c];
        }
}

error_figures measure_pyramid(const pyramid *chain, graze_color color, error_figures *levels) {
    const image *source = &chain->levels[0];
    uint32_t count = chain->layout.level_count;
    g_autofree double *linear = linear_table(source->format, color);
    g_autofree rgb *running = g_new0(rgb, source->width + 1);
    g_autofree rgb *means = g_new(rgb, source->width);
    rgb *pending[GRAZE_MAX_LEVELS] = {NULL};
    error_sum sums[GRAZE_MAX_LEVELS] = {{0}};
    for (uint32_t level = 1; level < count; level++)
        pending[level] = g_new0(rgb, chain->levels[level].width);
    for (uint32_t y = 0; y < source->height; y++) {
        for (uint32_t x = 0; x < source->width; x++)
            for (int c = 0; c < 3; c++)
                running[x + 1][c] =
                    running[x][c] + linear[get_code(source, (size_t)y * source->width + x, c)];
        /* A ripmap's levels of one width share their row of means. */
        for (uint32_t first = count > chain->layout.levels_u ? 0 : 1;
             first < chain->layout.levels_u; first++) {
            reduce_row((const rgb *)running, source->width, chain->levels[first].width, means);
            for (uint32_t level = first; level < count; level += chain->layout.levels_u)
                if (level > 0)
                    add_row(&chain->levels[level], y, source->height, (const rgb *)means, color,
                            pending[level], &sums[level]);
        }
    }
    error_sum all = {0};
    for (uint32_t level = 1; level < count; level++) {
        const error_sum *sum = &sums[level];
        levels[level] = figures_of(sum);
        all = (error_sum){all.count + 1, all.absolute + sum->absolute / sum->count,
                          all.squared + sum->squared / sum->count, fmax(all.largest, sum->largest),
                          all.total + sum->total / sum->count};
        g_free(pending[level]);
    }
    return figures_of(&all);
}
