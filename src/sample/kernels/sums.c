/* The loops that know a texture's kind: they read taps' texels, add them up and write the pixels.
 */
#include "lone_probes.h"
#include "pixel_output.h"
#include "run_sums.h"

typedef struct queue_reader {
    const tap *next;
    const tap_run *run;
} queue_reader;

ALWAYS_INLINE void sum_stored(source from, queue_reader *at, vint sums[MAX_SUMS]) {
    size_t size = bytes_of(from);
    start_sums(from, sums);
    const tap *next = at->next;
    do {
        const uint8_t *top = at->run->texels, *bottom = top + (size_t)at->run->pitch * size;
        const tap *end = at->run->end;
        if (at->run->pitch)
            do
                add_tap(from, top, next->index[0].lanes, bottom, next->index[0].lanes,
                        next->weights, sums);
            while (++next < end);
        else
            do
                add_tap(from, top, next->index[0].lanes, top, next->index[1].lanes, next->weights,
                        sums);
            while (++next < end);
    } while (!at->run++->ends_vector);
    at->next = next;
}

ALWAYS_INLINE void sum_floats_in_turn(texel_kind kind, queue_reader *at, vint sums[MAX_SUMS]) {
    start_sums((source){kind, false}, sums);
    do {
        const tap_run *run = at->run;
        const uint8_t *bottom = run->texels + run->pitch * texel_bytes(kind);
        for (; at->next < run->end; at->next++)
            add_float_tap(kind, true, run->texels, at->next->index[0].lanes, bottom,
                          at->next->index[!run->pitch].lanes, at->next->weights, sums);
    } while (!at->run++->ends_vector);
}

/* 16-bit sRGB, whose texels must be decoded before they are added. */
ALWAYS_INLINE void sum_fetched(queue_reader *at, vfloat sums[CHANNELS]) {
    for (int c = 0; c < CHANNELS; c++)
        sums[c] = floats(0);
    do
        for (; at->next < at->run->end; at->next++)
            for (int row = 0; row < 2; row++) {
                vint both = (vint)at->next->weights[row];
                const size_t size = (size_t)texel_bytes(SRGB16), pitch = (size_t)at->run->pitch;
                texels pair = gather_groups(at->run->texels + (size_t)row * pitch * size,
                                            at->next->index[pitch ? 0 : row].lanes, size);
                UNROLL
                for (ptrdiff_t right = 0; right < 2; right++) {
                    vfloat weight = to_float((right ? both : shift_up(both, 16)) >> 16);
                    vfloat linear[CHANNELS];
                    fetch(SRGB16, (texels){{pair.words[2 * right], pair.words[2 * right + 1]}},
                          linear);
                    UNROLL
                    for (int c = 0; c < CHANNELS; c++)
                        sums[c] += weight * linear[c];
                }
            }
    while (!at->run++->ends_vector);
    for (int c = 0; c < CHANNELS; c++)
        sums[c] *= 1.0f / WEIGHT_ONE;
}

/* Every lane's sums began with the offset for signs, which a pixel must count once. */
ALWAYS_INLINE void add_up_shared_lanes(source from, lane_use lanes, vint sums[MAX_SUMS]) {
    vint offsets[MAX_SUMS];
    start_sums(from, offsets);
    UNROLL
    for (int k = 0; k < CHANNELS; k++)
        sums[k] -= offsets[k];
    if (lanes == FOUR_PIXELS_A_GROUP) {
        UNROLL
        for (int k = 0; k < CHANNELS; k++)
            sums[k] = all_groups_added(sums[k]) + offsets[k];
        return;
    }
    UNROLL
    for (int c = channel_count(from.kind); c < CHANNELS; c++)
        offsets[c] = ints(0);
    if (sums_planes(from)) {
        transpose_groups(sums);
        transpose_groups(offsets);
    }
    sums[0] = all_groups_added((sums[0] + sums[1]) + (sums[2] + sums[3])) + offsets[0];
}

