/* Averaging draws alpha so close together that, in 8 bits, much of a level can share one value.
 * Texels are therefore ranked by alpha first, and then by an unrounded mean kept beside it. */
#include "alpha_coverage.h"

#include "core/parallel.h"

#include <math.h>

/* Rows are taken in chunks of alphas, over which the loops vectorise. */
enum { BINS = 1 << 16, CHUNK = 512 };

typedef struct ranked_level {
    const struct ranked_level *parent;
    const level_view *view;
    uint16_t *fine; /* NULL for level 0, whose alpha is exact */
    texel_kind kind;
    executor run;
} ranked_level;

static int64_t texels_in(const level_view *view) {
    return (int64_t)view->width * view->height;
}

static uint16_t *fine_from(const ranked_level *level, int x, int y) {
    return level->fine + (ptrdiff_t)y * level->view->width + x;
}

/* Alpha is the top of a texel's last word. */
ALWAYS_INLINE void copy_alphas(texel_kind kind, bool writes, uint8_t *restrict texels, int count,
                               uint16_t *restrict alphas) {
    int shift = is_16bit(kind) ? 16 : 24;
    for (ptrdiff_t i = 0; i < count; i++) {
        uint32_t word;
        uint8_t *at = texels + (i + 1) * texel_bytes(kind) - sizeof word;
        memcpy(&word, at, sizeof word);
        if (writes) {
            word = (word & ((1U << shift) - 1)) | (uint32_t)alphas[i] << shift;
            memcpy(at, &word, sizeof word);
        } else {
            alphas[i] = (uint16_t)(word >> shift);
        }
    }
}

/* Returns how many it read: a chunk, or the rest of the row. */
static int read_alphas(const ranked_level *level, int x, int y, uint16_t alphas[CHUNK]) {
    int count = min_int(CHUNK, level->view->width - x);
    SPECIALISE(level->kind, copy_alphas, false,
               row_of(level->view, y) + x * texel_bytes(level->kind), count, alphas);
    return count;
}

typedef struct passing_count {
    const ranked_level *level;
    int cutoff;
    uint64_t passing;
} passing_count;

static void count_passing_rows(void *context, int top, int end, int thread) {
    (void)thread;
    passing_count *job = context;
    uint16_t cutoff = (uint16_t)job->cutoff;
    uint64_t passing = 0;
    for (int y = top; y < end; y++)
        for (int x = 0; x < job->level->view->width; x += CHUNK) {
            uint16_t alphas[CHUNK];
            uint16_t in_chunk = 0;
            for (int i = 0, count = read_alphas(job->level, x, y, alphas); i < count; i++)
                in_chunk = (uint16_t)(in_chunk + (alphas[i] >= cutoff));
            passing += in_chunk;
        }
    add_atomically(&job->passing, passing);
}

static double passing_share(const ranked_level *level, int cutoff) {
    passing_count job = {level, cutoff, 0};
    parallel_for_even_shares(&level->run, level->view->height, count_passing_rows, &job);
    return (double)job.passing / (double)texels_in(level->view);
}

static void average_chunk(const ranked_level *level, int x, int y) {
    const ranked_level *parent = level->parent;
    int step_x = parent->view->width > level->view->width;
    int step_y = parent->view->height > level->view->height;
    uint16_t alphas[2][CHUNK];
    const uint16_t *rows[] = {alphas[0], alphas[1]};
    for (int k = 0; k < 2; k++)
        if (parent->fine)
            rows[k] = fine_from(parent, x << step_x, (y << step_y) + k * step_y);
        else
            read_alphas(parent, x << step_x, (y << step_y) + k * step_y, alphas[k]);
    int scale = parent->fine || is_16bit(parent->kind) ? 1 : 257;
    int count = min_int(CHUNK / 2, level->view->width - x);
    uint16_t *out = fine_from(level, x, y);
    for (ptrdiff_t i = 0; i < count && step_x; i++)
        out[i] = (uint16_t)(((rows[0][2 * i] + rows[0][2 * i + 1] + rows[1][2 * i] +
                              rows[1][2 * i + 1]) *
                                 scale +
                             2) >>
                            2);
    for (ptrdiff_t i = 0; i < count && !step_x; i++)
        out[i] = (uint16_t)(((rows[0][i] + rows[1][i]) * scale + 1) >> 1);
}

static void average_rows(void *context, int top, int end, int thread) {
    (void)thread;
    const ranked_level *level = context;
    for (int y = top; y < end; y++)
        for (int x = 0; x < level->view->width; x += CHUNK / 2)
            average_chunk(level, x, y);
}

/* Only the bins from `low` to `high` may be other than 0. */
typedef struct histogram {
    uint32_t *bins;
    int low, high;
} histogram;

enum { EVERY_ALPHA = -1 };

static void count_alphas(const uint16_t *alphas, int count, uint32_t *bins) {
    for (int i = 0; i < count; i++)
        bins[alphas[i]]++;
}

/* Ties are few, and a search for them is cheaper than a branch on every texel. */
static void count_ties(const uint16_t *alphas, const uint16_t *fine, int count, int alpha,
                       histogram *counts) {
    uint8_t ties[CHUNK];
    for (int i = 0; i < count; i++)
        ties[i] = alphas[i] == (uint16_t)alpha;
    for (const uint8_t *tie = ties; (tie = memchr(tie, 1, (size_t)(ties + count - tie))); tie++) {
        int bin = fine[tie - ties];
        counts->bins[bin]++;
        counts->low = min_int(counts->low, bin);
        counts->high = max_int(counts->high, bin);
    }
}

