/* Averaging draws alpha so close together that, in 8 bits, much of a level can share one value.
 * Texels are therefore ranked by alpha first, and then by an unrounded mean: its fine value.
 * With no scratch to keep those in, the ones that break ties are averaged from level 0 afresh. */
#include "alpha_coverage.h"

#include "alpha_codes.h"
#include "core/parallel.h"

#include <math.h>

/* Rows are taken in chunks of alphas, over which the loops vectorise. */
enum { CHUNK = 512 };
/* Fine values are averaged this many at a time. Afresh, that takes stack for each finer level. */
enum { KEPT_RUN = CHUNK / 2, FRESH_RUN = 64 };
/* Ties share a run unless more texels of level 0 than this lie under the gap between them. */
enum { LONGEST_GAP = 256 };

typedef struct ranked_level {
    const struct ranked_level *parent;
    const level_view *view;
    uint16_t *fine; /* NULL without scratch, and for level 0, whose alpha is exact */
    const alpha_test *test;
    int longest_gap; /* in its own texels */
    executor run;
} ranked_level;

static int64_t texels_in(const level_view *view) {
    return (int64_t)view->width * view->height;
}

static uint16_t *fine_from(const ranked_level *level, int x, int y) {
    return level->fine + (ptrdiff_t)y * level->view->width + x;
}

static uint8_t *texels_from(const ranked_level *level, int x, int y) {
    return row_of(level->view, y) + x * texel_bytes(level->test->kind);
}

static bool has_16bit_codes(const ranked_level *level) {
    return level->test->top == UINT16_MAX;
}

static void read_alphas(const ranked_level *level, int x, int y, int count, uint16_t *alphas) {
    graze_read_alphas(level->test, texels_from(level, x, y), count, alphas);
}

typedef struct passing_count {
    const ranked_level *level;
    uint64_t passing;
} passing_count;

static void count_passing_rows(void *context, int top, int end, int thread) {
    (void)thread;
    passing_count *job = context;
    const level_view *view = job->level->view;
    uint64_t passing = 0;
    for (int y = top; y < end; y++)
        passing += graze_count_passing(job->level->test, row_of(view, y), view->width);
    add_atomically(&job->passing, passing);
}

static double count_passing(const ranked_level *level) {
    passing_count job = {level, 0};
    parallel_for_even_shares(&level->run, level->view->height, count_passing_rows, &job);
    return (double)job.passing;
}

static void average_afresh(const ranked_level *level, int x, int y, int count, uint16_t *out);

/* `spare` has room for four values for each one that is made. */
ALWAYS_INLINE void average_run(const ranked_level *level, int x, int y, int count, uint16_t *spare,
                               uint16_t *out) {
    const ranked_level *parent = level->parent;
    int step_x = parent->view->width > level->view->width;
    int step_y = parent->view->height > level->view->height;
    const uint16_t *rows[2];
    for (int k = 0; k <= step_y; k++, spare += 2 * count) {
        int source_y = (y << step_y) + k;
        rows[k] = parent->fine ? fine_from(parent, x << step_x, source_y) : spare;
        if (!parent->parent)
            read_alphas(parent, x << step_x, source_y, count << step_x, spare);
        else if (!parent->fine)
            average_afresh(parent, x << step_x, source_y, count << step_x, spare);
    }
    rows[1] = rows[step_y];
    int scale = parent->parent || has_16bit_codes(parent) ? 1 : 257;
    for (ptrdiff_t i = 0; i < count && step_x; i++)
        out[i] = (uint16_t)(((rows[0][2 * i] + rows[0][2 * i + 1] + rows[1][2 * i] +
                              rows[1][2 * i + 1]) *
                                 scale +
                             2) >>
                            2);
    for (ptrdiff_t i = 0; i < count && !step_x; i++)
        out[i] = (uint16_t)(((rows[0][i] + rows[1][i]) * scale + 1) >> 1);
}

static void average_afresh(const ranked_level *level, int x, int y, int count, uint16_t *out) {
    uint16_t spare[4 * FRESH_RUN];
    for (int done = 0; done < count; done += FRESH_RUN)
        average_run(level, x + done, y, min_int(FRESH_RUN, count - done), spare, out + done);
}

static void average_rows(void *context, int top, int end, int thread) {
    (void)thread;
    const ranked_level *level = context;
    uint16_t spare[4 * KEPT_RUN];
    for (int y = top; y < end; y++)
        for (int x = 0; x < level->view->width; x += KEPT_RUN)
            average_run(level, x, y, min_int(KEPT_RUN, level->view->width - x), spare,
                        fine_from(level, x, y));
}

typedef struct chunk {
    int x, y, count;
    uint16_t alphas[CHUNK];
    uint8_t ties[CHUNK];
    uint16_t fresh[CHUNK];
} chunk;

static void load_chunk(const ranked_level *level, int x, int y, chunk *texels) {
    texels->x = x;
    texels->y = y;
    texels->count = min_int(CHUNK, level->view->width - x);
    read_alphas(level, x, y, texels->count, texels->alphas);
}

