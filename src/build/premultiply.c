/* Multiplies colours by their alpha. Done once for a texture, so every back end shares it. */
#include "core/parallel.h"
#include "texel/golden.h"
#include "texture/layout.h"

typedef struct premultiplication {
    texel_kind kind;
    graze_const_pixels source;
    graze_pixels target;
    int width;
} premultiplication;

ALWAYS_INLINE void premultiply_row(texel_kind kind, uint8_t *row, int width) {
    for (int x = 0; channel_count(kind) == CHANNELS && x < width; x++) {
        float alpha = fetch_channel(kind, row, x, ALPHA);
        if (alpha == linear_white(kind, ALPHA))
            continue;
        UNROLL
        for (int c = 0; c < ALPHA; c++) {
            /* In double, where the product of two 16-bit codes is exact. */
            double product =
                (double)fetch_channel(kind, row, x, c) * alpha / linear_white(kind, ALPHA);
            if (is_float(kind) || is_srgb(kind))
                store_channel(kind, row, x, c, (float)product, false);
            else
                write_code(kind, row, x, c, (int)(product + 0.5));
        }
    }
}

static void premultiply_rows(void *context, int top, int end, int thread) {
    (void)thread;
    const premultiplication *job = context;
    for (int y = top; y < end; y++) {
        uint8_t *row = (uint8_t *)job->target.data + y * job->target.stride;
        memmove(row, (const uint8_t *)job->source.data + y * job->source.stride,
                (size_t)(job->width * texel_bytes(job->kind)));
        SPECIALISE(job->kind, premultiply_row, row, job->width);
    }
}

graze_status graze_premultiply(const graze_texture_desc *desc, graze_const_pixels source,
                               graze_pixels target, const graze_execution *execution) {
    pyramid_shape shape;
    executor run;
    RETURN_IF_ERROR(graze_shape_of(desc, &shape));
    RETURN_IF_ERROR(graze_resolve_execution(execution, &run));
    if (!source.data || !target.data)
        return GRAZE_ERROR_NULL;
    if (desc->color == GRAZE_COLOR_NORMAL || desc->source_format)
        return GRAZE_ERROR_OPTION;
    premultiplication job = {kind_of(desc), source, target, shape.width};
    ptrdiff_t row_bytes = shape.width * texel_bytes(job.kind);
    RETURN_IF_ERROR(resolve_stride(&job.source.stride, row_bytes));
    RETURN_IF_ERROR(resolve_stride(&job.target.stride, row_bytes));
    const int rows = shape.layer_count * shape.height;
    executor shared = narrowed_to_bytes(&run, (int64_t)8 * rows * row_bytes);
    parallel_for_even_shares(&shared, rows, premultiply_rows, &job);
    return GRAZE_OK;
}