ALWAYS_INLINE void sum_queue(source from, const sampling *settings, const tap_queue *queue,
                             const span *pixels, int x, int end, uint8_t *out) {
    queue_reader at = {queue->taps, queue->runs};
    for (; x < end; x += LANES) {
        if (from.kind == SRGB16) {
            vfloat linear[CHANNELS];
            sum_fetched(&at, linear);
            write_linear(from.kind, settings, pixels, x, linear, out);
            continue;
        }
        vint sums[MAX_SUMS];
        const lane_use lanes = SERVES_FEW_GRIDS ? queue->lanes : PIXEL_A_LANE;
        if (is_float(from.kind) && GROUPS > 1 && lanes != PIXEL_A_LANE)
            sum_floats_in_turn(from.kind, &at, sums);
        else
            sum_stored(from, &at, sums);
        if (!is_float(from.kind) && lanes != PIXEL_A_LANE)
            add_up_shared_lanes(from, lanes, sums);
        if (!is_float(from.kind) && lanes == ONE_PIXEL)
            write_channels(from, settings, sums[0], out);
        else
            write_sums(from, settings, pixels, x, sums, out);
    }
}

/* VBMI and VNNI repay a second copy only for 8-bit RGBA. */
#ifdef HAS_BYTE_TABLES
#define IF_COMPILED(kind, function)                                                                \
    ((kind) == LINEAR8 || (kind) == SRGB8 ? IF_BUILT(kind, function) : NULL)
#else
#define IF_COMPILED IF_BUILT
#endif

#define DEFINE(id, kind, is_decoded)                                                               \
    static void sum_taps_of_##id(const sampling *settings, const tap_queue *queue,                 \
                                 const span *pixels, int x, int end, uint8_t *out) {               \
        sum_queue((source){kind, is_decoded}, settings, queue, pixels, x, end, out);               \
    }
#define DEFINE_KIND(kind, ...) DEFINE(kind, kind, false)
FOR_EACH_TEXEL_KIND(DEFINE_KIND, )
DEFINE(DECODED_SOURCE, SRGB8, true)

#define DEFINE_LONE(id, kind, is_decoded, ...)                                                     \
    static void sum_lone_probes_of_##id(const sampling *settings, const lone_probes *placed,       \
                                        const span *pixels, uint8_t *out) {                        \
        for (int x = 0; x < pixels->count; x += LANES)                                             \
            write_lone_probes((source){kind, is_decoded}, settings, placed++, pixels, x, out);     \
    }
FOR_EACH_DIRECT_SOURCE(DEFINE_LONE, )

/* Four lanes that serve a wider back end see too few grids to repay this. */
#ifdef SERVES_WIDER_ISA
#define FOR_EACH_RUN_SOURCE(ROW)
#else
#define FOR_EACH_RUN_SOURCE(ROW) FOR_EACH_RGBA8_SOURCE(ROW, )
#endif

#define DEFINE_RUNS(id, kind, is_decoded, ...)                                                     \
    static void sum_runs_of_##id(const sampling *settings, const grid_run *runs,                   \
                                 const span *pixels, int x, int end, uint8_t *out) {               \
        sum_runs((source){kind, is_decoded}, settings, runs, pixels, x, end, out);                 \
    }
FOR_EACH_RUN_SOURCE(DEFINE_RUNS)

#define LIST(id, kind) [id].sum_taps = IF_COMPILED(kind, sum_taps_of_##id),
#define LIST_KIND(kind, ...) LIST(kind, kind)
#define LIST_LONE(id, kind, ...) [id].sum_lone_probes = IF_COMPILED(kind, sum_lone_probes_of_##id),
#define LIST_RUNS(id, kind, ...) [id].sum_runs = IF_COMPILED(kind, sum_runs_of_##id),
// clang-format off
const source_sums KERNEL(sums)[SOURCE_COUNT] = {
    FOR_EACH_TEXEL_KIND(LIST_KIND, )
    LIST(DECODED_SOURCE, SRGB8)
    FOR_EACH_DIRECT_SOURCE(LIST_LONE, )
    FOR_EACH_RUN_SOURCE(LIST_RUNS)
};
// clang-format on