enum { NO_ALPHA = -1 };

static void mark_ties(chunk *texels, int alpha) {
    for (int i = 0, count = texels->count; i < count; i++)
        texels->ties[i] = (alpha != NO_ALPHA) & (texels->alphas[i] == (uint16_t)alpha);
}

/* Ties are few, and a search for them is cheaper than a branch on every texel. Returns the chunk's
 * count after the last. */
static int next_tie(const chunk *texels, int from) {
    const uint8_t *tie = memchr(texels->ties + from, 1, (size_t)(texels->count - from));
    return tie ? (int)(tie - texels->ties) : texels->count;
}

/* Only those of the marked ties are sure to be right. */
static const uint16_t *fine_values(const ranked_level *level, chunk *texels) {
    if (level->fine)
        return fine_from(level, texels->x, texels->y);
    memset(texels->fresh, 0, (size_t)texels->count * sizeof *texels->fresh);
    for (int first = next_tie(texels, 0), next; first < texels->count; first = next) {
        int end = first + 1;
        while ((next = next_tie(texels, end)) < texels->count && next - end <= level->longest_gap)
            end = next + 1;
        average_afresh(level, texels->x + first, texels->y, end - first, texels->fresh + first);
    }
    return texels->fresh;
}

/* A texel's key is its alpha above its fine value. The threshold's is found a byte at a time. */
enum { BINS = 256, BYTE_BITS = 8, FINE_BITS = 16 };

/* Counts by their byte at `shift` the keys whose higher bytes are those of `known`. */
static void count_keys(const ranked_level *level, chunk *texels, uint32_t known, int shift,
                       uint32_t bins[BINS]) {
    const uint16_t *alphas = texels->alphas;
    int count = texels->count;
    if (shift < FINE_BITS) {
        mark_ties(texels, (int)(known >> FINE_BITS));
        const uint16_t *fine = fine_values(level, texels);
        for (int i = next_tie(texels, 0); i < count; i = next_tie(texels, i + 1))
            bins[(fine[i] >> shift) % BINS] += (uint16_t)(fine[i] ^ known) >> shift < BINS;
    } else if (shift > FINE_BITS) {
        for (int i = 0; i < count; i++)
            bins[alphas[i] >> BYTE_BITS]++;
    } else if (has_16bit_codes(level)) {
        for (int i = 0; i < count; i++)
            bins[alphas[i] % BINS] += (alphas[i] ^ known >> FINE_BITS) < BINS;
    } else {
        for (int i = 0; i < count; i++)
            bins[alphas[i]]++;
    }
}

static void fill_histogram(const ranked_level *level, uint32_t known, int shift,
                           uint32_t bins[BINS]) {
    memset(bins, 0, BINS * sizeof *bins);
    for (int y = 0; y < level->view->height; y++)
        for (int x = 0; x < level->view->width; x += CHUNK) {
            chunk texels;
            load_chunk(level, x, y, &texels);
            count_keys(level, &texels, known, shift, bins);
        }
}

/* Walks down to the bin that holds rank `wanted`, and takes those above it off. */
static uint32_t bin_of_rank(const uint32_t bins[BINS], double *wanted) {
    uint32_t bin = BINS - 1;
    while (bin > 0 && (bins[bin] == 0 || bins[bin] < *wanted))
        *wanted -= bins[bin--];
    return bin;
}

/* Of a level's texels. */
#define WORST_TIED_MISS 0.02

/* A texel passes if its (alpha, fine) pair is at or above this. */
typedef struct rank {
    int alpha, fine;
    uint32_t lucky; /* the share, of 2^32, of the texels one fine step lower that pass too */
} rank;

static rank find_threshold(const ranked_level *level, double share) {
    int cutoff = level->test->cutoff;
    double wanted = share * (double)texels_in(level->view);
    double plain_miss = fabs(count_passing(level) - wanted);
    if (plain_miss <= 0.5)
        return (rank){cutoff, 0, 0};
    uint32_t bins[BINS];
    uint32_t key = 0;
    for (int shift = FINE_BITS + has_16bit_codes(level) * BYTE_BITS; shift >= 0;
         shift -= BYTE_BITS) {
        fill_histogram(level, key, shift, bins);
        key |= bin_of_rank(bins, &wanted) << shift;
    }
    /* True ties pass or fail together, whichever comes nearer. But a regular fence makes most of a
     * level tie, and would vanish or turn solid, so then they are dithered. */
    double ties = bins[key % BINS], with_ties = fabs(ties - wanted);
    double miss = fmin(plain_miss, fmin(with_ties, wanted));
    rank threshold = {(int)(key >> FINE_BITS), (uint16_t)key + (with_ties > wanted), 0};
    if (miss > 1 + WORST_TIED_MISS * (double)texels_in(level->view) && wanted < ties && key > 0 &&
        (uint16_t)key < UINT16_MAX)
        return (rank){threshold.alpha, (uint16_t)key + 1, (uint32_t)(wanted / ties * UINT32_MAX)};
    return plain_miss <= with_ties && plain_miss <= wanted ? (rank){cutoff, 0, 0} : threshold;
}

