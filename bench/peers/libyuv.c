/* A mip chain from libyuv's box scaler, level by level. */
#include <graze/plugin.h>

#include <libyuv/scale.h>
#include <libyuv/scale_argb.h>
#include <libyuv/scale_uv.h>
#include <libyuv/version.h>
#include <stdio.h>

/* Below this many texels, a second thread costs more than it saves. */
enum { SMALLEST_SHARED_LEVEL = 128 * 128 };

static int halve(int side) {
    return side > 1 ? side / 2 : 1;
}

static int scale_whole(graze_format format, graze_const_pixels source, int width, int height,
                       uint8_t *target, int stride) {
    if (format != GRAZE_FORMAT_R8)
        return (format == GRAZE_FORMAT_RG8 ? UVScale : ARGBScale)(
            source.data, (int)source.stride, width, height, target, stride, halve(width),
            halve(height), kFilterBox);
    ScalePlane(source.data, (int)source.stride, width, height, target, stride, halve(width),
               halve(height), kFilterBox);
    return 0;
}

static const char *build(void *state, const graze_pixels *levels) {
    const graze_plugin_job *job = state;
    graze_const_pixels source = job->levels[0];
    int width = (int)job->texture->width;
    int height = (int)job->texture->height;
    graze_format format = job->texture->format;
    bool is_narrow = format == GRAZE_FORMAT_R8 || format == GRAZE_FORMAT_RG8;
    int failed = 0;
    for (uint32_t level = 1; level < job->level_count; level++) {
        /* libyuv has no threads of its own, but can scale any band of four channels. With
         * fewer, a band is an image of its own, which gives the same only when halved exactly. */
        int rows = halve(height);
        int bands = halve(width) * rows >= SMALLEST_SHARED_LEVEL && rows >= (int)job->threads &&
                            !(is_narrow && (width % 2 || height % 2))
                        ? (int)job->threads
                        : 1;
        uint8_t *target = levels[level].data;
        int stride = (int)levels[level].stride;
        if (bands == 1) {
            failed |= scale_whole(format, source, width, height, target, stride);
        } else if (is_narrow) {
#pragma omp parallel for num_threads(bands) reduction(| : failed)
            for (int band = 0; band < bands; band++) {
                ptrdiff_t top = rows * band / bands, end = rows * (band + 1) / bands;
                graze_const_pixels part = {(const uint8_t *)source.data + 2 * top * source.stride,
                                           source.stride};
                failed |= scale_whole(format, part, width, (int)(2 * (end - top)),
                                      target + top * stride, stride);
            }
        } else {
#pragma omp parallel for num_threads(bands) reduction(| : failed)
            for (int band = 0; band < bands; band++) {
                int top = rows * band / bands;
                failed |= ARGBScaleClip(source.data, (int)source.stride, width, height, target,
                                        stride, halve(width), rows, 0, top, halve(width),
                                        rows * (band + 1) / bands - top, kFilterBox);
            }
        }
        source = (graze_const_pixels){target, stride};
        width = halve(width);
        height = rows;
    }
    return failed ? "libyuv cannot scale this size" : NULL;
}

static const char *describe(void *state) {
    (void)state;
    static char text[32];
    snprintf(text, sizeof text, "libyuv %d", LIBYUV_VERSION);
    return text;
}

const graze_plugin *graze_get_plugin(void) {
    static const graze_plugin_entry entry = {.name = "libyuv",
                                             .flags = GRAZE_PLUGIN_THREADS | GRAZE_PLUGIN_R8 |
                                                      GRAZE_PLUGIN_RG8 | GRAZE_PLUGIN_BGRA8,
                                             .build = build,
                                             .describe = describe};
    static const graze_plugin plugin = {GRAZE_PLUGIN_VERSION, 1, &entry};
    return &plugin;
}
