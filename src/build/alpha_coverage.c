/* Each level gets the ramp under which the wanted share of its samples pass. A ramp saturates and
 * rounds, which moves the edges of what passes, so it is found by trying. */
#include "alpha_coverage.h"

#include "alpha_feather.h"
#include "alpha_histogram.h"
#include "alpha_sampling.h"
#include "core/parallel.h"

#include <math.h>

/* Misses, as shares of a level, that are worth a dither's noise or a change to solid texels. */
#define MISS_TO_DITHER 0.008f
#define MISS_TO_FEATHER 0.012f
#define MOST_DOUBT (2 * MISS_TO_DITHER)
/* With fewer ties than this, no grid of samples is far from the passing area. */
#define TIES_TO_CHECK 0.02f

enum { MOST_TRIALS = 16, CHUNK = 512 };

typedef struct level_job {
    const alpha_test *test;
    const level_view *level;
    executor run;
    float wanted, tolerance;
    alpha_ramp chosen;
} level_job;

typedef struct trial {
    alpha_ramp ramp;
    int threshold;
    float excess; /* of the share that passes, over the one that is wanted */
    float doubt;
} trial;

static trial try_threshold(const level_job *job, int threshold, bool dithers) {
    alpha_ramp ramp = graze_ramp_through(job->test, threshold, dithers);
    passing_share found = graze_passing_share(job->test, job->level, ramp, SCATTERED, &job->run);
    return (trial){ramp, threshold, found.share - job->wanted, found.doubt};
}

static float worst_miss(trial tried) {
    return fabsf(tried.excess) + tried.doubt;
}

/* A second point for the first secant. The doubt is how much the share changes over the margin,
 * which gives its slope. With none, all or nothing is supposed to pass at `end`. */
static trial guess_neighbour(const level_job *job, trial start, int end) {
    int step = (int)((int64_t)job->test->margin * start.ramp.span / job->test->opaque);
    if (start.doubt > 0 && step > 0)
        return (trial){.threshold = start.threshold + step, .excess = start.excess - start.doubt};
    return (trial){.threshold = end, .excess = (start.excess > 0 ? 0.0f : 1.0f) - job->wanted};
}

/* The secant method while it converges, and otherwise bisection. A ramp must do clearly better to
 * replace an earlier one, or a level that cannot match would be made all clear and opaque for
 * nothing. */
static trial search_thresholds(const level_job *job, trial start, int low, int high) {
    low = max_int(low, 0);
    high = min_int(high, job->test->opaque);
    trial best = start, last = start;
    last.threshold = clamp_int(start.threshold, low, high);
    bool too_many = start.excess > 0, has_crossed = false;
    trial before = guess_neighbour(job, last, too_many ? high : low);
    for (int i = 0; i < MOST_TRIALS && fabsf(best.excess) > job->tolerance; i++) {
        if (last.excess > 0)
            low = last.threshold;
        else
            high = last.threshold;
        if (high - low <= 1 + last.ramp.span / 512)
            break;
        has_crossed |= (last.excess > 0) != too_many;
        int next = (low + high) / 2;
        if (last.excess == before.excess) {
            next = has_crossed ? next : too_many ? high : low;
        } else if (i == 0 || !has_crossed || fabsf(last.excess) < 0.9f * fabsf(before.excess)) {
            float slope =
                (float)(last.threshold - before.threshold) / (last.excess - before.excess);
            float secant = (float)last.threshold - last.excess * slope;
            next = secant > (float)low && secant < (float)high ? (int)secant : next;
        }
        before = last;
        last = try_threshold(job, next, start.ramp.dithers);
        if (fabsf(last.excess) <= job->tolerance ||
            worst_miss(last) < worst_miss(best) - job->tolerance / 2)
            best = last;
    }
    return best;
}

static float miss_on_grid(const level_job *job, alpha_ramp ramp, sample_pattern grid) {
    passing_share found = graze_passing_share(job->test, job->level, ramp, grid, &job->run);
    return fabsf(found.share - job->wanted) + found.doubt;
}

/* The right area is not enough where a sampler's rounding decides a whole plateau, or where a
 * screen's grid of pixels can miss every one of a fence's thin bars. Those misses count for less,
 * and the aligned grid's least, as it overstates even level 0's sharp edges. */