/* Counts every alpha, or the fine values of the texels that have this one. */
static void fill_histogram(const ranked_level *level, int alpha, histogram *counts) {
    uint32_t *bins = counts->bins;
    memset(bins + counts->low, 0,
           (size_t)max_int(0, counts->high + 1 - counts->low) * sizeof *bins);
    counts->low = alpha == EVERY_ALPHA ? 0 : BINS - 1;
    counts->high = alpha == EVERY_ALPHA ? largest_code(level->kind) : 0;
    for (int y = 0; y < level->view->height; y++)
        for (int x = 0; x < level->view->width; x += CHUNK) {
            uint16_t alphas[CHUNK];
            int count = read_alphas(level, x, y, alphas);
            if (alpha == EVERY_ALPHA)
                count_alphas(alphas, count, bins);
            else
                count_ties(alphas, fine_from(level, x, y), count, alpha, counts);
        }
}

/* Walks down to the bin that holds rank `wanted`, and takes those above it off. */
static int bin_of_rank(const histogram *counts, double *wanted) {
    int bin = counts->high;
    while (bin > counts->low && (counts->bins[bin] == 0 || counts->bins[bin] < *wanted))
        *wanted -= counts->bins[bin--];
    return bin;
}

/* A texel passes if its (alpha, fine) pair is at or above this. */
typedef struct rank {
    int alpha, fine;
} rank;

static rank find_threshold(const ranked_level *level, double share, int cutoff, histogram *counts) {
    double wanted = share * (double)texels_in(level->view);
    fill_histogram(level, EVERY_ALPHA, counts);
    int64_t passing = 0;
    for (int alpha = cutoff; alpha <= counts->high; alpha++)
        passing += counts->bins[alpha];
    double plain_miss = fabs((double)passing - wanted);
    if (plain_miss <= 0.5)
        return (rank){cutoff, 0};
    rank threshold = {.alpha = bin_of_rank(counts, &wanted)};
    fill_histogram(level, threshold.alpha, counts);
    threshold.fine = bin_of_rank(counts, &wanted);
    /* True ties pass or fail together, whichever comes nearer. */
    double with_ties = fabs(counts->bins[threshold.fine] - wanted);
    threshold.fine += with_ties > wanted;
    return plain_miss <= with_ties && plain_miss <= wanted ? (rank){cutoff, 0} : threshold;
}

static void rescale_chunk(const ranked_level *level, int x, int y, rank threshold, int cutoff) {
    float scale = (float)cutoff / (float)max_int(1, threshold.alpha);
    float top = (float)largest_code(level->kind);
    uint16_t alphas[CHUNK];
    const uint16_t *fine = fine_from(level, x, y);
    int count = read_alphas(level, x, y, alphas);
    for (int i = 0; i < count; i++) {
        int passes = alphas[i] + (fine[i] >= threshold.fine) > threshold.alpha;
        int scaled = (int)min_float(alphas[i] * scale + 0.5f, top);
        alphas[i] = (uint16_t)(passes ? max_int(scaled, cutoff) : min_int(scaled, cutoff - 1));
    }
    SPECIALISE(level->kind, copy_alphas, true,
               row_of(level->view, y) + x * texel_bytes(level->kind), count, alphas);
}

typedef struct rescaling {
    const ranked_level *level;
    rank threshold;
    int cutoff;
} rescaling;

static void rescale_rows(void *context, int top, int end, int thread) {
    (void)thread;
    const rescaling *job = context;
    for (int y = top; y < end; y++)
        for (int x = 0; x < job->level->view->width; x += CHUNK)
            rescale_chunk(job->level, x, y, job->threshold, job->cutoff);
}

size_t graze_coverage_scratch_bytes(const pyramid_shape *shape, const level_view *levels) {
    size_t bytes = BINS * sizeof(uint32_t);
    for (int level = 1; level < shape->level_count; level++)
        bytes += (size_t)texels_in(&levels[level]) * sizeof(uint16_t);
    return bytes;
}

void graze_preserve_coverage(const graze_texture_desc *desc, const pyramid_shape *shape,
                             const level_view *levels, const executor *run, void *scratch) {
    texel_kind kind = kind_of(desc);
    float test = desc->alpha_cutoff > 0 ? desc->alpha_cutoff : 0.5f;
    int cutoff = max_int(1, -(int)floorf(-test * (float)largest_code(kind)));
    histogram counts = {scratch, 0, BINS - 1};
    uint16_t *fine = (uint16_t *)(counts.bins + BINS);
    ranked_level ranked[GRAZE_MAX_LEVELS];
    double share = 0;
    for (int index = 0; index < shape->level_count; index++) {
        ranked_level *level = &ranked[index];
        int64_t texel_count = texels_in(&levels[index]);
        *level = (ranked_level){.view = &levels[index],
                                .kind = kind,
                                .run = narrowed_to_bytes(run, texel_count * texel_bytes(kind))};
        if (index == 0) {
            share = passing_share(level, cutoff);
            continue;
        }
        level->parent = &ranked[graze_parent_level(shape, index)];
        level->fine = fine;
        fine += texel_count;
        parallel_for_even_shares(&level->run, level->view->height, average_rows, level);
        rescaling job = {level, find_threshold(level, share, cutoff, &counts), cutoff};
        parallel_for_even_shares(&level->run, level->view->height, rescale_rows, &job);
    }
}
