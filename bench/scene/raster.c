/* A perspective-correct rasterizer. It first finds each pixel's nearest triangle, and then takes
 * the coordinates from that triangle's plane, so that hidden fragments cost little. */
#include "raster.h"

#include <math.h>

/* Vertices snap to OpenGL's usual grid, and shared edges are then exact. */
enum { SUBPIXELS = 256, CLIP_PLANES = 5, MAX_CORNERS = 3 + CLIP_PLANES };
/* In frame sizes: far enough out to clip few triangles, near enough for 64-bit edge functions. */
#define GUARD_BAND 4.0
#define NEAR_SHARE 1e-3

/* Points are in homogeneous pixels: (x / z, y / z) is on the screen, and z is the depth. */
typedef struct raster {
    uv_buffer *uvs;
    vec3 eye, rows[3];
    double near;
    float *closeness; /* 1 / depth */
    uint32_t *triangles;
} raster;

static vec3 to_screen(const raster *target, const graze_plugin_vertex *vertex) {
    vec3 at = minus(position_of(vertex), target->eye);
    return (vec3){dot(target->rows[0], at), dot(target->rows[1], at), dot(target->rows[2], at)};
}

/* Each vertex's weight over the depth, as a linear function of (x, y, 1). False if edge-on. */
static bool solve_weights(const vec3 corners[3], vec3 weights[3]) {
    vec3 normal = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
    double per_volume = 1 / dot(corners[0], normal);
    for (int i = 0; i < 3; i++)
        weights[i] = times(cross(corners[(i + 1) % 3], corners[(i + 2) % 3]), per_volume);
    return isfinite(per_volume);
}

static double inside_by(const raster *target, int plane, vec3 at) {
    if (plane == 0)
        return at.z - target->near;
    double reach = GUARD_BAND * at.z * (plane <= 2 ? target->uvs->width : target->uvs->height);
    double along = plane <= 2 ? at.x : at.y;
    return plane % 2 ? reach + along : reach - along;
}

static int clip(const raster *target, vec3 corners[MAX_CORNERS]) {
    int count = 3;
    for (int plane = 0; plane < CLIP_PLANES; plane++) {
        vec3 kept[2 * MAX_CORNERS];
        int kept_count = 0;
        for (int i = 0; i < count; i++) {
            vec3 ends[] = {corners[i], corners[(i + 1) % count]};
            double by[] = {inside_by(target, plane, ends[0]), inside_by(target, plane, ends[1])};
            if (by[0] >= 0)
                kept[kept_count++] = ends[0];
            /* Always from the inner end, so that neighbours cut their shared edge alike. */
            int in = by[0] < 0;
            if ((by[0] < 0) != (by[1] < 0))
                kept[kept_count++] =
                    plus(ends[in], times(minus(ends[!in], ends[in]), by[in] / (by[in] - by[!in])));
        }
        count = MIN(kept_count, MAX_CORNERS);
        memcpy(corners, kept, (size_t)count * sizeof *kept);
    }
    return count;
}

typedef struct point {
    int64_t x, y;
} point;

/* From the centre of the first pixel. */
static point snap(vec3 at) {
    return (point){(int64_t)floor((at.x / at.z - 0.5) * SUBPIXELS + 0.5),
                   (int64_t)floor((at.y / at.z - 0.5) * SUBPIXELS + 0.5)};
}

static int64_t floor_divide(int64_t a, int64_t positive) {
    return a / positive - (a % positive < 0);
}

/* Narrows a row's span to the inner side of an edge. Top and left edges own their pixels. */
static void cut_span(point from, point to, int64_t y, int64_t *left, int64_t *right) {
    int64_t rise = to.y - from.y;
    bool owns = rise < 0 || (rise == 0 && to.x > from.x);
    int64_t at_zero = (to.x - from.x) * (y * SUBPIXELS - from.y) + rise * from.x - !owns;
    if (rise > 0)
        *right = MIN(*right, floor_divide(at_zero, rise * SUBPIXELS));
    else if (rise < 0)
        *left = MAX(*left, -floor_divide(at_zero, -rise * SUBPIXELS));
    else if (at_zero < 0)
        *right = -1;
}

static void fill(raster *target, point a, point b, point c, vec3 closeness, uint32_t triangle,
                 int32_t object) {
    int64_t area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    const point corners[] = {a, area > 0 ? b : c, area > 0 ? c : b, a};
    int64_t top = -floor_divide(-MIN(a.y, MIN(b.y, c.y)), SUBPIXELS);
    int64_t bottom = floor_divide(MAX(a.y, MAX(b.y, c.y)), SUBPIXELS);
    uv_buffer *uvs = target->uvs;
    for (int64_t y = MAX(top, 0); area != 0 && y <= bottom && y < uvs->height; y++) {
        int64_t left = 0;
        int64_t right = uvs->width - 1;
        for (int edge = 0; edge < 3; edge++)
            cut_span(corners[edge], corners[edge + 1], y, &left, &right);
        for (int64_t x = left; x <= right; x++) {
            size_t pixel = (size_t)(y * uvs->width + x);
            float close = (float)dot(closeness, (vec3){(double)x + 0.5, (double)y + 0.5, 1});
            if (close > target->closeness[pixel]) {
                target->closeness[pixel] = close;
                target->triangles[pixel] = triangle;
                uvs->objects[pixel] = object;
            }
        }
    }
}