static float miss_for_samplers(const level_job *job, trial tried, bool has_ties) {
    float worst = tried.doubt / 2;
    if (has_ties) {
        worst = max_float(worst, miss_on_grid(job, tried.ramp, CENTRED_GRID) / 3);
        worst = max_float(worst, miss_on_grid(job, tried.ramp, ALIGNED_GRID) / 5);
    }
    return fabsf(tried.excess) + worst;
}

/* `miss`, or less where so little passes, or fails, that it would be much of that. */
static float capped(const level_job *job, float miss, float of_minority) {
    return min_float(miss, of_minority * min_float(job->wanted, 1 - job->wanted));
}

static trial choose_ramp(const level_job *job) {
    trial plain = try_threshold(job, job->test->cutoff, false);
    if (fabsf(plain.excess) <= job->tolerance && plain.doubt <= MOST_DOUBT)
        return plain;
    alpha_spread spread = graze_alpha_spread(job->test, job->level, job->wanted);
    plain =
        search_thresholds(job, plain, spread.least - 2 * ALPHA_STEP, spread.greatest + ALPHA_STEP);
    float miss = miss_for_samplers(job, plain, spread.tied > TIES_TO_CHECK);
    if (spread.tied == 0 || miss <= job->tolerance + capped(job, MISS_TO_DITHER, 0.2f))
        return plain;
    trial dithered = search_thresholds(job, try_threshold(job, spread.quantile, true),
                                       spread.least - DITHER_AMPLITUDE - ALPHA_STEP / 2,
                                       spread.greatest + DITHER_AMPLITUDE);
    return miss_for_samplers(job, dithered, true) < miss - job->tolerance ? dithered : plain;
}

static void rewrite_rows(void *context, int top, int end, int thread) {
    (void)thread;
    const level_job *job = context;
    uint16_t alphas[CHUNK];
    for (int y = top; y < end; y++)
        for (int x = 0; x < job->level->width; x += CHUNK) {
            int count = min_int(CHUNK, job->level->width - x);
            graze_read_alphas(job->test, job->level, x, y, count, alphas);
            if (job->chosen.dithers)
                graze_dither_alphas(job->test, job->level, x, y, count, alphas);
            graze_apply_ramp(job->test, &job->chosen, count, alphas);
            graze_write_alphas(job->test, job->level, x, y, count, alphas);
        }
}

static void match_level(level_job *job) {
    /* About the noise of the estimate, which a closer fit would only follow. */
    float texels = texels_in(job->level), one_sample = 1 / max_float(texels, 4096);
    job->tolerance = capped(job, 0.002f + 0.03f / sqrtf(texels), 0.05f) + one_sample;
    trial best = choose_ramp(job);
    if (fabsf(best.excess) > job->tolerance + capped(job, MISS_TO_FEATHER, 0.25f) &&
        graze_feather_edges(job->test, job->level, best.excess < 0))
        best = choose_ramp(job);
    job->chosen = best.ramp;
    if (!is_identity(job->test, job->chosen))
        parallel_for_even_shares(&job->run, job->level->height, rewrite_rows, job);
}

static executor threads_for(const level_view *level, texel_kind kind, const executor *run) {
    return narrowed_to_bytes(run, (int64_t)level->width * level->height * texel_bytes(kind));
}

void graze_preserve_coverage(const graze_texture_desc *desc, const level_view *levels,
                             int level_count, const executor *run) {
    alpha_test test = graze_alpha_test(desc);
    level_job job = {.test = &test, .level = levels, .run = threads_for(levels, test.kind, run)};
    alpha_ramp identity = graze_ramp_through(&test, test.cutoff, false);
    passing_share level0 = graze_passing_share(&test, levels, identity, SCATTERED, &job.run);
    /* Where level 0 itself has a plateau at the cut-off, the others may keep it. */
    if (level0.doubt > MOST_DOUBT) {
        test.margin = 0;
        level0 = graze_passing_share(&test, levels, identity, SCATTERED, &job.run);
    }
    job.wanted = level0.share;
    for (job.level++; job.level < levels + level_count; job.level++) {
        job.run = threads_for(job.level, test.kind, run);
        match_level(&job);
    }
}
