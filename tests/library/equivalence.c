/* Compares every back end and thread count with golden, on seeded random and extreme inputs.
 * It needs only libgraze, so that it also runs cross-compiled; the checksums that it prints must be
 * the same on every CPU. Usage: equivalence [ROUNDS [SEED]] */
#include "random.h"
#include "sample/sampling.h"

#include <graze/graze.h>

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PICK(random, choices) (choices)[below(random, sizeof(choices) / sizeof((choices)[0]))]

enum { GUARD_BYTES = 80, GUARD = 0xa5, INPUT_COUNT = 7, ROUNDS_PER_LARGE_TEXTURE = 75 };

/* One random call, which writes all that it produces into `out`. */
typedef struct trial trial;
struct trial {
    const char *kind;
    uint64_t seed;
    bool is_large; /* enough for the kernels to prefetch its texels */
    size_t out_bytes;
    graze_status (*run)(const trial *call, uint8_t *out, const graze_execution *execution);
    graze_texture_desc desc;
    float weights[GRAZE_MAX_WEIGHTS];
    uint8_t *source;
    graze_const_pixels level0;
    ptrdiff_t offsets[GRAZE_MAX_LEVELS], strides[GRAZE_MAX_LEVELS];
    graze_texture *texture;
    graze_sampler sampler;
    graze_frame frame;
    float plane[9];
};

static void require(bool holds, const trial *call, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "%s: %s; replay with `equivalence 1 %" PRIu64 "`\n", call->kind, what,
            call->seed);
    exit(1);
}

static uint32_t random_side(rng *random) {
    static const uint32_t limits[] = {3, 9, 40, 40, 150, 300};
    return below(random, 4) ? 1 + below(random, PICK(random, limits)) : 1U << below(random, 9);
}

static size_t texel_size(const trial *call) {
    return (size_t)texel_bytes(kind_of(&call->desc));
}

/* Wide powers of two with no options, which take the fastest paths. */
static bool is_plain(const trial *call) {
    return call->seed % 32 == 0;
}

/* Reserves rows in the output: unaligned, padded, and sometimes upside down. */
static void place_rows(rng *random, trial *call, int slot, size_t row_bytes, uint32_t rows) {
    size_t unit = is_plain(call) && below(random, 8) ? 4 : 1;
    size_t stride = row_bytes + (below(random, 2) ? unit * below(random, 9) : 0);
    bool flipped = below(random, 4) == 0;
    call->out_bytes += unit * below(random, 4) + -call->out_bytes % unit;
    call->offsets[slot] = (ptrdiff_t)(call->out_bytes + (flipped ? stride * (rows - 1) : 0));
    call->strides[slot] = flipped ? -(ptrdiff_t)stride : (ptrdiff_t)stride;
    call->out_bytes += stride * rows + GUARD_BYTES;
}

static graze_pixels rows_in(const trial *call, uint8_t *out, int slot) {
    return (graze_pixels){out + call->offsets[slot], call->strides[slot]};
}

static void choose_texture(rng *random, trial *call) {
    graze_texture_desc *desc = &call->desc;
    desc->width = random_side(random);
    desc->height = random_side(random);
    desc->format = below(random, 3) == 0;
    desc->color = below(random, 3) == 0;
    if (is_plain(call))
        *desc = (graze_texture_desc){.width = 256U << below(random, 3),
                                     .height = 1U << below(random, 7)};
    if (call->is_large) {
        desc->width = 1000 + below(random, 1000);
        desc->height = 1 + (uint32_t)(PREFETCHED_BYTES / texel_size(call)) / desc->width;
    }
    desc->wrap_u = below(random, 2) ? below(random, 4) : 0;
    desc->wrap_v = below(random, 2) ? below(random, 4) : 0;
    for (int channel = 0; channel < 4; channel++)
        desc->border[channel] = (uint16_t)below(random, desc->format ? 65536 : 256);
    /* No slack after it, so that a sanitizer sees any read past the end. */
    size_t lead = below(random, 4);
    size_t bytes = texel_size(call) * desc->width * desc->height;
    call->source = malloc(lead + bytes);
    fill_random(random, call->source, lead + bytes);
    uint32_t style = below(random, 4);
    for (size_t i = 0; style < 2 && i < lead + bytes; i++)
        call->source[i] = style ? call->source[i] & 3 : (call->source[i] & 3 ? 255 : 0);
    call->level0.data = call->source + lead;
}

static graze_status run_build(const trial *call, uint8_t *out, const graze_execution *execution) {
    graze_pixels levels[GRAZE_MAX_LEVELS];
    for (int level = 0; level < GRAZE_MAX_LEVELS; level++)
        levels[level] = rows_in(call, out, level);
    return graze_build(&call->desc, call->level0, levels, execution);
}

