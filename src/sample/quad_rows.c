/* Walks two rows of a frame as spans of 2x2 quads. A quad is sampled whole if any of its pixels is
 * covered, and only those are kept. */
#include "coverage.h"

/* A span's pixels wait on the stack, so the widest texels take shorter spans. */
enum { SPAN_WIDTH = 2 * SPAN_PIXELS, SPAN_BYTES = 8 * QUAD_PIXELS * SPAN_PIXELS };

/* Sets a bit for each covered pixel of each quad. Returns whether that is all of them. */
static bool find_covered(const graze_frame *frame, int x, int end, int y, uint8_t *covered) {
    int firsts[2] = {x, x}, ends[2] = {end, y + 1 < (int)frame->height ? end : x};
    bool is_whole = (end - x) % 2 == 0;
    for (int row = 0; row < 2; row++) {
        if (frame->plane && ends[row] > x)
            clip_to_horizon(frame->plane, y + row, &firsts[row], &ends[row]);
        is_whole = is_whole && ends[row] - firsts[row] == end - x &&
                   !(frame->coverage.data &&
                     memchr(coverage_row(frame, y + row) + x, 0, (size_t)(end - x)));
    }
    memset(covered, is_whole ? WHOLE_QUAD : 0, SPAN_PIXELS);
    for (int row = 0; row < 2 && !is_whole; row++) {
        uint8_t is_shown[SPAN_WIDTH] = {0};
        size_t count = (size_t)(ends[row] - firsts[row]);
        if (frame->coverage.data && count > 0)
            memcpy(is_shown + (firsts[row] - x), coverage_row(frame, y + row) + firsts[row], count);
        else
            memset(is_shown + (firsts[row] - x), 1, count);
        for (ptrdiff_t i = 0; i < SPAN_PIXELS; i++)
            covered[i] |=
                (uint8_t)(((is_shown[2 * i] != 0) | (is_shown[2 * i + 1] != 0) << 1) << 2 * row);
    }
    return is_whole;
}

/* Of the value at pixel (x, y), along the axis on which a pixel is (right, down) further on. It is
 * taken within the quad, else with the neighbour on the other side, else it is 0. */
static float difference_at(const graze_frame *frame, const float *value, int x, int y, int right,
                           int down) {
    ptrdiff_t step = right + down * (frame->stride / (ptrdiff_t)sizeof(float));
    int inward = (right ? x : y) % 2 ? -1 : 1;
    for (int way = inward, tries = 0; tries < 2; way = -way, tries++)
        if (is_covered(frame, x + way * right, y + way * down))
            return (float)way * (value[way * step] - *value);
    return 0;
}

/* An uncovered pixel has no value to read, so it is extrapolated from the first covered one, as a
 * rasterizer does for its helper pixels. */
static void gather_partial_quad(const graze_frame *frame, const float *values, int x, int y,
                                unsigned covered, float *quad) {
    const ptrdiff_t pitch = frame->stride / (ptrdiff_t)sizeof(float);
    const int first = __builtin_ctz(covered), first_x = x + first % 2, first_y = y + first / 2;
    const float *known = values + first_y * pitch + first_x;
    const float along_x = difference_at(frame, known, first_x, first_y, 1, 0),
                along_y = difference_at(frame, known, first_x, first_y, 0, 1);
    for (int corner = 0; corner < QUAD_PIXELS; corner++) {
        int right = corner % 2 - first % 2, down = corner / 2 - first / 2;
        quad[corner] = covered >> corner & 1
                           ? known[down * pitch + right]
                           : *known + (float)right * along_x + (float)down * along_y;
    }
}

