/* Compares every back end and thread count with golden, on seeded random and extreme inputs.
 * It needs only libgraze, so that it also runs cross-compiled; the checksums that it prints must be
 * the same on every CPU. Its seeds, and which back ends ran, go to stderr.
 * Usage: equivalence [ROUNDS [SEED]] */
#include "core/source_formats.h"
#include "core/x86_features.h"
#include "random.h"
#include "sample/sampling.h"
#include "texel/half.h"

#include <graze/graze.h>

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PICK(random, choices) (choices)[below(random, sizeof(choices) / sizeof((choices)[0]))]

enum { GUARD_BYTES = 80, GUARD = 0xa5, INPUT_COUNT = 10, ROUNDS_PER_LARGE_TEXTURE = 75 };
enum { SAMPLINGS_PER_ROUND = 4, LONGEST_RUN = SPAN_PIXELS + 6 };

/* Where each call of a sampling trial writes, in order. */
enum {
    FRAME_SLOT,
    BATCH_SLOT,
    COUNTS_SLOT,
    MAP_SLOT,
    RUN_SLOT,
    PIXELS_SLOT,
    QUADS_SLOT,
    BATCHED_SLOT,
    RUN_LOD_SLOT,
    PIXELS_LOD_SLOT
};

/* One random call, which writes all that it produces into `out`. */
typedef struct trial trial;
struct trial {
    const char *kind;
    uint64_t seed;
    bool is_large; /* enough for the kernels to prefetch its texels */
    bool is_roomy; /* enough for whole footprints to miss the edges on several levels */
    bool is_dense;
    bool has_extras; /* layers, a source format, a short chain, a swizzle or unwrapping */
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
    graze_output output;
    size_t run_count;
    graze_coordinates run_inputs;
    float *values[2]; /* the frame's, and the run's */
};

/* The trials that each back end has run, and that AVX-512 has run with its VBMI kernels. */
static uint64_t trials_run[GRAZE_BACKEND_PORTABLE + 1], vbmi_trials_run;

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
    return call->seed % 12 == 0 && !call->has_extras;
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

static void choose_kind(rng *random, graze_texture_desc *desc) {
    do {
        desc->format = below(random, 4) ? below(random, GRAZE_FORMAT_R32F + 1) : GRAZE_FORMAT_RGBA8;
        desc->color = below(random, 2)   ? GRAZE_COLOR_LINEAR
                      : below(random, 3) ? GRAZE_COLOR_SRGB
                                         : GRAZE_COLOR_NORMAL;
    } while (graze_get_layout(desc, &(graze_layout){0}) != GRAZE_OK);
}

/* Random bits seldom make floats that can be added without one swamping the rest. */
static void fill_floats(rng *random, texel_kind kind, uint8_t *texels, size_t count) {
    static const float extremes[] = {NAN,   INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 65504,
                                     -0.0f, 0,        1,         1e-7f,   1e-42f};
    uint32_t rarity = below(random, 2) ? 1000 : 2 + below(random, 30);
    float low = below(random, 2) ? 0 : -1, high = below(random, 2) ? 1 : 100;
    for (size_t i = 0; i < count * (size_t)channel_count(kind); i++) {
        float value = below(random, rarity) ? between(random, low, high) : PICK(random, extremes);
        int half = !isfinite(value) ? HALF_EXPONENT + (int)below(random, 2)
                                    : half_of_float(clamp_float(value, -65504, 65504));
        if (is_16bit(kind))
            memcpy(texels + 2 * i, &half, 2);
        else
            memcpy(texels + 4 * i, &value, 4);
    }
}

