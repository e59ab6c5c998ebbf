#include "traffic.h"

#include <graze/graze.h>

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { WRITE_BYTES_AHEAD = 1024, FRACTION_BITS = 16, FILL_WORD = TRAFFIC_FILL * 0x01010101 };

/* What each width of vector does to one cache line. */
typedef struct line_calls {
    uint32_t (*load)(const uint8_t *line);
    void (*store)(uint8_t *line), (*stream)(uint8_t *line);
} line_calls;

/* Equal stretches of a buffer, which are gone through side by side. */
typedef struct streams {
    size_t count, lines;
} streams;

/* An odd length keeps them out of each other's cache sets. The lines left over come after them. */
static streams split_into_streams(size_t bytes, size_t count) {
    size_t lines = bytes / TRAFFIC_LINE / count;
    return (streams){count, count > 1 && lines ? (lines - 1) | 1 : lines};
}

ALWAYS_INLINE uint32_t first_word(const uint8_t *line) {
    uint32_t word;
    memcpy(&word, line, sizeof word);
    return word;
}

/* The place may lie outside the buffer, where a pointer may not. */
ALWAYS_INLINE const void *place_past(const uint8_t *line, size_t bytes) {
    return (const void *)((uintptr_t)line + bytes); // NOLINT(performance-no-int-to-ptr)
}

ALWAYS_INLINE uint32_t read_lines(line_calls calls, const uint8_t *input, streams from,
                                  size_t begin, size_t end, const uint32_t *knobs) {
    uint32_t sum = 0, ahead = knobs[KNOB_BYTES_AHEAD];
    bool loads_all = knobs[KNOB_LOADS_ALL];
    for (size_t i = begin; i < end; i++)
        for (size_t stream = 0; stream < from.count; stream++) {
            const uint8_t *line = input + (stream * from.lines + i) * TRAFFIC_LINE;
            if (ahead)
                __builtin_prefetch(place_past(line, ahead));
            sum += loads_all ? calls.load(line) : first_word(line);
        }
    return sum;
}

ALWAYS_INLINE void write_lines(line_calls calls, uint8_t *output, streams to, size_t begin,
                               size_t end, uint32_t stores) {
    if (stores == STORES_MEMSET) {
        for (size_t stream = 0; stream < to.count && begin < end; stream++)
            memset(output + (stream * to.lines + begin) * TRAFFIC_LINE, TRAFFIC_FILL,
                   (end - begin) * TRAFFIC_LINE);
        return;
    }
    for (size_t i = begin; i < end; i++)
        for (size_t stream = 0; stream < to.count; stream++) {
            uint8_t *line = output + (stream * to.lines + i) * TRAFFIC_LINE;
            if (stores == STORES_PREFETCHED)
                __builtin_prefetch(place_past(line, WRITE_BYTES_AHEAD), 1);
            if (stores == STORES_STREAMED)
                calls.stream(line);
            else
                calls.store(line);
        }
}

/* After each burst of reads, the writes catch up with them. */
ALWAYS_INLINE uint32_t move_streams(line_calls calls, traffic part, traffic_way way,
                                    size_t read_streams) {
    const uint32_t *knobs = way.knobs;
    streams from = split_into_streams(part.input_bytes, read_streams);
    streams to = split_into_streams(part.output_bytes, knobs[KNOB_WRITE_STREAMS]);
    size_t burst = knobs[KNOB_BURST_LINES] ? knobs[KNOB_BURST_LINES] : from.lines;
    size_t writes_per_read = from.lines ? (to.lines << FRACTION_BITS) / from.lines : 0;
    size_t read = 0, written = 0;
    uint32_t sum = 0;
    do {
        size_t next = read + burst < from.lines ? read + burst : from.lines;
        size_t due = next < from.lines ? next * writes_per_read >> FRACTION_BITS : to.lines;
        sum += read_lines(calls, part.input, from, read, next, knobs);
        if (to.count == 1)
            write_lines(calls, part.output, (streams){1, 0}, written, due, knobs[KNOB_STORES]);
        else
            write_lines(calls, part.output, to, written, due, knobs[KNOB_STORES]);
        read = next;
        written = due;
    } while (read < from.lines);
    for (size_t at = from.count * from.lines * TRAFFIC_LINE; at < part.input_bytes;
         at += TRAFFIC_LINE)
        sum += first_word(part.input + at);
    size_t filled = to.count * to.lines * TRAFFIC_LINE;
    memset(part.output + filled, TRAFFIC_FILL, part.output_bytes - filled);
    return sum;
}

/* Within a core's own cache the loop's overhead counts, so its commonest forms are unrolled. */
ALWAYS_INLINE uint32_t move_lines(line_calls calls, traffic part, traffic_way way) {
    switch (way.knobs[KNOB_READ_STREAMS]) {
    case 1:
        return move_streams(calls, part, way, 1);
    case 4:
        return move_streams(calls, part, way, 4);
    default:
        return move_streams(calls, part, way, way.knobs[KNOB_READ_STREAMS]);
    }
}

