/* The fastest way to move a build's bytes depends on the CPU, the size and the threads, so each
 * timed case searches for its own. */
#include "memory_floor.h"

#include "contender.h"
#include "traffic.h"

#include <math.h>
#include <omp.h>

enum {
    ROUNDS = 3,
    /* For the threads, where one busy core is enough to mislead, and for the last race. */
    DECIDING_ROUNDS = 7,
    MOST_SWEEPS = 2,
    WINDOW_BYTES = 96 << 20
};
/* A small case repeats for this long, as a single run is near the clock's resolution. */
#define LEAST_TRIAL_SECONDS 20e-6
/* Ways that take this many times the leader's time sit out the last round. */
#define HOPELESS 1.3
/* A sweep that gains less than this is the last. */
#define WORTHWHILE_GAIN 1.05

typedef struct memory_floor {
    traffic bytes;
    traffic_way way;
} memory_floor;

/* A large case is tried one window at a time, in rotation, so that each is as cold as it would be.
 */
typedef struct search {
    traffic bytes;
    uint32_t threads;
    size_t windows, turn;
} search;

static void move_next_window(search *state, const traffic_way *way) {
    traffic window = traffic_part(&state->bytes, state->turn++ % state->windows, state->windows);
    move_traffic(&window, way);
}

static double time_trial(search *state, const traffic_way *way) {
    /* Each way is timed on the caches that it leaves behind itself. */
    move_next_window(state, way);
    double start = omp_get_wtime(), seconds = 0;
    int repeats = 0;
    for (; seconds < LEAST_TRIAL_SECONDS; repeats++) {
        move_next_window(state, way);
        seconds = omp_get_wtime() - start;
    }
    return seconds / repeats;
}

/* On one thread noise only ever adds. On more, a core that lags is part of what is chosen for. */
static double typical_seconds(const search *state, double *trials, int count) {
    double median = sort_for_median(trials, (size_t)count);
    return state->threads == 1 ? trials[0] : median;
}

/* They take turns. Puts the winner in `best`, and returns its speed over the first's. */
static double race(search *state, const traffic_way *ways, size_t count, int rounds,
                   traffic_way *best) {
    double trials[MOST_SETTINGS][DECIDING_ROUNDS], seconds[MOST_SETTINGS];
    size_t leader = 0;
    if (count < 2)
        return 1;
    for (int round = 0; round < rounds; round++) {
        double hopeless = round == rounds - 1 && round > 0 ? HOPELESS * seconds[leader] : INFINITY;
        for (size_t i = 0; i < count; i++)
            if (round == 0 || seconds[i] < hopeless) {
                trials[i][round] = time_trial(state, &ways[i]);
                seconds[i] = typical_seconds(state, trials[i], round + 1);
            }
        for (size_t i = 0; i < count; i++)
            leader = seconds[i] < seconds[leader] ? i : leader;
    }
    *best = ways[leader];
    return seconds[0] / seconds[leader];
}

/* Returns the gain in speed. */
static double tune_knob(search *state, traffic_knob knob, traffic_way *best) {
    uint32_t settings[MOST_SETTINGS];
    traffic_way ways[MOST_SETTINGS] = {*best};
    size_t count = 1, setting_count = list_settings(knob, state->threads, settings);
    for (size_t i = 0; i < setting_count; i++)
        if (settings[i] != best->knobs[knob]) {
            ways[count] = *best;
            ways[count++].knobs[knob] = settings[i];
        }
    int rounds = knob == KNOB_THREADS ? DECIDING_ROUNDS : ROUNDS;
    if (race(state, ways, count, rounds, &ways[1]) == 1)
        return 1;
    /* Luck seldom wins twice. */
    return race(state, ways, 2, rounds, best);
}

static traffic_way plainest_way(uint32_t threads) {
    traffic_way way;
    for (traffic_knob knob = 0; knob < KNOB_COUNT; knob++) {
        uint32_t settings[MOST_SETTINGS];
        list_settings(knob, threads, settings);
        way.knobs[knob] = settings[0];
    }
    return way;
}

static traffic_way interleaved(traffic_way way, uint32_t stores, uint32_t streams, uint32_t ahead) {
    way.knobs[KNOB_STORES] = stores;
    way.knobs[KNOB_READ_STREAMS] = streams;
    way.knobs[KNOB_BURST_LINES] = 1;
    way.knobs[KNOB_BYTES_AHEAD] = ahead;
    return way;
}

/* Some settings pay only together, so it starts from the best of a few known blends, turns one knob
 * at a time, and then meets the blends again. */
static traffic_way find_fastest_way(const traffic *bytes, uint32_t threads) {
    size_t total = bytes->input_bytes + bytes->output_bytes;
    search state = {*bytes, threads, 1 + total / WINDOW_BYTES, 0};
    traffic_way plain = plainest_way(threads);
    /* The first write to a page costs a fault. */
    move_traffic(bytes, &plain);
    uint32_t widths[MOST_SETTINGS];
    size_t width_count = list_settings(KNOB_VECTOR_BYTES, threads, widths);
    plain.knobs[KNOB_VECTOR_BYTES] = widths[width_count - 1];
    tune_knob(&state, KNOB_THREADS, &plain);
    traffic_way blends[] = {plain, interleaved(plain, STORES_PREFETCHED, 4, 512),
                            interleaved(plain, STORES_STREAMED, 8, 512),
                            interleaved(plain, STORES_STREAMED, 2, 2048)};
    traffic_way best = plain;
    race(&state, blends, G_N_ELEMENTS(blends), ROUNDS, &best);
    double gain = INFINITY;
    for (int sweep = 0; sweep < MOST_SWEEPS && gain > WORTHWHILE_GAIN; sweep++) {
        gain = 1;
        for (traffic_knob knob = 0; knob < KNOB_COUNT; knob++)
            gain *= tune_knob(&state, knob, &best);
    }
    blends[0] = best;
    race(&state, blends, G_N_ELEMENTS(blends), DECIDING_ROUNDS, &best);
    return best;
}

static const char *create_floor(const graze_plugin_job *job, void **state) {
    const pyramid *chain = whole_job(job)->chain;
    memory_floor *self = *state = g_new(memory_floor, 1);
    self->bytes = (traffic){chain->levels[0].pixels, image_bytes(&chain->levels[0]), chain->block,
                            chain->block_bytes};
    self->way = whole_job(job)->is_timed ? find_fastest_way(&self->bytes, job->threads)
                                         : plainest_way(job->threads);
    return NULL;
}

static const char *move_bytes(void *state, G_GNUC_UNUSED const graze_pixels *levels) {
    const memory_floor *self = state;
    move_traffic(&self->bytes, &self->way);
    return NULL;
}

graze_plugin_entry memory_floor_entry(const char *name, graze_pyramid kind) {
    return (graze_plugin_entry){.name = name,
                                .pyramid = kind,
                                .create = create_floor,
                                .build = move_bytes,
                                .destroy = g_free};
}
