#include "copy.h"

#include "core/parallel.h"
#include "texel/constants.h"

typedef struct row_copy {
    conversion how;
    graze_const_pixels source;
    level_view target;
    graze_backend backend;
} row_copy;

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
    const row_copy *job = context;
    const texel_kind kind = job->how.to;
    const size_t bytes = (size_t)(job->target.width * texel_bytes(kind));
    for (int y = top; y < end; y++) {
        const uint8_t *source = (const uint8_t *)job->source.data + y * job->source.stride;
        uint8_t *row = row_of(&job->target, y);
        if (job->how.from) {
            graze_row_functions[job->backend]->convert(job->how, source, job->target.width, row);
            continue;
        }
        memmove(row, source, bytes);
        if (kind == RGBA16F && is_built(RGBA16F))
            clear_if_not_finite(sizeof(uint16_t), row, bytes);
        else if (is_float(kind) && (is_built(RGBA32F) || is_built(R32F)))
            clear_if_not_finite(sizeof(float), row, bytes);
    }
}

void graze_copy_rows(conversion how, graze_const_pixels source, const level_view *target,
                     const executor *run) {
    executor shared =
        narrowed_to_bytes(run, (int64_t)target->width * target->height * texel_bytes(how.to));
    parallel_for_even_shares(&shared, target->height, copy_rows,
                             &(row_copy){how, source, *target, run->backend});
}