/* Defines move_with_<bytes>. Accesses are volatile, or they would be dropped or become memset. */
#define DEFINE_WIDTH(bytes, target, stream_vector)                                                 \
    typedef uint32_t vector_##bytes __attribute__((vector_size(bytes), may_alias));                \
    target static inline uint32_t load_##bytes(const uint8_t *line) {                              \
        vector_##bytes first = *(const volatile vector_##bytes *)line;                             \
        for (size_t at = bytes; at < TRAFFIC_LINE; at += (bytes))                                  \
            (void)*(const volatile vector_##bytes *)(line + at);                                   \
        return first[0];                                                                           \
    }                                                                                              \
    target static inline void store_##bytes(uint8_t *line) {                                       \
        for (size_t at = 0; at < TRAFFIC_LINE; at += (bytes))                                      \
            *(volatile vector_##bytes *)(line + at) = FILL_WORD + (vector_##bytes){0};             \
    }                                                                                              \
    target static inline void stream_##bytes(uint8_t *line) {                                      \
        for (size_t at = 0; at < TRAFFIC_LINE; at += (bytes))                                      \
            stream_vector((void *)(line + at), FILL_WORD + (vector_##bytes){0});                   \
    }                                                                                              \
    target static uint32_t move_with_##bytes(traffic part, traffic_way way) {                      \
        return move_lines((line_calls){load_##bytes, store_##bytes, stream_##bytes}, part, way);   \
    }

#if defined(__x86_64__)
#define STREAM_16(at, words) _mm_stream_si128(at, (__m128i)(words))
#define STREAM_32(at, words) _mm256_stream_si256(at, (__m256i)(words))
#define STREAM_64(at, words) _mm512_stream_si512(at, (__m512i)(words))
DEFINE_WIDTH(32, __attribute__((target("avx2"))), STREAM_32)
DEFINE_WIDTH(64, __attribute__((target("avx512f"))), STREAM_64)
#elif defined(__aarch64__)
#define STREAM_16(at, words)                                                                       \
    __asm__ volatile("stnp %d1, %d1, [%0]" ::"r"(at), "w"(words) : "memory")
#else
#define STREAM_16(at, words) (*(volatile vector_16 *)(at) = (words))
#endif
DEFINE_WIDTH(16, , STREAM_16)

static uint32_t move_part(traffic part, const traffic_way *way) {
#ifdef __x86_64__
    uint32_t width = way->knobs[KNOB_VECTOR_BYTES];
    uint32_t sum = (width == 64   ? move_with_64
                    : width == 32 ? move_with_32
                                  : move_with_16)(part, *way);
    if (way->knobs[KNOB_STORES] == STORES_STREAMED)
        _mm_sfence();
    return sum;
#else
    return move_with_16(part, *way);
#endif
}

static size_t cut_at(size_t bytes, size_t index, size_t count) {
    return index == count ? bytes : bytes / TRAFFIC_LINE * index / count * TRAFFIC_LINE;
}

traffic traffic_part(const traffic *whole, size_t index, size_t count) {
    size_t input = cut_at(whole->input_bytes, index, count);
    size_t output = cut_at(whole->output_bytes, index, count);
    return (traffic){whole->input + input, cut_at(whole->input_bytes, index + 1, count) - input,
                     whole->output + output,
                     cut_at(whole->output_bytes, index + 1, count) - output};
}

uint32_t move_traffic(const traffic *bytes, const traffic_way *way) {
    uint32_t threads = way->knobs[KNOB_THREADS], sum = 0;
    size_t parts = (size_t)threads * way->knobs[KNOB_PARTS_PER_THREAD];
    if (threads == 1)
        return move_part(*bytes, way);
    if (parts == threads) {
#pragma omp parallel for num_threads(threads) schedule(static) reduction(+ : sum)
        for (size_t i = 0; i < parts; i++)
            sum += move_part(traffic_part(bytes, i, parts), way);
        return sum;
    }
#pragma omp parallel for num_threads(threads) schedule(dynamic) reduction(+ : sum)
    for (size_t i = 0; i < parts; i++)
        sum += move_part(traffic_part(bytes, i, parts), way);
    return sum;
}

/* Waking a thread can cost more than it saves, which is why builds too may use fewer. */
static size_t list_thread_counts(uint32_t threads, uint32_t *settings) {
    size_t count = 0;
    for (; threads > 1 && count < MOST_SETTINGS - 1; threads /= 2)
        settings[count++] = threads;
    settings[count++] = 1;
    return count;
}

size_t list_settings(traffic_knob knob, uint32_t threads, uint32_t settings[MOST_SETTINGS]) {
    static const struct {
        size_t count;
        uint32_t settings[MOST_SETTINGS];
    } KNOBS[KNOB_COUNT] = {
        [KNOB_STORES] = {4, {STORES_MEMSET, STORES_PLAIN, STORES_PREFETCHED, STORES_STREAMED}},
        [KNOB_READ_STREAMS] = {5, {1, 2, 4, 8, 16}},
        [KNOB_BURST_LINES] = {3, {0, 1, 16}},
        [KNOB_BYTES_AHEAD] = {3, {0, 512, 2048}},
        [KNOB_WRITE_STREAMS] = {2, {1, 4}},
        [KNOB_VECTOR_BYTES] = {3, {16, 32, 64}},
        [KNOB_LOADS_ALL] = {2, {false, true}},
        [KNOB_PARTS_PER_THREAD] = {2, {1, 8}},
    };
    if (knob == KNOB_THREADS)
        return list_thread_counts(threads, settings);
    memcpy(settings, KNOBS[knob].settings, sizeof KNOBS[knob].settings);
    if (knob == KNOB_VECTOR_BYTES)
        return graze_backend_available(GRAZE_BACKEND_AVX512) ? 3
               : graze_backend_available(GRAZE_BACKEND_AVX2) ? 2
                                                             : 1;
    return knob == KNOB_PARTS_PER_THREAD && threads == 1 ? 1 : KNOBS[knob].count;
}