static void choose_build(rng *random, trial *call) {
    graze_texture_desc *desc = &call->desc;
    choose_texture(random, call);
    desc->pyramid = below(random, 4) == 0 ? GRAZE_PYRAMID_RIP : GRAZE_PYRAMID_MIP;
    desc->kernel = below(random, 2) ? below(random, GRAZE_KERNEL_CUSTOM + 1) : GRAZE_KERNEL_BOX;
    desc->rounding = below(random, 2);
    desc->alpha = below(random, 2) ? below(random, 3) : 0;
    if (is_plain(call))
        *desc = (graze_texture_desc){.width = desc->width,
                                     .height = desc->height,
                                     .pyramid = desc->pyramid,
                                     .rounding = desc->rounding};
    desc->alpha_cutoff = between(random, 0, 1);
    desc->weight_count = 1 + below(random, GRAZE_MAX_WEIGHTS);
    desc->weights = call->weights;
    for (uint32_t i = 0; i < desc->weight_count; i++)
        call->weights[i] = i % 3 == 2 ? between(random, -0.3f, 0) : between(random, 0.3f, 1);
    uint32_t width, height;
    for (int level = 1; graze_get_level_size(desc, (uint32_t)level, &width, &height) == GRAZE_OK;
         level++)
        place_rows(random, call, level, width * texel_size(call), height);
    call->run = run_build;
}

static float random_value(rng *random, float scale, bool wild) {
    static const float extremes[] = {
        0,       -0.0f, 1,    -1,      0.5f,    -1e-9f,   1e-42f,    1e-20f,    1e9f,   -1e30f,
        FLT_MAX, NAN,   -NAN, 0x1p22f, 0x1p-7f, INFINITY, -INFINITY, 0.999999f, 0x1p-3f};
    return wild && below(random, 6) == 0 ? PICK(random, extremes) : between(random, -scale, scale);
}

static void choose_sampler(rng *random, trial *call) {
    graze_sampler *sampler = &call->sampler;
    uint32_t methods = 0;
    while (graze_get_method_info(methods))
        methods++;
    sampler->method = below(random, 5) ? below(random, methods) : GRAZE_METHOD_GRAZE;
    sampler->n = below(random, GRAZE_MAX_N + 1);
    /* A largest level of 0 keeps the filter on the large one. */
    sampler->has_max_lod = call->is_large;
    if (call->is_large || below(random, 3))
        return;
    sampler->level_rule = below(random, 3);
    sampler->lod_bias = between(random, -3, 3);
    sampler->min_lod = between(random, -2, 2);
    sampler->max_lod = sampler->min_lod + between(random, 0, 5);
    sampler->has_max_lod = below(random, 2);
}

/* The arrays and the coverage mask follow each other in `values`. */
static void choose_frame(rng *random, trial *call, float *values) {
    static const float scales[] = {0.001f, 0.01f, 0.03f, 0.1f, 0.5f, 3};
    graze_frame *frame = &call->frame;
    size_t count = (size_t)frame->width * frame->height;
    bool wild = below(random, 3) == 0;
    float jitter = below(random, 2) ? 1 : 0.02f;
    for (size_t input = 0; input < INPUT_COUNT; input++) {
        float scale = input < 2 || input == 6 ? 4 : PICK(random, scales);
        float base = between(random, -scale, scale);
        for (size_t i = 0; i < count; i++) {
            float value = random_value(random, scale * jitter, wild);
            values[input * count + i] = jitter < 1 ? base + value : value;
        }
    }
    frame->coordinates =
        (graze_coordinates){.u = values, .v = values + count, .lod = values + 6 * count};
    if (below(random, 5)) {
        frame->coordinates.dudx = values + 2 * count;
        frame->coordinates.dvdx = values + 3 * count;
        frame->coordinates.dudy = values + 4 * count;
        frame->coordinates.dvdy = values + 5 * count;
    }
    for (int i = 0; i < 9; i++)
        call->plane[i] = random_value(random, i % 3 == 2 ? 1 : 0.03f, wild);
    frame->plane = below(random, 4) ? NULL : call->plane;
    uint8_t *mask = (uint8_t *)(values + INPUT_COUNT * count);
    for (size_t i = 0; i < count; i++)
        mask[i] = (uint8_t)below(random, 12);
    frame->coverage.data = below(random, 2) ? NULL : mask;
}

