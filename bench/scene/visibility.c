#include "visibility.h"

#include <math.h>

/* Faces whose depths differ by less than this share lie in one plane, to a depth buffer. An
 * engine's order or depth bias then settles which is seen. */
#define TIE 0x1p-15f
/* Puts a fragment behind all others, but still in front of nothing. */
#define LAST_RESORT 0x1p-40f

opacity_planes opacity_planes_of(const mesh *model, const screen_triangle *triangle) {
    opacity_planes planes = {.surface = &triangle->object->surface};
    if (planes.surface->texture)
        planes.texture = uv_plane_of(model, triangle, planes.surface->uvs);
    if (planes.surface->vertex_alphas)
        planes.vertices = uv_plane_of(model, triangle, planes.surface->vertex_alphas);
    return planes;
}

float untextured_opacity(const opacity_planes *planes, uint32_t x, uint32_t y) {
    float at[AT_COUNT] = {[AT_U] = 1};
    if (planes->surface->vertex_alphas)
        coordinates_on(&planes->vertices, x, y, at);
    return planes->surface->factor * at[AT_U];
}

/* A `spread` of 0 reads level 0. */
static float filtered_opacity(const opacity_planes *planes, uint32_t x, uint32_t y, float spread) {
    float texel[4] = {1};
    if (planes->surface->texture) {
        float at[AT_COUNT];
        coordinates_on(&planes->texture, x, y, at);
        graze_sample_pixel(&planes->surface->texture->trilinear, at[AT_U], at[AT_V],
                           spread * at[AT_DUDX], spread * at[AT_DVDX], spread * at[AT_DUDY],
                           spread * at[AT_DVDY], 0, texel);
    }
    return texel[0] * untextured_opacity(planes, x, y);
}

float opacity_at(const opacity_planes *planes, uint32_t x, uint32_t y) {
    return filtered_opacity(planes, x, y, 1);
}

typedef enum test_result { FAILS, MAY_PASS, PASSES } test_result;

/* A far fence that trilinear's levels make solid, or dissolve, keeps its bars and gaps under a
 * sharper filter or with levels that keep coverage. Level 0 stands for those. */
static test_result test_alpha(const visibility *self, const opacity_planes *planes, uint32_t x,
                              uint32_t y) {
    float cutoff = planes->surface->mode == ALPHA_BLEND ? 0.5f : planes->surface->cutoff;
    bool passes = opacity_at(planes, x, y) >= cutoff;
    if (self->rule == HIDE_WHEN_SURE && passes != (filtered_opacity(planes, x, y, 0) >= cutoff))
        return MAY_PASS;
    return passes ? PASSES : FAILS;
}

static bool is_in_range(const projection *view, float closeness) {
    return closeness > view->least_closeness && closeness <= view->most_closeness;
}

static bool may_hide(hiding_rule rule, const screen_triangle *triangle) {
    alpha_mode mode = triangle->object->surface.mode;
    if (rule == HIDE_WHEN_SURE &&
        (mode == ALPHA_DOUBTFUL || (triangle->is_back && triangle->object->sides == SIDES_UNKNOWN)))
        return false;
    return mode != ALPHA_BLEND || rule == HIDE_FOR_ONE_LAYER;
}

typedef struct depth_pass {
    visibility *seen;
    int32_t object;
    opacity_planes planes;
} depth_pass;

static void test_depths(const screen_triangle *triangle, pixel_span span, void *data) {
    const depth_pass *pass = data;
    visibility *self = pass->seen;
    const opacity *surface = &triangle->object->surface;
    size_t pixel = (size_t)span.y * self->view.width + span.left;
    for (uint32_t x = span.left; x < span.end; x++, pixel++) {
        float close = closeness_at(triangle, x, span.y);
        float nearest = self->closeness[pixel];
        if (!is_in_range(&self->view, close))
            continue;
        if (fabsf(close - nearest) <= 2 * TIE * close)
            self->may_be_seen[triangle->index] = self->may_be_seen[self->triangles[pixel]] = true;
        /* As in an engine, the later face wins a tie. */
        if (close >= nearest && is_see_through(surface) &&
            test_alpha(self, &pass->planes, x, span.y) != PASSES)
            close = surface->mode == ALPHA_BLEND ? close * LAST_RESORT : 0;
        if (close >= nearest && close > 0) {
            self->closeness[pixel] = close;
            self->triangles[pixel] = triangle->index;
            self->objects[pixel] = pass->object;
        }
    }
}

