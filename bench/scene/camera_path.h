/* Cameras that move. */
#ifndef BENCH_SCENE_CAMERA_PATH_H
#define BENCH_SCENE_CAMERA_PATH_H

#include "camera.h"

/* `frames` cameras along `orbit`, `approach`, or the key frames in a file. */
bench_camera *camera_path(const char *spec, const bench_camera *start, uint32_t frames);

#endif
