#include "raster.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SUBPIXELS = 256, CLIP_PLANES = 5 };
#define NEAR_W 0.1f

/* ---- Clipping ---- */

/* Each plane adds at most one corner to a convex polygon; the rest is room for rounding error. */
enum { MAX_CORNERS = 2 * (3 + CLIP_PLANES) };

typedef struct polygon {
    int count;
    vertex corners[MAX_CORNERS];
} polygon;

/* Negative outside. */
static float distance_inside(const vertex *v, int plane) {
    const float distances[CLIP_PLANES] = {v->w - NEAR_W, v->w - v->x, v->w + v->x, v->w - v->y,
                                          v->w + v->y};
    return distances[plane];
}

/* Always from the inside out, so that two triangles cut their shared edge at the same point. */
static vertex crossing(const vertex *in, const vertex *out, int plane) {
    float t =
        distance_inside(in, plane) / (distance_inside(in, plane) - distance_inside(out, plane));
    vertex cut = {.x = in->x + t * (out->x - in->x),
                  .y = in->y + t * (out->y - in->y),
                  .w = in->w + t * (out->w - in->w)};
    for (int k = 0; k < VARYINGS; k++)
        cut.varying[k] = in->varying[k] + t * (out->varying[k] - in->varying[k]);
    return cut;
}

static polygon clipped(const polygon *whole, int plane) {
    polygon kept = {0};
    for (int i = 0; i < whole->count && kept.count + 2 <= MAX_CORNERS; i++) {
        const vertex *a = &whole->corners[i], *b = &whole->corners[(i + 1) % whole->count];
        bool keeps_a = distance_inside(a, plane) >= 0, keeps_b = distance_inside(b, plane) >= 0;
        if (keeps_a)
            kept.corners[kept.count++] = *a;
        if (keeps_a != keeps_b)
            kept.corners[kept.count++] = keeps_a ? crossing(a, b, plane) : crossing(b, a, plane);
    }
    return kept;
}

/* ---- Filling ---- */

/* On the screen, y down, in whole subpixels: edge functions are then exact. */
typedef struct point {
    int64_t x, y;
} point;

typedef struct triangle {
    const vertex *corners[3];
    point at[3];
    int64_t area; /* twice the area, and negative for a back face */
} triangle;

static point project(const framebuffer *target, const vertex *v) {
    return (point){llroundf((1 + v->x / v->w) * (float)(target->width * SUBPIXELS) / 2),
                   llroundf((1 - v->y / v->w) * (float)(target->height * SUBPIXELS) / 2)};
}

static int64_t edge_function(point a, point b, point p) {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

/* The fill rule: a centre exactly on an edge belongs to the triangle whose top or left that is. */
static bool is_top_or_left(point a, point b) {
    return b.y < a.y || (b.y == a.y && b.x > a.x);
}

/* Sets the varyings of the batch's pixel i, which is at (x, y), and says whether it is covered. */
static bool interpolate(const triangle *t, int x, int y, int i, quad_batch *pixels,
                        float *nearness) {
    const point centre = {x * SUBPIXELS + SUBPIXELS / 2, y * SUBPIXELS + SUBPIXELS / 2};
    bool covered = true;
    float weights[3];
    for (int c = 0; c < 3; c++) {
        point a = t->at[(c + (t->area > 0 ? 1 : 2)) % 3],
              b = t->at[(c + (t->area > 0 ? 2 : 1)) % 3];
        int64_t edge = edge_function(a, b, centre);
        covered &= edge > 0 || (edge == 0 && is_top_or_left(a, b));
        /* What is linear on the screen is not a varying, but a varying over w. */
        weights[c] = (float)edge / fabsf((float)t->area) / t->corners[c]->w;
    }
    *nearness = weights[0] + weights[1] + weights[2];
    for (int k = 0; k < VARYINGS; k++) {
        float sum = 0;
        for (int c = 0; c < 3; c++)
            sum += weights[c] * t->corners[c]->varying[k];
        pixels->varying[k][i] = sum / *nearness;
    }
    return covered;
}

typedef struct quad_queue {
    quad_batch pixels;
    target_pixel *visible[BATCH_PIXELS]; /* NULL for a helper */
} quad_queue;

/* Leaves out a quad that has no visible pixel. */
static void queue_quad(const framebuffer *target, const triangle *t, int left, int top,
                       quad_queue *queue) {
    bool is_seen = false;
    for (int corner = 0; corner < QUAD; corner++) {
        int x = left + corner % 2, y = top + corner / 2, i = QUAD * queue->pixels.quads + corner;
        float nearness;
        queue->visible[i] = NULL;
        if (interpolate(t, x, y, i, &queue->pixels, &nearness) && x < target->width &&
            y < target->height && nearness > target->pixels[y * target->width + x].nearness) {
            queue->visible[i] = &target->pixels[y * target->width + x];
            queue->visible[i]->nearness = nearness;
            is_seen = true;
        }
    }
    queue->pixels.quads += is_seen;
}

static void shade_queue(quad_queue *queue, shader *shade, const void *uniforms) {
    shade(uniforms, &queue->pixels);
    for (int i = 0; i < QUAD * queue->pixels.quads; i++)
        for (int c = 0; queue->visible[i] && c < 3; c++)
            queue->visible[i]->rgb[c] = queue->pixels.rgb[c][i];
    queue->pixels.quads = 0;
}

static void fill(const framebuffer *target, triangle t, shader *shade, const void *uniforms) {
    int left = target->width, top = target->height, right = 0, bottom = 0;
    for (int c = 0; c < 3; c++) {
        t.at[c] = project(target, t.corners[c]);
        int x = (int)(t.at[c].x / SUBPIXELS), y = (int)(t.at[c].y / SUBPIXELS);
        left = x < left ? x : left;
        right = x > right ? x : right;
        top = y < top ? y : top;
        bottom = y > bottom ? y : bottom;
    }
    t.area = edge_function(t.at[0], t.at[1], t.at[2]);
    if (t.area == 0)
        return;
    quad_queue queue;
    queue.pixels.quads = 0;
    /* Quads start at even pixels, so that all triangles share one grid of them. */
    for (int y = top > 0 ? top & ~1 : 0; y <= bottom; y += 2)
        for (int x = left > 0 ? left & ~1 : 0; x <= right; x += 2) {
            queue_quad(target, &t, x, y, &queue);
            if (queue.pixels.quads == BATCH_QUADS)
                shade_queue(&queue, shade, uniforms);
        }
    shade_queue(&queue, shade, uniforms);
}

void draw_triangle(const framebuffer *target, const vertex corners[3], shader *shade,
                   const void *uniforms) {
    polygon shape = {3, {corners[0], corners[1], corners[2]}};
    for (int plane = 0; plane < CLIP_PLANES; plane++)
        shape = clipped(&shape, plane);
    const vertex *fan = shape.corners;
    for (int i = 2; i < shape.count; i++)
        fill(target, (triangle){.corners = {&fan[0], &fan[i - 1], &fan[i]}}, shade, uniforms);
}