/* `covered` is NULL if every pixel is. */
static void gather_quads(const graze_frame *frame, const float *values, const span *quads,
                         const uint8_t *covered, float *restrict gathered) {
    const ptrdiff_t pitch = frame->stride / (ptrdiff_t)sizeof(float);
    const float *top = values + quads->y * pitch + quads->x;
    for (ptrdiff_t i = 0, count = quads->count; i < count; i++, gathered += QUAD_PIXELS) {
        if (covered && covered[i] != WHOLE_QUAD) {
            gather_partial_quad(frame, values, quads->x + 2 * (int)i, quads->y, covered[i],
                                gathered);
            continue;
        }
        memcpy(gathered, top + 2 * i, 2 * sizeof(float));
        memcpy(gathered + 2, top + pitch + 2 * i, 2 * sizeof(float));
    }
}

/* `size` is a constant, so that the copies are plain moves. `covered` is NULL if every pixel is. */
ALWAYS_INLINE void scatter_quads(ptrdiff_t size, const frame_walk *walk, const span *quads,
                                 const uint8_t *covered, const uint8_t *restrict pixels) {
    uint8_t *top = target_at(walk, quads->x, quads->y);
    const ptrdiff_t stride = walk->target.stride;
    for (ptrdiff_t i = 0, count = quads->count; i < count; i++, pixels += QUAD_PIXELS * size) {
        if (!covered || covered[i] == WHOLE_QUAD) {
            memcpy(top + 2 * i * size, pixels, (size_t)(2 * size));
            memcpy(top + stride + 2 * i * size, pixels + 2 * size, (size_t)(2 * size));
            continue;
        }
        for (int corner = 0; corner < QUAD_PIXELS; corner++)
            if (covered[i] >> corner & 1)
                memcpy(top + corner / 2 * stride + (2 * i + corner % 2) * size,
                       pixels + corner * size, (size_t)size);
    }
}

static void write_quads(const frame_walk *walk, const span *quads, const uint8_t *covered) {
    _Alignas(CACHE_LINE) uint8_t pixels[SPAN_BYTES];
    walk->write(walk, quads, pixels);
    if (walk->target_bytes == 4)
        scatter_quads(4, walk, quads, covered, pixels);
    else if (walk->target_bytes == 1)
        scatter_quads(1, walk, quads, covered, pixels);
    else if (walk->target_bytes == 2)
        scatter_quads(2, walk, quads, covered, pixels);
    else if (walk->target_bytes == 8)
        scatter_quads(8, walk, quads, covered, pixels);
    else
        scatter_quads(sizeof(any_texel), walk, quads, covered, pixels);
}

void graze_visit_quad_row(const frame_walk *walk, const graze_frame *frame, int x, int end, int y,
                          tally *totals) {
    uint8_t covered[SPAN_PIXELS];
    const bool is_whole = find_covered(frame, x, end, y, covered);
    const int count = divide_up(end - x, 2);
    const int longest =
        QUAD_PIXELS * walk->target_bytes * SPAN_PIXELS > SPAN_BYTES ? SPAN_PIXELS / 2 : SPAN_PIXELS;
    for (int first = 0; first < count;) {
        if (!covered[first]) {
            first++;
            continue;
        }
        const int most = min_int(count - first, longest);
        const uint8_t *gap = memchr(covered + first, 0, (size_t)most);
        const uint8_t *partly = is_whole ? NULL : covered + first;
        _Alignas(CACHE_LINE) float u[QUAD_PIXELS * SPAN_PIXELS], v[QUAD_PIXELS * SPAN_PIXELS],
            w[QUAD_PIXELS * SPAN_PIXELS];
        const span quads = {.count = gap ? (int)(gap - covered) - first : most,
                            .of_quads = true,
                            .u = u,
                            .v = v,
                            .w = frame->coordinates.w ? w : NULL,
                            .plane = frame->plane,
                            .x = x + 2 * first,
                            .y = y};
        if (!frame->plane) {
            gather_quads(frame, frame->coordinates.u, &quads, partly, u);
            gather_quads(frame, frame->coordinates.v, &quads, partly, v);
        }
        if (quads.w)
            gather_quads(frame, frame->coordinates.w, &quads, partly, w);
        if (walk->write)
            write_quads(walk, &quads, partly);
        else
            walk->count(walk, &quads, covered + first, totals);
        first += quads.count;
    }
}
