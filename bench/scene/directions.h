/* The scenes for cube maps, which give each point of the frame a direction. */
#ifndef BENCH_SCENE_DIRECTIONS_H
#define BENCH_SCENE_DIRECTIONS_H

#include "support/vec3.h"
#include "uv_buffer.h"

/* GRAZE_PLUGIN_NO_DIRECTIONS for any other scene. */
graze_plugin_directions find_direction_scene(const char *name);
/* NULL past the last one. */
const char *direction_scene_name(size_t index);
uv_buffer *direction_uvs(graze_plugin_directions kind, bench_viewport viewport);

/* What a direction takes from its x, or from its y. Truth finds these once for a whole column or
 * row of samples. */
typedef struct axis_terms {
    double value, sine, cosine;
} axis_terms;

/* `place` counts pixels from the frame's left edge along axis 0, and from its top along axis 1. */
axis_terms terms_at(const uv_buffer *uvs, int axis, double place);

/* How directly the ball faces the camera there, squared. Past its outline that is not positive. */
static inline double facing_squared(axis_terms across, axis_terms up) {
    return 1 - across.value * across.value - up.value * up.value;
}

static inline bool is_in_view(graze_plugin_directions kind, axis_terms across, axis_terms up) {
    return kind != GRAZE_PLUGIN_BALL || facing_squared(across, up) > 0;
}

/* A unit vector. Past the ball's outline, it is what the outline reflects. */
static inline vec3 direction_from(graze_plugin_directions kind, axis_terms across, axis_terms up) {
    if (kind == GRAZE_PLUGIN_PANORAMA)
        return (vec3){up.cosine * across.sine, up.sine, up.cosine * across.cosine};
    double squared = MAX(facing_squared(across, up), 0);
    double twice_facing = 2 * __builtin_sqrt(squared);
    return (vec3){twice_facing * across.value, twice_facing * up.value, 1 - 2 * squared};
}

#endif
