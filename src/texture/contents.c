#include "contents.h"

#include "core/parallel.h"
#include "texel/constants.h"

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
} row_transfer;

static void copy_rows(void *context, int top, int end, int thread) {
    (void)thread;
    const row_transfer *job = context;
    for (int y = top; y < end; y++)
        memmove(job->target.corner + y * job->target.stride,
                (const uint8_t *)job->source.data + y * job->source.stride,
                (size_t)(job->width * job->target.texel_size));
}

static void transfer_rows(const executor *run, int height, parallel_task *task, row_transfer *job) {
    executor shared = narrowed_to_bytes(run, (int64_t)height * job->width * job->target.texel_size);
    parallel_for_even_shares(&shared, height, task, job);
}

void graze_copy_texels(graze_texture *texture, int level, texel_box box, graze_const_pixels source,
                       const executor *run) {
    box_view target =
        view_box(texture->texels, texel_bytes(texture->kind), &texture->levels[level], box);
    transfer_rows(run, box.height, copy_rows, &(row_transfer){source, target, box.width});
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
        return GRAZE_ERROR_OPTION;
    row_transfer job = {source, target, box.width};
    for (int i = 0; i < box.height; i++) {
        int y = top < target.corner ? box.height - 1 - i : i;
        copy_rows(&job, y, y + 1, 0);
    }
    return GRAZE_OK;
}

static void decode_texels(const uint8_t *restrict codes, int count, uint8_t *restrict decoded) {
    for (ptrdiff_t x = 0; x < count; x++) {
        UNROLL
        for (int c = 0; c < CHANNELS; c++) {
            uint16_t value =
                (uint16_t)(srgb8_probe_value(codes[CHANNELS * x + c], c) ^ DECODED_SIGN);
            memcpy(decoded + (CHANNELS * x + c) * (ptrdiff_t)sizeof value, &value, sizeof value);
        }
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

/* Fills the parts of the apron that stand for texels of the box, or lie beside it as a border. */
static void fill_apron(const graze_texture *texture, const level_place *place, texel_box box,
                       box_view view, const uint8_t *border) {
    ptrdiff_t size = view.texel_size;
    for (int x = -1; x <= place->width; x += place->width + 1) {
        int source = wrap_index(x, place->width, texture->wrap_u);
        for (int y = 0; y < box.height && is_within(source, box.x, box.width); y++) {
            uint8_t *row = view.corner + y * view.stride - box.x * size;
            memcpy(row + x * size,
                   texture->wrap_u == GRAZE_WRAP_BORDER ? border : row + source * size,
                   (size_t)size);
        }
    }
    for (int y = -1; y <= place->height; y += place->height + 1) {
        int source = wrap_index(y, place->height, texture->wrap_v);
        if (!is_within(source, box.y, box.height))
            continue;
        uint8_t *row = view.corner + (y - box.y) * view.stride - box.x * size;
        const int firsts[] = {-1, box.x, place->width};
        const int counts[] = {1, box.width, 1};
        for (size_t part = 0; part < COUNT_OF(firsts); part++) {
            uint8_t *out = row + firsts[part] * size;
            if (texture->wrap_v != GRAZE_WRAP_BORDER)
                memcpy(out, out + (source - y) * view.stride, (size_t)(counts[part] * size));
            else
                for (int x = 0; x < counts[part]; x++)
                    memcpy(out + x * size, border, (size_t)size);
        }
    }
}

void graze_publish_texels(graze_texture *texture, int level, texel_box box, const executor *run) {
    const level_place *place = &texture->levels[level];
    box_view stored = view_box(texture->texels, texel_bytes(texture->kind), place, box);
    fill_apron(texture, place, box, stored, texture->border);
    if (!texture->decoded)
        return;
    box_view decoded = view_box(texture->decoded, DECODED_TEXEL_BYTES, place, box);
    transfer_rows(run, box.height, decode_rows,
                  &(row_transfer){{stored.corner, stored.stride}, decoded, box.width});
    uint8_t border[DECODED_TEXEL_BYTES];
    decode_texels(texture->border, 1, border);
    fill_apron(texture, place, box, decoded, border);
}
