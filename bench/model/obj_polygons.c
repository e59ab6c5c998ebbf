#include "obj_polygons.h"

#include <glib.h>

/* Clipping ears takes quadratic time or more, so a polygon has a limit on the points it tests. */
enum { MAX_TESTS = 200 * 1000 * 1000 };

typedef struct outline {
    const vec3 *points;
    vec3 normal;
    uint32_t *before, *after; /* among the points that are left */
} outline;

static double turn(const outline *shape, uint32_t a, uint32_t b, uint32_t c) {
    const vec3 *points = shape->points;
    return dot(cross(minus(points[b], points[a]), minus(points[c], points[a])), shape->normal);
}

static bool coincide(const outline *shape, uint32_t a, uint32_t b) {
    vec3 gap = minus(shape->points[a], shape->points[b]);
    return dot(gap, gap) == 0;
}

static bool is_ear(const outline *shape, uint32_t tip) {
    uint32_t a = shape->before[tip], c = shape->after[tip];
    double area = turn(shape, a, tip, c);
    if (area <= 0)
        return area == 0;
    /* The cut that joins a hole to the outside passes its points twice. */
    for (uint32_t i = shape->after[c]; i != a; i = shape->after[i])
        if (turn(shape, c, a, i) >= 0 && turn(shape, a, tip, i) >= 0 &&
            turn(shape, tip, c, i) >= 0 && !coincide(shape, i, a) && !coincide(shape, i, tip) &&
            !coincide(shape, i, c))
            return false;
    return true;
}

static bool clip_ears(outline *shape, uint32_t first, uint32_t count, uint32_t *corners) {
    g_autofree uint32_t *before = shape->before = g_new(uint32_t, count);
    g_autofree uint32_t *after = shape->after = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        before[i] = (i ? i : count) - 1;
        after[i] = i + 1 < count ? i + 1 : 0;
    }
    bool is_followed = true;
    uint64_t tests = 0;
    for (uint32_t left = count, tip = 1; left >= 3; left--, tip = after[tip]) {
        for (uint32_t misses = 0; is_followed && left > 3 && !is_ear(shape, tip); tests += left) {
            tip = after[tip];
            is_followed = ++misses < left;
        }
        tests += left;
        is_followed = is_followed && tests < MAX_TESTS;
        *corners++ = first + before[tip];
        *corners++ = first + tip;
        *corners++ = first + after[tip];
        after[before[tip]] = after[tip];
        before[after[tip]] = before[tip];
    }
    return is_followed;
}

bool triangulate(const vec3 *points, uint32_t first, uint32_t count, uint32_t *corners) {
    outline shape = {.points = points + first};
    const vec3 *own = shape.points;
    for (uint32_t i = 2; i < count; i++)
        shape.normal = plus(shape.normal, cross(minus(own[i - 1], own[0]), minus(own[i], own[0])));
    /* A fan is right if none of its triangles turns back. */
    for (uint32_t i = 2; i < count; i++)
        if (turn(&shape, 0, i - 1, i) < 0)
            return clip_ears(&shape, first, count, corners);
    for (uint32_t i = 2; i < count; i++) {
        *corners++ = first;
        *corners++ = first + i - 1;
        *corners++ = first + i;
    }
    return true;
}