static void draw_triangle(raster *target, const graze_plugin_vertex *vertices, size_t first,
                          int32_t object) {
    vec3 corners[MAX_CORNERS];
    vec3 weights[3];
    for (size_t i = 0; i < 3; i++)
        corners[i] = to_screen(target, &vertices[first + i]);
    if (!solve_weights(corners, weights))
        return;
    vec3 closeness = plus(plus(weights[0], weights[1]), weights[2]);
    int count = clip(target, corners);
    for (int i = 2; i < count; i++)
        fill(target, snap(corners[0]), snap(corners[i - 1]), snap(corners[i]), closeness,
             (uint32_t)(first / 3), object);
}

/* u / depth, v / depth and 1 / depth, as linear functions of (x, y, 1). */
static void solve_plane(const raster *target, const graze_plugin_vertex *vertices, vec3 plane[3]) {
    vec3 corners[3];
    vec3 weights[3];
    for (int i = 0; i < 3; i++)
        corners[i] = to_screen(target, &vertices[i]);
    solve_weights(corners, weights);
    plane[0] = plane[1] = plane[2] = (vec3){0};
    for (int i = 0; i < 3; i++) {
        plane[0] = plus(plane[0], times(weights[i], vertices[i].u));
        plane[1] = plus(plane[1], times(weights[i], vertices[i].v));
        plane[2] = plus(plane[2], weights[i]);
    }
}

static void resolve_row(const raster *target, const graze_plugin_vertex *vertices, uint32_t y) {
    uv_buffer *uvs = target->uvs;
    vec3 plane[3] = {{0}};
    uint32_t solved = UINT32_MAX;
    for (uint32_t x = 0; x < uvs->width; x++) {
        size_t i = (size_t)y * uvs->width + x;
        if (uvs->objects[i] == NO_OBJECT)
            continue;
        if (target->triangles[i] != solved) {
            solved = target->triangles[i];
            solve_plane(target, vertices + 3 * (size_t)solved, plane);
        }
        vec3 centre = {x + 0.5, y + 0.5, 1};
        double depth = 1 / dot(plane[2], centre);
        for (int axis = 0; axis < 2; axis++) {
            double value = dot(plane[axis], centre) * depth;
            uvs->at[AT_U + axis][i] = (float)value;
            uvs->at[AT_DUDX + axis][i] = (float)((plane[axis].x - value * plane[2].x) * depth);
            uvs->at[AT_DUDY + axis][i] = (float)((plane[axis].y - value * plane[2].y) * depth);
        }
        uvs->at[AT_SLOPE_X][i] = (float)(plane[2].x * depth);
        uvs->at[AT_SLOPE_Y][i] = (float)(plane[2].y * depth);
    }
}

/* With the far plane at infinity. */
static void describe_triangles(const raster *target, const mesh *model) {
    uv_buffer *uvs = target->uvs;
    vec3 forward = target->rows[2];
    const vec3 rows[] = {minus(times(target->rows[0], 2.0 / uvs->width), forward),
                         minus(times(target->rows[1], 2.0 / uvs->height), forward), forward,
                         forward};
    uvs->triangles =
        (graze_plugin_triangles){.vertices = (const graze_plugin_vertex *)model->vertices->data,
                                 .vertex_count = model->vertices->len,
                                 .needs_depth_test = true};
    for (int i = 0; i < 4; i++) {
        const double entries[] = {rows[i].x, rows[i].y, rows[i].z,
                                  -dot(rows[i], target->eye) - (i == 2 ? 2 * target->near : 0)};
        for (int column = 0; column < 4; column++)
            uvs->triangles.matrix[4 * column + i] = (float)entries[column];
    }
}

uv_buffer *rasterize(const mesh *model, const bench_camera *camera, bench_viewport viewport) {
    camera_axes axes = axes_of(camera, viewport);
    double half_width = viewport.width / 2.0;
    double half_height = viewport.height / 2.0;
    raster target = {.uvs = uv_buffer_new(viewport.width, viewport.height),
                     .eye = camera->eye,
                     .rows = {plus(times(axes.right, half_width),
                                   times(axes.forward, half_width - viewport.shift_x)),
                              plus(times(axes.down, half_height),
                                   times(axes.forward, half_height - viewport.shift_y)),
                              axes.forward},
                     .near = NEAR_SHARE * fmin(model->bounds.radius,
                                               length_of(minus(camera->target, camera->eye)))};
    target.closeness = allocate(uv_buffer_pixels(target.uvs) * sizeof(float), "a depth buffer");
    target.triangles = allocate(uv_buffer_pixels(target.uvs) * sizeof(uint32_t), "a depth buffer");
    describe_triangles(&target, model);
    const graze_plugin_vertex *vertices = target.uvs->triangles.vertices;
    for (size_t index = 0; index < model->objects->len; index++) {
        const mesh_object *object = object_at(model, index);
        for (size_t i = 0; i < object->vertex_count; i += 3)
            draw_triangle(&target, vertices, object->first_vertex + i, (int32_t)index);
    }
#pragma omp parallel for schedule(dynamic, 16)
    for (uint32_t y = 0; y < viewport.height; y++)
        resolve_row(&target, vertices, y);
    release(target.closeness);
    release(target.triangles);
    return target.uvs;
}