static void draw_depths(visibility *self, size_t object_index) {
    const mesh_object *object = object_at(self->view.model, object_index);
    depth_pass pass = {.seen = self, .object = (int32_t)object_index};
    for (size_t i = 0; i < object->vertex_count; i += 3) {
        screen_triangle triangle;
        uint32_t index = (uint32_t)((object->first_vertex + i) / 3);
        if (!project_triangle(&self->view, object, index, &triangle))
            continue;
        bool hides = may_hide(self->rule, &triangle);
        if (!hides || is_see_through(&object->surface))
            self->may_be_seen[index] = true;
        if (hides && is_see_through(&object->surface))
            pass.planes = opacity_planes_of(self->view.model, &triangle);
        if (hides)
            visit_spans(&self->view, &triangle, test_depths, &pass);
    }
}

visibility *visibility_new(const mesh *model, const bench_camera *camera, bench_viewport viewport,
                           hiding_rule rule) {
    size_t pixels = (size_t)viewport.width * viewport.height;
    visibility *self = g_new(visibility, 1);
    *self = (visibility){.view = projection_of(model, camera, viewport),
                         .rule = rule,
                         .closeness = allocate(pixels * sizeof(float), "a depth buffer"),
                         .triangles = allocate(pixels * sizeof(uint32_t), "a depth buffer"),
                         .objects = allocate(pixels * sizeof(int32_t), "a depth buffer"),
                         .may_be_seen = allocate(model->vertices->len / 3, "a model")};
    for (size_t i = 0; i < pixels; i++)
        self->objects[i] = NO_OBJECT;
    for (size_t i = 0; i < model->objects->len; i++)
        draw_depths(self, i);
    for (size_t i = 0; i < pixels; i++)
        if (self->objects[i] != NO_OBJECT)
            self->may_be_seen[self->triangles[i]] = true;
    return self;
}

void visibility_free(visibility *self) {
    release(self->closeness);
    release(self->triangles);
    release(self->objects);
    release(self->may_be_seen);
    g_free(self);
}

typedef struct fragment_walk {
    const visibility *seen;
    bool cut_out;
    opacity_planes planes; /* of a masked triangle */
    span_visitor *visit;
    void *data;
} fragment_walk;

/* Faces that only cross have a line of ties, which hides nothing that matters. */
static bool is_parallel_to_nearest(const visibility *self, const screen_triangle *triangle,
                                   size_t pixel) {
    screen_triangle nearest;
    if (!project_triangle(&self->view, object_at(self->view.model, (size_t)self->objects[pixel]),
                          self->triangles[pixel], &nearest))
        return false;
    vec3 slope = minus(nearest.closeness, triangle->closeness);
    return fabs(slope.x) + fabs(slope.y) <= TIE / 16 * self->closeness[pixel];
}

static bool is_wanted(const fragment_walk *walk, const screen_triangle *triangle, uint32_t x,
                      uint32_t y) {
    const visibility *self = walk->seen;
    size_t pixel = (size_t)y * self->view.width + x;
    if (self->triangles[pixel] == triangle->index && self->objects[pixel] != NO_OBJECT)
        return !walk->cut_out;
    float close = closeness_at(triangle, x, y);
    float nearest = self->closeness[pixel];
    if (!is_in_range(&self->view, close) || close < nearest * (1 - TIE) ||
        (close <= nearest && !is_parallel_to_nearest(self, triangle, pixel)))
        return false;
    return walk->cut_out == (triangle->object->surface.mode == ALPHA_MASK &&
                             test_alpha(self, &walk->planes, x, y) == FAILS);
}

static void split_span(const screen_triangle *triangle, pixel_span span, void *data) {
    const fragment_walk *walk = data;
    for (uint32_t x = span.left; x < span.end; x++) {
        uint32_t left = x;
        while (x < span.end && is_wanted(walk, triangle, x, span.y))
            x++;
        if (x > left)
            walk->visit(triangle, (pixel_span){span.y, left, x}, walk->data);
    }
}

void visit_fragments(const visibility *self, const mesh_object *object, bool cut_out,
                     span_visitor *visit, void *data) {
    fragment_walk walk = {.seen = self, .cut_out = cut_out, .visit = visit, .data = data};
    for (size_t i = 0; i < object->vertex_count; i += 3) {
        screen_triangle triangle;
        uint32_t index = (uint32_t)((object->first_vertex + i) / 3);
        if (!self->may_be_seen[index] || !project_triangle(&self->view, object, index, &triangle))
            continue;
        if (object->surface.mode == ALPHA_MASK)
            walk.planes = opacity_planes_of(self->view.model, &triangle);
        visit_spans(&self->view, &triangle, split_span, &walk);
    }
}