static void choose_extras(rng *random, graze_texture_desc *desc) {
    desc->is_cube = below(random, 2);
    desc->width = min_int((int)desc->width, 140);
    if (desc->is_cube)
        desc->height = desc->width;
    else
        desc->layer_count = below(random, 5);
    desc->max_levels = below(random, 4) ? 0 : 3 + below(random, 3);
    if (below(random, 2) && is_rgba8(kind_of(desc)))
        desc->source_format =
            GRAZE_SOURCE_RGB8 + below(random, GRAZE_SOURCE_RGB32F - GRAZE_SOURCE_RGB8);
    else if (below(random, 2) && is_float(kind_of(desc)) && desc->format != GRAZE_FORMAT_R32F)
        desc->source_format = GRAZE_SOURCE_RGB32F;
}

static uint32_t layers_of(const graze_texture_desc *desc) {
    return desc->is_cube ? GRAZE_CUBE_FACES : desc->layer_count ? desc->layer_count : 1;
}

static void choose_texture(rng *random, trial *call) {
    graze_texture_desc *desc = &call->desc;
    desc->width = random_side(random);
    desc->height = random_side(random);
    choose_kind(random, desc);
    if (is_plain(call))
        *desc = (graze_texture_desc){.width = 256U << below(random, 3),
                                     .height = 1U << below(random, 7),
                                     .format = desc->format};
    if (call->is_roomy) {
        desc->width = below(random, 2) ? 128 : 64 + below(random, 100);
        desc->height = below(random, 2) ? desc->width : 64 + below(random, 100);
    }
    /* Even sides have kernels of their own. */
    for (uint32_t doubled = call->is_dense ? below(random, 4) : 0; doubled > 0; doubled--) {
        desc->width <<= desc->width < 150;
        desc->height <<= desc->height < 50;
    }
    if (call->has_extras)
        choose_extras(random, desc);
    if (call->is_large) {
        desc->width = 1000 + below(random, 1000);
        desc->height = 1 + (uint32_t)(PREFETCHED_BYTES / texel_size(call)) / desc->width;
    }
    desc->wrap_u = below(random, 2) ? below(random, 4) : 0;
    desc->wrap_v = below(random, 2) ? below(random, 4) : 0;
    for (int channel = 0; channel < 4; channel++)
        desc->border[channel] =
            (uint16_t)below(random, largest_code(kind_of(desc)) == 255 ? 256 : 65536);
    /* No slack after it, so that a sanitizer sees any read past the end. */
    size_t lead = below(random, 4);
    size_t count = (size_t)desc->width * desc->height * layers_of(desc);
    size_t bytes = count * (size_t)given_bytes(conversion_of(desc));
    call->source = malloc(lead + bytes);
    fill_random(random, call->source, lead + bytes);
    uint32_t style = below(random, 4);
    for (size_t i = 0; style < 2 && i < lead + bytes; i++)
        call->source[i] = style ? call->source[i] & 3 : (call->source[i] & 3 ? 255 : 0);
    if (is_float(kind_of(desc)) && style < 3)
        fill_floats(random, desc->source_format ? R32F : kind_of(desc), call->source + lead,
                    desc->source_format ? 3 * count : count);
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
    desc->pyramid =
        below(random, 4) == 0 && layers_of(desc) == 1 ? GRAZE_PYRAMID_RIP : GRAZE_PYRAMID_MIP;
    desc->kernel = below(random, 2) ? below(random, GRAZE_KERNEL_CUSTOM + 1) : GRAZE_KERNEL_BOX;
    desc->rounding = below(random, 2);
    desc->alpha = below(random, 2) ? below(random, desc->color == GRAZE_COLOR_NORMAL
                                                       ? GRAZE_ALPHA_PREMULTIPLIED
                                                       : GRAZE_ALPHA_PREMULTIPLIED_COVERAGE + 1)
                                   : 0;
    if (is_plain(call))
        *desc = (graze_texture_desc){.width = desc->width,
                                     .height = desc->height,
                                     .format = desc->format,
                                     .pyramid = desc->pyramid,
                                     .rounding = desc->rounding};
    if (call->is_dense) {
        desc->pyramid = GRAZE_PYRAMID_DENSE;
        desc->kernel = GRAZE_KERNEL_BOX;
        desc->rounding = below(random, 6) == 0;
    }
    desc->alpha_cutoff = between(random, 0, 1);
    desc->weight_count = 1 + below(random, GRAZE_MAX_WEIGHTS);
    desc->weights = call->weights;
    for (uint32_t i = 0; i < desc->weight_count; i++)
        call->weights[i] = i % 3 == 2 ? between(random, -0.3f, 0) : between(random, 0.3f, 1);
    uint32_t width, height;
    for (uint32_t layer = 0, slot = 0; layer < layers_of(desc); layer++)
        for (uint32_t level = 0; graze_get_level_size(desc, level, &width, &height) == GRAZE_OK;
             level++) {
            bool is_written = level > 0 || desc->source_format;
            place_rows(random, call, (int)slot++, is_written ? width * texel_size(call) : 0,
                       is_written ? height : 1);
        }
    call->run = run_build;
}

