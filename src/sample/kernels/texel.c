/* The reader of a single texel. A span's are all placed first, without knowing their kind. */
#include "address.h"
#include "output.h"

typedef struct placed_texels {
    lane_indices index;
    vint outside;
} placed_texels;

ALWAYS_INLINE texels read_placed(texel_kind kind, const sampling *settings,
                                 const placed_texels *placed) {
    return with_border(kind, settings,
                       gather_listed(kind, settings->texture->texels, placed->index.lanes),
                       placed->outside);
}

/* Any kind of the same size serves. */
ALWAYS_INLINE void copy_texels(texel_kind kind, const sampling *settings,
                               const placed_texels *placed, int count, uint8_t *out) {
    const size_t size = (size_t)texel_bytes(kind);
    const uint8_t *base = settings->texture->texels;
    for (int x = 0; x < count; x += LANES, placed++) {
        /* Texels of several words would only be taken apart and put together again. */
        if (size <= 4 || settings->has_foreign_apron)
            write_texels(kind, out, x, count, read_placed(kind, settings, placed));
        else
            for (int lane = 0; lane < min_int(LANES, count - x); lane++)
                memcpy(out + (size_t)(x + lane) * size, base + placed->index.lanes[lane] * size,
                       size);
    }
}

ALWAYS_INLINE void convert_texels(texel_kind kind, const sampling *settings,
                                  const placed_texels *placed, const span *pixels, uint8_t *out) {
    for (int x = 0; x < pixels->count; x += LANES, placed++) {
        texels found = read_placed(kind, settings, placed);
        vfloat linear[CHANNELS];
        fetch(kind, found, linear);
        /* As a sum would, this takes the sign from a zero. */
        for (int c = 0; is_float(kind) && c < CHANNELS; c++)
            linear[c] += 0;
        for (int c = 0; is_srgb8(kind) && c < min_int(channel_count(kind), ALPHA); c++)
            linear[c] = to_float((vint)decode_srgb8_for_probes((vu16)code_of(kind, found, c) << 8));
        write_floats(kind, settings, pixels, x, linear, out);
    }
}

ALWAYS_INLINE vint place_texels(const sampling *settings, const pattern *probes, vint starts,
                                vint *outside) {
    lane_levels levels =
        in_layers(look_up_levels(settings->texture, probes->level, ints(1)), starts);
    vint column = nearest_of(probes->first.u, levels.width, levels.scale.u, settings->address_u);
    vint row = nearest_of(probes->first.v, levels.height, levels.scale.v, settings->address_v);
    return addressed_index(settings, &levels, column, row, outside);
}

__attribute__((noinline)) static void read_span(const sampling *settings, const pattern *probes,
                                                const span *pixels, uint8_t *out) {
    placed_texels placed[SPAN_VECTORS], *next = placed;
    for (int x = 0; x < pixels->count; x += LANES, probes++, next++)
        next->index.vector =
            place_texels(settings, probes, load_layer_starts(settings, pixels, x), &next->outside);
    const ptrdiff_t size = texel_bytes(settings->texture->kind);
    if (settings->output != GRAZE_OUTPUT_TEXELS)
        SPECIALISE(settings->texture->kind, convert_texels, settings, placed, pixels, out);
    else if (size == 4)
        copy_texels(LINEAR8, settings, placed, pixels->count, out);
    else if (size == 1)
        copy_texels(LINEAR_R8, settings, placed, pixels->count, out);
    else if (size == 2)
        copy_texels(LINEAR_RG8, settings, placed, pixels->count, out);
    else if (size == 8)
        copy_texels(LINEAR16, settings, placed, pixels->count, out);
    else
        copy_texels(RGBA32F, settings, placed, pixels->count, out);
}

void KERNEL(read_texel)(const sampling *settings, const pattern *probes, const span *pixels,
                        uint8_t *out) {
    /* A quad would only wait for its indices to come back from memory. */
    if (LANES == 4 && pixels->count == LANES && settings->output == GRAZE_OUTPUT_TEXELS &&
        is_rgba8(settings->texture->kind) && !settings->has_foreign_apron) {
        vint outside, index = place_texels(settings, probes, load_layer_starts(settings, pixels, 0),
                                           &outside);
        store_lanes(out, gather(settings->texture->texels, index, CHANNELS), LANES);
    } else {
        read_span(settings, probes, pixels, out);
    }
}
