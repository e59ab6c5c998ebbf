/* Walks a row of a frame as spans of pixels, each with a footprint of its own. */
#include "coverage.h"

static bool is_covered_below(const graze_frame *frame, const span *pixels) {
    int below = pixels->y + 1;
    return below < (int)frame->height &&
           (!frame->coverage.data ||
            !memchr(coverage_row(frame, below) + pixels->x, 0, (size_t)pixels->count));
}

static void subtract(const float *from, const float *values, int count, float *restrict out) {
    for (int i = 0; i < count; i++)
        out[i] = from[i] - values[i];
}

/* Differences of one coordinate along x and y: forward, else backward, else 0. */
static void take_differences(const graze_frame *frame, const span *pixels, const float *values,
                             float *along_x, float *along_y) {
    ptrdiff_t pitch = frame->stride / (ptrdiff_t)sizeof(float);
    int last = pixels->count - 1;
    subtract(values + 1, values, last, along_x);
    along_x[last] =
        is_covered(frame, pixels->x + last + 1, pixels->y)   ? values[last + 1] - values[last]
        : is_covered(frame, pixels->x + last - 1, pixels->y) ? values[last] - values[last - 1]
                                                             : 0;
    /* A test at each pixel would cost more than half of a bilinear sample. */
    if (is_covered_below(frame, pixels)) {
        subtract(values + pitch, values, pixels->count, along_y);
        return;
    }
    for (int i = 0; i <= last; i++)
        along_y[i] = is_covered(frame, pixels->x + i, pixels->y + 1) ? values[i + pitch] - values[i]
                     : is_covered(frame, pixels->x + i, pixels->y - 1)
                         ? values[i] - values[i - pitch]
                         : 0;
}

static void visit_run(const frame_walk *walk, const graze_frame *frame, int x, int y, int count,
                      tally *totals) {
    span pixels;
    float differences[6][SPAN_PIXELS];
    const ptrdiff_t offset = y * (frame->stride / (ptrdiff_t)sizeof(float)) + x;
    const float *layers = frame->coordinates.w;
    if (frame->plane)
        pixels =
            (span){.count = count, .w = layers ? layers + offset : NULL, .plane = frame->plane};
    else
        span_at(true, &frame->coordinates, offset, count, &pixels);
    pixels.x = x;
    pixels.y = y;
    if (!frame->plane && !frame->coordinates.dudx) {
        take_differences(frame, &pixels, pixels.u, differences[0], differences[2]);
        take_differences(frame, &pixels, pixels.v, differences[1], differences[3]);
        pixels.dudx = differences[0];
        pixels.dvdx = differences[1];
        pixels.dudy = differences[2];
        pixels.dvdy = differences[3];
        if (walk->settings.is_cube && pixels.w)
            take_differences(frame, &pixels, pixels.w, differences[4], differences[5]);
        pixels.dwdx = differences[4];
        pixels.dwdy = differences[5];
    }
    if (walk->write)
        walk->write(walk, &pixels, target_at(walk, x, y));
    else
        walk->count(walk, &pixels, NULL, totals);
}

void graze_visit_pixel_row(const frame_walk *walk, const graze_frame *frame, int x, int end, int y,
                           tally *totals) {
    if (frame->plane && !walk->settings.is_cube)
        clip_to_horizon(frame->plane, y, &x, &end);
    if (!frame->coverage.data) {
        if (x < end)
            visit_run(walk, frame, x, y, end - x, totals);
        return;
    }
    const uint8_t *covered = coverage_row(frame, y);
    while (x < end) {
        if (!covered[x]) {
            x++;
            continue;
        }
        const uint8_t *gap = memchr(covered + x, 0, (size_t)(end - x));
        int run_end = gap ? (int)(gap - covered) : end;
        visit_run(walk, frame, x, y, run_end - x, totals);
        x = run_end;
    }
}
