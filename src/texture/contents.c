#include "contents.h"

#include "core/parallel.h"
#include "texel/golden.h"

/* A box of the stored texels, or of the decoded ones. */
typedef struct box_view {
    uint8_t *corner;
    ptrdiff_t stride, texel_size;
} box_view;

static box_view view_box(uint8_t *block, ptrdiff_t texel_size, const level_place *place,
                         texel_box box) {
    graze_pixels level = pixels_in_block(block, place, texel_size);
    return (box_view){(uint8_t *)level.data + box.y * level.stride + box.x * texel_size,
                      level.stride, texel_size};
}

typedef struct row_transfer {
    graze_const_pixels source;
    box_view target;
    int width;
    texel_kind kind;
} row_transfer;

ALWAYS_INLINE void clear_if_not_finite(size_t size, uint8_t *values, size_t bytes) {
    for (size_t at = 0; at < bytes; at += size) {
        uint32_t word = 0;
        uint16_t half = 0;
        memcpy(size == sizeof half ? (void *)&half : &word, values + at, size);
        word = (word & FLOAT_EXPONENT) == FLOAT_EXPONENT ? 0 : word;
        half = (half & HALF_EXPONENT) == HALF_EXPONENT ? 0 : half;
        memcpy(values + at, size == sizeof half ? (void *)&half : &word, size);
    }
}

static void copy_rows(void *context, int top, int end, int thread) {
    (void)thread;
    const row_transfer *job = context;
    size_t bytes = (size_t)(job->width * job->target.texel_size);
    for (int y = top; y < end; y++) {
        uint8_t *row = job->target.corner + y * job->target.stride;
        memmove(row, (const uint8_t *)job->source.data + y * job->source.stride, bytes);
        if (job->kind == RGBA16F)
            clear_if_not_finite(sizeof(uint16_t), row, bytes);
        else if (is_float(job->kind))
            clear_if_not_finite(sizeof(float), row, bytes);
    }
}

static void transfer_rows(const executor *run, int height, parallel_task *task, row_transfer *job) {
    executor shared = narrowed_to_bytes(run, (int64_t)height * job->width * job->target.texel_size);
    parallel_for_even_shares(&shared, height, task, job);
}

void graze_copy_texels(graze_texture *texture, int level, texel_box box, graze_const_pixels source,
                       const executor *run) {
    box_view target =
        view_box(texture->texels, texel_bytes(texture->kind), &texture->levels[level], box);
    transfer_rows(run, box.height, copy_rows,
                  &(row_transfer){source, target, box.width, texture->kind});
}

graze_status graze_move_texels(graze_texture *texture, texel_box box, graze_const_pixels source) {
    box_view target =
        view_box(texture->texels, texel_bytes(texture->kind), &texture->levels[0], box);
    const uint8_t *top = source.data;
    const uint8_t *bottom = top + (box.height - 1) * source.stride;
    ptrdiff_t row_bytes = box.width * target.texel_size;
    const uint8_t *target_end = target.corner + (box.height - 1) * target.stride + row_bytes;
    bool overlaps = (top < bottom ? top : bottom) < target_end &&
                    (top < bottom ? bottom : top) + row_bytes > target.corner;
    if (overlaps && box.height > 1 && source.stride != target.stride)
        return GRAZE_ERROR_RECT;
    row_transfer job = {source, target, box.width, texture->kind};
    for (int i = 0; i < box.height; i++) {
        int y = top < target.corner ? box.height - 1 - i : i;
        copy_rows(&job, y, y + 1, 0);
    }
    return GRAZE_OK;
}

static void decode_texels(const uint8_t *restrict codes, int count, uint8_t *restrict decoded) {
    for (ptrdiff_t x = 0; x < count; x++) {
        uint64_t texel = 0;
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            texel |= (uint64_t)srgb8_probe_value(codes[CHANNELS * x + c], c) << 16 * c;
        texel ^= DECODED_SIGN * UINT64_C(0x0001000100010001);
        memcpy(decoded + DECODED_TEXEL_BYTES * x, &texel, sizeof texel);
    }
}

static void decode_rows(void *context, int top, int end, int thread) {
    (void)thread;
    const row_transfer *job = context;
    for (int y = top; y < end; y++)
        decode_texels((const uint8_t *)job->source.data + y * job->source.stride, job->width,
                      job->target.corner + y * job->target.stride);
}

static bool is_within(int index, int first, int count) {
    return index >= first && index < first + count;
}

/* The texel that the apron at `index`, which is -1 or `side`, stands for or lies beside. */
static int apron_source(int index, int side, graze_wrap wrap) {
    return (index < 0) == (wrap == GRAZE_WRAP_REPEAT) ? side - 1 : 0;
}

ALWAYS_INLINE void fill_apron_of_size(ptrdiff_t size, const graze_texture *texture,
                                      const level_place *place, texel_box box, box_view view,
                                      const uint8_t *border) {
    uint8_t *origin = view.corner - box.y * view.stride - box.x * size;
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
ALWAYS_INLINE void fill_apron(const graze_texture *texture, const level_place *place, texel_box box,
                              box_view view, const uint8_t *border) {
    if (view.texel_size == sizeof(uint32_t))
        fill_apron_of_size(sizeof(uint32_t), texture, place, box, view, border);
    else
        fill_apron_of_size(view.texel_size, texture, place, box, view, border);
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

void graze_publish_texels(graze_texture *texture, int level, texel_box box, const executor *run) {
    const level_place *place = &texture->levels[level];
    box_view stored = view_box(texture->texels, texel_bytes(texture->kind), place, box);
    uint8_t stored_border[sizeof(any_texel)] = {0};
    if (has_border(texture))
        graze_border_texel(texture, stored_border);
    fill_apron(texture, place, box, stored, stored_border);
    if (!texture->decoded)
        return;
    box_view decoded = view_box(texture->decoded, DECODED_TEXEL_BYTES, place, box);
    transfer_rows(run, box.height, decode_rows,
                  &(row_transfer){{stored.corner, stored.stride}, decoded, box.width, SRGB8});
    uint8_t border[DECODED_TEXEL_BYTES];
    decode_texels(stored_border, 1, border);
    fill_apron(texture, place, box, decoded, border);
}