/* By Roberts's R2 sequence, which spreads any share evenly. */
static const uint16_t *dither_ties(chunk *texels, const uint16_t *fine, rank threshold) {
    for (int i = 0; i < texels->count; i++) {
        uint32_t lot = (uint32_t)(texels->x + i) * 0xc13fa9a9U + (uint32_t)texels->y * 0x91e10da6U;
        texels->fresh[i] =
            (uint16_t)(fine[i] + (fine[i] + 1 == threshold.fine && lot < threshold.lucky));
    }
    return texels->fresh;
}

ALWAYS_INLINE void rescale_alphas(bool lowers, const alpha_test *test, rank threshold,
                                  const uint16_t *restrict fine, int count,
                                  uint16_t *restrict alphas) {
    int cutoff = test->cutoff;
    float top = (float)test->top;
    float scale = (float)cutoff / (float)max_int(1, threshold.alpha);
    float upper_scale = lowers ? (top - (float)cutoff) / (top - (float)threshold.alpha) : 0;
    for (int i = 0; i < count; i++) {
        int passes = alphas[i] + (fine[i] >= threshold.fine) > threshold.alpha;
        float alpha = alphas[i];
        int scaled =
            (int)(lowers ? max_float(alpha * scale, top - (top - alpha) * upper_scale) + 0.5f
                         : min_float(alpha * scale + 0.5f, top));
        alphas[i] = (uint16_t)(passes ? max_int(scaled, cutoff) : min_int(scaled, cutoff - 1));
    }
}

/* Alpha is scaled so that the threshold meets the cut-off. Where that lowers it, the part above the
 * threshold is stretched to end at opaque instead, so that what is solid stays so. */
static void rescale_chunk(const ranked_level *level, int x, int y, rank threshold) {
    chunk texels;
    load_chunk(level, x, y, &texels);
    /* Every fine value passes a threshold of 0, so then no tie needs one. */
    if (!level->fine)
        mark_ties(&texels, threshold.fine ? threshold.alpha : NO_ALPHA);
    const uint16_t *fine = fine_values(level, &texels);
    if (threshold.lucky)
        fine = dither_ties(&texels, fine, threshold);
    if (threshold.alpha > level->test->cutoff)
        rescale_alphas(true, level->test, threshold, fine, texels.count, texels.alphas);
    else
        rescale_alphas(false, level->test, threshold, fine, texels.count, texels.alphas);
    graze_write_alphas(level->test, texels_from(level, x, y), texels.count, texels.alphas);
}

typedef struct rescaling {
    const ranked_level *level;
    rank threshold;
} rescaling;

static void rescale_rows(void *context, int top, int end, int thread) {
    (void)thread;
    const rescaling *job = context;
    for (int y = top; y < end; y++)
        for (int x = 0; x < job->level->view->width; x += CHUNK)
            rescale_chunk(job->level, x, y, job->threshold);
}

size_t graze_coverage_scratch_bytes(const pyramid_shape *shape, const level_view *levels) {
    size_t bytes = 0;
    for (int level = 1; level < shape->level_count; level++)
        bytes += (size_t)texels_in(&levels[level]) * sizeof(uint16_t);
    return bytes;
}

void graze_preserve_coverage(const graze_texture_desc *desc, const pyramid_shape *shape,
                             const level_view *levels, const executor *run, void *scratch) {
    const alpha_test test = graze_alpha_test(desc);
    uint16_t *fine = scratch;
    ranked_level ranked[GRAZE_MAX_LEVELS];
    double share = 0;
    for (int index = 0; index < shape->level_count; index++) {
        ranked_level *level = &ranked[index];
        int64_t texel_count = texels_in(&levels[index]);
        *level =
            (ranked_level){.view = &levels[index],
                           .test = &test,
                           .run = narrowed_to_bytes(run, texel_count * texel_bytes(test.kind))};
        if (index == 0) {
            share = count_passing(level) / (double)texel_count;
            continue;
        }
        level->parent = &ranked[graze_parent_level(shape, index)];
        level->longest_gap = (int)(LONGEST_GAP * texel_count / texels_in(levels));
        if (fine) {
            level->fine = fine;
            fine += texel_count;
            parallel_for_even_shares(&level->run, level->view->height, average_rows, level);
        }
        rescaling job = {level, find_threshold(level, share)};
        /* No opaque texel may fail, but at a cut-off of 1, where the next code is as good as solid.
         */
        if (job.threshold.alpha == test.top && test.cutoff < test.top)
            job.threshold = (rank){test.top - 1, UINT16_MAX + 1, 0};
        if (job.threshold.alpha != test.cutoff || job.threshold.fine)
            parallel_for_even_shares(&level->run, level->view->height, rescale_rows, &job);
    }
}
