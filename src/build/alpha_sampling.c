/* A cell is the square between four texel centres. Each gets samples of its own, so only those that
 * the edge of the passing area crosses add noise. A level has one more cell than texels each way,
 * and half of each outer one lies outside it. */
#include "alpha_sampling.h"

#include "core/parallel.h"

#include <math.h>

/* Cells are sampled a tile at a time, in one long loop that vectorises however narrow the level. */
enum { TILE_TEXELS = 6144, MOST_TILE_COLUMNS = 257, LANES = 8 };
/* With two bits dropped, twice the difference of two alphas fits a signed 16-bit lane. */
enum { DROPPED_BITS = 2, FRACTION_BITS = 15 };
/* A level with sides shorter than this takes more samples of each cell, up to a limit. */
enum { SIDE_OF_ONE_SAMPLE = 128, MOST_SAMPLES_A_CELL = 32 };

typedef struct tile {
    int left, top, columns, rows; /* in cells, whose corners take one more each way */
    int16_t alphas[TILE_TEXELS + LANES];
    int16_t quarters[TILE_TEXELS]; /* of each cell that lie in the level, by its top left corner */
} tile;

/* In quarters of a sample. */
typedef struct tally {
    uint64_t possible, certain;
} tally;

typedef struct sampling {
    const alpha_test *test;
    const level_view *level;
    alpha_ramp ramp;
    sample_pattern pattern;
    int16_t may_pass, must_pass; /* the cut-off, less and plus its margin */
    int tile_columns, tile_rows, samples_a_cell;
    tally passing;
} sampling;

typedef enum verdict { ALL_FAIL, ALL_PASS, MIXED } verdict;

static verdict load_alphas(const sampling *job, tile *cells) {
    int pitch = cells->columns + 1, count = (cells->rows + 1) * pitch;
    uint16_t *alphas = (uint16_t *)cells->alphas;
    for (int start = 0, x = cells->left - 1, y = cells->top - 1; start < count;
         start += pitch, y++) {
        uint16_t *row = alphas + start;
        graze_read_alphas(job->test, job->level, x, y, pitch, row);
        if (job->ramp.dithers)
            graze_dither_alphas(job->test, job->level, x, y, pitch, row);
    }
    if (!is_identity(job->test, job->ramp))
        graze_apply_ramp(job->test, &job->ramp, count, alphas);
    /* Less the cut-off's own low bits, a texel stays on its side of it when bits are dropped. */
    uint16_t low_bits = (uint16_t)(job->test->cutoff % (1 << DROPPED_BITS));
    int16_t least = INT16_MAX, greatest = 0;
    UNROLL
    for (int i = 0; i < count; i++) {
        uint16_t lowered = (uint16_t)(alphas[i] - min_code(alphas[i], low_bits));
        int16_t alpha = cells->alphas[i] = (int16_t)(lowered >> DROPPED_BITS);
        least = (int16_t)(alpha < least ? alpha : least);
        greatest = (int16_t)(alpha > greatest ? alpha : greatest);
    }
    memset(alphas + count, 0, LANES * sizeof *alphas);
    return least >= job->must_pass ? ALL_PASS : greatest < job->may_pass ? ALL_FAIL : MIXED;
}

static int halves_inside(int first, int count, int side) {
    return 2 * count - (first == 0) - (first + count > side);
}

static void fill_quarters(const level_view *level, tile *cells) {
    int columns = cells->columns;
    int16_t *row = cells->quarters;
    for (int j = 0; j < cells->rows; j++, row += columns + 1) {
        int16_t down = (int16_t)halves_inside(cells->top + j, 1, level->height);
        UNROLL
        for (int i = 0; i < columns; i++)
            row[i] = (int16_t)(2 * down);
        row[0] = (int16_t)(down * halves_inside(cells->left, 1, level->width));
        row[columns - 1] =
            (int16_t)(down * halves_inside(cells->left + columns - 1, 1, level->width));
        row[columns] = 0;
    }
    memset(row, 0, LANES * sizeof *row);
}

ALWAYS_INLINE int16_t blend(int16_t a, int16_t b, int16_t fraction) {
    return (int16_t)(a + ((int16_t)(2 * (b - a)) * fraction >> 16));
}

/* Samples' places are hashed, as any regular pattern would beat with some fence. From one seed to
 * the next they all move along Roberts's R2 sequence, which spreads a cell's samples evenly. */