static graze_status run_sampling(const trial *call, uint8_t *out,
                                 const graze_execution *execution) {
    graze_status status = graze_sample_frame(call->texture, &call->sampler, &call->frame,
                                             rows_in(call, out, 0), execution);
    if (status == GRAZE_OK)
        status = graze_sample(call->texture, &call->sampler, &call->frame.coordinates,
                              call->frame.width, rows_in(call, out, 1).data, execution);
    if (status != GRAZE_OK || call->desc.pyramid != GRAZE_PYRAMID_MIP)
        return status;
    graze_level_counts counts;
    status = graze_count_levels(&call->desc, &call->sampler, &call->frame, execution, &counts);
    memcpy(rows_in(call, out, 2).data, &counts, offsetof(graze_level_counts, level_count));
    return status ? status
                  : graze_map_levels(&call->desc, &call->sampler, &call->frame, execution,
                                     rows_in(call, out, 3));
}

static float *choose_sampling(rng *random, trial *call) {
    choose_texture(random, call);
    choose_sampler(random, call);
    graze_pyramid needed = graze_get_method_info(call->sampler.method)->pyramid;
    call->desc.pyramid = needed == GRAZE_PYRAMID_NONE ? below(random, 3) : needed;
    require(!graze_texture_create(&call->desc, call->level0, NULL, &call->texture), call,
            "no texture");
    if (call->desc.pyramid == GRAZE_PYRAMID_MIP && call->desc.width > 3 && !call->is_large &&
        below(random, 6) == 0)
        require(!graze_texture_drop_levels(call->texture, 1 + below(random, 2)), call, "no drop");
    graze_frame *frame = &call->frame;
    frame->width = random_side(random) + (call->is_large ? SPAN_PIXELS : 0);
    frame->height = below(random, 30) ? 1 + below(random, 3) : 40;
    float *values =
        malloc((size_t)frame->width * frame->height * (INPUT_COUNT * sizeof(float) + 1));
    choose_frame(random, call, values);
    place_rows(random, call, 0, frame->width * texel_size(call), frame->height);
    place_rows(random, call, 1, frame->width * texel_size(call), 1);
    place_rows(random, call, 2, sizeof(graze_level_counts), 1);
    place_rows(random, call, 3, frame->width, frame->height);
    call->run = run_sampling;
    return values;
}

static uint8_t *run_guarded(const trial *call, graze_execution execution) {
    uint8_t *out = malloc(call->out_bytes);
    memset(out, GUARD, call->out_bytes);
    graze_status status = call->run(call, out, &execution);
    require(status == GRAZE_OK, call, graze_status_text(status));
    for (size_t i = 0; i < GUARD_BYTES; i++)
        require(out[i] == GUARD && out[call->out_bytes - 1 - i] == GUARD, call,
                "a guard byte changed");
    return out;
}

static void compare_backends(rng *random, trial *call, uint64_t *checksum) {
    uint8_t *golden = run_guarded(call, (graze_execution){.backend = GRAZE_BACKEND_GOLDEN});
    for (size_t i = 0; i < call->out_bytes; i++)
        *checksum = (*checksum ^ golden[i]) * 0x100000001b3U;
    for (graze_backend backend = GRAZE_BACKEND_GOLDEN; graze_backend_name(backend); backend++) {
        /* A tiny cache makes small inputs split into bands and tiles as large ones do. */
        graze_execution execution = {.backend = backend, .cache_bytes = 256};
        execution.threads = below(random, 8) ? 1 : 2 + below(random, 2);
        if (!graze_backend_available(backend))
            continue;
        uint8_t *out = run_guarded(call, execution);
        require(memcmp(out, golden, call->out_bytes) == 0, call, graze_backend_name(backend));
        free(out);
    }
    free(golden);
    free(call->source);
    graze_texture_destroy(call->texture);
}

static void compare_sampling(rng *random, uint64_t seed, bool is_large, uint64_t *checksum) {
    trial call = {
        .kind = "a frame differs", .seed = seed, .is_large = is_large, .out_bytes = GUARD_BYTES};
    float *values = choose_sampling(random, &call);
    compare_backends(random, &call, checksum);
    free(values);
}

int main(int argc, char **argv) {
    uint64_t rounds = argc > 1 ? strtoull(argv[1], NULL, 10) : 3000;
    uint64_t first_seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    uint64_t builds = 0;
    uint64_t frames = 0;
    for (uint64_t seed = first_seed; seed < first_seed + rounds; seed++) {
        rng random = {seed};
        trial build = {.kind = "a build differs", .seed = seed, .out_bytes = GUARD_BYTES};
        choose_build(&random, &build);
        compare_backends(&random, &build, &builds);
        compare_sampling(&random, seed, false, &frames);
        if (seed % ROUNDS_PER_LARGE_TEXTURE == 0)
            compare_sampling(&random, seed, true, &(uint64_t){0});
    }
    printf("builds %016" PRIx64 "\nframes %016" PRIx64 "\n", builds, frames);
    return 0;
}
