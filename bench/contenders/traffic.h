/* A build's memory traffic without its arithmetic, in any of the ways that suit one CPU or another.
 */
#ifndef BENCH_CONTENDERS_TRAFFIC_H
#define BENCH_CONTENDERS_TRAFFIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Not 0, which some CPUs write faster than any data. */
enum { TRAFFIC_LINE = 64, TRAFFIC_FILL = 1 };

/* Both start on a cache line, and the input is of whole 32-bit words. */
typedef struct traffic {
    const uint8_t *input;
    size_t input_bytes;
    uint8_t *output;
    size_t output_bytes;
} traffic;

typedef enum traffic_knob {
    KNOB_THREADS,
    KNOB_STORES,
    KNOB_READ_STREAMS,     /* how many places are read in turn */
    KNOB_BURST_LINES,      /* read from each of them between writes; 0 to read everything first */
    KNOB_BYTES_AHEAD,      /* of the software prefetch; 0 for none */
    KNOB_WRITE_STREAMS,    /* how many places are written in turn */
    KNOB_VECTOR_BYTES,     /* of loads and stores */
    KNOB_LOADS_ALL,        /* whether it loads whole lines, or one word of each */
    KNOB_PARTS_PER_THREAD, /* if more than 1, they go to whichever thread is free */
    KNOB_COUNT
} traffic_knob;

enum { STORES_MEMSET, STORES_PLAIN, STORES_PREFETCHED, STORES_STREAMED };
enum { MOST_SETTINGS = 5 };

typedef struct traffic_way {
    uint32_t knobs[KNOB_COUNT];
} traffic_way;

/* Lists what the knob can be set to on this CPU, with up to `threads`, and returns how many. The
 * first is the plainest. */
size_t list_settings(traffic_knob knob, uint32_t threads, uint32_t settings[MOST_SETTINGS]);
/* Part `index` of `count`, cut at cache lines. */
traffic traffic_part(const traffic *whole, size_t index, size_t count);
/* Reads every line of the input, and fills the output. Returns the sum of each line's first word.
 */
uint32_t move_traffic(const traffic *bytes, const traffic_way *way);

#endif