static float random_value(rng *random, float scale, bool wild) {
    static const float extremes[] = {
        0,       -0.0f, 1,    -1,      0.5f,    -1e-9f,   1e-42f,    1e-20f,    1e9f,   -1e30f,
        FLT_MAX, NAN,   -NAN, 0x1p22f, 0x1p-7f, INFINITY, -INFINITY, 0.999999f, 0x1p-3f};
    return wild && below(random, 6) == 0 ? PICK(random, extremes) : between(random, -scale, scale);
}

static void choose_modes(rng *random, graze_sampler *sampler) {
    if (below(random, 3) == 0) {
        sampler->address_u = (uint8_t)below(random, GRAZE_ADDRESS_MIRROR_ONCE + 1);
        sampler->address_v = (uint8_t)below(random, GRAZE_ADDRESS_MIRROR_ONCE + 1);
        for (int channel = 0; channel < 4; channel++)
            sampler->border[channel] = between(random, -0.2f, 1.2f);
    }
    graze_method method = sampler->method;
    bool takes_filters = method == GRAZE_METHOD_TRILINEAR || method == GRAZE_METHOD_VULKAN ||
                         method == GRAZE_METHOD_FELINE || method == GRAZE_METHOD_GRAZE ||
                         method == GRAZE_METHOD_GRAZE_SMOOTH;
    if (takes_filters && below(random, 3) == 0) {
        sampler->mag_filter = (uint8_t)below(random, GRAZE_FILTER_LINEAR + 1);
        sampler->min_filter = (uint8_t)below(random, GRAZE_FILTER_LINEAR + 1);
        sampler->mip_filter = (uint8_t)below(random, GRAZE_FILTER_NONE + 1);
    }
}

