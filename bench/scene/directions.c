#include "directions.h"

#include <math.h>

static const char *const NAMES[] = {
    [GRAZE_PLUGIN_PANORAMA] = "panorama", [GRAZE_PLUGIN_BALL] = "ball"};

const char *direction_scene_name(size_t index) {
    return index + 1 < G_N_ELEMENTS(NAMES) ? NAMES[index + 1] : NULL;
}

graze_plugin_directions find_direction_scene(const char *name) {
    for (size_t kind = 0; kind < G_N_ELEMENTS(NAMES); kind++)
        if (g_strcmp0(name, NAMES[kind]) == 0)
            return (graze_plugin_directions)kind;
    return GRAZE_PLUGIN_NO_DIRECTIONS;
}

/* From one pixel to the next: in radians for the panorama, and in radii for the ball. */
static double step_along(const uv_buffer *uvs, int axis) {
    if (uvs->triangles.directions == GRAZE_PLUGIN_PANORAMA)
        return axis ? -G_PI / uvs->height : 2 * G_PI / uvs->width;
    return (axis ? -2.0 : 2.0) / MIN(uvs->width, uvs->height);
}

static double middle_along(const uv_buffer *uvs, int axis) {
    return (axis ? uvs->height : uvs->width) / 2.0 - uvs->shift[axis];
}

axis_terms terms_at(const uv_buffer *uvs, int axis, double place) {
    double value = (place - middle_along(uvs, axis)) * step_along(uvs, axis);
    if (uvs->triangles.directions == GRAZE_PLUGIN_BALL)
        return (axis_terms){.value = value};
    return (axis_terms){value, sine_of_turns(value / (2 * G_PI)),
                        cosine_of_turns(value / (2 * G_PI))};
}

/* With respect to the values of the two terms. */
static void differentiate(graze_plugin_directions kind, axis_terms across, axis_terms up,
                          vec3 slopes[2]) {
    if (kind == GRAZE_PLUGIN_PANORAMA) {
        slopes[0] = (vec3){up.cosine * across.cosine, 0, -up.cosine * across.sine};
        slopes[1] = (vec3){-up.sine * across.sine, up.cosine, -up.sine * across.cosine};
        return;
    }
    double facing = sqrt(facing_squared(across, up));
    vec3 outwards = {-2 * across.value / facing, -2 * up.value / facing, 4};
    slopes[0] = plus((vec3){2 * facing, 0, 0}, times(outwards, across.value));
    slopes[1] = plus((vec3){0, 2 * facing, 0}, times(outwards, up.value));
}

static void set_vector(float *x, float *y, float *z, size_t pixel, vec3 value) {
    x[pixel] = (float)value.x;
    y[pixel] = (float)value.y;
    z[pixel] = (float)value.z;
}

static graze_plugin_vertex vertex_at(const uv_buffer *uvs, double x, double y) {
    return (graze_plugin_vertex){(float)(2 * x / uvs->width - 1), (float)(2 * y / uvs->height - 1),
                                 1, (float)terms_at(uvs, 0, x).value,
                                 (float)terms_at(uvs, 1, y).value};
}

/* The frame, or a polygon round the ball. A driver shades the blocks along a shared edge twice, so
 * more sides than these cost it more than the corners that they cut off. */
static void triangulate(uv_buffer *uvs) {
    enum { BALL_SIDES = 8 };
    bool is_ball = uvs->triangles.directions == GRAZE_PLUGIN_BALL;
    size_t sides = is_ball ? BALL_SIDES : 4;
    graze_plugin_vertex corners[BALL_SIDES];
    /* The margin is more than a driver's snapping moves an edge. */
    double reach = (MIN(uvs->width, uvs->height) / 2.0 + 0.125) / cosine_of_turns(0.5 / BALL_SIDES);
    for (size_t i = 0; i < sides; i++) {
        double turns = ((double)i + 0.5) / BALL_SIDES;
        corners[i] =
            is_ball ? vertex_at(uvs, middle_along(uvs, 0) + reach * cosine_of_turns(turns),
                                middle_along(uvs, 1) + reach * sine_of_turns(turns))
                    : vertex_at(uvs, i == 1 || i == 2 ? uvs->width : 0, i >= 2 ? uvs->height : 0);
    }
    graze_plugin_vertex *next = uvs->own_vertices =
        allocate(3 * (sides - 2) * sizeof *next, "a scene's triangles");
    /* Cutting off every other corner in turn leaves the shortest shared edges. */
    for (size_t step = 1; 2 * step < sides; step *= 2)
        for (size_t i = 0; i < sides; i += 2 * step)
            for (size_t k = 0; k < 3; k++)
                *next++ = corners[(i + k * step) % sides];
    uvs->triangles.vertices = uvs->own_vertices;
    uvs->triangles.vertex_count = uvs->triangles.textured_count = 3 * (sides - 2);
}

uv_buffer *direction_uvs(graze_plugin_directions kind, bench_viewport viewport) {
    uv_buffer *uvs = uv_buffer_with_w(viewport.width, viewport.height);
    uvs->shift[0] = viewport.shift_x;
    uvs->shift[1] = viewport.shift_y;
    uvs->triangles =
        (graze_plugin_triangles){.matrix = {[0] = 1, [5] = 1, [11] = 1}, .directions = kind};
    g_autofree axis_terms *columns = g_new(axis_terms, uvs->width);
    for (uint32_t x = 0; x < uvs->width; x++)
        columns[x] = terms_at(uvs, 0, x + 0.5);
    float *const *at = uvs->at;
    for (uint32_t y = 0; y < uvs->height; y++) {
        axis_terms up = terms_at(uvs, 1, y + 0.5);
        for (uint32_t x = 0; x < uvs->width; x++) {
            if (!is_in_view(kind, columns[x], up))
                continue;
            size_t i = (size_t)y * uvs->width + x;
            vec3 slopes[2];
            differentiate(kind, columns[x], up, slopes);
            set_vector(at[AT_U], at[AT_V], uvs->w, i, direction_from(kind, columns[x], up));
            set_vector(at[AT_DUDX], at[AT_DVDX], uvs->dwdx, i,
                       times(slopes[0], step_along(uvs, 0)));
            set_vector(at[AT_DUDY], at[AT_DVDY], uvs->dwdy, i,
                       times(slopes[1], step_along(uvs, 1)));
            uvs->objects[i] = 0;
        }
    }
    triangulate(uvs);
    return uvs;
}
