/* A perspective camera. */
#ifndef BENCH_SCENE_CAMERA_H
#define BENCH_SCENE_CAMERA_H

#include "uv_buffer.h"
#include "vec3.h"

typedef struct bench_camera {
    vec3 eye, target, up;
    double fov; /* vertical, in degrees */
} bench_camera;

/* Right, down and forward, scaled so that the frame spans -1 to 1 at a depth of 1. */
typedef struct camera_axes {
    vec3 right, down, forward;
} camera_axes;

camera_axes axes_of(const bench_camera *camera, bench_viewport viewport);

#endif