static void sample_cells(const sampling *job, const tile *cells, uint32_t seed, tally *passing) {
    int pitch = cells->columns + 1, count = divide_up(cells->rows * pitch, LANES) * LANES;
    const int16_t *above = cells->alphas, *below = above + pitch;
    int16_t kept_bits = job->pattern == SCATTERED ? INT16_MAX : 3 << (FRACTION_BITS - 2);
    int16_t offset = job->pattern == CENTRED_GRID ? 1 << (FRACTION_BITS - 3) : 0;
    uint16_t u_shift = (uint16_t)(seed * 0xc13fa9a9U >> (32 - FRACTION_BITS));
    uint16_t v_shift = (uint16_t)(seed * 0x91e10da6U >> (32 - FRACTION_BITS));
    uint16_t possible = 0, certain = 0, counter = 0;
    for (int i = 0; i < count; i++, counter += 0x9e37) {
        uint16_t hash = (uint16_t)((uint32_t)counter * counter >> 16);
        int16_t u = (int16_t)(((uint16_t)(hash * 0x6a09U + u_shift) & kept_bits) | offset);
        int16_t v = (int16_t)(((uint16_t)(hash * 0xbb67U + v_shift) & kept_bits) | offset);
        int16_t alpha =
            blend(blend(above[i], above[i + 1], u), blend(below[i], below[i + 1], u), v);
        possible += (uint16_t)(cells->quarters[i] & -(alpha >= job->may_pass));
        certain += (uint16_t)(cells->quarters[i] & -(alpha >= job->must_pass));
    }
    passing->possible += possible;
    passing->certain += certain;
}

static void sample_tile(const sampling *job, int left, int top, tally *passing) {
    const level_view *level = job->level;
    tile cells;
    cells.left = left;
    cells.top = top;
    cells.columns = min_int(job->tile_columns, level->width + 1 - left);
    cells.rows = min_int(job->tile_rows, level->height + 1 - top);
    verdict loaded = load_alphas(job, &cells);
    if (loaded == ALL_PASS) {
        int quarters = job->samples_a_cell * halves_inside(left, cells.columns, level->width) *
                       halves_inside(top, cells.rows, level->height);
        passing->possible += (uint64_t)quarters;
        passing->certain += (uint64_t)quarters;
    } else if (loaded == MIXED) {
        fill_quarters(level, &cells);
        for (int k = 0; k < job->samples_a_cell; k++)
            sample_cells(job, &cells, (uint32_t)(top * 1021 + left + k), passing);
    }
}

static void sample_rows_of_tiles(void *context, int first, int end, int thread) {
    (void)thread;
    sampling *job = context;
    tally passing = {0, 0};
    for (int j = first; j < end; j++)
        for (int left = 0; left <= job->level->width; left += job->tile_columns)
            sample_tile(job, left, j * job->tile_rows, &passing);
    add_atomically(&job->passing.possible, passing.possible);
    add_atomically(&job->passing.certain, passing.certain);
}

passing_share graze_passing_share(const alpha_test *test, const level_view *level, alpha_ramp ramp,
                                  sample_pattern pattern, const executor *run) {
    int columns = divide_up(level->width + 1, divide_up(level->width + 1, MOST_TILE_COLUMNS));
    int samples = (int)(SIDE_OF_ONE_SAMPLE / sqrtf(texels_in(level)));
    sampling job = {.test = test,
                    .level = level,
                    .ramp = ramp,
                    .pattern = pattern,
                    .may_pass = (int16_t)max_int(1, (test->cutoff - test->margin) >> DROPPED_BITS),
                    .must_pass = (int16_t)max_int(1, (test->cutoff + test->margin) >> DROPPED_BITS),
                    .tile_columns = columns,
                    .tile_rows = (TILE_TEXELS - LANES) / (columns + 1) - 1,
                    .samples_a_cell = clamp_int(samples, 1, MOST_SAMPLES_A_CELL)};
    parallel_for_even_shares(run, divide_up(level->height + 1, job.tile_rows), sample_rows_of_tiles,
                             &job);
    float twice_all = 8 * texels_in(level) * (float)job.samples_a_cell;
    return (passing_share){(float)(job.passing.possible + job.passing.certain) / twice_all,
                           (float)(job.passing.possible - job.passing.certain) / twice_all};
}