static void choose_sampler(rng *random, trial *call) {
    graze_sampler *sampler = &call->sampler;
    uint32_t methods = 0;
    while (graze_get_method_info(methods))
        methods++;
    sampler->method = below(random, 5) ? below(random, methods) : GRAZE_METHOD_GRAZE;
    if (call->is_dense)
        sampler->method = below(random, 2) ? GRAZE_METHOD_GRAZE_SMOOTH : GRAZE_METHOD_GRAZE;
    if (call->desc.is_cube && sampler->method == GRAZE_METHOD_RIPMAP)
        sampler->method = GRAZE_METHOD_TRILINEAR;
    if (call->has_extras) {
        sampler->unwrap_u = below(random, 8) == 0;
        sampler->unwrap_v = below(random, 8) == 0;
        for (int c = 0; c < CHANNELS && below(random, 3) == 0 && !is_srgb(kind_of(&call->desc));
             c++)
            sampler->swizzle[c] = (uint8_t)below(random, GRAZE_SWIZZLE_A + 1);
    }
    sampler->n = below(random, GRAZE_MAX_N + 1);
    choose_modes(random, sampler);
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

/* Each input lies within `spread` of a line that starts at `base`. */
typedef struct input_range {
    float base, step, spread;
} input_range;

static input_range coordinate_range(rng *random, uint32_t style) {
    static const float spreads[] = {0, 0.002f, 0.02f, 0.1f};
    float repeat = below(random, 2) ? 0 : (float)below(random, 7) - 3;
    float step = between(random, -0.003f, 0.003f);
    float spread = PICK(random, spreads);
    if (style == 0) /* anywhere */
        return (input_range){0, 0, 4};
    if (style == 1) /* across an edge */
        return (input_range){repeat - 10 * step, step, spread};
    return (input_range){repeat + between(random, 0.3f, 0.7f), step * 0.3f, spread};
}

/* Neighbours have the same footprint, or nearly, or unrelated ones. */
static input_range footprint_range(rng *random, uint32_t style, float scale) {
    if (style == 0)
        return (input_range){0, 0, scale};
    float base = between(random, -scale, scale);
    return (input_range){base, style == 1 ? base * 0.02f : 0, style == 2 ? scale * 0.02f : 0};
}

/* The arrays follow each other in `values`. */
static graze_coordinates choose_inputs(rng *random, const trial *call, float *values,
                                       size_t count) {
    static const float scales[] = {0.001f, 0.003f, 0.01f, 0.03f, 0.1f, 0.5f, 3};
    bool wild = below(random, 4) == 0;
    uint32_t place_style = below(random, 4), size_style = below(random, 4);
    float common_scale = below(random, 2) ? PICK(random, scales) : 0;
    for (size_t input = 0; input < (call->has_extras ? INPUT_COUNT : 7); input++) {
        float scale = input == 6 ? 4 : common_scale > 0 ? common_scale : PICK(random, scales);
        input_range range = input < 2 || input == 7 ? coordinate_range(random, place_style)
                                                    : footprint_range(random, size_style, scale);
        for (size_t i = 0; i < count; i++) {
            float value = random_value(random, range.spread, wild);
            float on_line = range.base + range.step * (float)(i % LONGEST_RUN);
            values[input * count + i] = range.base != 0 ? on_line + value : value;
        }
    }
    graze_coordinates inputs = {.u = values, .v = values + count};
    if (call->has_extras)
        inputs.w = values + 7 * count;
    if (below(random, 8))
        inputs.lod = values + 6 * count;
    if (below(random, 8)) {
        inputs.dudx = values + 2 * count;
        inputs.dvdx = values + 3 * count;
        inputs.dudy = values + 4 * count;
        inputs.dvdy = values + 5 * count;
        inputs.dwdx = inputs.w ? values + 8 * count : NULL;
        inputs.dwdy = inputs.w ? values + 9 * count : NULL;
    }
    return inputs;
}

static void choose_frame(rng *random, trial *call) {
    graze_frame *frame = &call->frame;
    frame->width = random_side(random) + (call->is_large ? SPAN_PIXELS : 0);
    frame->height = below(random, 30) ? 1 + below(random, 3) : 40;
    size_t count = (size_t)frame->width * frame->height;
    float *values = call->values[0] = malloc(count * (INPUT_COUNT * sizeof(float) + 1));
    frame->coordinates = choose_inputs(random, call, values, count);
    if (below(random, 4) == 0)
        frame->coordinates =
            (graze_coordinates){frame->coordinates.u, frame->coordinates.v,
                                .lod = frame->coordinates.lod, .w = frame->coordinates.w};
    bool wild = below(random, 3) == 0;
    for (int i = 0; i < 9; i++)
        call->plane[i] = random_value(random, i % 3 == 2 ? 1 : 0.03f, wild);
    frame->plane = below(random, 4) ? NULL : call->plane;
    uint8_t *mask = (uint8_t *)(values + INPUT_COUNT * count);
    for (size_t i = 0; i < count; i++)
        mask[i] = (uint8_t)below(random, 12);
    frame->coverage.data = below(random, 2) ? NULL : mask;
    place_rows(random, call, FRAME_SLOT, frame->width * texel_size(call), frame->height);
    place_rows(random, call, BATCH_SLOT, frame->width * texel_size(call), 1);
    place_rows(random, call, COUNTS_SLOT, sizeof(graze_level_counts), 1);
    place_rows(random, call, MAP_SLOT, frame->width, frame->height);
}

static size_t output_size(const trial *call) {
    return call->output == GRAZE_OUTPUT_TEXELS ? texel_size(call) : CHANNELS * sizeof(float);
}

static void choose_run(rng *random, trial *call) {
    size_t count = call->run_count =
        1 + below(random, below(random, 3)
                              ? below(random, 16) ? LONGEST_RUN : QUAD_PIXELS * LONGEST_RUN
                              : 9);
    call->output = below(random, GRAZE_OUTPUT_PLANAR + 1);
    call->values[1] = malloc(count * INPUT_COUNT * sizeof(float));
    call->run_inputs = choose_inputs(random, call, call->values[1], count);
    for (int slot = RUN_SLOT; slot <= (call->has_extras ? PIXELS_LOD_SLOT : BATCHED_SLOT); slot++)
        place_rows(random, call, slot, count * output_size(call), 1);
}

static void require_guards_round(const trial *call, const uint8_t *start, size_t bytes) {
    for (size_t i = 0; i < GUARD_BYTES; i++)
        require(start[-1 - (ptrdiff_t)i] == GUARD && start[bytes + i] == GUARD, call,
                "a guard byte changed");
}

static float value_or_0(const float *values, size_t i) {
    return values ? values[i] : 0;
}

static void run_uvw_calls(const trial *call, const graze_prepared *prepared, uint8_t *out) {
    const graze_coordinates *at = &call->run_inputs;
    const size_t size = output_size(call), count = call->run_count;
    for (size_t i = count; i-- > 0;) {
        const float uvw[] = {at->u[i], at->v[i], at->w[i]}, lod = value_or_0(at->lod, i);
        const float ddx[] = {value_or_0(at->dudx, i), value_or_0(at->dvdx, i),
                             value_or_0(at->dwdx, i)};
        const float ddy[] = {value_or_0(at->dudy, i), value_or_0(at->dvdy, i),
                             value_or_0(at->dwdy, i)};
        graze_sample_pixel_uvw(prepared, uvw, ddx, ddy, lod,
                               out + call->offsets[PIXELS_SLOT] + i * size);
        graze_sample_pixel_lod(prepared, uvw[0], uvw[1], uvw[2], lod,
                               out + call->offsets[PIXELS_LOD_SLOT] + i * size);
        if (i % 4 == 0 && i + 4 <= count)
            graze_sample_quads_uvw(prepared, at->u + i, at->v + i, at->w + i,
                                   at->lod ? at->lod + i : NULL, 1,
                                   out + call->offsets[QUADS_SLOT] + i * size);
    }
    graze_sample_quads_uvw(prepared, at->u, at->v, at->w, at->lod, count / 4,
                           out + call->offsets[BATCHED_SLOT]);
    graze_sample_run_lod(prepared, at, count, out + call->offsets[RUN_LOD_SLOT]);
    /* Planes lie as far apart as the call has pixels. */
    static const int SAME[][2] = {
        {RUN_SLOT, PIXELS_SLOT}, {QUADS_SLOT, BATCHED_SLOT}, {RUN_LOD_SLOT, PIXELS_LOD_SLOT}};
    for (size_t i = 0; i < COUNT_OF(SAME) && call->output != GRAZE_OUTPUT_PLANAR; i++)
        require(
            !memcmp(out + call->offsets[SAME[i][0]], out + call->offsets[SAME[i][1]], count * size),
            call, "two calls differ");
}

/* Pixels and quads go last to first, so that one that wrote too much would spoil another. */
static graze_status run_prepared(const trial *call, uint8_t *out,
                                 const graze_execution *execution) {
    graze_prepared prepared;
    RETURN_IF_ERROR(
        graze_prepare(call->texture, &call->sampler, call->output, execution, &prepared));
    sampling settings; /* which a prepared sampler starts with */
    memcpy(&settings, &prepared, sizeof settings);
    vbmi_trials_run += settings.has_vbmi;
    const graze_coordinates *at = &call->run_inputs;
    size_t size = output_size(call);
    graze_sample_run(&prepared, at, call->run_count, out + call->offsets[RUN_SLOT]);
    for (size_t i = call->run_count; i-- > 0;) {
        graze_sample_pixel(&prepared, at->u[i], at->v[i], value_or_0(at->dudx, i),
                           value_or_0(at->dvdx, i), value_or_0(at->dudy, i),
                           value_or_0(at->dvdy, i), value_or_0(at->lod, i),
                           out + call->offsets[PIXELS_SLOT] + i * size);
        if (i % 4 == 0 && i + 4 <= call->run_count)
            graze_sample_quad(&prepared, at->u + i, at->v + i, at->lod ? at->lod + i : NULL,
                              out + call->offsets[QUADS_SLOT] + i * size);
    }
    graze_sample_quads(&prepared, at->u, at->v, at->lod, call->run_count / 4,
                       out + call->offsets[BATCHED_SLOT]);
    /* Some cube maps and arrays keep what the calls with no w wrote. */
    if (call->has_extras && call->seed % 8)
        run_uvw_calls(call, &prepared, out);
    for (int slot = RUN_SLOT; slot <= BATCHED_SLOT; slot++)
        require_guards_round(call, out + call->offsets[slot],
                             (slot >= QUADS_SLOT ? call->run_count / 4 * 4 : call->run_count) *
                                 size);
    return GRAZE_OK;
}

static graze_status run_sampling(const trial *call, uint8_t *out,
                                 const graze_execution *execution) {
    RETURN_IF_ERROR(graze_sample_frame(call->texture, &call->sampler, &call->frame,
                                       rows_in(call, out, FRAME_SLOT), execution));
    RETURN_IF_ERROR(graze_sample(call->texture, &call->sampler, &call->frame.coordinates,
                                 call->frame.width, out + call->offsets[BATCH_SLOT], execution));
    RETURN_IF_ERROR(run_prepared(call, out, execution));
    if (call->desc.pyramid != GRAZE_PYRAMID_MIP)
        return GRAZE_OK;
    graze_level_counts counts;
    RETURN_IF_ERROR(
        graze_count_levels(&call->desc, &call->sampler, &call->frame, execution, &counts));
    memcpy(out + call->offsets[COUNTS_SLOT], &counts, offsetof(graze_level_counts, level_count));
    return graze_map_levels(&call->desc, &call->sampler, &call->frame, execution,
                            rows_in(call, out, MAP_SLOT));
}

static void choose_sampling(rng *random, trial *call) {
    call->is_roomy = below(random, 3) == 0;
    choose_texture(random, call);
    choose_sampler(random, call);
    graze_pyramid needed = graze_get_method_info(call->sampler.method)->pyramid;
    bool takes_any = needed == GRAZE_PYRAMID_NONE || call->sampler.mip_filter == GRAZE_FILTER_NONE;
    call->desc.pyramid = call->is_dense ? GRAZE_PYRAMID_DENSE
                         : takes_any    ? below(random, 3)
                                        : needed;
    if (call->desc.is_cube && call->desc.pyramid == GRAZE_PYRAMID_RIP)
        call->desc.pyramid = GRAZE_PYRAMID_MIP;
    call->desc.layout = below(random, GRAZE_LAYOUT_FAST + 1);
    require(!graze_texture_create(&call->desc, call->level0, NULL, &call->texture), call,
            "no texture");
    bool has_level_2 =
        (call->is_dense || call->desc.pyramid == GRAZE_PYRAMID_MIP) && call->desc.width > 3;
    if (has_level_2 && !call->is_large && below(random, 6) == 0)
        require(!graze_texture_drop_levels(call->texture, 1 + below(random, 2)), call, "no drop");
    if (has_level_2 && !call->is_large && below(random, 8) == 0)
        call->sampler.base_level = (uint8_t)(1 + below(random, 2));
    choose_frame(random, call);
    choose_run(random, call);
    call->run = run_sampling;
}

/* Says which call wrote the first wrong byte, and with what settings. */
static void describe_sampling(const trial *call, ptrdiff_t byte) {
    static const char *const calls[] = {"frame",      "batch",        "counts", "map",
                                        "run",        "pixels",       "quads",  "batched quads",
                                        "run at lod", "pixels at lod"};
    int slot = call->has_extras ? PIXELS_LOD_SLOT : BATCHED_SLOT;
    while (slot > FRAME_SLOT && byte < call->offsets[slot])
        slot--;
    const graze_texture_desc *desc = &call->desc;
    const graze_sampler *sampler = &call->sampler;
    fprintf(
        stderr,
        "byte %td of the %s (width %u, run %zu, output %u): %s, n %u, rule %u, addresses %d %d, "
        "filters %d %d %d; %ux%u, format %u, colour %u, wraps %u %u, layout %u, layers %u\n",
        byte - call->offsets[slot], calls[slot], call->frame.width, call->run_count, call->output,
        graze_get_method_info(sampler->method)->name, sampler->n, sampler->level_rule,
        sampler->address_u, sampler->address_v, sampler->mag_filter, sampler->min_filter,
        sampler->mip_filter, desc->width, desc->height, desc->format, desc->color, desc->wrap_u,
        desc->wrap_v, desc->layout, layers_of(desc));
}

static uint8_t *run_guarded(const trial *call, graze_execution execution) {
    require(call->out_bytes > GUARD_BYTES, call, "it has no output");
    uint8_t *out = malloc(call->out_bytes);
    memset(out, GUARD, call->out_bytes);
    graze_status status = call->run(call, out, &execution);
    require(status == GRAZE_OK, call, graze_status_text(status));
    require_guards_round(call, out + GUARD_BYTES, call->out_bytes - (size_t)2 * GUARD_BYTES);
    return out;
}

static ptrdiff_t first_difference(const uint8_t *a, const uint8_t *b) {
    ptrdiff_t byte = 0;
    while (a[byte] == b[byte])
        byte++;
    return byte;
}

/* A pool with no threads, so that work is split on every platform. */
static void run_last_task_first(void *context, graze_task *task, void *job, uint32_t count) {
    (void)context;
    while (count-- > 0)
        task(job, count);
}

static void compare_backend(const trial *call, graze_execution execution, const uint8_t *golden) {
    uint8_t *out = run_guarded(call, execution);
    bool is_same = memcmp(out, golden, call->out_bytes) == 0;
    if (!is_same && call->texture)
        describe_sampling(call, first_difference(out, golden));
    else if (!is_same)
        fprintf(stderr,
                "byte %td: %ux%u, format %u from %u, pyramid %u, kernel %u, alpha %u, layers %u\n",
                first_difference(out, golden), call->desc.width, call->desc.height,
                call->desc.format, call->desc.source_format, call->desc.pyramid, call->desc.kernel,
                call->desc.alpha, layers_of(&call->desc));
    require(is_same, call, graze_backend_name(execution.backend));
    trials_run[execution.backend]++;
    free(out);
}

/* Emulated, AVX-512 runs as on a CPU without VBMI and as on one with it, whatever this one has. */
static void compare_variants(const trial *call, graze_execution execution, const uint8_t *golden) {
#ifdef GRAZE_EMULATE_AVX512
    if (execution.backend == GRAZE_BACKEND_AVX512 && call->texture) {
        for (x86_level level = X86_AVX512; level <= X86_AVX512_VBMI; level++) {
            graze_known_x86_level = level;
            compare_backend(call, execution, golden);
        }
        graze_known_x86_level = X86_UNKNOWN;
        return;
    }
#endif
    compare_backend(call, execution, golden);
}

static void compare_backends(rng *inputs, trial *call, uint64_t *checksum) {
    static const graze_thread_pool pool = {.run = run_last_task_first};
    /* Apart from the inputs' own, so that a new back end changes no checksum. */
    rng *random = &(rng){next_bits(inputs)};
    uint8_t *golden = run_guarded(call, (graze_execution){.backend = GRAZE_BACKEND_GOLDEN});
    for (size_t i = 0; i < call->out_bytes; i++)
        *checksum = (*checksum ^ golden[i]) * 0x100000001b3U;
    for (graze_backend backend = GRAZE_BACKEND_GOLDEN; graze_backend_name(backend); backend++) {
        /* A tiny cache makes small inputs split into bands and tiles as large ones do. */
        graze_execution execution = {.backend = backend, .cache_bytes = 256};
        execution.threads = below(random, 4) ? 1 : 2 + below(random, 2);
        execution.pool = below(random, 3) || !graze_has_openmp() ? &pool : NULL;
        if (graze_backend_available(backend))
            compare_variants(call, execution, golden);
    }
    free(golden);
    free(call->source);
    graze_texture_destroy(call->texture);
}

typedef enum texture_choice { USUAL, LARGE, DENSE, EXTRAS } texture_choice;

static void compare_build(rng *random, uint64_t seed, texture_choice choice, uint64_t *checksum) {
    trial call = {.kind = "a build differs",
                  .seed = seed,
                  .is_dense = choice == DENSE || (choice == EXTRAS && seed % 7 == 0),
                  .has_extras = choice == EXTRAS,
                  .out_bytes = GUARD_BYTES};
    choose_build(random, &call);
    compare_backends(random, &call, checksum);
}

static void compare_sampling(rng *random, uint64_t seed, texture_choice choice,
                             uint64_t *checksum) {
    trial call = {.kind = "a frame differs",
                  .seed = seed,
                  .is_large = choice == LARGE,
                  .is_dense = choice == DENSE || (choice == EXTRAS && seed % 7 == 0),
                  .has_extras = choice == EXTRAS,
                  .out_bytes = GUARD_BYTES};
    choose_sampling(random, &call);
    compare_backends(random, &call, checksum);
    free(call.values[0]);
    free(call.values[1]);
}

static void list_backends(const char *heading, bool has_run) {
    fprintf(stderr, "equivalence: %s:", heading);
    for (graze_backend backend = GRAZE_BACKEND_GOLDEN; graze_backend_name(backend); backend++)
        if ((trials_run[backend] > 0) == has_run)
            fprintf(stderr, " %s", graze_backend_name(backend));
    if ((vbmi_trials_run > 0) == has_run)
        fputs(" avx512-vbmi", stderr);
    fputc('\n', stderr);
}

int main(int argc, char **argv) {
    uint64_t rounds = argc > 1 ? strtoull(argv[1], NULL, 10) : 3000;
    uint64_t first_seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    uint64_t builds = 0;
    uint64_t frames = 0;
    uint64_t dense = 0;
    uint64_t extras = 0;
    fprintf(stderr, "equivalence: %" PRIu64 " rounds from seed %" PRIu64 "\n", rounds, first_seed);
    for (uint64_t seed = first_seed; seed < first_seed + rounds; seed++) {
        rng random = {seed};
        compare_build(&random, seed, USUAL, &builds);
        for (int i = 0; i < SAMPLINGS_PER_ROUND; i++)
            compare_sampling(&random, seed, USUAL, &frames);
        if (seed % ROUNDS_PER_LARGE_TEXTURE == 0)
            compare_sampling(&random, seed, LARGE, &(uint64_t){0});
        if (seed % 2 == 0) {
            compare_build(&random, seed, DENSE, &dense);
            compare_sampling(&random, seed, DENSE, &dense);
        } else {
            compare_build(&random, seed, EXTRAS, &extras);
        }
        compare_sampling(&random, seed, EXTRAS, &extras);
    }
    list_backends("ran", true);
    list_backends("left out, as this build or CPU lacks them", false);
    printf("builds %016" PRIx64 "\nframes %016" PRIx64 "\ndense %016" PRIx64 "\nextras %016" PRIx64
           "\n",
           builds, frames, dense, extras);
    return 0;
}
