#include "contents.h"

#include "build/copy.h"
#include "core/parallel.h"
#include "texel/golden.h"

/* In the stored texels, or in the decoded ones. */
static level_view view_part(const graze_texture *texture, uint8_t *block, ptrdiff_t texel_size,
                            texture_part part) {
    const level_place *place = &texture->levels[part.level];
    const ptrdiff_t pitch = pitch_of(place);
    const ptrdiff_t corner =
        first_texel(texture, part.layer, place) + part.box.y * pitch + part.box.x;
    return (level_view){block + corner * texel_size, pitch * texel_size, part.box.width,
                        part.box.height};
}

static level_view view_stored(const graze_texture *texture, texture_part part) {
    return view_part(texture, texture->texels, texel_bytes(texture->kind), part);
}

level_view graze_view_level(const void *texture, int layer, int level) {
    return view_stored(texture, whole_level(texture, layer, level));
}

void graze_copy_texels(graze_texture *texture, texture_part part, graze_const_pixels source,
                       const executor *run) {
    const level_view target = view_stored(texture, part);
    graze_copy_rows(conversion_into(texture, source.data), source, &target, run);
}

graze_status graze_move_texels(graze_texture *texture, texture_part part, graze_const_pixels source,
                               const executor *run) {
    const level_view target = view_stored(texture, part);
    const uint8_t *top = source.data;
    const uint8_t *bottom = top + (target.height - 1) * source.stride;
    ptrdiff_t row_bytes = target.width * texel_bytes(texture->kind);
    const uint8_t *target_end = row_of(&target, target.height - 1) + row_bytes;
    bool overlaps = (top < bottom ? top : bottom) < target_end &&
                    (top < bottom ? bottom : top) + row_bytes > target.data;
    if (overlaps && target.height > 1 && source.stride != target.stride)
        return GRAZE_ERROR_RECT;
    for (int i = 0; i < target.height; i++) {
        int y = top < target.data ? target.height - 1 - i : i;
        graze_copy_rows(conversion_into(texture, top),
                        (graze_const_pixels){top + y * source.stride, 0},
                        &(level_view){row_of(&target, y), 0, target.width, 1}, run);
    }
    return GRAZE_OK;
}

void graze_decode_texels(const uint8_t *restrict codes, int count, uint8_t *restrict decoded) {
    for (ptrdiff_t x = 0; x < count; x++) {
        uint64_t texel = 0;
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            texel |= (uint64_t)srgb8_probe_value(codes[CHANNELS * x + c], c) << 16 * c;
        texel ^= DECODED_SIGN * UINT64_C(0x0001000100010001);
        memcpy(decoded + DECODED_TEXEL_BYTES * x, &texel, sizeof texel);
    }
}

/* The context is two views: of the codes, and of where they go. */
static void decode_rows(void *context, int top, int end, int thread) {
    (void)thread;
    const level_view *views = context;
    for (int y = top; y < end; y++)
        graze_decode_texels(row_of(&views[0], y), views[0].width, row_of(&views[1], y));
}

static bool is_within(int index, int first, int count) {
    return index >= first && index < first + count;
}

/* The texel that the apron at `index`, which is -1 or `side`, stands for or lies beside. */
static int apron_source(int index, int side, graze_wrap wrap) {
    return (index < 0) == (wrap == GRAZE_WRAP_REPEAT) ? side - 1 : 0;
}

ALWAYS_INLINE void fill_apron_of_size(ptrdiff_t size, const graze_texture *texture,
                                      const level_place *place, texel_box box, level_view view,
                                      const uint8_t *border) {
    uint8_t *origin = view.data - box.y * view.stride - box.x * size;
    for (int x = -1; x <= place->width; x += place->width + 1) {
        int source = apron_source(x, place->width, texture->wrap_u);
        if (!is_within(source, box.x, box.width))
            continue;
        for (int y = box.y; y < box.y + box.height; y++) {
            uint8_t *row = origin + y * view.stride;
            memcpy(row + x * size,
                   texture->wrap_u == GRAZE_WRAP_BORDER ? border : row + source * size,
                   (size_t)size);
        }
    }
    for (int y = -1; y <= place->height; y += place->height + 1) {
        int source = apron_source(y, place->height, texture->wrap_v);
        if (!is_within(source, box.y, box.height))
            continue;
        uint8_t *row = origin + y * view.stride;
        const uint8_t *from = origin + source * view.stride;
        bool is_border = texture->wrap_v == GRAZE_WRAP_BORDER;
        memcpy(row - size, is_border ? border : from - size, (size_t)size);
        memcpy(row + place->width * size, is_border ? border : from + place->width * size,
               (size_t)size);
        if (is_border)
            for (int x = box.x; x < box.x + box.width; x++)
                memcpy(row + x * size, border, (size_t)size);
        else
            memcpy(row + box.x * size, from + box.x * size, (size_t)(box.width * size));
    }
}

/* Fills the parts of the apron that the box decides. Common texels are moved with no call. */
static void fill_apron(ptrdiff_t size, const graze_texture *texture, texture_part part,
                       level_view view, const uint8_t *border) {
    const level_place *place = &texture->levels[part.level];
    if (texture->shape.is_cube)
        return;
    if (size == sizeof(uint32_t))
        fill_apron_of_size(sizeof(uint32_t), texture, place, part.box, view, border);
    else
        fill_apron_of_size(size, texture, place, part.box, view, border);
}

void graze_border_texel(const graze_texture *texture, uint8_t *texel) {
    texel_kind kind = texture->kind;
    for (int c = 0; c < channel_count(kind); c++) {
        int code = texture->border[stored_channel(texture->is_bgra, c)];
        if (is_float(kind))
            write_float(kind, texel, 0, c, (float)code / UINT16_MAX);
        else
            write_code(kind, texel, 0, c, code);
    }
}

void graze_publish_texels(graze_texture *texture, texture_part part, const executor *run) {
    const level_view stored = view_stored(texture, part);
    uint8_t stored_border[sizeof(any_texel)] = {0};
    if (has_border(texture))
        graze_border_texel(texture, stored_border);
    fill_apron(texel_bytes(texture->kind), texture, part, stored, stored_border);
    if (!texture->decoded)
        return;
    const level_view decoded = view_part(texture, texture->decoded, DECODED_TEXEL_BYTES, part);
    executor shared =
        narrowed_to_bytes(run, (int64_t)stored.height * stored.width * DECODED_TEXEL_BYTES);
    parallel_for_even_shares(&shared, stored.height, decode_rows, (level_view[]){stored, decoded});
    uint8_t border[DECODED_TEXEL_BYTES];
    graze_decode_texels(stored_border, 1, border);
    fill_apron(DECODED_TEXEL_BYTES, texture, part, decoded, border);
}

void graze_publish_texture(graze_texture *texture, const executor *run) {
    for (int level = texture->first_level; level < texture->shape.level_count; level++) {
        for (int layer = 0; layer < texture->shape.layer_count; layer++)
            graze_publish_texels(texture, whole_level(texture, layer, level), run);
        graze_join_faces(texture, level);
    }
}
