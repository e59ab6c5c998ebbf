/* Sums a grid's taps as it makes them. Making them keeps the vector units busy while summing waits
 * for loads, which a queue between the two would not. */
#ifndef GRAZE_SAMPLE_KERNELS_RUN_SUMS_H
#define GRAZE_SAMPLE_KERNELS_RUN_SUMS_H

#include "grid_runs.h"
#include "sums.h"

typedef struct level_tap {
    lane_indices index;
    vu16 weights[2];
} level_tap;

/* Taps are made this far ahead of the sums, so that a load finds its address ready. */
enum { TAPS_AHEAD = 5 };

ALWAYS_INLINE void add_run_as(source from, cell_supply supply, bool wraps, const sampling *settings,
                              const grid_run *run, vint sums[MAX_SUMS]) {
    const uint8_t *top = texels_of(from, settings->texture) + (size_t)run->start * bytes_of(from);
    const uint8_t *bottom = top + (size_t)pitch_of(run->place) * bytes_of(from);
    HIDE_TARGET(bottom); /* or each address is computed from the top row's */
    tap_maker maker;
    start_taps(supply, wraps, settings, run, &maker);
    level_tap taps[GRAZE_MAX_N];
    level_tap *made = taps, *next = taps, *const end = taps + run->cells.taps;
    level_tap *const ahead = taps + min_int(run->cells.taps, TAPS_AHEAD);
    HIDE_TARGET(next);
    _Pragma("GCC unroll 1") do make_next_tap(&maker, &made->index, made->weights);
    while (++made < ahead)
        ;
    _Pragma("GCC unroll 1") do {
        if (made < end) {
            make_next_tap(&maker, &made->index, made->weights);
            made++;
        }
        add_tap(from, top, next->index.lanes, bottom, next->index.lanes, next->weights, sums);
    }
    while (++next < end)
        ;
}

ALWAYS_INLINE void add_run(source from, cell_supply supply, const sampling *settings,
                           const grid_run *run, vint sums[MAX_SUMS]) {
    if (run->wraps)
        add_run_as(from, supply, true, settings, run, sums);
    else
        add_run_as(from, supply, false, settings, run, sums);
}

ALWAYS_INLINE void sum_runs_as(source from, cell_supply supply, const sampling *settings,
                               const grid_run *run, const span *pixels, int x, int end,
                               uint8_t *out) {
    for (; x < end; x += LANES) {
        vint sums[MAX_SUMS];
        start_sums(from, sums);
        _Pragma("GCC unroll 1") do {
            if (supply == WALKED && settings->grid.twice_taper)
                add_run(from, WALKED_TAPERED, settings, run, sums);
            else
                add_run(from, supply, settings, run, sums);
        }
        while (!run++->ends_vector)
            ;
        write_sums_in_order(from, supply == LISTED_BY_CORNER, settings, pixels, x, sums, out);
    }
}

ALWAYS_INLINE void sum_runs(source from, const sampling *settings, const grid_run *runs,
                            const span *pixels, int x, int end, uint8_t *out) {
    if (pixels->of_quads)
        sum_runs_as(from, LISTED_BY_CORNER, settings, runs, pixels, x, end, out);
    else
        sum_runs_as(from, WALKED, settings, runs, pixels, x, end, out);
}

#endif
